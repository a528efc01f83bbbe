//! Query tables, and the benchmarks' maps and scenarios.

use roomway_formats as formats;

use crate::Files;

/// Reads the first file as its extension says.
pub fn read(input: &[u8]) -> bool {
    let files = Files::unpack(input);
    let folder = files.on_disk();
    let path = &folder.path().join(files.name());
    match files.name().rsplit('.').next() {
        Some("map") => formats::read_grid(path)
            .inspect(|grid| assert_eq!(grid.free.len(), (grid.width * grid.height) as usize))
            .is_ok(),
        Some("3dmap") => formats::read_voxels(path).is_ok(),
        Some("mesh") => formats::read_polymesh(path).is_ok(),
        Some("scen") => formats::read_scenario(path).is_ok(),
        Some("3dscen") => formats::read_voxel_scenario(path).is_ok(),
        _ => formats::read_queries(path).is_ok(),
    }
}

/// One of each kind, and some as spreadsheets save them.
pub fn samples() -> Vec<Files> {
    let samples = [
        ("a.csv", "sx,sy,sz,gx,gy,gz\n0,0,0,1.5,0,1e0\n# next\n1,2,3,4,5,6\n"),
        ("a.csv", "\u{feff}Trips\r\n\r\nid;GX;gy;gz;sx;sy;sz\r\n\"a;b\";1,5;0;0;0;0;2,25\r\n"),
        ("a.map", "type octile\nheight 2\nwidth 3\nmap\n.@.\n..T\n"),
        ("a.3dmap", "voxel 3 3 3\n1 1 1\n0 2 1\n"),
        (
            "a.mesh",
            "mesh\n2\n4 2\n0 0 1 0\n1 0 1 0\n1 1 1 0\n0 1 1 1\n3 0 1 2 1 -1 -1\n3 0 2 3 -1 0 -1\n",
        ),
        ("a.mesh", "mesh\n3\n3 1\n0 0\n1 0\n0 1\n1 3 1 2 3 0 0 0\n"),
        ("a.scen", "version 1\n0\ta b.map\t3\t2\t0\t0\t1\t1\t2\n"),
        ("a.scen", "sx;sy;gx;gy;length\n0;0;1;1;1,41\n"),
        ("a.3dscen", "version 1\na.3dmap\n0 0 0 2 2 2 3.46 1.0\n"),
    ];
    samples.map(|(name, text)| Files::of(name, text)).into()
}
