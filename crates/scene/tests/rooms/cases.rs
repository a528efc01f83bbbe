//! Small plans, each with one thing to get right.

use glam::{DVec2, IVec2};
use roomway_geometry::Task;
use roomway_scene::{
    grid::Grid,
    rooms::{FloorPlan, partition},
};

use crate::{
    parted,
    sketch::{Rectangle, Sketch},
    trials,
};

fn room(width: f64, depth: f64) -> Sketch {
    Sketch { rooms: vec![[0.0, 0.0, width, depth]], ..Sketch::default() }
}

/// A flat of 7 by 4 m, parted by a wall with doors from one y to another.
fn flat(wall: f64, doors: &[[f64; 2]]) -> Sketch {
    Sketch {
        rooms: vec![[0.0, 0.0, 3.5, 4.0], [3.5 + wall, 0.0, 7.0, 4.0]],
        doors: doors.iter().map(|&[low, high]| [3.5, low, 3.5 + wall, high]).collect(),
        ..Sketch::default()
    }
}

fn furnished(solids: &[Rectangle]) -> Sketch {
    Sketch { solids: solids.to_vec(), ..room(6.0, 4.0) }
}

#[test]
fn plain_room_is_one_room() {
    room(5.0, 4.0).check_turned();
    room(0.9, 1.35).check_turned();
}

#[test]
fn floor_under_a_square_metre_is_no_room() {
    assert_eq!(parted(&room(0.95, 0.95).draw(0.05, 0.0).plan).count, 0);
}

#[test]
fn door_parts_a_flat_whatever_the_wall() {
    for wall in [0.05, 0.1, 0.3, 0.6] {
        for door in [[1.5, 2.4], [0.0, 0.8], [3.3, 3.9], [1.0, 3.0], [0.0, 1.6]] {
            flat(wall, &[door]).check_turned();
        }
    }
}

#[test]
fn door_parts_a_flat_whatever_the_cell() {
    for cell in [0.01, 0.025, 0.1, 0.15, 0.2, 0.25, 0.35, 0.5] {
        for degrees in [0.0, 30.0, 45.0] {
            flat(f64::max(cell, 0.1), &[[1.5, 2.5]]).check(cell, degrees);
        }
    }
}

#[test]
fn wall_one_cell_thick_does_not_leak() {
    flat(0.05, &[]).check_turned();
}

#[test]
fn pier_between_two_doors_is_wall() {
    for (wall, pier) in [(0.1, 0.35), (0.1, 1.0), (0.3, 0.4), (0.5, 0.8)] {
        flat(wall, &[[0.7, 1.5], [1.5 + pier, 2.3 + pier]]).check_turned();
    }
}

#[test]
fn hallway_without_jambs_is_parted_from_the_room_it_enters() {
    for low in [0.0, 1.5] {
        let rooms =
            vec![[0.0, 0.0, 4.0, 4.0], [4.0, low, 8.0, low + 0.9], [6.0, low + 1.0, 9.0, 6.0]];
        let doors = vec![[4.0, low, 4.0, low + 0.9], [6.5, low + 0.9, 7.3, low + 1.0]];
        Sketch { rooms, doors, ..Sketch::default() }.check_turned();
    }
}

#[test]
fn hallway_stays_whole_round_corners_and_branches() {
    let extras = vec![[7.0, 0.0, 8.0, 6.0], [3.0, -4.0, 4.0, 0.0]];
    Sketch { extras, ..room(8.0, 1.0) }.check_turned();
}

#[test]
fn l_shaped_room_is_one_room_and_keeps_its_shape() {
    let sketch = Sketch { extras: vec![[0.0, 3.0, 2.2, 6.0]], ..room(6.0, 3.0) };
    sketch.check_turned();
    let drawing = sketch.draw(0.05, 0.0);
    assert_eq!(drawing.room_at(&parted(&drawing.plan), [2.5, 3.3]), 0);
}

#[test]
fn chimney_breasts_and_pillars_part_nothing() {
    furnished(&[[2.0, 0.0, 3.5, 0.5], [2.0, 3.5, 3.5, 4.0]]).check_turned();
    furnished(&[[2.0, 0.0, 2.4, 0.25], [2.0, 3.75, 2.4, 4.0]]).check_turned();
    furnished(&[[1.8, 0.9, 2.2, 1.3], [1.8, 2.7, 2.2, 3.1]]).check_turned();
}

