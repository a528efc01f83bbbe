//! Places and rays, checked against the scene's own triangles.

use glam::DVec3;
use roomway::{Body, Options, Place, Placement, SurfaceKind};
use roomway_sim::Scene;
use roomway_testkit::{Placed, Trial, trials, trials_and};

use crate::home::{CEILING, Home, shell, table};

/// Whether a line meets some triangle, by Möller and Trumbore's test.
fn meets(scene: &Scene, from: DVec3, to: DVec3) -> bool {
    scene.mesh().triangles.iter().any(|&triangle| {
        let [a, b, c] = scene.mesh().corners(triangle).map(DVec3::from);
        let (across, beside) = ((to - from).cross(c - a), (from - a).cross(b - a));
        let [s, t, share] = [across.dot(from - a), beside.dot(to - from), beside.dot(c - a)]
            .map(|it| it / across.dot(b - a));
        s >= 0.0 && t >= 0.0 && s + t <= 1.0 && (0.0..=1.0).contains(&share)
    })
}

/// Points over a thing's base, in the scene's space, each with the unit vector out of it.
fn base(placed: &Placed, place: &Place, [length, width]: [f64; 2]) -> Vec<(DVec3, DVec3)> {
    let [along, normal] =
        [place.along, place.normal].map(|it| placed.placement.turn.conjugate() * DVec3::from(it));
    let point = |i: i32| {
        placed.placement.undo(place.at)
            + along * length * f64::from(i % 7 - 3) / 6.0
            + normal.cross(along) * width * f64::from(i / 7 - 3) / 6.0
    };
    (0..49).map(|i| (point(i), normal)).collect()
}

/// It rests on something everywhere, and nothing is within its depth.
fn assert_fits(scene: &Scene, placed: &Placed, place: &Place, [length, width, depth]: [f64; 3]) {
    for (at, out) in base(placed, place, [length, width]) {
        assert!(
            meets(scene, at + out * 0.01, at - out * 0.015),
            "nothing is behind {at} of {place:?}"
        );
        assert!(
            !meets(scene, at + out * 0.012, at + out * depth),
            "something is before {at} of {place:?}"
        );
    }
}

/// A room with a window, a picture, a wardrobe, and a table with a box on it.
fn parlour(trial: &mut Trial) -> Scene {
    let mut scene = shell([6.0, 4.0], true);
    let sill = trial.size(0.7, 1.1);
    scene.block([5.0, 0.0, 0.0], [5.2, sill, 4.0]).block([5.0, 2.1, 0.0], [5.2, CEILING, 4.0]);
    scene.block([5.0, sill, 0.0], [5.2, 2.1, 1.2]).block([5.0, sill, 2.6], [5.2, 2.1, 4.0]);
    let x = trial.size(1.0, 3.0);
    scene.block([x, 1.2, 0.0], [x + 0.9, 1.8, 0.03]).block([0.0, 0.0, 1.5], [0.6, 2.0, 2.7]);
    table(&mut scene, [2.5, 2.6], [1.4, 0.9, 0.75]);
    scene.block([2.6, 0.75, 2.7], [3.0, 1.0, 3.1]).clone()
}

#[test]
fn things_fit_where_they_are_placed_and_keep_apart() {
    trials_and(6, &[6], |trial| {
        let scene = parlour(trial);
        let placed = trial.placement.model(&scene, &Options::new());
        for (on, size, least) in [
            ("wall", [0.6, 0.8, 0.3], 10),
            ("table", [0.3, 0.2, 0.3], 3),
            ("floor", [1.0, 0.6, 1.2], 5),
        ] {
            let places = placed
                .map
                .places(
                    &Placement::on(on).size(size).count(40).apart(0.4).seed(trial.random.bits()),
                )
                .unwrap();
            assert!(places.len() >= least, "{} on {on}", places.len());
            for (index, place) in places.iter().enumerate() {
                assert!(place.surface.starts_with(on));
                assert_fits(&scene, &placed, place, size);
                assert!(
                    places[..index]
                        .iter()
                        .all(|other| DVec3::from(other.at).distance(place.at.into()) >= 0.399)
                );
            }
        }
        assert_eq!(placed.map.places(&Placement::on("table").size([1.5, 0.5])).unwrap(), []);
        assert_eq!(placed.map.places(&Placement::on("bed")).unwrap(), []);
        assert!(placed.map.places(&Placement::on("bedd")).is_err());
    });
}

#[test]
fn seed_decides_the_places_and_near_draws_them() {
    trials(2, |trial| {
        let scene = parlour(trial);
        let placed = trial.placement.model(&scene, &Options::new());
        let seeded = |seed| placed.map.places(&Placement::on("floor").count(3).seed(seed)).unwrap();
        assert!(seeded(1) == seeded(1) && seeded(1) != seeded(2));
        let near = placed.placement.point([4.0, 0.0, 1.0]);
        let place = &placed.map.places(&Placement::on("floor").near(near)).unwrap()[0];
        assert!(DVec3::from(place.at).distance(near.into()) < 0.06);
    });
}

