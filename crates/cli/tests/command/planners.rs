//! `path` and `export` with each planner, flight, links, waypoint files and benchmark files.

use roomway::{Algorithm, Mesh};
use serde_json::Value;

use crate::shell::{Shell, assert_near, numbers};

const ROUND_THE_TABLE: &str = "path room.obj --from 1.5,0,0.3 --to 0.3,0,1.5";

fn lines(shell: &Shell, line: &str) -> Vec<Value> {
    let [out, _] = shell.run(&format!("{line} --json"), 0);
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_planner_is_offered_by_name() {
    let shell = Shell::with_mesh();
    for name in Algorithm::ALL[1..].iter().map(|algorithm| algorithm.name()) {
        let answer =
            shell.json(&format!("{ROUND_THE_TABLE} --algorithm {name} --png {name}.png"), 0);
        assert_eq!(answer["algorithm"], name);
        assert!(
            (1.69..if name.starts_with("waypoint") { 6.0 } else { 3.0 })
                .contains(&answer["length"].as_f64().unwrap()),
            "{answer}"
        );
    }
    // These draw their graphs too, which takes more bytes than a route.
    let size = |name: &str| shell.read(&format!("{name}.png")).len();
    assert!(size("octree") > size("exact") && size("waypoints") > size("exact"));
}

#[test]
fn flight_keeps_to_its_bounds() {
    let (shell, line) = (Shell::with_mesh(), "path room.obj --fly --from 0,1,0 --to 1.4,1.2,1.4");
    assert_eq!(shell.json(line, 0)["algorithm"], "octree");
    assert_eq!(
        shell.json(&format!("{line} --fly-bounds -1,0,-1,0.5,2,0.5"), 1)["status"],
        "off_map"
    );
    shell.assert_refuses(&format!("{line} --algorithm exact"), &["flies", "octree"]);
}

#[test]
fn jump_is_marked_on_the_path_and_refused_by_a_grid_planner() {
    let (shell, line) =
        (Shell::with_mesh(), "path room.obj --from 0,0,0 --to 1.4,0.7,1.4 --jump 0.8");
    let answer = shell.json(line, 0);
    let [link] = &answer["links"].as_array().unwrap()[..] else { panic!("{answer}") };
    let height = |end: &str| numbers(&answer["points"][link[end].as_u64().unwrap() as usize])[1];
    assert_eq!(link["kind"], "jump");
    assert_near(&[height("from"), height("to")], &[0.0, 0.7], 0.01);
    shell.assert_refuses(&format!("{line} --algorithm jps"), &["jps", "exact or navmesh"]);
}

#[test]
fn markup_and_waypoints_are_stored_by_build() {
    let shell = Shell::with_mesh();
    shell.write("lift.json", r#"{"links": [{"from": [0, 0, 0], "to": [1.4, 0.7, 1.4]}]}"#);
    shell.run("build room.obj -o lift.rway --markup lift.json", 0);
    assert_eq!(
        shell.json("path lift.rway --from -1,0,0 --to 1.4,0.7,1.4", 0)["links"][0]["kind"],
        "custom"
    );
    shell.run("path lift.rway --to -1,0,0 --from 1.4,0.7,1.4", 1);

    shell.write("graph.json", r#"{"nodes": [{"id": "hub", "at": [-1, 0, -1]}], "edges": []}"#);
    shell.run("build room.obj -o hub.rway --waypoints graph.json", 0);
    let answer =
        shell.json("path hub.rway --from 1.7,0,0.5 --to 0.5,0,1.7 --algorithm waypoints", 0);
    assert_near(&numbers(&answer["points"][1]), &[-1.0, 0.0, -1.0], 0.01);
}

#[test]
fn bad_waypoint_file_gets_a_message_that_names_the_node() {
    let shell = Shell::with_mesh();
    let nodes = r#"{"id": "east", "at": [1.7, 0, 0.4]}, {"id": "south", "at": [0.4, 0, 1.7]}"#;
    for (more, edge, parts) in [
        ("", r#"["east", "attic"]"#, ["attic", "graph.json"]),
        (r#", {"id": "east", "at": [0, 0, 0]}"#, "", ["east", "graph.json"]),
        ("", r#"["east", "south"]"#, ["east", "south"]),
    ] {
        shell.write("graph.json", format!(r#"{{"nodes": [{nodes}{more}], "edges": [{edge}]}}"#));
        shell.assert_refuses(
            &format!("{ROUND_THE_TABLE} --algorithm waypoints --waypoints graph.json"),
            &parts,
        );
    }
}

#[test]
fn every_derived_structure_is_exported_within_the_room() {
    let shell = Shell::with_mesh();
    shell.write("pillar.json", r#"{"areas": [{"name": "pillar", "closed": true, "volumes": [{"box": {"min": [-1, 0, -1], "max": [0, 1, 0]}}]}]}"#);
    for what in ["navmesh", "octree", "waypoints", "visibility"] {
        let markup = if what == "octree" { "" } else { " --markup pillar.json" };
        shell.run(&format!("export room.obj --what {what} -o out.glb{markup}"), 0);
        let mesh = Mesh::open(shell.path("out.glb")).unwrap();
        let [low, high] = mesh.bounds().unwrap();
        // A leaf at the edge may reach beyond the bounds.
        let reach = if what == "octree" { 13.0 } else { 2.2 };
        assert!(
            mesh.triangles().len() > 4 && low[0] > -reach && high[0] < reach,
            "{what}: {low:?} {high:?}"
        );
    }
}

#[test]
fn benchmark_files_keep_their_own_units() {
    let shell = Shell::new();
    shell.write("a.map", "type octile\nheight 3\nwidth 3\nmap\n...\n.@.\n...\n");
    shell.write("a.map.scen", "version 1\n0 a.map 3 3 0 1 2 1 4\n");
    for algorithm in ["astar", "jps"] {
        let [answer] =
            &lines(&shell, &format!("path a.map --queries a.map.scen --algorithm {algorithm}"))[..]
        else {
            panic!("one row was asked")
        };
        assert_eq!(
            (answer["length"].as_f64(), numbers(&answer["points"][0])),
            (Some(4.0), vec![0.0, 1.0])
        );
    }

    let [_, warning] = shell.run("path a.map --queries a.map.scen --radius 2 --cell 0.5", 0);
    assert!(warning.contains("ignores --cell, --radius"), "{warning}");
    shell.write("b.3dmap", "voxel 3 3 3\n1 1 1\n");
    shell.write("b.3dscen", "version 1\nb.3dmap\n0 1 1 2 1 1 4 2\n0 0 0 2 0 0 2 1\n");
    let lengths: Vec<f64> = lines(&shell, "path b.3dmap --queries b.3dscen")
        .iter()
        .flat_map(|answer| numbers(&answer["length"]))
        .collect();
    assert!((1.0 + 2f64.sqrt()..=4.0).contains(&lengths[0]) && lengths[1] == 2.0, "{lengths:?}");
}
