"""Builds a room, finds routes through it, and sends a cat round a box."""

import numpy as np

import roomway

# A floor of 6 by 4 m. Map.load(path) reads a scan, a mesh, a point cloud or a saved map.
floor = [[0, 0, 0], [6, 0, 0], [6, 0, 4], [0, 0, 4]]
live = roomway.LiveMap()
live.set_chunk(1, floor, [[0, 1, 2], [0, 2, 3]])
live.set_box(1, centre=[3, 1, 1.85], size=[0.5, 2, 3.7])
live.flush()
room = live.snapshot()

cat = roomway.BodyOptions(radius=0.08, height=0.25)
route = room.path([1, 0, 1], [5, 0, 1], **cat)
print(f"{route.status}: {route.length:.1f} m")
route = room.path([1, 0, 1], [5, 0, 1], radius=0.2)
print(f"{route.status}: {route.reason}")

goals = np.random.default_rng(1).uniform([4, 0, 0], [6, 0, 4], size=(1000, 3))
routes = room.paths([1, 0, 1], goals, **cat)
print(f"{routes.found.sum()} routes, the longest {np.nanmax(routes.lengths):.1f} m")

crowd = roomway.Crowd(room)
crowd.add([1, 0, 1], **cat, speed=1.5).go_to([5, 0, 1])
while not (events := crowd.step(1 / 60)):
    pass
print(events[0].kind, events[0].agent.position.round(2))

live.save("room.rway")