#[test]
fn gap_beside_furniture_is_no_door() {
    furnished(&[[3.8, 0.9, 6.0, 3.1]]).check_turned();
    furnished(&[[1.5, 0.8, 4.5, 1.4]]).check_turned();
}

#[test]
fn room_covers_its_legs_and_cabinets() {
    let solids = [[2.0, 1.5, 2.1, 1.6], [0.0, 0.0, 0.6, 2.0], [3.0, 3.4, 5.0, 4.0]];
    for degrees in [0.0, 25.0] {
        let drawing = furnished(&solids).draw(0.05, degrees);
        let parted = parted(&drawing.plan);
        for point in [[2.05, 1.55], [0.3, 1.0], [4.0, 3.7]] {
            assert_eq!(drawing.room_at(&parted, point), 1, "at {point:?}");
        }
    }
}

#[test]
fn lintel_parts_what_the_plan_does_not() {
    let rooms = vec![[0.0, 0.0, 3.0, 2.5], [3.2, 0.0, 7.0, 2.5]];
    let sheets = vec![[3.0, 0.0, 3.05, 2.5], [3.15, 0.0, 3.2, 2.5]];
    let doors = vec![[3.0, 0.0, 3.2, 2.5]];
    Sketch { rooms, doors, lintels: sheets, ..Sketch::default() }.check_turned();
}

#[test]
fn lintel_over_a_door_adds_no_doorway() {
    let lintels = vec![[3.5, 1.5, 3.55, 2.4], [3.75, 1.5, 3.8, 2.4]];
    Sketch { lintels, ..flat(0.3, &[[1.5, 2.4]]) }.check_turned();
}

#[test]
fn lamps_beams_and_wall_cupboards_part_nothing() {
    let lamp_and_cupboard = vec![[1.8, 1.0, 2.2, 1.6], [0.0, 0.0, 0.4, 2.6]];
    Sketch { lintels: lamp_and_cupboard, ..room(4.0, 2.6) }.check_turned();
    Sketch { lintels: vec![[3.0, 0.0, 3.2, 4.0]], ..room(6.0, 4.0) }.check_turned();
}

#[test]
fn ragged_edge_of_a_partial_scan_is_one_room() {
    trials(40, |random| {
        let mut centre = DVec2::splat(8.0);
        let views = [(); 7].map(|()| {
            centre += DVec2::from_angle(random.between(0.0, 4.0)) * random.between(0.5, 1.1);
            // Smaller views could meet in a neck as narrow as a door, which a plan cannot tell from one.
            (centre, random.between(1.05, 1.5))
        });
        let fray = Grid::new(IVec2::splat(360), ()).map(|()| random.between(0.0, 0.15));
        let floor = Grid::from_fn(fray.size, |at| {
            let point = at.as_dvec2() * 0.05;
            views.iter().any(|&(centre, reach)| point.distance(centre) < reach - fray[at])
        });
        let plan = FloorPlan { walls: None, cell: 0.05, lintels: floor.map(|_| false), floor };
        assert_eq!(parted(&plan).count, 1);
    });
}

#[test]
fn any_grid_has_a_partition() {
    trials(200, |random| {
        let size = IVec2::from([(); 2].map(|()| random.between(0.0, 11.0).powi(2) as i32));
        let (share, block) = (random.between(-0.1, 1.3), random.between(1.0, 6.0) as i32);
        let blocks = Grid::new(size, ()).map(|()| random.between(0.0, 1.0) < share);
        let is_inside = |at: IVec2| at.min(size - 1 - at).min_element() > 0;
        parted(&FloorPlan {
            walls: None,
            cell: [0.01, 0.05, 0.1, 0.25, 0.5][random.between(0.0, 5.0) as usize],
            floor: Grid::from_fn(size, |at| is_inside(at) && blocks[at / block]),
            lintels: Grid::new(size, ()).map(|()| random.between(0.0, 20.0) < share),
        });
    });
}

#[test]
fn small_budgets_give_the_same_partition() {
    let plan = flat(0.1, &[[1.5, 2.4]]).draw(0.02, 20.0).plan;
    let whole = parted(&plan);
    let mut task = Task::new(async move |pace| partition(&plan, &pace).await);
    let (calls, paced) = (1..).find_map(|call| Some((call, task.advance(&mut 3)?))).unwrap();
    assert!(calls > 20);
    assert!(paced.rooms == whole.rooms && paced.doorways[0].ends == whole.doorways[0].ends);
}
