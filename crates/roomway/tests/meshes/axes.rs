//! Working out up, the unit, and whether a mesh is a scan (cases M6 and D5).

use glam::{DMat3, DVec3};
use roomway::{Axis, LiveMap, Map, Mesh, Obstacle, Options, Up};
use roomway_geometry::{Basis, Random};
use roomway_sim::{Heading, Scene};
use roomway_testkit::{Placement, Trial, data, data_test, mesh_of, trials};

use crate::{
    homes::{self, ENDS, furnished, moved, roughened},
    scenes::*,
};

/// Rooms of sheets and of slabs, with and without a ceiling, bare and furnished.
fn rooms(trial: &mut Trial) -> Vec<Mesh> {
    let build = |kind: usize| {
        let [slabs, ceiling, furnished] = [1, 2, 4].map(|bit| kind & bit != 0);
        // A box that is hardly deeper than it is high could be a room either way.
        let (x, z, height) = (trial.size(4.0, 10.0), trial.size(4.0, 8.0), trial.size(2.3, 3.0));
        let mut scene = floor([0.0, x], [0.0, z]);
        let mut faces = vec![
            ([0.0; 3], [0.0, height, z]),
            ([x, 0.0, 0.0], [x, height, z]),
            ([0.0; 3], [x, height, 0.0]),
            ([0.0, 0.0, z], [x, height, z]),
        ];
        faces.extend(ceiling.then_some(([0.0, height, 0.0], [x, height, z])));
        faces.extend(slabs.then_some(([0.0, -0.1, 0.0], [x, -0.1, z])));
        for (a, b) in faces {
            match (slabs, a[1] == b[1]) {
                (true, _) => scene.block(a, b.map(|at| at + 0.1)),
                (false, true) => scene.floor([0.0, x], [0.0, z], a[1]),
                (false, false) => scene.polygon(&[a, [b[0], a[1], b[2]], b, [a[0], b[1], a[2]]]),
            };
        }
        if furnished {
            scene.block([1.0, 0.0, 1.0], [2.0, 0.75, 2.5]);
        }
        mesh_of(&scene, &trial.placement)
    };
    (0..8).map(build).collect()
}

/// From a space with Y up, in metres, to one with another axis up and another unit.
fn change(up: Axis, unit: f64) -> DMat3 {
    Basis::new(up.vector().into(), DVec3::ZERO).axes / unit
}

fn changed(mesh: &Mesh, up: Axis, unit: f64) -> Mesh {
    moved(mesh, |at| (change(up, unit) * DVec3::from(at)).into())
}

/// Points spread evenly over a mesh.
fn cloud(mesh: &Mesh) -> Mesh {
    let positions: Vec<DVec3> = mesh.positions().map(DVec3::from).collect();
    let corners = |index: usize| mesh.triangles()[index].map(|i| positions[i as usize]);
    let (mut random, mut total) = (Random::new(1), 0.0);
    let areas = (0..mesh.triangles().len()).map(corners).map(|[a, b, c]| {
        total += (b - a).cross(c - a).length();
        total
    });
    let areas: Vec<f64> = areas.collect();
    let points = (0..40_000).map(|_| {
        let (pick, s) = (random.between(0.0, total), random.between(0.0, 1.0));
        let [a, b, c] = corners(areas.partition_point(|&area| area < pick));
        a.lerp(b.lerp(c, s), random.between(0.0, 1.0).sqrt()).to_array()
    });
    Mesh::new(&points.collect::<Vec<_>>(), Vec::new()).unwrap()
}

/// What is wrong with how an input is read, if anything.
fn misread(input: Mesh, options: &Options, up: Axis, unit: f64) -> Option<String> {
    let map = match Map::from_mesh(input, options) {
        Ok(map) => map,
        Err(error) => return Some(format!("{up} in {unit}: {error}")),
    };
    let is_right = DVec3::from(up.vector()).dot(map.up().into()) > 0.99 && map.unit() == unit;
    (!is_right).then(|| format!("{up} in {unit} is read as {:.2?} in {}", map.up(), map.unit()))
}

