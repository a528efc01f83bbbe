//! Programs written against release 0.1. They may gain company, but are never edited: a change that
//! breaks one would break our users' programs too. They use nothing but what `roomway` exports.

use std::fmt::Debug;

use roomway::*;

type Outcome = Result<(), Error>;

const WEST: [f64; 3] = [1.0, 0.0, 1.0];
const EAST: [f64; 3] = [5.0, 0.0, 1.0];

/// A floor of 6 by 4 m that starts at `x`, with a wall across all but a metre of its middle.
fn room(x: f64) -> Result<Mesh, Error> {
    let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [6.0, 0.0, 4.0], [6.0, 0.0, 0.0]];
    let wall = [[3.02, 0.0, 0.0], [3.02, 0.0, 3.0], [3.02, 2.5, 3.0], [3.02, 2.5, 0.0]];
    let corners: Vec<_> = floor.iter().chain(&wall).map(|at| [at[0] + x, at[1], at[2]]).collect();
    Mesh::new(&corners, vec![[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]])
}

fn options() -> Options {
    Options::new().up(Up::Axis(Axis::Y)).cell(0.05)
}

/// What a camera 1.4 m above the origin sees of the corner of a room.
fn corner() -> Result<DepthFrame, Error> {
    let [(sy, cy), (sx, cx)] = [-45f64, -35.0].map(|angle| (angle.to_radians() / 2.0).sin_cos());
    let pose =
        Convention::OpenGl.to_pose([0.0, 1.4, 0.0], [cy * sx, sy * cx, -sy * sx, cy * cx])?;
    let depth = |pixel: u32| {
        let [u, v] = [f64::from(pixel % 160) - 79.5, f64::from(pixel / 160) - 59.5];
        let [x, y, z] = pose.apply([u / 120.0, v / 120.0, 1.0]);
        (1.0 / (x / 1.82).max(-z / 1.82).max((1.4 - y) / 1.4)) as f32
    };
    let camera = Intrinsics::new(160, 120, [120.0, 120.0, 79.5, 59.5])?;
    Ok(DepthFrame::from_metres(camera, pose, &Vec::from_iter((0..160 * 120).map(depth)))?)
}

fn length(route: Route) -> f64 {
    match route {
        Route::Found(path) => path.length(),
        Route::Blocked(reason) => panic!("{reason}"),
    }
}

fn near(a: [f64; 3], b: [f64; 3]) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() < 0.1)
}

#[test]
fn map_is_built_saved_opened_and_asked() -> Outcome {
    let folder = tempfile::tempdir().map_err(Error::other)?;
    let file = folder.path().join("room.rway");
    Map::from_mesh(room(0.0)?, &options())?.save(&file)?;
    assert_eq!(Info::of(&file, &Options::new())?.kind, InputKind::Map);
    let map = Map::from_bytes(&Map::open(&file)?.to_bytes()?)?;
    assert_eq!((map.cell(), map.up(), map.triangle_count()), (0.05, [0.0, 1.0, 0.0], 4));

    let (body, query) = (Body::walker().radius(0.2).height(1.7), Query::new(WEST, EAST));
    let shortest = length(map.path(&body, WEST, EAST)?);
    assert!((5.5..6.5).contains(&shortest), "{shortest}");
    let planner: Algorithm = "astar".parse().map_err(|cause: ParseError| Error::other(cause))?;
    let wary = query.clone().algorithm(planner).wall_cost(2.0).snap(0.3);
    let routes = map.find_all(&body, &[wary, Query::new(WEST, [50.0, 0.0, 0.0])])?;
    assert!(routes[0].found().is_some_and(|path| path.guarantee() == Guarantee::GraphOptimal));
    assert_eq!(routes[1].blocked().map(Reason::kind), Some(ReasonKind::OffMap));
    let stuck = map.find(&body.radius(0.7), &query.clone().partial(true))?;
    assert!(stuck.blocked().and_then(Reason::partial).is_some());

    let navigator = map.navigator(&body)?;
    assert!(navigator.is_reachable(WEST, EAST)?);
    assert!(navigator.raycast(WEST, EAST)?.is_some_and(|end| end.normal.is_some()));
    assert!(navigator.place(&PlaceQuery::near(WEST))?.is_some());
    assert!(navigator.path_map(EAST)?.is_some_and(|paths| near(paths.goal(), EAST)));
    assert_eq!(navigator.search(&query)?.advance(u64::MAX).map(length), Some(shortest));
    let mut replanner = navigator.replanner(&query)?;
    replanner.set_navigator(&navigator)?;
    replanner.set_start([4.0, 0.0, 1.0])?;
    assert!(replanner.improve(1_000_000).found().is_some_and(|path| path.length() < 1.2));

    let aloft = Query::new([1.0, 2.0, 1.0], [5.0, 2.0, 1.0]);
    let low = map.airspace(&FlightOptions::new().bounds([0.0; 3], [6.0, 2.3, 4.0]))?;
    assert!(length(map.find(&Body::flyer().radius(0.1), &aloft)?) < 5.5);
    assert!(length(low.find(0.1, &aloft)?) > 5.5);
    Ok(())
}

