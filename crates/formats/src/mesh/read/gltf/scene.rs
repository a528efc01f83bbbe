//! Where the default scene's node tree puts each mesh.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat4, DQuat, DVec3};

use super::{
    accessor,
    buffers::Buffers,
    document::{Document, InstanceAttributes, Node, item},
};

/// The most instances of one node.
const MAX_INSTANCES: usize = 1 << 22;

/// The most repeats of nodes with several parents. glTF forbids those, but files have them.
const MAX_REPEATS: usize = 1 << 20;

/// A node that shows a mesh.
pub(super) struct Placement<'a> {
    pub node: &'a Node,
    /// How many times it shows it.
    pub copies: usize,
    world: DAffine3,
}

/// The placements of each mesh. A file without scenes shows all its nodes.
pub(super) fn placements(
    document: &Document,
) -> Result<BTreeMap<usize, Vec<Placement<'_>>>, String> {
    let roots = roots(&document.nodes)?;
    let roots = match document.scene.or((!document.scenes.is_empty()).then_some(0)) {
        Some(scene) => &item(&document.scenes, scene, "scene")?.nodes,
        None => &roots,
    };
    let mut pending: Vec<_> = roots.iter().rev().map(|&root| (root, DAffine3::IDENTITY)).collect();
    let mut placements = BTreeMap::<_, Vec<_>>::new();
    let mut visits_left = document.nodes.len() + MAX_REPEATS;
    while let Some((index, parent)) = pending.pop() {
        let node = item(&document.nodes, index, "node")?;
        visits_left = visits_left.checked_sub(node.children.len()).ok_or_else(|| {
            format!("its shared nodes repeat more than the limit of {MAX_REPEATS} times")
        })?;
        let world = parent * node.transform();
        if let Some(mesh) = node.mesh {
            let copies =
                node.instancing().map_or(Ok(1), |instancing| instancing.count(document))?;
            // With no copies, a mesh of any size would pass the limits and still be decoded.
            if copies > 0 {
                placements.entry(mesh).or_default().push(Placement { node, copies, world });
            }
        }
        pending.extend(node.children.iter().rev().map(|&child| (child, world)));
    }
    Ok(placements)
}

/// The nodes without a parent, unless some node is its own ancestor.
fn roots(nodes: &[Node]) -> Result<Vec<usize>, String> {
    let mut parents = vec![0_usize; nodes.len()];
    for &child in nodes.iter().flat_map(|node| &node.children) {
        parents[child] = item(&parents, child, "node")? + 1;
    }
    let roots: Vec<_> = (0..nodes.len()).filter(|&node| parents[node] == 0).collect();
    // Kahn's algorithm: taking away parentless nodes leaves only cycles and what hangs from them.
    let mut pending = roots.clone();
    while let Some(node) = pending.pop() {
        for &child in &nodes[node].children {
            parents[child] -= 1;
            pending.extend((parents[child] == 0).then_some(child));
        }
    }
    if parents.iter().any(|&left| left > 0) {
        return Err("the file is damaged: its nodes form a cycle".into());
    }
    Ok(roots)
}

impl Node {
    fn transform(&self) -> DAffine3 {
        match &self.matrix {
            Some(columns) => DAffine3::from_mat4(DMat4::from_cols_array(columns)),
            None => compose(self.translation, self.rotation, self.scale),
        }
    }

    fn instancing(&self) -> Option<&InstanceAttributes> {
        self.extensions.instancing.as_ref().map(|instancing| &instancing.attributes)
    }
}

impl InstanceAttributes {
    fn count(&self, document: &Document) -> Result<usize, String> {
        let mut common = None;
        for index in [self.translation, self.rotation, self.scale].into_iter().flatten() {
            let count = item(&document.accessors, index, "accessor")?.count;
            if *common.get_or_insert(count) != count {
                return Err("the attributes of a node's instances differ in length".into());
            } else if count > MAX_INSTANCES {
                return Err(format!(
                    "a node has {count} instances, and the limit is {MAX_INSTANCES}"
                ));
            }
        }
        Ok(common.unwrap_or(1))
    }
}

impl Placement<'_> {
    /// The transform from the mesh to the world, for each copy.
    pub fn transforms(
        &self,
        buffers: &mut Buffers,
    ) -> Result<impl Iterator<Item = DAffine3> + use<>, String> {
        fn read<const N: usize>(
            buffers: &mut Buffers,
            index: Option<usize>,
        ) -> Result<Vec<[f64; N]>, String> {
            index.map_or(Ok(Vec::new()), |index| accessor::read(buffers, index, |value| value))
        }
        let (instancing, world) = (self.node.instancing(), self.world);
        let translations = read(buffers, instancing.and_then(|found| found.translation))?;
        let rotations = read(buffers, instancing.and_then(|found| found.rotation))?;
        let scales = read(buffers, instancing.and_then(|found| found.scale))?;
        Ok((0..self.copies).map(move |i| {
            let translation = translations.get(i).copied().unwrap_or_default();
            world * compose(translation, rotations.get(i).copied(), scales.get(i).copied())
        }))
    }
}

fn compose(translation: [f64; 3], rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    // A quantized rotation is not quite of unit length, and would scale the mesh.
    let rotation = rotation.and_then(|rotation| glam::DVec4::from(rotation).try_normalize());
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        translation.into(),
    )
}
