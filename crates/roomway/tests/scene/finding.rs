//! Storeys, rooms, doors, stairs and surfaces, in scenes whose truth is known.

use roomway::{Correction, LabelKind, Map, Markup, Options, Source, SurfaceKind};
use roomway_sim::{Camera, Heading, Scene, flat};
use roomway_testkit::{Placed, Placement, trials, trials_and};

use crate::home::{CEILING, Home, aside, room_at, shell, table};

/// Areas must be within a share, and doors within so many metres.
fn check(home: &Home, placed: &Placed, share: f64, metres: f64) {
    let scene = placed.map.scene().unwrap();
    assert_eq!(
        [scene.storeys.len(), scene.rooms.len(), scene.doors.len()],
        [1, home.rooms.len(), home.doors.len()]
    );
    assert!(scene.stairs.is_empty() && scene.ramps.is_empty());
    let rooms =
        Vec::from_iter((0..home.rooms.len()).map(|room| room_at(placed, home.middle(room))));
    for (index, room) in rooms.iter().enumerate() {
        assert!(
            (room.area / home.area(index) - 1.0).abs() <= share,
            "{} for {}",
            room.area,
            home.area(index)
        );
        let walls = scene
            .surfaces
            .iter()
            .filter(|it| it.kind == SurfaceKind::Wall && it.room.as_ref() == Some(&room.id));
        assert!(walls.count() >= 4, "{room:?}");
    }
    for (&(at, width, height), room) in home.doors.iter().zip(&rooms[1..]) {
        let door = scene.doors.iter().find(|door| door.rooms.contains(&room.id)).unwrap();
        assert!(
            door.rooms.contains(&rooms[0].id) && aside(placed, door.at, at) <= 0.15,
            "{door:?}"
        );
        assert!(
            (door.width - width).abs() <= metres && (door.height - height).abs() <= metres,
            "{door:?} for {width} by {height}"
        );
    }
    for &(kind, at) in &home.tops {
        assert_eq!(
            placed.map.surface_at(placed.placement.point(at)).unwrap().map(|it| it.kind),
            Some(kind),
            "{at:?}"
        );
    }
    let found = scene
        .surfaces
        .iter()
        .filter(|it| matches!(it.kind, SurfaceKind::Table | SurfaceKind::Seat | SurfaceKind::Bed));
    assert_eq!(found.count(), home.tops.len());
}

#[test]
fn modelled_homes_have_their_rooms_doors_and_furniture() {
    trials(24, |trial| {
        let ceiling = trial.random.below(3) > 0;
        let home = Home::new(trial, ceiling);
        check(&home, &home.model(trial), 0.04, 0.02);
    });
}

#[test]
fn clouds_of_homes_have_the_same() {
    trials(6, |trial| {
        let home = Home::new(trial, true);
        check(&home, &home.cloud(trial), 0.06, 0.05);
    });
}

#[test]
fn depth_scans_of_homes_have_the_same() {
    trials_and(3, &[23], |trial| {
        let home = Home::new(trial, true);
        check(&home, &home.scan(trial), 0.1, 0.05);
    });
}

#[test]
fn demo_flat_has_its_rooms_doors_and_stairs() {
    let (model, camera, poses) =
        (flat::scene(), Camera::new(240, 180, 75.0).noise(0.005), flat::tour());
    let scan = Map::from_frames(
        &poses,
        |i| Ok(camera.capture(model.mesh(), &poses[i], i as u64)),
        &Options::new(),
    );
    for map in [Placement::default().model(&model, &Options::new()).map, scan.unwrap()] {
        let scene = map.scene().unwrap();
        assert_eq!(
            [scene.storeys.len(), scene.rooms.len(), scene.doors.len(), scene.stairs.len()],
            [2, 6, 5, 1]
        );
        for ((_, at), area) in flat::PLACES.into_iter().zip([29.2, 18.2, 14.1, 10.2, 29.2, 18.2]) {
            let room = map.room_at(at).unwrap().unwrap();
            assert!((room.area / area - 1.0).abs() < 0.1, "{} for {area}", room.area);
        }
        for door in &scene.doors {
            assert!(
                (door.width - 0.85).abs() <= 0.03 && (door.height - 2.05).abs() <= 0.03,
                "{door:?}"
            );
        }
        let stairs = &scene.stairs[0];
        assert!(
            stairs.steps == 15
                && (stairs.from[0] - 3.8).abs() < 0.1
                && (stairs.to[1] - 2.7).abs() < 0.03,
            "{stairs:?}"
        );
    }
}

#[test]
fn steps_and_a_ramp_lead_to_a_raised_floor() {
    trials_and(6, &[34, 73], |trial| {
        let (mut scene, rise, run) =
            (shell([12.0, 5.0], false), trial.size(0.13, 0.19), trial.size(3.5, 6.0));
        scene.block([8.0, 0.0, 0.0], [12.0, 4.0 * rise, 5.0]).stairs(
            [6.8, 0.0, 1.0],
            Heading::PlusX,
            1.2,
            4,
            [rise, 0.3],
        );
        scene.polygon(&[
            [8.0 - run, 0.0, 3.2],
            [8.0 - run, 0.0, 4.6],
            [8.0, 4.0 * rise, 4.6],
            [8.0, 4.0 * rise, 3.2],
        ]);
        let placed = trial.placement.model(&scene, &Options::new());
        let found = placed.map.scene().unwrap();
        assert_eq!([found.storeys.len(), found.stairs.len(), found.ramps.len()], [1, 1, 1]);
        assert!(
            found.stairs[0].steps == 4
                && aside(&placed, found.stairs[0].from, [6.8, 0.0, 1.0]) < 0.15,
            "{:?}",
            found.stairs
        );
        let slope = f64::from(4.0 * rise / run).atan().to_degrees();
        assert!(
            (found.ramps[0].slope - slope).abs() < 0.5
                && aside(&placed, found.ramps[0].to, [8.0, 0.0, 3.9]) < 0.3,
            "{:?}",
            found.ramps
        );
        assert!((found.floor_area - 60.0).abs() < 1.5, "{}", found.floor_area);
    });
}