#[test]
fn hidden_places_are_out_of_sight_and_covered_ones_are_under_something() {
    trials(6, |trial| {
        let home = Home::new(trial, true);
        let (placed, eye) = (home.model(trial), DVec3::from(home.middle(1)).with_y(1.6));
        let for_cat = Placement::on("floor").body(Body::cat()).reachable_from("floor").count(12);
        let found = |wish: Placement| {
            let places = placed.map.places(&wish).unwrap();
            assert!(!places.is_empty(), "{wish:?}");
            assert!(places.iter().all(|it| {
                placed.map.path(&Body::cat(), "floor", it.at).unwrap().found().is_some()
            }));
            Vec::from_iter(
                places.iter().flat_map(|place| base(&placed, place, [0.16; 2])).map(|it| it.0),
            )
        };
        let from = placed.placement.point(eye.into());
        for at in found(for_cat.clone().hidden_from(from).near(from)) {
            assert!(
                [0.02, 0.25].iter().all(|up| meets(&home.scene, eye, at + DVec3::Y * up)),
                "{at} is in sight"
            );
        }
        let seen = found(for_cat.clone().seen_from(from));
        assert!(seen.chunks(49).all(|base| !meets(&home.scene, eye, base[24] + DVec3::Y * 0.125)));
        let covered = found(for_cat.under(true));
        assert!(covered.chunks(49).all(|base| meets(
            &home.scene,
            base[24] + DVec3::Y * 0.25,
            base[24] + DVec3::Y
        )));
        assert_eq!(
            placed
                .map
                .places(&Placement::on("table").body(Body::dog()).reachable_from("floor"))
                .unwrap(),
            []
        );
    });
}

#[test]
fn rays_say_what_they_hit() {
    trials(6, |trial| {
        let scene = parlour(trial);
        let placed = trial.placement.model(&scene, &Options::new());
        let point = |at| placed.placement.point(at);
        for (toward, kind, end) in [
            ([3.5, -1.0, 3.2], SurfaceKind::Table, [3.5, 0.75, 3.2]),
            ([3.5, 1.5, 9.0], SurfaceKind::Wall, [3.5, 1.5, 4.0]),
            ([3.5, 9.0, 3.2], SurfaceKind::Ceiling, [3.5, CEILING.into(), 3.2]),
            ([3.5, -1.5, -1.2], SurfaceKind::Floor, [3.5, 0.0, 1.0]),
        ] {
            let hit = placed.map.cast_ray(point([3.5, 1.5, 3.2]), point(toward)).unwrap();
            assert!(
                hit.kind == Some(kind)
                    && placed.placement.undo(hit.point).distance(end.into()) < 0.02,
                "{hit:?}"
            );
        }
        let clear = placed.map.cast_ray(point([3.5, 1.5, 3.2]), point([2.0, 1.0, 1.0])).unwrap();
        assert_eq!(
            (clear.normal, clear.surface, clear.room.as_deref()),
            (None, None, Some("room-1"))
        );
        for (toward, kind) in
            [([3.3, 0.0, 9.0], SurfaceKind::Table), ([3.3, 0.0, -9.0], SurfaceKind::Wall)]
        {
            let walk = placed
                .map
                .raycast(&Body::person(), point([3.3, 0.0, 1.0]), point(toward))
                .unwrap()
                .unwrap();
            assert_eq!(walk.kind, Some(kind));
        }
    });
}

#[test]
fn place_behind_a_jamb_is_hidden_from_an_eye_that_looks_through_the_door_at_a_slant() {
    trials(8, |trial| {
        let mut scene = shell([9.0, 6.0], true);
        scene
            .block([3.0, 0.0, 0.0], [3.1, CEILING, 2.0])
            .block([3.0, 0.0, 2.9], [3.1, CEILING, 6.0]);
        let placed = trial.placement.model(&scene, &Options::new());
        let eye = DVec3::new(trial.random.between(2.0, 2.6), 1.6, trial.random.between(1.2, 1.8));
        let ahead = eye.move_towards(DVec3::new(3.05, 1.6, 2.45), 1.0) - eye;
        let [from, near] =
            [eye, (eye + 4.5 * ahead).with_y(0.0)].map(|at| placed.placement.point(at.into()));
        let wish = Placement::on("floor").size([0.3; 3]).hidden_from(from).near(near).count(6);
        for place in placed.map.places(&wish).unwrap() {
            let mut top = base(&placed, &place, [0.3; 2]).into_iter();
            assert!(top.all(|(at, up)| meets(&scene, eye, at + up * 0.3)), "{place:?}");
        }
    });
}

#[test]
fn wall_behind_a_headboard_is_free_above_and_beside_it() {
    trials(8, |trial| {
        let (mut scene, right) = (shell([4.0, 4.0], true), 1.0 + trial.size(1.4, 2.2));
        scene.block([1.0, 0.0, 0.0], [right, trial.size(1.0, 1.4), trial.size(0.04, 0.09)]);
        scene.block([1.0, 0.0, 0.0], [right, 0.5, 2.1]);
        let placed = trial.placement.model(&scene, &Options::new());
        let near = placed.placement.point([2.0, 1.9, 0.0]);
        let place =
            &placed.map.places(&Placement::on("wall").size([0.5, 0.5]).near(near)).unwrap()[0];
        assert!(DVec3::from(place.at).distance(near.into()) < 0.15, "{place:?}");
        assert_fits(&scene, &placed, place, [0.5, 0.5, 0.3]);
    });
}
