// Emulated headsets and phones, and what their users do. Points are in the captured room's space.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { TestContext } from "node:test";
import { buildSync } from "esbuild";
import type { Browser, Page } from "playwright-core";
import type { Menu } from "../src/ar/menu";
import { frames, loaded, newPage, visit } from "./browser";
import type { Model, Origin } from "./emulator";
import { distance, until } from "./server";

const [EMULATOR] = buildSync({
  entryPoints: ["test/emulator.ts"],
  bundle: true,
  write: false,
  external: ["*.json"],
}).outputFiles;

const ALL = ["hit-test", "mesh-detection", "plane-detection", "depth-sensing"];
export const QUEST: Model = { features: ALL, depth: "quest" };
export const PHONE: Model = {
  features: ["hit-test", "depth-sensing"],
  depth: "cpu",
  isPhone: true,
};
export const PLANES: Model = { features: ["hit-test", "plane-detection"] };
export const ANDROID_XR: Model = { features: ["hit-test", "mesh-detection"], hasSubmeshes: true };

/** In the living room a couch runs along x = 2.3, with a low table before it, and the floor round the origin is open. */
export const [HEAD, NEAR, FAR] = [
  [-0.2, 1.6, 1.4],
  [0.1, 0, 0.2],
  [0.1, 0, -1.3],
];
const HAND = [0, 1.2, 1.2];

export class Device {
  private constructor(
    readonly page: Page,
    private readonly model: Model,
    private readonly capture: string,
  ) {}

  static async open(
    t: TestContext,
    browser: Browser,
    link: string,
    model: Model,
    origin: Origin,
    room = "living_room",
  ): Promise<Device> {
    const page = await newPage(t, browser, { viewport: { width: 400, height: 300 } });
    await page.addInitScript(EMULATOR?.text ?? "");
    const device = new Device(
      await visit(page, link),
      model,
      readFileSync(`node_modules/@iwer/sem/captures/${room}.json`, "utf8"),
    );
    await device.emulate(origin);
    return device;
  }

  async reload(origin: Origin): Promise<void> {
    await this.page.reload();
    await loaded(this.page);
    await this.emulate(origin);
  }

  async enter(): Promise<void> {
    await this.page.locator("#view-ar").dispatchEvent("click");
    await this.page.waitForSelector('body[data-view="ar"]');
  }

  /** Waits until it has a place in the present map. A phone is turned about meanwhile. */
  async findsItsPlace(): Promise<void> {
    let turns = 0;
    await until("a place in the room", async () => {
      if (this.model.isPhone) await this.lookAround(turns++);
      return this.hasPlace();
    });
  }

  hasPlace(): Promise<boolean> {
    return this.page.evaluate(
      () => roomway.room.connected && roomway.room.player !== null && roomway.stage.world.visible,
    );
  }

  async lookAround(turn: number): Promise<void> {
    await this.point(
      "head",
      [0, 1.5, 0],
      [2 * Math.sin(0.9 * turn), 0.7, 2 * Math.cos(0.9 * turn)],
    );
    await frames(this.page, 3);
  }

  async point(what: "head" | "left" | "right", from: number[], to: number[]): Promise<void> {
    await this.page.evaluate((given) => emulator.point(...given), [what, from, to] as [
      typeof what,
      number[],
      number[],
    ]);
    await frames(this.page, 2);
  }

  async press(button: string): Promise<void> {
    for (const value of [1, 0]) {
      await this.page.evaluate(
        ([button, value]) => emulator.device.controllers.right?.updateButtonValue(button, value),
        [button, value] as const,
      );
      await frames(this.page, 2);
    }
  }

  /** Points at a place and pulls the trigger, or holds a phone toward it and taps. */
  async select(place: number[]): Promise<void> {
    await this.point(
      this.model.isPhone ? "head" : "right",
      this.model.isPhone ? HEAD : HAND,
      place,
    );
    if (this.model.isPhone) await this.page.evaluate((place) => emulator.tap(place), place);
    else await this.press("trigger");
  }

  /** Presses a button of the menu, once it is there. */
  async choose(text: string): Promise<void> {
    const found = await this.page.waitForFunction((text) => {
      const menu = roomway.stage.rig.getObjectByName("menu") as Menu;
      const [index, rows] = [
        menu.items.findIndex((item) => item.text === text),
        Math.ceil(menu.items.length / 4),
      ];
      const { height } = menu.geometry.parameters;
      const at = menu.position
        .clone()
        .set(((index % 4) - 1.5) / 4, 0.099 * (rows - Math.floor(index / 4) - 0.4) - height / 2, 0);
      return index >= 0 && emulator.seen(menu.localToWorld(at).toArray());
    }, text);
    const place = (await found.jsonValue()) as number[];
    if (this.model.isPhone) await this.page.evaluate((place) => emulator.tap(place), place);
    else await this.select(place);
  }

  menu(): Promise<{ words: string; buttons: string[] }> {
    return this.page.evaluate(() => {
      const { words, items } = roomway.stage.rig.getObjectByName("menu") as Menu;
      return { words, buttons: items.map(({ text }) => text) };
    });
  }

  async says(words: RegExp): Promise<void> {
    await until(`the menu to say ${words}`, async () =>
      words.test((await this.menu()).words),
    ).catch(async () => assert.match((await this.menu()).words, words));
  }

  /** Where its user sees the things of a kind. */
  seen(kind: string): Promise<number[][]> {
    return this.page.evaluate(
      (kind) => roomway.room.all(kind).map(({ position }) => emulator.seen(position)),
      kind,
    );
  }

  /** Waits until its user sees a thing at a place, and gives how far off that is. */
  async sees(kind: string, place: number[], within = 0.05): Promise<number> {
    const nearest = async (): Promise<number> =>
      Math.min(...(await this.seen(kind)).map((at) => distance(at, place)));
    await until(`a ${kind}`, async () => (await nearest()) < within).catch(async () =>
      assert.fail(
        `no ${kind} is seen at ${String(place)}, but at ${JSON.stringify(await this.seen(kind))}`,
      ),
    );
    return nearest();
  }

  private async emulate(origin: Origin): Promise<void> {
    await this.page.evaluate(
      ([model, origin, capture, head, ahead]) => {
        emulate(model, origin, JSON.parse(capture));
        emulator.point("head", head, ahead);
        emulator.point("left", [-0.2, 1.2, 1.05], [0.3, 1.2, 0]);
      },
      [this.model, origin, this.capture, HEAD, [0.1, 0, -0.3]] as [
        Model,
        Origin,
        string,
        number[],
        number[],
      ],
    );
  }
}