#[test]
fn roof_is_no_storey_and_an_empty_map_has_no_room() {
    let house = Placement::default().model(&shell([5.0, 4.0], true), &Options::new()).map;
    assert_eq!(house.scene().unwrap().storeys.len(), 1);
    let wall = Placement::default()
        .model(Scene::new().block([0.0; 3], [3.0, CEILING, 0.05]), &Options::new())
        .map;
    assert_eq!(wall.scene().unwrap(), &roomway::Scene::default());
    assert!(
        wall.locate(&roomway::Body::cat(), "floor").unwrap_err().to_string().contains("no floor")
    );
}

#[test]
fn markup_names_corrects_removes_and_adds_things_and_is_saved() {
    let mut scene = shell([6.0, 4.0], true);
    table(&mut scene, [1.0, 1.0], [1.2, 0.8, 0.75]);
    table(&mut scene, [4.0, 1.0], [0.8, 0.8, 0.75]);
    table(&mut scene, [4.0, 2.8], [0.6, 0.6, 0.75]);
    let ledge = vec![[0.0, 1.4, 3.0], [0.3, 1.4, 3.0], [0.3, 1.4, 3.8], [0.0, 1.4, 3.8]];
    let markup = Markup::new()
        .thing(Correction::of([3.0, 0.0, 3.0]).name("Küche"))
        .thing(Correction::of("table-2").kind(LabelKind::Seat).name("bench"))
        .thing(Correction::of([4.3, 0.75, 3.1]).remove())
        .thing(Correction::add(LabelKind::Shelf, ledge))
        .thing(Correction::of("bed-7").name("cot"));
    let map = Placement::default().model(&scene, &Options::new().markup(markup)).map;
    let found = map.scene().unwrap();
    assert_eq!(
        (found.rooms[0].name.as_deref(), found.rooms[0].source),
        (Some("Küche"), Source::Markup)
    );
    let tops = found.surfaces.iter().filter(|it| it.at[1] > 0.5 && it.normal[1] == 1.0);
    let tops = Vec::from_iter(tops.map(|it| (it.id.as_str(), it.name.as_deref(), it.source)));
    assert_eq!(
        tops,
        [
            ("table-1", None, Source::Inferred),
            ("seat-1", Some("bench"), Source::Markup),
            ("shelf-1", None, Source::Markup)
        ]
    );
    assert!(
        found.warnings.len() == 1 && found.warnings[0].contains("thing 5"),
        "{:?}",
        found.warnings
    );
    assert!(map.path(&roomway::Body::cat(), "KÜCHE", "bench").unwrap().found().is_some());
    assert_eq!(Map::from_bytes(&map.to_bytes().unwrap()).unwrap().scene().unwrap(), found);
}

#[test]
fn corner_sofa_is_a_seat_a_top_bunk_is_a_bed_and_a_ramp_is_no_furniture() {
    trials_and(4, &[68], |trial| {
        let mut scene = shell([9.0, 6.0], true);
        scene.block([0.5, 0.0, 0.3], [3.1, 0.85, 0.5]).block([0.5, 0.0, 0.5], [3.1, 0.43, 1.2]);
        scene.block([0.5, 0.0, 1.2], [1.3, 0.43, 2.1]);
        scene.block([0.0, 0.0, 5.1], [2.0, 0.4, 6.0]).block([0.0, 1.35, 5.1], [2.0, 1.5, 6.0]);
        scene.polygon(&[[3.5, 0.0, 3.0], [3.5, 0.0, 4.2], [7.5, 0.33, 4.2], [7.5, 0.33, 3.0]]);
        scene.block([7.5, 0.0, 0.0], [9.0, 0.33, 6.0]);
        let placed = trial.placement.model(&scene, &Options::new());
        let kind =
            |at| placed.map.surface_at(placed.placement.point(at)).unwrap().map(|it| it.kind);
        assert_eq!(kind([2.0, 0.43, 0.9]), Some(SurfaceKind::Seat));
        assert_eq!(kind([1.0, 1.5, 5.5]), Some(SurfaceKind::Bed));
        for x in [4.5, 5.5, 6.5, 7.2] {
            assert!(matches!(kind([x, (x - 3.5) * 0.0825, 3.6]), None | Some(SurfaceKind::Floor)));
        }
    });
}

#[test]
fn markup_that_cannot_change_what_it_picks_says_so() {
    let markup = Markup::new()
        .thing(Correction::of("room-1").remove())
        .thing(Correction::of("wall-1").kind(LabelKind::Table));
    let map =
        Placement::default().model(&shell([6.0, 4.0], true), &Options::new().markup(markup)).map;
    let warnings = &map.scene().unwrap().warnings;
    assert_eq!(warnings.iter().filter(|it| it.contains("cannot be changed so")).count(), 2);
}
