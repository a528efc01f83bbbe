// Frames, chunks, obstacles, links and agents on a live map, and calls from several threads.

#include <pthread.h>

#include "expect.h"

enum { WIDTH = 64, HEIGHT = 48, PIXELS = WIDTH * HEIGHT };

static const RwBody CAT = {.size = sizeof CAT, .radius = 0.1, .height = 0.3};

// A live map with the floor as chunk 7, and a handle to its snapshot.
static RwLive *floored(RwMap **map) {
    RwLive *live;
    RwMesh floor = floor_mesh();
    OK(rw_live_new(NULL, &live));
    OK(rw_live_set_chunk(live, 7, &floor));
    OK(rw_live_flush(live));
    OK(rw_live_snapshot(live, map));
    return live;
}

static RwRoute route_now(RwLive *live, RwMap *map, RwQuery query) {
    RwRoute route = {.size = sizeof route};
    OK(rw_live_flush(live));
    OK(rw_live_refresh(live, map));
    OK(rw_map_find(map, &CAT, &query, &route));
    return route;
}

// The height of the ground near x = 0 and some z, after a frame has been seen; NaN if there is
// none.
static double ground_after(const RwFrame *frame, double z) {
    RwLive *live;
    RwMap *map;
    OK(rw_live_new(NULL, &live));
    for (int i = 0; i < 4; i++) {
        OK(rw_live_add_frame(live, frame));
    }
    OK(rw_live_to_map(live, &map));
    RwVec3 nearest = {NAN, NAN, NAN};
    RwStatus status = rw_map_nearest(map, &CAT, (RwVec3){0, 0.2, z}, 0.3, NULL, &nearest);
    EXPECT(status == RW_STATUS_OK || status == RW_STATUS_OFF_MAP);
    OK(rw_map_close(map));
    OK(rw_live_close(live));
    return nearest.y;
}

// A camera 1.5 m up looks down. The top of its image lies towards -z, and shows ground 0.4 m
// higher.
static void every_kind_of_frame_shows_the_same_ground(void) {
    static uint16_t millimetres[PIXELS];
    static float buffer[PIXELS];
    const double near = 0.1, far = 10, half = sqrt(0.5);
    const double projection[16] = {[0] = 1.25,
                                   [5] = 80.0 / HEIGHT,
                                   [10] = (near + far) / (near - far),
                                   [11] = 2 * near * far / (near - far),
                                   [14] = -1};
    for (int i = 0; i < PIXELS; i++) {
        double metres = i < PIXELS / 2 ? 1.1 : 1.5;
        millimetres[i] = (uint16_t)(1000 * metres);
        buffer[PIXELS - 1 - i] = (float)(far * (metres - near) / (metres * (far - near)));
    }
    RwFrame sensor = {.size = sizeof sensor, .width = WIDTH, .height = HEIGHT};
    sensor.position.y = 1.5;
    sensor.pixel_count = PIXELS;
    RwFrame engine = sensor;
    sensor.pixels = millimetres;
    memcpy(sensor.rotation, (double[]){half, 0, 0, half}, sizeof sensor.rotation);
    memcpy(sensor.intrinsics, (double[]){40, 40, 31.5, 23.5}, sizeof sensor.intrinsics);
    engine.flags = RW_FRAME_OPENGL_AXES | RW_FRAME_BOTTOM_UP;
    engine.depth = RW_DEPTH_OPENGL_BUFFER;
    engine.pixels = buffer;
    engine.projection = projection;
    memcpy(engine.rotation, (double[]){-half, 0, 0, half}, sizeof engine.rotation);

    EXPECT(fabs(ground_after(&sensor, -0.35) - 0.4) < 0.03 &&
           fabs(ground_after(&sensor, 0.5)) < 0.03);
    EXPECT(fabs(ground_after(&engine, -0.35) - 0.4) < 0.03 &&
           fabs(ground_after(&engine, 0.5)) < 0.03);
    engine.mask = (const uint8_t[]){1, 0};
    engine.mask_width = 1;
    engine.mask_height = 2;
    EXPECT(!isnan(ground_after(&engine, -0.35)) && isnan(ground_after(&engine, 0.5)));
}

