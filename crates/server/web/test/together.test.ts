// Several emulated devices in one shared room, each with an origin and a scan of its own.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { ask, frames, keepPicture, launch, newPage, visit } from "./browser";
import { Device, FAR, NEAR, PHONE, PLANES, QUEST } from "./devices";
import { TWO_ROOMS } from "./scenes";
import { distance, Server, until } from "./server";

const [server, browser] = [new Server(), await launch()];
after(() => Promise.all([browser.close(), server.discard()]));
await server.start("../../../bindings/scene/rooms.obj");

async function inEpoch(epoch: number, ...pages: Page[]): Promise<void> {
  for (const page of pages) {
    await page.waitForFunction(
      (epoch) => roomway.room.connected && roomway.room.map?.epoch === epoch,
      epoch,
    );
    await frames(page, 2);
  }
}

test("a headset, a phone and a planes-only device agree through a reset, a reload and a restart", async (t) => {
  await server.call("PUT", "home");
  const link = server.link("home");
  const headset = await Device.open(t, browser, link, QUEST, [0.6, 1.5, -1]);
  const phone = await Device.open(t, browser, link, PHONE, [-2.1, -0.8, 0.9]);
  const planes = await Device.open(t, browser, link, PLANES, [2.9, 0.3, 2]);
  const devices = [headset, phone, planes];

  const agree = async (when: string): Promise<void> => {
    // The phone may found the map, and must then show the others enough of it.
    let turn = 0;
    await until("a place for each", async () => {
      await phone.lookAround(turn++);
      return (await Promise.all(devices.map((device) => device.hasPlace()))).every(Boolean);
    });
    const sightings: number[][][] = [];
    for (const [i, device] of devices.entries()) {
      const place = [NEAR, FAR, [-0.6, 0, -0.5]][i] ?? [];
      await device.select(place);
      for (const other of devices) await other.sees("target", place);
      sightings.push((await Promise.all(devices.map((other) => other.seen("target")))).flat());
    }
    const worst = Math.max(
      ...sightings.flatMap((all) => all.flatMap((one) => all.map((other) => distance(one, other)))),
    );
    t.diagnostic(`${when}: ${(100 * worst).toFixed(1)} cm apart at most`);
    assert.ok(worst < 0.05, `${when} they see the target ${worst} m apart`);
    // The room is 6.1 by 4.6 m, so under any turn its bounds are within its diagonal; crossed with itself, they are not.
    const [low = [], high = []] = (await server.state("home")).map.bounds ?? [];
    assert.ok(
      [0, 2].every((axis) => (high[axis] ?? NaN) - (low[axis] ?? NaN) < 7.9),
      `${when} the bounds are ${String([low, high])}`,
    );
  };

  await Promise.all(devices.map((device) => device.enter()));
  await agree("entering together");
  await keepPicture(phone.page, "ar-phone");

  await ask(planes.page, { type: "scan", action: "reset" });
  await inEpoch(2, ...devices.map(({ page }) => page));
  await agree("after a reset");

  await phone.reload([1, 1, 1]);
  await planes.reload([-0.5, -2, 0]);
  await Promise.all([phone.enter(), planes.enter()]);
  await agree("after a reload");

  await server.stop();
  await server.start();
  await agree("after a restart");
});

test("a stored room is matched again as the map grows, and that ends the prompt to place it", async (t) => {
  await server.call("PUT", "growing");
  const phone = await Device.open(t, browser, server.link("growing"), PHONE, [1, 0.5, 0.5]);
  await phone.point("head", [0, 1.2, 0], [0, 0, -0.1]);
  await phone.enter();
  await until("a patch of floor", async () => (await server.state("growing")).map.bounds);
  const headset = await Device.open(t, browser, server.link("growing"), QUEST, [-1, 2, -1]);
  await headset.enter();
  await headset.says(/several ways|does not match/);
  assert.equal((await server.state("growing")).quest.players, 1);
  await headset.choose("Place here");
  await headset.says(/Point at an open spot/);

  let turn = 0;
  await until("a match", async () => {
    await phone.lookAround(turn++);
    return (await headset.menu()).buttons.includes("Target");
  });
  await headset.findsItsPlace();
  await headset.select(NEAR);
  await phone.sees("target", NEAR);
});

