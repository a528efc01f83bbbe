//! Each target accepts its samples, and survives their beginnings.

macro_rules! targets {
    ($($target:ident),*) => {$(
        #[test]
        fn $target() {
            use roomway_fuzzing::$target::{read, samples};
            for input in roomway_fuzzing::inputs(read, &samples()) {
                let cuts = (0..8).map(|eighths| &input[..input.len() * eighths / 8]);
                assert!(cuts.filter(|cut| read(cut)).count() < 8, "every cut is accepted");
            }
        }
    )*};
}
targets!(document, gltf, map, mesh, realsense, recording, table, wire);