static void changed_chunks_are_reported_once(void) {
    RwMap *map;
    RwLive *live = floored(&map);
    RwMesh floor = floor_mesh();
    OK(rw_live_set_chunk(live, 9, &floor));
    int updates = 0;
    for (bool finished = false; !finished; updates++) {
        OK(rw_live_update(live, 1, &finished));
    }
    EXPECT(updates > 1);
    uint64_t id;
    size_t count;
    EXPECT(!rw_live_poll_chunks(live, &id, 1, &count) && count == 1 && id == 7);
    EXPECT(!rw_live_poll_chunks(live, &id, 1, &count) && count == 1 && id == 9);
    EXPECT(!rw_live_poll_chunks(live, &id, 1, &count) && count == 0);

    float positions[12];
    uint32_t indices[6];
    RwMeshBuffer mesh = {sizeof mesh, positions, 4, indices, 2, 0, 0};
    OK(rw_map_chunk(map, 7, &mesh));
    EXPECT(mesh.vertex_count == 4 && positions[8] == 2 && !memcmp(indices, floor.indices, 24));
    OK(rw_live_remove_chunk(live, 7));
    EXPECT(route_now(live, map, across_the_floor()).reason == RW_REASON_NONE);
    EXPECT(!rw_live_poll_chunks(live, &id, 1, &count) && count == 1 && id == 7);
    EXPECT(!rw_map_chunk(map, 7, &mesh) && mesh.vertex_count == 0);
    EXPECT(!rw_map_chunk_ids(map, &id, 1, &count) && count == 1 && id == 9);

    OK(rw_live_set_paused(live, true));
    OK(rw_live_remove_chunk(live, 9));
    EXPECT(route_now(live, map, across_the_floor()).reason == RW_REASON_NONE);
    OK(rw_live_reset(live));
    EXPECT(route_now(live, map, across_the_floor()).reason == RW_REASON_OFF_MAP);
    OK(rw_map_close(map));
    OK(rw_live_close(live));
}

static void agent_takes_a_link_past_an_obstacle(void) {
    RwMap *map;
    RwLive *live = floored(&map);
    RwQuery query = across_the_floor();
    RwObstacle wall = {sizeof wall, RW_SHAPE_BOX, {1.5, 0.5, 1}, 1, 0, 3, 0.2, 90};
    OK(rw_live_set_obstacle(live, 1, &wall));
    query.flags = RW_QUERY_PARTIAL;
    RwRoute route = route_now(live, map, query);
    EXPECT(route.reason != RW_REASON_NONE && route.length > 0.6 && route.length < 0.9);

    RwLink portal = {sizeof portal, 0, {1, 0, 1}, {2, 0, 1}, 0, RW_LINK_KIND_TELEPORT, 0};
    OK(rw_live_set_link(live, 1, &portal));
    EXPECT(route_now(live, map, query).link_count == 1);
    RwCrowd *crowd;
    RwAgentId cat;
    OK(rw_crowd_new(map, &crowd));
    OK(rw_crowd_add(crowd, &CAT, NULL, query.from, &cat));
    OK(rw_crowd_set_goal(crowd, cat, query.to));
    for (int step = 0; step < 100; step++) {
        OK(rw_crowd_step(crowd, 0.05));
    }
    // As a newer header would have them.
    struct {
        RwEvent known;
        uint64_t added;
    } events[4] = {{.added = 7}, {.added = 7}};
    size_t count;
    OK(rw_crowd_poll_events(crowd, &events[0].known, 4, sizeof *events, &count));
    EXPECT(count == 2 && events[0].added == 0 && events[1].added == 0);
    EXPECT(events[0].known.agent == cat && events[0].known.link == RW_LINK_KIND_TELEPORT);
    EXPECT(fabs(events[0].known.to.x - 2) < 0.05 && events[1].known.kind == RW_EVENT_KIND_ARRIVED);

    RwLinkStep step;
    route = (RwRoute){.size = sizeof route, .links = &step, .link_capacity = 1};
    INVALID(rw_map_find(map, &CAT, &query, &route), "sizeof(RwLinkStep)");
    route.link_stride = sizeof step;
    OK(rw_map_find(map, &CAT, &query, &route));
    EXPECT(step.kind == RW_LINK_KIND_TELEPORT && step.to == step.from + 1);

    OK(rw_live_remove_link(live, 1));
    EXPECT(route_now(live, map, query).reason != RW_REASON_NONE);
    OK(rw_crowd_close(crowd));
    OK(rw_map_close(map));
    OK(rw_live_close(live));
}

static void *query_until_closed(void *map) {
    RwQuery query = across_the_floor();
    RwRoute route = {.size = sizeof route};
    RwStatus status;
    while ((status = rw_map_find(map, &CAT, &query, &route)) == RW_STATUS_OK) {
        EXPECT(route.reason == RW_REASON_NONE);
    }
    FAILS(status, INVALID_HANDLE, "closed");
    return NULL;
}

static void map_is_refreshed_and_closed_under_other_threads(void) {
    RwMap *map;
    RwLive *live = floored(&map);
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        EXPECT(pthread_create(&threads[i], NULL, query_until_closed, map) == 0);
    }
    for (int i = 0; i < 4; i++) {
        RwObstacle post = {sizeof post, RW_SHAPE_CYLINDER, {1.2 + 0.1 * i, 0, 1}, 1, 0.2, 0, 0, 0};
        OK(rw_live_set_obstacle(live, 1, &post));
        EXPECT(route_now(live, map, across_the_floor()).length > 2.05);
    }
    OK(rw_map_close(map));
    for (int i = 0; i < 2; i++) {
        EXPECT(pthread_join(threads[i], NULL) == 0);
    }
    OK(rw_live_close(live));
}

int main(void) {
    every_kind_of_frame_shows_the_same_ground();
    changed_chunks_are_reported_once();
    agent_takes_a_link_past_an_obstacle();
    map_is_refreshed_and_closed_under_other_threads();
    EXPECT(rw_open_handles() == 0);
    return EXIT_SUCCESS;
}