/// The same for a mesh with Y up, its twin with Z up, and clouds made from both.
fn misjudged(mesh: &Mesh, cell: f64) -> Vec<String> {
    let inputs = [Axis::Y, Axis::Z].map(|up| (up, changed(mesh, up, 1.0)));
    let inputs = inputs.into_iter().flat_map(|(up, mesh)| [(up, cloud(&mesh)), (up, mesh)]);
    let faults = inputs.filter_map(|(up, input)| {
        let triangles = input.triangles().len();
        Some(format!(
            "with {triangles} triangles, {}",
            misread(input, &Options::new().cell(cell), up, 1.0)?
        ))
    });
    faults.collect()
}

#[test]
fn m6_room_with_z_up_is_set_upright() {
    trials(4, |trial| {
        let faults: Vec<_> = rooms(trial).iter().map(|room| misjudged(room, 0.4)).collect();
        assert!(faults.iter().all(Vec::is_empty), "{faults:?}");
    });
}

#[test]
fn m6_room_in_small_units_is_scaled() {
    trials(3, |trial| {
        for room in rooms(trial) {
            for (up, unit) in [(Axis::Y, 0.01), (Axis::Y, 0.001), (Axis::Z, 0.001)] {
                assert_eq!(
                    misread(changed(&room, up, unit), &Options::new().cell(0.4), up, unit),
                    None
                );
            }
        }
    });
}

const READINGS: [(Axis, f64); 9] = [
    (Axis::Y, 1.0),
    (Axis::Z, 1.0),
    (Axis::X, 1.0),
    (Axis::NegY, 1.0),
    (Axis::NegZ, 1.0),
    (Axis::NegX, 1.0),
    (Axis::Y, 0.01),
    (Axis::Y, 0.001),
    (Axis::NegZ, 0.01),
];

/// The area, and the lengths of the routes between some points with Y up, or else what went wrong.
fn answers(mesh: &Mesh, (up, unit): (Axis, f64), points: &[[f64; 3]]) -> Result<Vec<f64>, String> {
    let map = Map::from_mesh(changed(mesh, up, unit), &Options::new())
        .map_err(|error| error.to_string())?;
    let length = |pair: &[[f64; 3]]| {
        let [from, to]: [[f64; 3]; 2] =
            [pair[0], pair[1]].map(|at| (change(up, 1.0) * DVec3::from(at)).into());
        map.path(&walker(), from, to).unwrap().found().map_or(-1.0, |path| path.length())
    };
    Ok(points.windows(2).map(length).chain([homes::area(&map, &walker())]).collect())
}

/// The readings that change an answer by 2% or more.
fn disagreements(mesh: &Mesh, readings: &[(Axis, f64)], start: [f64; 3]) -> Vec<String> {
    let navigator =
        Map::from_mesh(mesh.clone(), &Options::new()).unwrap().navigator(&walker()).unwrap();
    let points = Vec::from_iter(
        (0..8).map(|seed| navigator.random_reachable_point(start, seed).unwrap().unwrap()),
    );
    let due = answers(mesh, readings[0], &points).unwrap();
    let faults = readings[1..].iter().filter_map(|&reading| {
        let found = answers(mesh, reading, &points);
        let is_same = found
            .as_ref()
            .is_ok_and(|all| all.iter().zip(&due).all(|(a, b)| (a / b - 1.0).abs() < 0.02));
        (!is_same).then(|| format!("{reading:?}: {found:.2?}, not {due:.2?}"))
    });
    faults.collect()
}

#[test]
fn d5_scanned_room_gives_the_same_map_with_any_axis_up_and_in_any_unit() {
    trials(3, |trial| {
        let mesh = roughened(&furnished(), &trial.placement);
        assert_eq!(disagreements(&mesh, &READINGS, trial.placement.point(ENDS[0])), [""; 0]);
    });
}

