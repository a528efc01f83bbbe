// Where the device is in the room, and so where what it senses may go.

import { Matrix4, Vector3 } from "three";
import type { App } from "../app";
import type { Point } from "../net/messages";
import type { MapStatus } from "../net/protocol";
import type { Outgoing, OwnPoint, Transform } from "../net/spaces";
import { DepthSensor } from "./depth";
import { poseOf } from "./pose";
import type { Privacy } from "./privacy";
import { Scanner, type Sight } from "./scanner";

/**
 * - `founding` offers its scan to an empty map, and `waiting` is beside one without having been asked to.
 * - `matching` sends it to be compared with the map, and `scanning` has found its place and adds to it.
 * - `unplaced` keeps its room to itself, and so does `placed`, which has been set down by hand.
 */
export type Phase = "waiting" | "founding" | "matching" | "scanning" | "unplaced" | "placed";

/** The rest between two attempts to match. */
const MATCH_EVERY_MS = 3000;

export class Placement {
  phase: Phase = "waiting";
  /** What the last attempt to match said. */
  verdict: "ambiguous" | "no_match" | null = null;
  private readonly depth: DepthSensor;
  private readonly forMap: Scanner;
  private readonly forMatch: Scanner;
  /** Whether the server's transform may be that of another origin, such as an earlier visit's. */
  private isLost = true;
  /** Whether the transform or the role is being changed. */
  private isBusy = false;
  /** A room that someone else empties is no reason to show them this one. */
  private mayFound: boolean | null = null;
  private placedAs: Transform | null = null;
  /** The map's identity and revision in the last frame, and what the scanners were started for. */
  private seen = { place: "", revision: 0, task: "" };
  private tried = "";
  private matchDueMs = 0;

  constructor(
    private readonly app: App,
    private readonly privacy: Privacy,
    signal: AbortSignal,
  ) {
    const { room, stage } = app;
    this.depth = new DepthSensor(stage.renderer);
    [this.forMap, this.forMatch] = [new Scanner(room, this.depth), new Scanner(room, this.depth)];
    // A server that was killed comes back with the transform that it last saved.
    let before: Transform | null = null;
    room.on("welcome", () => (before = room.transform), signal);
    room.on(
      "transform",
      () => {
        // A founder may have been aligned, just where it was, while it was away.
        const stays = this.phase === "founding" && before?.matrix.equals(room.transform.matrix);
        this.isLost ||= before !== null && !stays && !room.transform.equals(before);
        before = null;
      },
      signal,
    );
    signal.addEventListener("abort", () => {
      this.stop();
      this.depth.dispose();
    });
  }

  /** Whether the room can be shown, and played in. */
  get isKnown(): boolean {
    return this.phase === "scanning" || this.phase === "placed";
  }

  get sight(): Sight {
    return (this.phase === "matching" ? this.forMatch : this.forMap).sight;
  }

  /** Called in every frame; all reading of `frame` is done before the first wait. */
  async update(frame: XRFrame, space: XRReferenceSpace, view: XRView): Promise<void> {
    const { room, company } = this.app;
    const { map } = room;
    if (!map || !room.connected || this.isBusy) return;
    if (this.isLost) return this.forget();
    this.follow(map);
    // Quests wait for every player, and a player's pose must mean something.
    const role = this.isKnown ? "player" : this.phase === "founding" ? company.role : "viewer";
    if (role !== company.role) return this.exclusively(() => company.become(role));
    const scanner = this.phase === "matching" ? this.forMatch : map.paused ? null : this.forMap;
    await Promise.all([scanner?.offer(frame, space, view), this.match()]).catch(
      (error: unknown) => {
        // What a break cut short is sent again.
        if (room.connected) throw error;
      },
    );
  }

  /** The device has moved its origin, and may say where to. */
  async recentre(origin: XRRigidTransform | null | undefined): Promise<void> {
    if (!origin || !this.isKnown || this.isBusy) {
      this.realign();
      return;
    }
    await this.align({ type: "align", method: "recentred", ...poseOf(origin) });
    if (this.placedAs) this.placedAs = this.app.room.transform;
  }

