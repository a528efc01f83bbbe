//! Any sequence of edits equals a fresh build, and costs what it touches.

use std::collections::BTreeMap;

use roomway::{Algorithm, Body, Link, LinkKind, LiveMap, Map, Mesh, Obstacle, Options};
use roomway_sim::Heading;
use roomway_testkit::{Trial, trials_and};

use crate::scenes::{assert_alike, bodies, floor, mesh};

/// What has been set, to build afresh from.
#[derive(Default)]
struct Contents {
    chunks: BTreeMap<u64, Mesh>,
    obstacles: BTreeMap<u64, Obstacle>,
}

impl Contents {
    fn edit(&mut self, trial: &mut Trial, live: &mut LiveMap) {
        let (id, [x, z]) = (trial.random.below(14) as u64, [(); 2].map(|()| trial.size(-1.0, 7.0)));
        let ([long, wide], high) = ([(); 2].map(|()| trial.size(0.03, 2.0)), trial.size(0.02, 2.2));
        let (turn, [at_x, at_z]) = (trial.size(0.0, 360.0), [x, z].map(f64::from));
        let placed = |mesh_of: &dyn Fn(&mut roomway_sim::Scene) -> &mut roomway_sim::Scene| {
            mesh(|scene| mesh_of(scene).transform(turn, [x, 0.0, z]))
        };
        let chunk = match trial.random.below(9) {
            0 | 1 => placed(&|scene| scene.block([0.0; 3], [long, high, wide / 4.0])),
            2 => placed(&|scene| {
                scene.floor([0.0, 2.0 * long], [0.0, 2.0 * wide], (high - 0.8).max(0.0))
            }),
            3 => placed(&|scene| scene.stairs([0.0; 3], Heading::PlusX, 1.0, 8, [0.17, 0.27])),
            4 => placed(&|scene| scene.floor([0.0, 0.2], [0.0, 0.1], high)),
            5 => {
                self.chunks.remove(&id);
                return live.remove_chunk(id);
            }
            6 => {
                self.obstacles.remove(&id);
                return live.remove_obstacle(id);
            }
            kind => {
                let obstacle = match kind {
                    7 => Obstacle::cylinder([at_x, 0.0, at_z], f64::from(wide) / 4.0, high.into()),
                    _ => Obstacle::cuboid(
                        [at_x, 0.2, at_z],
                        [long, high, 0.3].map(f64::from),
                        turn.into(),
                    ),
                };
                self.obstacles.insert(id, obstacle.clone());
                return live.set_obstacle(id, obstacle).unwrap();
            }
        };
        self.chunks.insert(id, chunk.clone());
        live.set_chunk(id, chunk).unwrap();
    }

    fn built(&self, options: &Options) -> LiveMap {
        let mut live = LiveMap::new(options).unwrap();
        self.chunks.iter().for_each(|(&id, mesh)| live.set_chunk(id, mesh.clone()).unwrap());
        self.obstacles
            .iter()
            .for_each(|(&id, thing)| live.set_obstacle(id, thing.clone()).unwrap());
        live.flush();
        live
    }
}

#[test]
fn any_sequence_of_edits_equals_a_fresh_build() {
    use Algorithm::{AStar, Exact, Navmesh, Visibility, Waypoints};
    trials_and(10, &[45], |trial| {
        let options = Options::new().scanned(trial.random.below(3) == 0);
        let mut contents = Contents::default();
        contents.chunks.insert(13, floor(6.0));
        let (mut live, mut held, mut found) = (contents.built(&options), Vec::new(), 0);
        bodies().iter().for_each(|body| drop(live.snapshot().navigator(body)));
        for round in 0..5 {
            for _ in 0..10 {
                contents.edit(trial, &mut live);
                live.update(trial.random.below(400));
                // A reader that holds on to a snapshot keeps its memory from being used again.
                held.truncate(trial.random.below(2));
                held.extend((trial.random.below(4) == 0).then(|| live.snapshot()));
            }
            live.flush();
            let [edited, fresh] = [live.snapshot(), contents.built(&options).snapshot()];
            assert!(edited.to_bytes().unwrap() == fresh.to_bytes().unwrap());
            let all = [Exact, Navmesh, AStar, Visibility, Waypoints];
            found += assert_alike(
                [&edited, &fresh],
                &bodies(),
                &all[..if round == 4 { 5 } else { 2 }],
                round,
            );
        }
        contents.obstacles.keys().for_each(|&id| live.remove_obstacle(id));
        live.flush();
        let reopened = Map::from_bytes(&live.snapshot().to_bytes().unwrap()).unwrap();
        found += assert_alike([&live.snapshot(), &reopened], &bodies(), &[Exact], 0);
        assert!(found > 20, "only {found} routes were compared");
    });
}

/// A flat with a table every 2 m.
fn furnished(side: u16) -> LiveMap {
    let mut live = LiveMap::new(&Options::new()).unwrap();
    live.set_chunk(0, floor(side.into())).unwrap();
    for (x, z) in (0..side / 2).flat_map(|x| (0..side / 2).map(move |z| (x, z))) {
        let [west, north] = [x, z].map(|at| f32::from(at) * 2.0 + 0.2);
        let table = mesh(|scene| scene.block([west, 0.0, north], [west + 0.5, 0.7, north + 0.4]));
        live.set_chunk(2 + u64::from(x * side + z), table).unwrap();
    }
    live
}