#[data_test]
fn d5_real_rooms_give_the_same_maps_with_any_axis_up_and_in_any_unit() {
    // Nothing in an empty room tells its floor from its ceiling, so only custom stands it up.
    let upright = Vec::from_iter(READINGS.into_iter().filter(|it| it.0.vector().contains(&1.0)));
    let mut faults = Vec::new();
    for (name, start, readings) in [
        ("rooms/quest-living-room.obj", [0.0, 0.0, 0.0], &READINGS[..]),
        ("rooms/quest-office.obj", [0.4, 0.05, 0.95], &READINGS),
        ("rooms/hololens-a.obj", [-1.0, -1.14, 0.7], &READINGS),
        ("rooms/hololens-b.obj", [-1.5, -1.08, 1.8], &READINGS),
        ("rooms/hololens-c.obj", [-0.8, -0.92, -2.0], &READINGS),
        ("rooms/polycam-room.glb", [0.0, -1.13, 0.0], &upright),
        ("reference/hololens-lounge.ply", [-0.217, -1.533, 1.376], &READINGS),
    ] {
        let found = disagreements(&Mesh::open(data(name)).unwrap(), readings, start);
        faults.extend(found.iter().map(|fault| format!("{name}: {fault}")));
    }
    let station =
        moved(&Mesh::open(data("rooms/one-station.pcd")).unwrap(), |[x, y, z]| [x, z, -y]);
    faults.extend(disagreements(&station, &READINGS, [3.0, -1.27, -0.5]));
    let storeys = Mesh::open(data("rooms/two-storeys.laz")).unwrap();
    faults.extend(disagreements(
        &storeys,
        &[READINGS[0], READINGS[5], READINGS[7], READINGS[8]],
        [-9.0, -1.29, 3.0],
    ));
    assert!(faults.is_empty(), "{faults:#?}");
}

/// A closed room of 5 by 4 m, whose floor or ceiling lacks a rectangle at its first corner.
fn room_without([x, z]: [f32; 2], in_ceiling: bool) -> Scene {
    let (mut scene, corners) = (Scene::new(), [[0.0, 0.0], [5.0, 0.0], [5.0, 4.0], [0.0, 4.0]]);
    (0..4).for_each(|i| _ = scene.append(&homes::sheet(corners[i], corners[(i + 1) % 4])));
    let [cut, whole] = if in_ceiling { [WALL, 0.0] } else { [0.0, WALL] };
    scene.floor([0.0, 5.0], [0.0, 4.0], whole);
    scene.floor([x, 5.0], [0.0, 4.0], cut).floor([0.0, x], [z, 4.0], cut);
    scene
}

#[test]
fn bed_alone_stands_a_closed_room_up_and_no_bulkhead_hole_or_mattress_turns_one_over() {
    trials(2, |trial| {
        let [x, z, deep] = [trial.size(1.9, 2.1), trial.size(1.0, 1.6), trial.size(0.5, 0.6)];
        let mut bedroom = room_without([x, z], false);
        bedroom.floor([0.0, x], [0.0, z], deep);
        bedroom.polygon(&[[x, 0.0, 0.0], [x, deep, 0.0], [x, deep, z], [x, 0.0, z]]);
        bedroom.polygon(&[[x, 0.0, z], [x, deep, z], [0.0, deep, z], [0.0, 0.0, z]]);
        let (mut bulkhead, under) = (room_without([5.0, 0.7], true), WALL - deep);
        bulkhead.floor([0.0, 5.0], [0.0, 0.7], under);
        bulkhead.polygon(&[
            [0.0, under, 0.7],
            [0.0, WALL, 0.7],
            [5.0, WALL, 0.7],
            [5.0, under, 0.7],
        ]);
        let mut hole = room_without([x, z], true);
        hole.floor([0.0, x], [0.0, z], 0.5);
        // Its side runs from a wall to under a lamp, as a beam runs between two walls.
        let mut mattress = room_without([x, z], false);
        mattress.floor([0.0, x], [0.0, z], 0.25);
        mattress.polygon(&[[x, 0.0, 0.0], [x, 0.25, 0.0], [x, 0.25, z], [x, 0.0, z]]);
        mattress.polygon(&[[x, 0.0, z], [x, 0.25, z], [0.0, 0.25, z], [0.0, 0.0, z]]);
        mattress.block([x - 0.2, 1.8, z - 0.2], [x + 0.2, 1.9, z + 0.2]);
        let upright = [&bedroom, &bulkhead, &hole, &mattress].map(|scene| (scene, Axis::Y));
        for (scene, up) in upright.into_iter().chain([(&bedroom, Axis::NegY)]) {
            let mesh = changed(&roughened(scene, &trial.placement), up, 1.0);
            for input in [cloud(&mesh), mesh] {
                assert_eq!(misread(input, &Options::new().cell(0.4), up, 1.0), None);
            }
        }
    });
}