#[test]
fn markup_and_waypoints_shape_routes() -> Outcome {
    let doorway = Volume::from_corners([2.5, -0.1, 2.5], [3.5, 0.1, 4.0]);
    let markup = Markup::new().area_type(AreaType::new("wet").closed(true).over(doorway));
    let hatch = Link::new(LinkKind::Teleport, [2.0, 0.0, 1.0], [4.0, 0.0, 1.0]).two_way(true);
    let map = Map::from_mesh(room(0.0)?, &options().markup(markup.clone()))?;
    assert!(map.markup().area_names().eq(["plain", "wet"]));
    let wet: AreaId = map.markup().area("wet").expect("it was marked");
    assert!(map.path(&Body::walker(), WEST, EAST)?.blocked().is_some());
    assert!(map.path(&Body::walker().admit(wet), WEST, EAST)?.found().is_some());

    let map = Map::from_mesh(room(0.0)?, &options().markup(markup.link(hatch)))?;
    let route = map.path(&Body::walker(), WEST, EAST)?;
    let path: &Path = route.found().expect("the hatch is open");
    let LinkStep { kind, from_index, to_index, .. } = path.links()[0];
    assert!(kind == LinkKind::Teleport && from_index < to_index);
    assert!(near(path.points()[to_index], [4.0, 0.0, 1.0]));

    let [a, b] = [("a", 0.5), ("b", 5.5)].map(|(id, x)| Waypoint::new(id, [x, 0.0, 3.5]));
    let graph = Waypoints::new().node(a.radius(0.2)).node(b).edge("a", "b");
    let map = Map::from_mesh(room(0.0)?, &options().waypoints(graph))?;
    assert_eq!(map.navigator(&Body::walker())?.waypoint_graph()?.edges(), [[0, 1]]);
    let query = Query::new(WEST, EAST).algorithm(Algorithm::Waypoints);
    assert!(length(map.find(&Body::walker(), &query)?) > 8.0);
    Ok(())
}

#[test]
fn agent_crosses_a_live_map() -> Outcome {
    let mut live = LiveMap::new(&options())?;
    live.set_chunk(1, room(0.0)?)?;
    live.set_obstacle(1, Obstacle::cuboid([3.0, 1.0, 3.5], [0.2, 2.0, 1.2], 0.0))?;
    assert_eq!(live.flush().chunks(), [1]);
    assert!(live.snapshot().path(&Body::walker(), WEST, EAST)?.blocked().is_some());
    let mut crowd = Crowd::new(&live.snapshot());
    let id: AgentId = crowd.add(Agent::new(Body::walker()).speed(2.0).external(false), WEST)?;

    live.remove_obstacle(1);
    while !live.is_settled() {
        live.update(16);
    }
    crowd.set_map(&live.snapshot());
    crowd.set_goal(id, EAST)?;
    crowd.step(0.05)?;
    assert!(crowd.agent(id)?.corners().last().is_some_and(|end| near(end, EAST)));
    let mut events: Vec<AgentEvent> = Vec::new();
    for _ in 0..200 {
        crowd.step(0.05)?;
        events.extend_from_slice(crowd.events());
    }
    assert!(events.iter().any(|event| (event.agent, event.kind) == (id, AgentEventKind::Arrived)));
    let state: AgentState<'_> = crowd.agent(id)?;
    assert!(state.status() == AgentStatus::Arrived && near(state.position(), EAST));
    crowd.remove(id)?;
    assert!(matches!(crowd.stop(id), Err(CrowdError::UnknownAgent { agent, .. }) if agent == id));
    Ok(())
}

