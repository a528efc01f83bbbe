"""The live map: chunks, obstacles, links and depth frames."""

import pickle
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray
from scenes import ACROSS, FLOOR, POSES, SCANNED_ROOM, K, depth_from, looking

from roomway import DepthFrame, InputError, LiveMap, Map

ENDS = [1, 0, 2], [5, 0, 2]
NEAR, FAR = 0.1, 20.0
# The camera of `K`, as `glFrustum` describes it.
PROJECTION = [
    [1, 0, 0, 0],
    [0, 4 / 3, 0, 0],
    [0, 0, (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)],
    [0, 0, -1, 0],
]
FORMS: dict[str, Callable[[NDArray, NDArray], DepthFrame]] = {
    "metres": lambda depth, pose: DepthFrame(depth, K, pose),
    "millimetres": lambda depth, pose: DepthFrame(np.rint(depth * 1000).astype(int), K, pose),
    "scaled": lambda depth, pose: DepthFrame(
        depth[..., None] * 100, [64, 64, 63.5, 47.5], pose, depth_scale=100
    ),
    "depth buffer": lambda depth, pose: DepthFrame(
        (1 / NEAR - 1 / depth) / (1 / NEAR - 1 / FAR),
        pose=pose @ np.diag([1, -1, -1, 1]),
        opengl_axes=True,
        projection=PROJECTION,
        buffer="webgl",
    ),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_frames_give_the_room_they_show(form: Callable[[NDArray, NDArray], DepthFrame]) -> None:
    live = LiveMap()
    for pose in POSES:
        live.add_frame(form(depth_from(pose), pose))
    room = live.to_map()
    assert room.path(*ACROSS).length == pytest.approx(2.6, abs=0.02)
    assert_allclose(room.bounds[:, ::2], SCANNED_ROOM[:, ::2], atol=0.06)


def test_scan_goes_on_from_a_pickle_with_its_colour(tmp_path: Path) -> None:
    teal = np.full((6, 8, 3), [0, 128, 128])
    frames = [DepthFrame(depth_from(pose), K, pose, colour=teal) for pose in POSES]
    whole, half = LiveMap(), LiveMap()
    for frame in frames[:18]:
        half.add_frame(frame)
    half = LiveMap.from_map(pickle.loads(pickle.dumps(half.to_map())))
    for live, rest in [(whole, frames), (half, frames[18:])]:
        for frame in rest:
            live.add_frame(frame)
    half.save(tmp_path / "scan.rway")
    assert (tmp_path / "scan.rway").read_bytes() == whole.to_map().to_bytes()
    assert_array_equal(np.median(whole.snapshot().mesh().colours, axis=0), [0, 128, 128])


def test_tracker_finds_the_poses_that_it_was_not_given() -> None:
    poses = [looking(degrees) for degrees in range(25, 45, 2)]
    live = LiveMap(poses="tracked")
    live.track(DepthFrame(depth_from(poses[0]), K, poses[0]))
    for pose in poses[1:]:
        tracked = live.track(DepthFrame(depth_from(pose), K))
        assert (tracked.state, tracked.fused) == ("tracking", True)
        assert_allclose(tracked.pose, pose, atol=0.02)


@pytest.fixture(scope="module")
def saved() -> Map:
    live = LiveMap()
    for pose in POSES:
        live.add_frame(DepthFrame(depth_from(pose, furnished=True), K, pose))
    return Map.from_bytes(live.to_map().to_bytes())


@pytest.mark.parametrize("told", [True, False])
def test_saved_room_is_recognised_without_poses(saved: Map, told: bool) -> None:
    poses = [looking(degrees) for degrees in range(130, 290, 4)]
    frames = [DepthFrame(depth_from(pose, furnished=True), K) for pose in poses]
    with pytest.raises(InputError, match="the frame has no pose"):
        LiveMap.from_map(saved).track(frames[0])
    live = LiveMap.from_map(saved, poses="tracked")
    if told:
        live.relocalise()
    first, *_, last = map(live.track, frames)
    assert (first.state, first.fused, last.fused) == ("lost", False, True)
    assert_allclose(last.pose, poses[-1], atol=0.03)


def test_resumed_scan_refines_poses_if_asked(saved: Map) -> None:
    given, refined = LiveMap.from_map(saved), LiveMap.from_map(saved, poses="refined")
    for step in range(10):
        pose = looking(20 + 2 * step)
        drifted = pose.copy()
        drifted[1, 3] += 0.005 * step
        frame = DepthFrame(depth_from(pose, furnished=True), K, drifted)
        believed, corrected = given.track(frame), refined.track(frame)
    assert_allclose(believed.pose, drifted, atol=1e-6)
    assert_allclose(corrected.pose, pose, atol=0.02)
    with pytest.raises(InputError, match=r"`poses`.*unknown variant `found`"):
        LiveMap.from_map(saved, poses="found")


def test_memory_cap_refuses_a_frame_that_cannot_fit() -> None:
    live, frames = LiveMap(), [DepthFrame(depth_from(pose), K, pose) for pose in POSES[:2]]
    live.add_frame(frames[0])
    live.set_memory_cap(1000)
    with pytest.raises(InputError, match="cap"):
        live.add_frame(frames[1])
    live.set_memory_cap(None)
    live.add_frame(frames[1])


def test_obstacle_shows_once_the_budget_has_paid_for_it(live: LiveMap) -> None:
    before = live.snapshot()
    live.set_box(7, [3, 1, 2], [2, 2, 0.2], degrees=90)
    assert live.update(1) is None
    assert not live.settled
    assert live.snapshot().path(*ENDS).length == pytest.approx(4)
    while (changes := live.update(1)) is None:
        pass
    assert changes.tile_count > 0
    assert live.snapshot().path(*ENDS).length == pytest.approx(4.75, abs=0.15)
    assert before.path(*ENDS).length == pytest.approx(4)
    live.remove_obstacle(7)
    assert live.to_map().path(*ENDS).length == pytest.approx(4)


def test_chunks_and_links_come_and_go(live: LiveMap) -> None:
    island, there = np.add(FLOOR[0], [10, 0, 0]), [12, 0, 2]
    live.set_chunk(np.int64(2), island, FLOOR[1])
    assert live.flush().chunks == [2]
    assert_allclose(live.snapshot().chunk(2).vertices, island)
    assert live.snapshot().path(ENDS[0], there).reason.kind == "disconnected"
    live.set_link(1, [11, 0, 2], [5, 0, 2], kind="teleport", two_way=True)
    assert [link.kind for link in live.to_map().path(ENDS[0], there).links] == ["teleport"]
    live.remove_chunk(2)
    assert live.to_map().chunk(2) is None
    assert live.reset().chunks == [1]
    assert live.snapshot().bounds is None


def test_real_recording_opens_with_its_options(data: Path) -> None:
    room = Map.load(data / "scans/iphone-chair", cell=0.1, max_depth=3)
    assert (room.scanned, room.cell) == (True, 0.1)
    assert 3 < room.walkable_area() < 20
