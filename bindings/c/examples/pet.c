// A cat crosses the shared scene on a live map, after a box has shut the door and been taken away.
//
// Usage: pet rooms.obj saved.rway

#include <stdio.h>
#include <stdlib.h>

#include "roomway.h"

static void check(RwStatus status) {
    if (status != RW_STATUS_OK) {
        fprintf(stderr, "%s\n", rw_last_error());
        exit(EXIT_FAILURE);
    }
}

static void print_route(const RwMap *map, const RwBody *body, RwVec3 from, RwVec3 to) {
    RwVec3 points[256];
    RwQuery query = {.size = sizeof query, .from = from, .to = to};
    RwRoute route = {.size = sizeof route, .points = points, .point_capacity = 256};
    check(rw_map_find(map, body, &query, &route));
    if (route.reason == RW_REASON_NONE) {
        printf("%.2f m through %zu points\n", route.length, route.point_count);
    } else {
        printf("no route: %s\n", route.message);
    }
}

// One frame of a game. Gives whether anyone has arrived.
static bool tick(RwLive *live, RwMap *map, RwCrowd *crowd) {
    bool finished;
    check(rw_live_update(live, 48, &finished));
    if (finished) {
        check(rw_live_refresh(live, map));
        check(rw_crowd_set_map(crowd, map));
    }
    check(rw_crowd_step(crowd, 1.0 / 30));

    RwEvent events[16];
    size_t count;
    check(rw_crowd_poll_events(crowd, events, 16, sizeof *events, &count));
    bool arrived = false;
    for (size_t i = 0; i < count; i++) {
        arrived |= events[i].kind == RW_EVENT_KIND_ARRIVED;
    }
    return arrived;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: pet rooms.obj saved.rway\n");
        return EXIT_FAILURE;
    }
    RwMap *map;
    RwLive *live;
    check(rw_map_open(argv[1], NULL, &map));
    check(rw_live_from_map(map, &live));

    RwBody cat = {.size = sizeof cat, .radius = 0.08, .height = 0.25, .jump = 0.4, .drop = 0.4};
    RwVec3 basket = {1, 0, 0.5}, platform = {7.25, 0.625, 0.75};
    print_route(map, &cat, basket, platform);

    RwObstacle box = {
        .size = sizeof box, .position = {4, 1, 2.3}, .length = 0.5, .width = 1.2, .height = 2};
    check(rw_live_set_obstacle(live, 1, &box));
    check(rw_live_flush(live));
    check(rw_live_refresh(live, map));
    print_route(map, &cat, basket, platform);

    RwCrowd *crowd;
    RwAgentId pet;
    RwAgent brisk = {.size = sizeof brisk, .speed = 1.5};
    check(rw_crowd_new(map, &crowd));
    check(rw_crowd_add(crowd, &cat, &brisk, basket, &pet));
    check(rw_crowd_set_goal(crowd, pet, platform));
    check(rw_live_remove_obstacle(live, 1));
    bool arrived = false;
    for (int frame = 0; frame < 900 && !arrived; frame++) {
        arrived = tick(live, map, crowd);
    }

    RwAgentState state = {.size = sizeof state};
    check(rw_crowd_agent(crowd, pet, &state));
    printf("the cat is at (%.2f, %.2f, %.2f)\n", state.position.x, state.position.y,
           state.position.z);
    check(rw_live_save(live, argv[2]));

    check(rw_crowd_close(crowd));
    check(rw_live_close(live));
    check(rw_map_close(map));
    return arrived && rw_open_handles() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