#[test]
fn frames_are_fused_and_tracked() -> Outcome {
    let (frame, cat) = (corner()?, Body::walker().radius(0.08).height(0.25));
    let walk = |map: &Map| map.path(&cat, [0.9, 0.0, -0.9], [1.3, 0.0, -1.3]).map(length);
    let given = options().poses(PoseTrust::Given);
    let map = Map::from_frames(&[*frame.pose(); 6], |_| Ok(frame.clone()), &given)?;
    let FramePose { pose, state, .. } = &map.report().trajectory[5];
    assert!(near(pose.position(), [0.0, 1.4, 0.0]) && *state == TrackingState::Tracking);
    assert!(walk(&map)? < 0.7);

    let (mut live, mut tracker) = (LiveMap::new(&options())?, Tracker::new(&Options::new())?);
    tracker.set_camera_up(frame.pose().inverse().apply([0.0, 2.4, 0.0]));
    for time in 0..6 {
        let frame = frame.clone().with_time(f64::from(time) / 10.0).masked(1, 1, &[0])?;
        live.add_frame(&frame)?;
        let tracked: Tracked = tracker.track(&frame);
        assert!(
            tracked.state() != TrackingState::Lost && near(tracked.pose().position(), [0.0; 3])
        );
    }
    assert!(walk(&live.to_map())? < 0.7);
    assert!(near(tracker.map()?.up(), [0.0, 1.0, 0.0]));
    Ok(())
}

#[test]
fn marks_align_maps_whose_shape_cannot() -> Outcome {
    let first = Map::from_mesh(room(0.0)?, &options())?;
    let second = Map::from_mesh(room(10.0)?, &options())?;
    assert_ne!(align(&first, &second).status(), AlignmentStatus::Aligned);
    let marks = [[11.0, 0.0, 1.0], [15.0, 0.0, 1.0]];
    let found: Alignment = align_by_points(&first, &second, [WEST, EAST], marks)?;
    assert!(near(found.pose().apply(marks[0]), WEST));
    Ok(())
}

#[test]
fn errors_can_be_told_apart() -> Outcome {
    let missing = Map::open("no such room.rway");
    assert!(
        matches!(missing, Err(Error::File(file)) if file.path().ends_with("no such room.rway"))
    );
    let coarse = LiveMap::new(&Options::new().cell(-1.0));
    assert!(matches!(coarse, Err(Error::Options { message, .. }) if message.contains("cell")));
    assert!(matches!(Mesh::new(&[WEST], vec![[0, 1, 2]]), Err(Error::Input { .. })));
    let own =
        Map::from_frames(&[Pose::IDENTITY], |_| Err(Error::other(std::fmt::Error)), &options());
    assert!(matches!(own, Err(Error::Other { cause, .. }) if cause.is::<std::fmt::Error>()));
    let thin = Body::walker().radius(-1.0).validate();
    assert!(matches!(thin, Err(QueryError::OutOfRange { name: "radius", .. })));
    assert!(matches!(Pose::new(WEST, [0.0; 4]), Err(PoseError::NotUnit { length: 0.0, .. })));
    let short = DepthFrame::new(*corner()?.intrinsics(), Pose::IDENTITY, vec![0; 3], 1000.0);
    assert!(matches!(short, Err(FrameError::PixelCount { found: 3, .. })));
    Ok(())
}

/// Fails to compile if a type can no longer be printed, or cross threads.
const _: () = {
    const fn shareable<T: Send + Sync + Debug>() {}
    shareable::<(Map, Mesh, Options, Up, Axis, Report, FramePose, Info, InputKind, Recording)>();
    shareable::<(Body, Query, Algorithm, Route, Path, Guarantee, Reason, ReasonKind, LinkStep)>();
    shareable::<(Navigator, Search, Replanner, PathMap, Roadmap, PlaceQuery, RayEnd, Patch)>();
    shareable::<(Markup, AreaType, AreaId, Volume, Link, LinkKind, Waypoints, Waypoint, Ground)>();
    shareable::<(Airspace, FlightOptions, LiveMap, Changes, Obstacle, Alignment, AlignmentStatus)>(
    );
    shareable::<(Crowd, Agent, AgentId, AgentState<'_>, AgentStatus, AgentEvent, AgentEventKind)>();
    shareable::<(DepthFrame, DepthValues, ColourImage, Intrinsics, Pose, Convention)>();
    shareable::<(Tracker, Tracked, TrackingState, PoseTrust, Advice)>();
    shareable::<(Error, FileError, QueryError, CrowdError, FrameError, PoseError, ParseError)>();
    #[cfg(feature = "threads")]
    shareable::<BackgroundMap>();
};