#[test]
fn what_is_stated_wins() {
    let mesh = changed(&roughened(&furnished(), &Placement::default()), Axis::Z, 0.01);
    let options = Options::new().up(Up::Axis(Axis::X)).unit(0.02).scanned(false);
    let map = Map::from_mesh(mesh, &options).unwrap();
    assert_eq!((map.up(), map.unit(), map.is_scanned()), ([1.0, 0.0, 0.0], 0.02, false));
}

#[test]
fn bare_cube_of_a_room_is_refused_with_the_option_that_settles_it() {
    let mesh = roughened(&homes::shell(WALL, WALL, true), &Placement::default());
    let said = Map::from_mesh(mesh.clone(), &Options::new()).unwrap_err().to_string();
    assert!(said.contains("`up = y`") && said.contains("`up = z`"), "{said}");
    assert!(Map::from_mesh(mesh, &Options::new().up(Up::Axis(Axis::Z))).is_ok());
}

#[test]
fn live_chunks_are_read_as_a_whole_file_is() {
    let whole = roughened(&furnished(), &Placement::default());
    for (up, unit, pieces) in [(Axis::Y, 1.0, 12), (Axis::Z, 1.0, 12), (Axis::NegY, 0.001, 1)] {
        let (mesh, mut live) = (changed(&whole, up, unit), LiveMap::new(&Options::new()).unwrap());
        let point = |at: [f64; 3]| (change(up, 1.0) * DVec3::from(at)).into();
        live.set_obstacle(3, Obstacle::cylinder(point([3.5, 0.0, 3.05]), 0.3, 2.0)).unwrap();
        let positions = Vec::from_iter(mesh.positions());
        for (id, triangles) in
            (0..).zip(mesh.triangles().chunks(mesh.triangles().len().div_ceil(pieces)))
        {
            live.set_chunk(id, Mesh::new(&positions, triangles.to_vec()).unwrap()).unwrap();
            live.update(200);
        }
        let joins = |map: &Map| {
            map.path(&walker(), point(ENDS[0]), point(ENDS[1])).unwrap().found().is_some()
        };
        let map = live.to_map();
        assert_eq!(
            (map.up(), map.unit(), map.is_scanned(), joins(&map)),
            (up.vector(), unit, true, false)
        );
        assert!(homes::area_above(&map, &walker(), 2.3) < 0.1);
        live.remove_obstacle(3);
        assert!(joins(&live.to_map()));
    }
}

