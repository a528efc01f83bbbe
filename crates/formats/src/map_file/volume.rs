//! The `TSDF` section.

use roomway_scan::{BLOCK_VOXELS, Block, Fusion, Volume, Voxels};

use super::bytes::{Reader, Result, Writer, require};

const OPEN: u8 = 0;
const NEAR: u8 = 1;
const NEAR_WITH_COLOUR: u8 = 2;
/// Farther blocks would overflow the coordinates of their voxels.
const MAX_KEY: u32 = 1 << 24;

pub fn write(out: &mut Writer<'_, '_>, volume: &Volume) {
    let blocks = volume.blocks();
    out.all([volume.fusion().voxel, volume.fusion().max_depth]);
    out.put(blocks.len() as u32);
    for (key, block) in blocks {
        out.all(key);
        match block {
            Block::Open(cubes) => {
                out.put(OPEN);
                out.put(*cubes);
            }
            Block::Near(voxels) => {
                out.put(if voxels.colours.is_some() { NEAR_WITH_COLOUR } else { NEAR });
                out.all(voxels.words);
                voxels.colours.iter().for_each(|colours| out.bytes(colours.as_flattened()));
            }
        }
    }
}

pub fn read(from: &mut Reader<'_, '_>) -> Result<Volume> {
    let [voxel, max_depth]: [f64; 2] = from.array()?;
    require(
        [voxel, max_depth].iter().all(|size| (1e-6..=1e6).contains(size)),
        "a size is out of range",
    )?;
    let count = from.take()?;
    let mut last = None;
    let blocks = from.list(count, |from| {
        let key: [i32; 3] = from.array()?;
        require(key.iter().all(|at| at.unsigned_abs() <= MAX_KEY), "a block is out of range")?;
        require(last.replace(key) < Some(key), "the blocks are out of order")?;
        let kind: u8 = from.take()?;
        if kind == OPEN {
            return Ok((key, Block::Open(from.take()?)));
        }
        require(kind == NEAR || kind == NEAR_WITH_COLOUR, "a block is of no known kind")?;
        let mut voxels = Voxels { words: from.array()?, colours: None };
        if kind == NEAR_WITH_COLOUR {
            for colour in voxels.colours.insert(Box::new([[0; 4]; BLOCK_VOXELS])).iter_mut() {
                *colour = from.piece()?;
            }
        }
        Ok((key, Block::Near(Box::new(voxels))))
    })?;
    Ok(Volume::from_blocks(Fusion { voxel, max_depth, simd: true }, blocks))
}