  /** Looks for its place anew: by hand if its room is private, and else by its scan. */
  realign(): void {
    this.isLost = true;
  }

  /** Lets the device's scan be matched, or found an empty map. */
  share(): void {
    [this.privacy.isOn, this.mayFound, this.isLost] = [false, true, true];
  }

  /** Empties the map, for this device to found. */
  async scanAfresh(): Promise<void> {
    const { room } = this.app;
    await this.forget();
    await this.exclusively(() => room.request({ type: "scan", action: "rescan" }));
    [this.privacy.isOn, this.mayFound, this.seen.place] = [false, true, room.place];
  }

  byTwoPoints(own: OwnPoint[], room: Point[]): Promise<void> {
    return this.place({ type: "align", method: "points", own, room });
  }

  /** Puts the map's start on a point of the real floor, for a map of some other place. */
  startAt(own: OwnPoint): Promise<void> {
    const shift = new Vector3(...(this.app.room.map?.start ?? [0, 0, 0])).sub(new Vector3(...own));
    const matrix = new Matrix4().makeTranslation(shift).transpose().toArray();
    return this.place({ type: "align", method: "matrix", matrix, placed: true });
  }

  private async place(how: Outgoing): Promise<void> {
    this.privacy.isOn = true;
    await this.align(how);
    this.placedAs = this.app.room.transform;
  }

  private async forget(): Promise<void> {
    this.placedAs = null;
    await this.align({ type: "align", method: "forget" });
  }

  private async align(how: Outgoing): Promise<void> {
    this.stop();
    this.isLost = false;
    await this.exclusively(() => this.app.room.request(how)).catch((error: unknown) => {
      this.isLost = true;
      throw error;
    });
  }

  private async exclusively(change: () => Promise<unknown>): Promise<void> {
    this.isBusy = true;
    await change().finally(() => (this.isBusy = false));
  }

  private stop(): void {
    this.forMap.restart(null);
    this.forMatch.restart(null);
    this.seen.task = "";
  }

  /** Takes the phase that suits the map, and starts its scanner. */
  private follow({ epoch, revision, bounds }: MapStatus): void {
    const { place, transform, visits } = this.app.room;
    if (this.mayFound === null) this.mayFound = !bounds;
    else if (place !== this.seen.place)
      this.mayFound = ["founding", "scanning"].includes(this.phase);

    if (this.privacy.isOn) this.phase = transform.equals(this.placedAs) ? "placed" : "unplaced";
    else if (transform.alignedIn === epoch) this.phase = "scanning";
    else if (bounds) this.phase = "matching";
    else this.phase = this.mayFound ? "founding" : "waiting";

    // A scan for matching goes with its socket. A server that restarts counts afresh, and may have lost the last seconds.
    const isMapping = this.phase === "founding" || this.phase === "scanning";
    const task = `${place} ${isMapping ? "mapping" : `${this.phase} ${visits}`}`;
    if (task !== this.seen.task || revision < this.seen.revision) {
      this.forMap.restart(isMapping ? { epoch } : null);
      this.forMatch.restart(this.phase === "matching" ? { epoch, purpose: "align" } : null);
      [this.verdict, this.forMatch.rounds, this.tried] = [null, 0, ""];
    }
    this.seen = { place, revision, task };
  }

  /** Tries again whenever either scan has grown. */
  private async match(): Promise<void> {
    const { room } = this.app;
    const [{ rounds }, { task }] = [this.forMatch, this.seen];
    const both = `${rounds} ${room.state}`;
    if (
      this.phase !== "matching" ||
      rounds === 0 ||
      both === this.tried ||
      performance.now() < this.matchDueMs
    )
      return;
    [this.tried, this.matchDueMs] = [both, Infinity];
    const { status } = await room
      .request({ type: "align", method: "scan" })
      .finally(() => (this.matchDueMs = performance.now() + MATCH_EVERY_MS));
    if (task === this.seen.task && status !== "aligned") this.verdict = status ?? null;
  }
}
