"""The map: built from any input, saved, and asked for routes."""

import json
import os
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, Mesh, count, floats, mesh_in, mesh_out, point, points_out
from ._errors import InputError, InputWarning
from ._routes import Route, Routes, route_out, routes_out
from ._settings import BodyOptions, MapOptions, QueryOptions, encode, encode_body, encode_with_body

FilePath = str | os.PathLike[str]


class Map:
    """A place, as every size of body finds it. It never changes, and threads can share it."""

    _map: _native.Map

    def __init__(self) -> None:
        raise TypeError("make a map with Map.load, from_mesh, from_points or from_bytes")

    @classmethod
    def _of(cls, native: _native.Map) -> Self:
        made = object.__new__(cls)
        made._map = native
        return made

    def _announced(self) -> Self:
        for text in self.warnings:
            warnings.warn(text, InputWarning, stacklevel=3)
        return self

    @classmethod
    def load(cls, path: FilePath, **options: Unpack[MapOptions]) -> Self:
        """Open a saved map, or build one from a recording, a mesh or a point cloud."""
        return cls._of(_native.Map.open(path, encode(options)))._announced()

    @classmethod
    def from_mesh(
        cls,
        vertices: ArrayLike,
        triangles: ArrayLike,
        colours: ArrayLike | None = None,
        **options: Unpack[MapOptions],
    ) -> Self:
        """Build from (n, 3) vertices and (m, 3) indices. Triangles may face either way."""
        mesh = mesh_in(vertices, triangles, colours)
        return cls._of(_native.Map.from_mesh(mesh, encode(options)))._announced()

    @classmethod
    def from_points(
        cls, points: ArrayLike, colours: ArrayLike | None = None, **options: Unpack[MapOptions]
    ) -> Self:
        """Build from an (n, 3) point cloud."""
        cloud = mesh_in(floats("points", points, (None, 3)), None, colours)
        return cls._of(_native.Map.from_mesh(cloud, encode(options)))._announced()

    @classmethod
    def from_bytes(cls, data: bytes | bytearray | memoryview) -> Self:
        """Open the bytes of a `.rway` file."""
        data = data if isinstance(data, bytes) else memoryview(data).tobytes()
        return cls._of(_native.Map.from_bytes(data))._announced()

    def to_bytes(self) -> bytes:
        """The bytes of the file that `save` would write."""
        return self._map.to_bytes()

    def save(self, path: FilePath) -> None:
        """Write a `.rway` file. A failure leaves any previous file whole."""
        self._map.save(path)

    def __getstate__(self) -> tuple[bytes, tuple[str, ...]]:
        if self._map.has_temporary_edits():
            raise InputError(
                "this snapshot has a live map's obstacles or links, which a pickle would lose; "
                "to go without them, pickle Map.from_bytes(snapshot.to_bytes())"
            )
        # The file does not hold the warnings.
        return self.to_bytes(), self.warnings

    def __setstate__(self, state: tuple[bytes, tuple[str, ...]]) -> None:
        data, texts = state
        self._map = _native.Map.from_bytes(data)
        self._facts["warnings"] = texts

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<roomway.Map of {'a scan' if self.scanned else 'a model'}, cell {self.cell} m>"

    @cached_property
    def _facts(self) -> dict[str, Any]:
        return dict(json.loads(self._map.facts()))

    @property
    def cell(self) -> float:
        """The side of a cell."""
        return float(self._facts["cell"])

    @property
    def up(self) -> Floats:
        """The unit vector that points up."""
        return np.array(self._facts["up"])

    @property
    def scanned(self) -> bool:
        """Whether it was made from a scan, in which space may be unseen."""
        return bool(self._facts["scanned"])

    @property
    def warnings(self) -> tuple[str, ...]:
        """What was skipped, was assumed or looked wrong in the input."""
        return tuple(self._facts["warnings"])

    @property
    def bounds(self) -> Floats | None:
        """The least and the greatest corner of the box around the geometry, if there is any."""
        corners = self._map.bounds()
        return None if corners is None else np.array(corners)

    def path(self, start: ArrayLike, goal: ArrayLike, **query: Unpack[QueryOptions]) -> Route:
        """The best route between two points, or the reason why there is none."""
        ends = point("start", start), point("goal", goal)
        return route_out(*self._map.route(*ends, *encode_with_body(query, QueryOptions)))

    def paths(self, starts: ArrayLike, goals: ArrayLike, **query: Unpack[QueryOptions]) -> Routes:
        """Many routes, on all threads. Each end is an (n, 3) array, or one point for all."""
        ends = floats("starts", starts, (None, 3), (3,)), floats("goals", goals, (None, 3), (3,))
        return routes_out(*self._map.routes(*ends, *encode_with_body(query, QueryOptions)))

    def nearest_point(self, near: ArrayLike, **body: Unpack[BodyOptions]) -> Floats | None:
        """The point to which the end of a route would snap, if there is one."""
        nearest: Floats = self.nearest_points(point("near", near)[None], **body)[0]
        return None if np.isnan(nearest[0]) else nearest

    def nearest_points(self, points: ArrayLike, **body: Unpack[BodyOptions]) -> Floats:
        """The same for an (n, 3) array, with NaNs for the points that are off the map."""
        points = floats("points", points, (None, 3))
        return points_out(self._map.nearest_points(points, encode_body(body)))

    def random_point(
        self, start: ArrayLike, *, seed: int, **body: Unpack[BodyOptions]
    ) -> Floats | None:
        """Any point that the body can get to from `start`, unless that is off the map."""
        at = self._map.random_point(point("start", start), encode_body(body), count("seed", seed))
        return None if at is None else np.array(at)

    def walkable_area(self, **body: Unpack[BodyOptions]) -> float:
        """The square metres on which the body's centre can stand."""
        return self._map.walkable_area(encode_body(body))

    def mesh(self) -> Mesh:
        """The scanned or loaded geometry."""
        return mesh_out(self._map.mesh())

    def chunk(self, id: int) -> Mesh | None:
        """The piece of the geometry that `Changes.chunks` names, unless it is gone."""
        buffers = self._map.chunk(count("id", id))
        return None if buffers is None else mesh_out(buffers)

    def navmesh(self, **body: Unpack[BodyOptions]) -> Mesh:
        """The ground on which the body's centre can stand."""
        return mesh_out(self._map.navmesh(encode_body(body)))


def native_map(map: Map) -> _native.Map:
    if not isinstance(map, Map):
        raise TypeError(f"a Map is needed, such as a live map's snapshot(), not {map!r}")
    return map._map


@dataclass(frozen=True, eq=False)
class Alignment:
    """Where one map lies in another."""

    status: Literal["aligned", "ambiguous", "no_match"]
    """Unless it is `aligned`, the transform is only the best that was tried."""
    transform: Floats
    """The 4x4 matrix from the second map into the first."""
    rms: float
    """The distance between the surfaces that coincide."""
    overlap: float
    """The share of the smaller map's upright surface that coincides with the other's."""


def align(first: Map, second: Map) -> Alignment:
    """Find the yaw and the shift that take the second map into the first, from their shape."""
    found = json.loads(native_map(first).align(native_map(second)))
    return Alignment(transform=np.reshape(found.pop("transform"), (4, 4)), **found)