fn chair([x, z]: [f32; 2]) -> Mesh {
    mesh(|scene| scene.block([x, 0.0, z], [x + 0.45, 0.9, z + 0.45]))
}

#[test]
fn l1_moving_a_chair_costs_the_same_in_a_small_flat_and_a_large_one() {
    let costs = [10, 20].map(|side| {
        let mut live = furnished(side);
        live.set_chunk(1, chair([5.1, 5.0])).unwrap();
        live.flush();
        live.snapshot().navigator(&Body::walker()).unwrap().polygons().count();
        live.set_chunk(1, chair([5.4, 5.3])).unwrap();
        let (steps, changes) = (1..).find_map(|steps| Some((steps, live.update(1)?))).unwrap();
        assert_eq!((changes.chunks(), changes.tiles()), (&[1][..], &[[3, 3]][..]));

        let mut fresh = furnished(side);
        fresh.set_chunk(1, chair([5.4, 5.3])).unwrap();
        fresh.flush();
        assert_alike([&live.snapshot(), &fresh.snapshot()], &bodies()[..1], &[Algorithm::Exact], 1);
        steps
    });
    assert!(costs[0] == costs[1] && costs[0] < 50, "{costs:?}");
}

#[test]
fn thing_that_moves_for_a_long_time_leaves_the_map_as_if_fresh() {
    let mut live = furnished(6);
    for step in 0..400u16 {
        let angle = f32::from(step) / 9.0;
        live.set_chunk(1, chair([3.0 + 2.0 * angle.cos(), 3.0 + 2.0 * angle.sin()])).unwrap();
        live.flush();
        live.snapshot().navigator(&Body::walker()).unwrap();
    }
    let reopened = Map::from_bytes(&live.snapshot().to_bytes().unwrap()).unwrap();
    assert!(
        assert_alike([&live.snapshot(), &reopened], &bodies()[..1], &[Algorithm::Exact], 2) > 3
    );
}

#[test]
fn snapshot_never_changes_and_never_shows_half_a_move() {
    let mut live = furnished(10);
    live.set_chunk(1, chair([1.2, 1.2])).unwrap();
    live.flush();
    let (first, bytes) = (live.snapshot(), live.snapshot().to_bytes().unwrap());
    for step in 0..300 {
        live.set_chunk(1, chair([[1.2, 1.2], [7.2, 7.2]][step / 7 % 2])).unwrap();
        live.update(1);
        let walker = live.snapshot().navigator(&Body::walker()).unwrap();
        let is_taken = |at: f64| !walker.is_reachable([3.4, 0.0, 3.4], [at, 0.0, at]).unwrap();
        assert_ne!(is_taken(1.42), is_taken(7.42), "step {step}");
    }
    assert!(first.to_bytes().unwrap() == bytes);
}

#[test]
fn obstacle_blocks_what_it_covers() {
    let mut live = LiveMap::new(&Options::new()).unwrap();
    live.set_chunk(0, floor(6.0)).unwrap();
    live.flush();
    // Turned anticlockwise from above, its length runs toward -z as x grows.
    live.set_obstacle(0, Obstacle::cuboid([3.0, 1.0, 3.0], [9.0, 2.0, 0.02], 45.0)).unwrap();
    assert!(live.flush().chunks().is_empty());
    let walker = live.snapshot().navigator(&Body::walker().radius(0.0)).unwrap();
    assert!(!walker.is_reachable([1.0, 0.0, 1.0], [5.0, 0.0, 5.0]).unwrap());
    assert!(walker.is_reachable([1.0, 0.0, 4.0], [4.0, 0.0, 1.0]).unwrap());
}

#[test]
fn link_comes_and_goes() {
    let mut live = LiveMap::new(&Options::new()).unwrap();
    live.set_chunk(0, floor(2.0)).unwrap();
    live.set_chunk(1, mesh(|scene| scene.floor([5.0, 7.0], [0.0, 2.0], 0.0))).unwrap();
    let ends = [[1.0, 0.0, 1.0], [6.0, 0.0, 1.0]];
    let joined = |live: &mut LiveMap| {
        live.flush();
        live.snapshot().path(&Body::walker(), ends[0], ends[1]).unwrap().found().is_some()
    };
    assert!(!joined(&mut live));
    live.set_link(7, Link::new(LinkKind::Teleport, ends[0], ends[1])).unwrap();
    assert!(joined(&mut live));
    live.remove_link(7);
    assert!(!joined(&mut live));
}

#[test]
fn flight_follows_the_edits() {
    let (mut live, bird) = (furnished(4), Body::flyer());
    let length = |live: &mut LiveMap| {
        live.flush();
        live.snapshot()
            .path(&bird, [0.5, 1.5, 2.0], [3.5, 1.5, 2.0])
            .unwrap()
            .found()
            .unwrap()
            .length()
    };
    assert!(length(&mut live) < 3.001);
    live.set_obstacle(0, Obstacle::cylinder([2.0, 0.0, 2.0], 0.6, 5.0)).unwrap();
    assert!(length(&mut live) > 3.3);
    live.remove_obstacle(0);
    assert!(length(&mut live) < 3.001);
}