#[data_test]
fn real_levels_and_rooms_are_judged_upright_and_in_metres() {
    let files = ["levels", "rooms"].into_iter().flat_map(|name| data(name).read_dir().unwrap());
    let mut faults = Vec::new();
    for file in files.map(|entry| entry.unwrap().path()) {
        if file.extension().is_some_and(|extension| extension == "obj") {
            let mesh = Mesh::open(&file).unwrap();
            let [low, high] = mesh.bounds().unwrap().map(DVec3::from);
            let cell = low.distance(high) / 100.0;
            let mut found = misjudged(&mesh, cell);
            let scanned = Map::from_mesh(mesh, &Options::new().cell(cell)).unwrap().is_scanned();
            found.extend(
                (scanned != file.parent().unwrap().ends_with("rooms"))
                    .then(|| format!("scanned: {scanned}")),
            );
            faults.extend(found.iter().map(|fault| format!("{}: {fault}", file.display())));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Rooms in a row with nothing in them, and doors under lintels between them.
fn bare_flat(trial: &mut Trial) -> Scene {
    let (rooms, [length, depth]) =
        (2 + trial.random.below(3), [(); 2].map(|()| trial.size(3.0, 5.0)));
    let mut scene = homes::shell(rooms as f32 * length, depth, true);
    for x in (1..rooms).map(|room| room as f32 * length) {
        let door = trial.size(0.2, depth - 1.1);
        for x in [x, x + 0.12] {
            scene.append(&homes::sheet([x, 0.0], [x, door]));
            scene.append(&homes::sheet([x, door + 0.9], [x, depth]));
        }
        scene.block([x, 2.05, door], [x + 0.12, WALL, door + 0.9]);
    }
    scene
}

#[test]
fn bare_flat_is_stood_up_by_its_doors() {
    trials(3, |trial| {
        let mesh = roughened(&bare_flat(trial), &trial.placement);
        let faults = [cloud(&mesh), mesh].map(|input| {
            Axis::ALL
                .map(|up| misread(changed(&input, up, 1.0), &Options::new().cell(0.4), up, 1.0))
        });
        assert!(faults.as_flattened().iter().all(Option::is_none), "{faults:?}");
    });
}

#[test]
fn what_hangs_from_a_ceiling_does_not_turn_an_empty_room_over() {
    trials(8, |trial| {
        let ([x, z], side) = ([(); 2].map(|()| trial.size(3.5, 6.0)), trial.size(0.2, 0.45));
        let (mut scene, fittings) = (homes::shell(x, z, true), 1 + trial.random.below(7));
        let [lamp, bulkhead, beams] = [1, 2, 4].map(|bit| fittings & bit != 0);
        if lamp {
            scene.block([x / 2.0, 1.95, z / 2.0], [x / 2.0 + side, 2.15, z / 2.0 + side]);
        }
        if bulkhead {
            scene.block([0.0, 2.1, 0.0], [x, WALL, 0.7]);
        }
        for at in [0.8, 1.8, 2.8].into_iter().filter(|_| beams) {
            scene.block([at, 2.3, 0.0], [at + 0.15, WALL, z]);
        }
        assert_eq!(misjudged(&roughened(&scene, &trial.placement), 0.4), [""; 0]);
    });
}

/// Two or three storeys of two furnished rooms each, with one stair, as a scanner sees them from within.
fn terraced_house(trial: &mut Trial) -> Scene {
    let (width, depth, mut house) = (trial.size(3.4, 5.5), trial.size(6.5, 10.0), Scene::new());
    let (storeys, wall) = (2 + trial.random.below(2), trial.size(3.0, depth - 3.0));
    for storey in 0..storeys {
        let mut scene = homes::shell(width, depth, true);
        for z in [wall, wall + 0.1] {
            scene.append(&homes::sheet([0.0, z], [1.0, z]));
            scene.append(&homes::sheet([1.9, z], [width, z]));
        }
        scene.block([1.0, 2.05, wall], [1.9, WALL, wall + 0.1]);
        for z in [0.1, wall + 0.5] {
            let [x, long, high] =
                [(2.0, width - 1.5), (1.0, 2.0), (0.4, 0.9)].map(|it| trial.size(it.0, it.1));
            scene.block([x, 0.0, z], [x + 1.2, high, z + long]);
        }
        if storey + 1 < storeys {
            scene.stairs([0.45, 0.0, 0.2], Heading::PlusZ, 0.85, 12, [0.2, 0.22]);
        }
        house.append(scene.transform(0.0, [0.0, 2.75 * storey as f32, 0.0]));
    }
    house
}

#[test]
fn narrow_house_stands_on_its_floors() {
    trials(3, |trial| {
        let mesh = roughened(&terraced_house(trial), &trial.placement);
        assert_eq!(misjudged(&mesh, 0.4), [""; 0]);
    });
}
