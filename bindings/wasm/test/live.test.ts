// The live map, and agents on it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { type AgentEvent, Crowd, type DepthFrame, init, LiveMap, RoomMap } from "roomway";
import { assertNear, ROOMS } from "./checks.js";
import { EAST, FAR, FLOOR, frameOf, FURNITURE, NEAR, tour, WEST } from "./scenes.js";

await init();

function bareFloor(): LiveMap {
  const live = new LiveMap(RoomMap.fromMesh(FLOOR));
  assert.ok(live.settled);
  return live;
}

function run(crowd: Crowd, seconds: number): AgentEvent[] {
  return Array.from({ length: 30 * seconds }, () => crowd.step(1 / 30)).flat();
}

const FORMS: Record<string, (frame: ReturnType<typeof frameOf>) => DepthFrame> = {
  metres: (frame) => ({ ...frame, projection: Float32Array.from(frame.projection ?? []) }),
  "a depth buffer": (frame) => ({
    ...frame,
    depth: frame.depth.map((metres) => (1 / NEAR - 1 / metres) / (1 / NEAR - 1 / FAR)),
    buffer: "webgl",
  }),
  "an OpenCV camera": ({ depth, width, height, pose }) => ({
    depth: Uint16Array.from(depth, (metres) => Math.round(metres * 5000)),
    depthScale: 5000,
    width,
    height,
    intrinsics: [64, 64, 63.5, 47.5],
    pose: pose.map((value, at) => (at >= 4 && at < 12 ? -value : value)),
    openglAxes: false,
  }),
};

for (const [name, form] of Object.entries(FORMS)) {
  test(`frames as ${name} give the room that they show`, () => {
    const live = new LiveMap({ maxDepth: 5 });
    const teal = { colour: [0, 128, 128], colourSize: [1, 1] as [number, number] };
    for (const frame of tour()) live.addFrame({ ...form(frame), ...teal });
    const [chunk = 0] = live.flush().chunks;
    const room = live.snapshot();
    assertNear(room.routes([-1.3, 0, 0], [1.3, 0, 0]).lengths, 2.6, 0.02);
    assertNear(room.bounds?.min, [-2.01, 0.01, -1.51], 0.06);
    assertNear(room.chunk(chunk)?.colours?.subarray(0, 3), teal.colour);
  });
}

test("the tracker finds the poses that it was not given", () => {
  const live = new LiveMap({ poses: "tracked" });
  live.track(frameOf(25));
  for (let degrees = 27; degrees < 45; degrees += 2) {
    const { pose, ...frame } = frameOf(degrees);
    const tracked = live.track(frame);
    assert.deepEqual([tracked.state, tracked.fused], ["tracking", true]);
    assertNear(tracked.pose, pose, 0.02);
  }
});

test("a saved room is recognised without poses", () => {
  const scan = new LiveMap();
  for (const frame of tour(FURNITURE)) scan.addFrame(frame);
  const live = new LiveMap(RoomMap.fromBytes(scan.toMap().toBytes()), { poses: "tracked" });
  live.relocalise();
  const frames = Array.from({ length: 40 }, (_, at) => frameOf(130 + 4 * at, 40, FURNITURE));
  const found = frames.map((frame) => live.track({ ...frame, pose: undefined }));
  assert.deepEqual([found[0]?.state, found[0]?.fused, found[39]?.fused], ["lost", false, true]);
  assertNear(found[39]?.pose, frames[39]?.pose ?? [], 0.03);
});

test("an obstacle shows once the budget has paid for it", () => {
  const live = bareFloor();
  const length = (): Float64Array => live.snapshot().routes([1, 0, 2], EAST).lengths;
  live.setBox(7, [3, 1, 2], [2, 2, 0.2], 90);
  assert.equal(live.update(1), null);
  assertNear(length(), 4);
  assert.ok(live.update(Infinity)?.tileCount);
  assertNear(length(), 4.75, 0.15);
  live.setCylinder(7, [3, 0, 2], 0.3, 1.8);
  live.flush();
  assertNear(length(), 4.15, 0.1);
});

test("chunks and links come and go", () => {
  const [live, id] = [bareFloor(), 2 ** 52 - 1];
  const vertices = FLOOR.vertices.map((value, at) => (at % 3 ? value : value + 10));
  const reasons = (): unknown => live.toMap().routes(WEST, [12, 0, 2]).reasons;
  live.setChunk(id, { ...FLOOR, vertices });
  assert.deepEqual(live.flush().chunks, [id]);
  live.setLink(1, [11, 0, 2], EAST, { kind: "teleport", twoWay: true });
  assert.deepEqual(reasons(), [null]);
  live.removeLink(1);
  assert.deepEqual(reasons(), ["unexplained"]);
  live.removeChunk(id);
  assert.deepEqual(reasons(), ["off_map"]);
  live.reset();
  assert.equal(live.snapshot().bounds, null);
});

test("a walker, a jumper and a flyer arrive, on a map that has been freed", () => {
  const rooms = RoomMap.fromMesh(ROOMS);
  const crowd = new Crowd(rooms);
  rooms.free();
  const cat = crowd.add([3, 0, 0.5], { radius: 0.125, height: 0.25, jump: 0.75 }, { speed: 2 });
  cat.goTo([2, 0.5, 2.5]);
  crowd.add(WEST).goTo(EAST);
  crowd.add([1, 2, 0.5], { fly: true, radius: 0.125 }).goTo([7, 2, 0.5]);
  const events = run(crowd, 15);
  assert.equal(events.filter(({ kind }) => kind === "arrived").length, 3);
  const jump = events.find(({ kind }) => kind === "link_entered");
  assert.equal(jump?.agent, cat);
  assertNear(jump.link?.end[1], 0.5, 0.01);
  assertNear(crowd.positions, [2, 0.5, 2.5, ...EAST, 7, 2, 0.5], 0.05);
});

test("an agent's state follows the calls", () => {
  const crowd = new Crowd(bareFloor().snapshot());
  const agent = crowd.add([1, 0, 3], {}, { heading: 90 });
  assert.deepEqual([agent.status, agent.goal], ["idle", null]);
  agent.goTo([1, 0, 0.5]);
  agent.setSpeed(0.5);
  run(crowd, 1);
  assertNear(
    [...agent.velocity, ...agent.forward, agent.heading],
    [0, 0, -0.5, 0, 0, -1, 90],
    1e-3,
  );
  assertNear(crowd.velocities, agent.velocity);
  assertNear(agent.route, agent.goal ?? []);
  assertNear(agent.remainingDistance, agent.position[2] - 0.5);
  agent.stop();
  assert.equal(agent.status, "idle");
});

test("an agent follows a person once the wall is gone", () => {
  const live = bareFloor();
  live.setBox(1, [3, 1, 2], [0.2, 2, 5]);
  const crowd = new Crowd(live.toMap());
  const [dog, person] = [
    crowd.add(WEST, {}, { speed: 2 }),
    crowd.add(EAST, {}, { control: "person" }),
  ];
  dog.follow(person);
  assert.equal(run(crowd, 3)[0]?.kind, "blocked");
  live.removeObstacle(1);
  crowd.setMap(live.toMap());
  person.setPosition([5, 0, 3]);
  run(crowd, 5);
  assertNear(dog.position, [5, 0, 3], 0.8);
  dog.remove();
  assert.equal(crowd.agents.length, 1);
  assert.equal(crowd.agents[0], person);
});