test("New scan maps the room of the one who asks, though another is scanning", async (t) => {
  await server.call("PUT", "taken");
  const first = await Device.open(t, browser, server.link("taken"), PLANES, [1, 0.5, 0.5]);
  await first.enter();
  await first.findsItsPlace();
  const second = await Device.open(
    t,
    browser,
    server.link("taken"),
    QUEST,
    [2, 1, 0],
    "office_small",
  );
  await second.enter();
  await second.choose("New scan");
  await second.choose("Empty it");
  await second.findsItsPlace();
  await first.says(/does not match/);
  const [low = [], high = []] = (await server.state("taken")).map.bounds ?? [];
  assert.ok((high[1] ?? NaN) - (low[1] ?? NaN) < 3.5, "the living room is 3.9 m high");
});

test("a founder whose socket breaks as it is aligned goes on scanning", async (t) => {
  await server.call("PUT", "broken");
  const headset = await Device.open(t, browser, server.link("broken"), QUEST, [2, 1, 0]);
  await headset.page.evaluate(() => {
    const { room } = roomway;
    const [before, once] = [room.transform, new AbortController()];
    room.on(
      "transform",
      ({ aligned_in }) => {
        if (aligned_in === undefined) return;
        once.abort();
        room.transform = before;
        room.join("player");
      },
      once.signal,
    );
  });
  await headset.enter();
  await headset.findsItsPlace();
  await until("the room", async () => (await server.state("broken")).map.chunks > 3);
});

test("a paused map that is emptied can be resumed from the menu, which also says when the room has gone", async (t) => {
  await server.call("PUT", "paused");
  const device = await Device.open(t, browser, server.link("paused"), PLANES, [1, 0.5, 0.5]);
  await device.enter();
  await device.findsItsPlace();
  await device.choose("Pause scan");
  await until("the pause", async () => (await server.state("paused")).map.paused);
  await ask(device.page, { type: "scan", action: "reset" });
  await device.says(/its scan is paused/);
  await device.choose("Resume scan");
  await device.findsItsPlace();
  await server.call("DELETE", "paused");
  await device.says(/no such room/);
});

test("nothing of a placed device's room reaches the server, whatever the others do", async (t) => {
  await server.call("PUT", "abroad/map?name=rooms.obj", TWO_ROOMS);
  const link = server.link("abroad");
  const [guest, host] = [
    await Device.open(t, browser, link, QUEST, [1, 2, 0], "office_small"),
    await visit(await newPage(t, browser), link),
  ];
  const sent = new Set<string>();
  guest.page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) =>
      sent.add(
        typeof payload === "string" ? (JSON.parse(payload) as { type: string }).type : "binary",
      ),
    ),
  );
  await guest.reload([1, 2, 0]);
  await guest.enter();
  await guest.says(/does not match/);
  assert.ok(sent.has("binary"), "until it is placed, its scan is compared with the map");
  // A reset is no reason for a device that is still matching to found the map.
  await ask(host, { type: "scan", action: "reset" });
  await guest.says(/The map is empty. Share your room/);
  await server.call("PUT", "abroad/map?name=rooms.obj", TWO_ROOMS);
  await guest.choose("Place here");
  await guest.select([0, 0, 0.5]);
  await guest.findsItsPlace();
  sent.clear();
  guest.page.on("request", (request) =>
    sent.add(request.postData() ? request.url().replace(/.*\//, "") : "hello"),
  );

  const linger = async (epoch: number): Promise<void> => {
    await inEpoch(epoch, guest.page);
    await frames(guest.page, 20);
  };
  await ask(host, { type: "scan", action: "reset" });
  await linger(4);
  assert.equal((await server.state("abroad")).map.bounds, null);
  const other = await Device.open(t, browser, link, PLANES, [0.5, 0, 1]);
  await other.enter();
  await other.findsItsPlace();
  await linger(4);
  await other.page.close();
  await server.call("PUT", "abroad/map?name=rooms.obj", TWO_ROOMS);
  await guest.says(/Your room stays private/);
  await server.call(
    "POST",
    "abroad/restore",
    JSON.stringify({
      version: (await server.call<{ versions: { version: number }[] }>("GET", "abroad/versions"))
        .versions[0]?.version,
    }),
  );
  await linger(6);
  await server.stop();
  await server.start();
  await linger(6);
  await server.call("DELETE", "abroad");
  await server.call("PUT", "abroad");
  await guest.reload([0, 1, 1]);
  await guest.enter();
  await guest.says(/Your room stays private/);
  await linger(1);
  assert.deepEqual(
    [...sent].filter((type) => !["hello", "pose", "align", "want", "overlay"].includes(type)),
    [],
  );
  assert.equal((await server.state("abroad")).map.bounds, null);
});
