//! Reasons that could mislead: the true kind, links, and the first obstacle (cases D13 and D14).

use roomway::{Body, Link, LinkKind, Map, Markup, Options, ReasonKind::*};
use roomway_testkit::{Placed, data, data_test, trials, trials_and};

use crate::{homes::*, scenes::*};

fn cat() -> Body {
    walker().radius(0.08).height(0.25).jump(0.5)
}

#[test]
fn goal_in_the_air_or_on_furniture_is_never_called_unscanned() {
    trials(3, |trial| {
        let (mut scene, placement) = (furnished(), trial.placement);
        scene.block([0.0, 1.6, 0.5], [0.4, 1.65, 1.5]);
        let mesh = Map::from_mesh(roughened(&scene, &placement), &Options::new()).unwrap();
        let points = cloud(&sampled(&scene, [0.03; 2], trial), placement, &Options::new());
        for placed in [model(trial, &scene), Placed { map: mesh, placement }, points] {
            for body in [walker(), cat()] {
                for air in [[2.5, 1.2, 1.5], [2.5, 1.6, 1.5], [-1.5, 0.0, 2.0]] {
                    assert_eq!(refusal(&placed, &body, ENDS[0], air).kind, OffMap, "{air:?}");
                }
            }
            for (body, top, rise) in [
                (walker(), [1.0, 0.5, 3.2], 0.5),
                (cat(), [5.8, 0.75, 3.0], 0.75),
                (cat(), [0.2, 1.65, 1.0], 1.65),
            ] {
                for [from, to] in [[[2.5, 0.0, 1.0], top], [top, [2.5, 0.0, 1.0]]] {
                    let why = refusal(&placed, &body, from, to);
                    let is_right = (why.measured - rise).abs() < 0.04
                        && why.needed == body.highest_step().max(body.jump);
                    assert!(why.kind == StepTooHigh && is_right, "{why:?} is not {rise}");
                }
            }
        }
    });
}

#[test]
fn reason_is_about_what_stops_a_body_after_its_links() {
    trials(4, |trial| {
        let mut scene = room([-4.0, 4.0], [-1.5, 1.5]);
        scene.append(&partition([-1.0, -0.9], [-1.5, 1.5], &[])).append(&partition(
            [2.0, 2.1],
            [-1.5, 1.5],
            &[[0.0, 0.3]],
        ));
        let ends = [[-2.0, 0.0, 0.0], [0.5, 0.0, 0.0]].map(|at| trial.placement.point(at));
        let markup = Markup::new().link(Link::new(LinkKind::Teleport, ends[0], ends[1]));
        let placed = trial.placement.model(&scene, &Options::new().markup(markup));
        let why = |from, to| {
            placed.map.find(&walker(), &placed.query(from, to)).unwrap().blocked().unwrap().clone()
        };
        let onward = why([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]);
        assert!(
            onward.kind() == TooNarrow && (onward.measured().unwrap() - 0.3).abs() < 0.01,
            "{onward}"
        );
        assert_eq!(why([3.0, 0.0, 0.0], [-3.0, 0.0, 0.0]).kind(), Disconnected);
    });
}

#[test]
fn first_obstacle_comes_beside_the_worst() {
    trials_and(6, &[7], |trial| {
        let mut scene = room([-4.0, 6.0], [-1.5, 1.5]);
        for (x, width) in [(-2.0, 0.7), (0.5, 0.45), (3.0, 0.6)] {
            scene.append(&partition([x, x + 0.1], [-1.5, 1.5], &[[trial.size(-0.5, 0.5), width]]));
        }
        let (placed, [west, east]) = (model(trial, &scene), [[-3.0, 0.0, 0.0], [5.0, 0.0, 0.0]]);
        for (from, to, width) in
            [(west, east, 0.7), (east, west, 0.6), ([-0.7, 0.0, 0.0], east, 0.45)]
        {
            let route = placed.map.find(&walker().radius(0.4), &placed.query(from, to)).unwrap();
            let (worst, first) = route.blocked().map(|why| (why, why.first().unwrap())).unwrap();
            let errors = [worst.measured().unwrap() - 0.45, first.measured().unwrap() - width];
            assert!(
                first.kind() == TooNarrow && errors.iter().all(|by| by.abs() < 0.01),
                "{worst}"
            );
            assert_eq!(worst.to_string().contains("Before that"), width != 0.45);
        }
    });
}

#[data_test]
fn d13_real_goals_in_the_air_and_on_shelves() {
    let map = Map::open(data("rooms/quest-living-room.obj")).unwrap();
    let kind = |body: &Body, to| {
        map.path(body, [0.0, 0.0, 0.0], to).unwrap().blocked().map(|why| why.kind())
    };
    for height in [1.0, 1.5, 2.0, 3.0] {
        assert_eq!(
            [walker(), cat()].map(|body| kind(&body, [0.3, height, 0.5])),
            [Some(OffMap); 2]
        );
    }
    let navigator = map.navigator(&cat()).unwrap();
    let tops = navigator
        .patches()
        .filter(|patch| patch.island.is_some() && (0.65..2.0).contains(&patch.top))
        .step_by(23);
    let tops = Vec::from_iter(tops.map(|patch| {
        let [x, z] = patch.cell.map(|at| (f64::from(at) + 0.5) * map.cell());
        map.to_input([x, patch.top.into(), z])
    }));
    assert!(tops.len() > 5, "{tops:?}");
    for top in tops {
        assert_eq!(kind(&cat().jump(0.2), top), Some(StepTooHigh), "{top:?}");
    }
}

#[data_test]
fn d14_edge_of_a_scan_is_no_narrow_gap() {
    let map = Map::open(data("scans/hololens-lounge")).unwrap();
    let route =
        map.path(&walker().radius(0.4), [-0.217, -1.533, 1.376], [4.483, -1.528, -2.224]).unwrap();
    assert_eq!(route.blocked().unwrap().kind(), Unscanned, "{route:?}");
}
