//! Crowds on several levels, on real ones, and on any number of threads.

use glam::DVec3;
use roomway::{Agent, AgentStatus, Body, Crowd, Map, Options};
use roomway_geometry::Random;
use roomway_sim::flat;
use roomway_testkit::{Placement, data, data_test, trials, trials_and};

use crate::stage::{Plan, ROUNDING, Stage, ground};

#[test]
fn agents_on_different_levels_ignore_each_other() {
    trials(2, |trial| {
        let mut plan = Plan::room([-3.0, 3.0], [-2.0, 2.0]);
        plan.scene.floor([-3.0, 3.0], [-1.0, 1.0], 2.0);
        let mut stage = Stage::new(&plan, trial);
        stage.walker(0.2, [-2.0, 0.0], [2.0, 0.0]);
        let above = stage.add(Agent::new(Body::walker()), 0.2, 1.0, DVec3::new(2.0, 2.0, 0.0));
        stage.send(above, ground([-2.0, 0.0]).with_y(2.0));
        stage.arrive_by(4.3);
        let tracks = stage.actors.iter().flat_map(|actor| &actor.track);
        let swerve = tracks.map(|at| at.z.abs()).fold(0.0, f64::max);
        assert!(swerve < ROUNDING, "{swerve}");
    });
}

/// Agents of several sizes between random places that are reachable from one.
fn scatter(
    map: &Map,
    home: [f64; 3],
    count: u64,
    body: impl Fn(&mut Random) -> Body,
    seed: u64,
) -> Crowd {
    let (mut crowd, mut random) = (Crowd::new(map), Random::new(seed));
    for _ in 0..count {
        let body = body(&mut random);
        let navigator = map.navigator(&body).unwrap();
        let [from, to] = [(); 2]
            .map(|()| navigator.random_reachable_point(home, random.bits()).unwrap().unwrap());
        let id = crowd.add(Agent::new(body).speed(random.between(0.8, 1.6)), from).unwrap();
        crowd.set_goal(id, to).unwrap();
    }
    crowd
}

fn late_after(crowd: &mut Crowd, seconds: u32) -> Vec<(AgentStatus, [f64; 3])> {
    let late = |crowd: &Crowd| -> Vec<_> {
        let late = crowd.agents().filter(|agent| agent.status() != AgentStatus::Arrived);
        late.map(|agent| (agent.status(), agent.position())).collect()
    };
    for _ in 0..seconds {
        (0..20).for_each(|_| crowd.step(0.05).unwrap());
        if late(crowd).is_empty() {
            break;
        }
    }
    late(crowd)
}

#[test]
fn mixed_crowd_finds_its_way_through_the_flat() {
    let map = Placement::default().model(&flat::scene(), &Options::new()).map;
    trials_and(4, &[13], |trial| {
        let body =
            |random: &mut Random| Body::walker().radius([0.1, 0.15, 0.2, 0.25][random.below(4)]);
        let mut crowd = scatter(&map, flat::PLACES[0].1, 20, body, trial.random.bits());
        assert_eq!(late_after(&mut crowd, 120), []);
    });
}

#[test]
fn simulation_is_identical_across_runs_and_thread_counts() {
    let map = Placement::default().model(&flat::scene(), &Options::new()).map;
    trials(2, |trial| {
        let seed = trial.random.bits();
        let run = || {
            let body = |random: &mut Random| {
                Body::walker().radius([0.05, 0.1][random.below(2)]).jump(0.5).drop(1.0)
            };
            let mut crowd = scatter(&map, flat::PLACES[0].1, 200, body, seed);
            let first = crowd.agents().next().unwrap().id();
            for (_, [x, y, z]) in flat::PLACES {
                crowd.add(Agent::person(Body::walker()), [x, y, z]).unwrap();
                let bird =
                    crowd.add(Agent::new(Body::flyer().radius(0.1)), [x, y + 2.0, z]).unwrap();
                crowd.follow(bird, first).unwrap();
            }
            let mut log = Vec::new();
            for _ in 0..100 {
                crowd.step(0.05).unwrap();
                let states = crowd.agents().map(|agent| (agent.position(), agent.heading()));
                log.push((states.collect::<Vec<_>>(), crowd.events().to_vec()));
            }
            log
        };
        let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let [alone, again, shared] = [1, 1, 3].map(|threads| pool(threads).install(run));
        assert!(alone == again && alone == shared);
    });
}

#[test]
fn crowd_that_is_cut_into_parts_never_overlaps_and_is_the_same_on_any_threads() {
    const RADIUS: f64 = 0.2;
    let plan = Plan::room([-12.0, 12.0], [-12.0, 12.0]);
    let map = Placement::default().model(&plan.scene, &Options::new().cell(0.1)).map;
    trials(1, |trial| {
        let seed = trial.random.bits();
        let run = || {
            let (mut crowd, mut random) = (Crowd::new(&map), Random::new(seed));
            for place in 0..36 * 36 {
                let start = [place % 36, place / 36].map(|at| 0.6 * f64::from(at) - 10.5);
                let goal = [(); 2].map(|()| random.between(-11.0, 11.0));
                let agent = Agent::new(Body::walker().radius(RADIUS));
                let id = crowd.add(agent, ground(start).to_array()).unwrap();
                crowd.set_goal(id, ground(goal).to_array()).unwrap();
            }
            let step = |_| {
                crowd.step(0.05).unwrap();
                Vec::from_iter(crowd.agents().map(|agent| DVec3::from(agent.position())))
            };
            Vec::from_iter((0..60).map(step))
        };
        let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let [alone, shared] = [1, 3].map(|threads| pool(threads).install(run));
        assert!(alone == shared);
        let walked = alone[0].iter().zip(&alone[59]).map(|(from, to)| from.distance(*to));
        assert!(walked.sum::<f64>() > 0.5 * alone[0].len() as f64);
        for places in &alone {
            let pairs = (1..places.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
            let least = pairs.map(|[a, b]| places[a].distance(places[b])).fold(1.0, f64::min);
            assert!(least > 2.0 * RADIUS - ROUNDING, "{least}");
        }
    });
}

#[data_test]
fn crowds_arrive_on_real_levels() {
    for (name, home) in
        [("dungeon", [12.861, 10.197, -2.101]), ("nav_test", [31.392, 0.183, -32.614])]
    {
        let map =
            Map::open_with(data(&format!("levels/{name}.obj")), &Options::new().cell(0.3)).unwrap();
        trials(2, |trial| {
            let body = |_: &mut Random| Body::walker().radius(0.6).height(2.0).climb(0.85);
            let mut crowd = scatter(&map, home, 60, body, trial.random.bits());
            assert_eq!(late_after(&mut crowd, 400), [], "{name}");
        });
    }
}
