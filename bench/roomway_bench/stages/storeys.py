"""Flight and jump links in a whole building, beside walking and the bake."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from ..answers import Answers
from ..building import STOREY, building
from ..errors import BenchError
from ..runner import Run, Runner, least_mb, least_ms
from ..summary import Block
from ..table import Ratio, Row, table
from .growth import LIMIT

INPUTS = "nothing"
PACKAGES: list[str] = []
REPEATS = 3

STOREYS = {"1-storey": 1} | {f"{count}-storeys": count for count in (2, 3, 10, 20)}
# A flight within one storey takes no stair, so it is not a tenth of one through ten.
TENFOLD = ("2-storeys", "20-storeys")
CAT, JUMP = ["--radius", "0.08", "--height", "0.25"], ["--jump", "0.8"]
FLIER, FLYING_M = ["--fly", "--radius", "0.15"], 1.5
OVER_WALK, FIRST_BAKES, LINK_BAKES = 10, 3, 2


def cases(_data: Path) -> list[str]:
    return list(STOREYS)


def build_peer() -> Path:
    """Both sides are ours."""
    return Path()


def report(runner: Runner, _peer: Path, _data: Path, names: list[str]) -> Iterator[Block]:
    rows = {name: _measure(runner, name) for name in names}
    yield "## A whole building"
    yield (
        "Each storey has 64 furnished rooms, and one stair in a corner joins them. A cat's jump "
        f"links may take {LINK_BAKES} times as long as its bake."
    )
    yield table("links", {name: links for name, (links, _) in rows.items()}, means=False)
    yield (
        "A flier of radius 0.15 m goes from the lowest storey to the highest. The first flight "
        f"works out the air that it needs, and may take {FIRST_BAKES} bakes; the next may take "
        f"{OVER_WALK} times as long as the walk."
    )
    yield table("flight", {name: flight for name, (_, flight) in rows.items()}, means=False)
    if rows.keys() >= set(TENFOLD):
        yield f"From 2 storeys to 20, time and memory may each grow {LIMIT} times."
        (few_links, few_flights), (links, flights) = (rows[name] for name in TENFOLD)
        growths = {
            "bake": _growth(few_links, links, "bake ms"),
            "links": _growth(few_links, links, "links ms"),
            "first flight": _growth(few_flights, flights, "first ms"),
            "next flight": _growth(few_flights, flights, "next ms"),
        }
        yield table("growth", growths, means=False)


def _growth(few: Row, many: Row, time: str) -> Row:
    def growth(column: str) -> float:
        return cast("float", many[column]) / cast("float", few[column])

    return {
        "of time": Ratio(growth(time)),
        "of memory": Ratio(growth("MB")),
        "met": "yes" if max(growth(time), growth("MB")) <= LIMIT else "no",
    }


def _measure(runner: Runner, name: str) -> tuple[Row, Row]:
    top = STOREY * (STOREYS[name] - 1)
    with tempfile.TemporaryDirectory() as folder:
        mesh = building(STOREYS[name]).write(Path(folder, "building.obj"))
        walk, flight = Path(folder, "walk.csv"), Path(folder, "flight.csv")
        for file, y in ((walk, 0.0), (flight, FLYING_M)):
            file.write_text("sx,sy,sz,gx,gy,gz\n" + f"30.55,{y},30.55,20.55,{top + y},20.55\n" * 2)
        build = runner.roomway("build", mesh, "-o", Path(folder, "map.rway"), *CAT)
        path = [*runner.roomway("path", mesh), "--queries"]
        sides = build, [*build, *JUMP], [*path, walk], [*path, flight, *FLIER]
        plain, jumping, walks, flights = runner.alternate(name, *sides)
    bake = least_ms(plain, "bake")
    links = least_ms(jumping, "bake") - bake
    return {
        "bake ms": bake,
        "links ms": links,
        "in bakes": Ratio.of(links, bake),
        "MB": least_mb(jumping),
        "met": "yes" if links <= LINK_BAKES * bake else "no",
    }, _flight(walks, flights, bake)


def _flight(walks: list[Run], flights: list[Run], bake: float) -> Row:
    walked, flown = (
        Answers.merge([run.records for run in runs], 2, "length") for runs in (walks, flights)
    )
    if walked.shared_rows(flown) != [0, 1]:
        raise BenchError("a route through the building is not complete")
    walk, first, then = (micros / 1e3 for micros in (walked.micros[1], *flown.micros))
    return {
        "length m": flown.lengths[0],
        "first ms": first,
        "in bakes": Ratio.of(first, bake),
        "next ms": then,
        "walk ms": walk,
        "in walks": Ratio.of(then, walk),
        "MB": least_mb(flights),
        "met": "yes" if first <= FIRST_BAKES * bake and then <= OVER_WALK * walk else "no",
    }
