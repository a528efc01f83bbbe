"""Fixtures that several files use."""

import os
from pathlib import Path

import pytest
from scenes import FLOOR, ROOMS

from roomway import LiveMap, Map


@pytest.fixture(scope="session")
def rooms() -> Map:
    return Map.load(ROOMS)


@pytest.fixture
def live() -> LiveMap:
    """A bare floor of 6 by 4 m."""
    made = LiveMap()
    made.set_chunk(1, *FLOOR)
    made.flush()
    return made


@pytest.fixture(scope="session")
def data() -> Path:
    if not os.environ.get("ROOMWAY_DATA"):
        pytest.skip("ROOMWAY_DATA names no folder of real data")
    return Path(os.environ["ROOMWAY_DATA"])
