//! Finds the connected components of a mesh.

use std::collections::BTreeMap;

/// Groups the faces that share corners, in the order of each group's least corner.
pub(crate) fn connected<F: Copy>(
    faces: &[F],
    vertices: usize,
    corners: impl Fn(&F) -> [u32; 3],
) -> Vec<Vec<F>> {
    let mut parents: Vec<u32> = (0..vertices as u32).collect();
    for face in faces {
        let roots = corners(face).map(|corner| root(&mut parents, corner));
        let least = roots[0].min(roots[1]).min(roots[2]);
        roots.into_iter().for_each(|root| parents[root as usize] = least);
    }
    let mut pieces = BTreeMap::<u32, Vec<F>>::new();
    for face in faces {
        pieces.entry(root(&mut parents, corners(face)[0])).or_default().push(*face);
    }
    pieces.into_values().collect()
}

fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
    while parents[vertex as usize] != vertex {
        parents[vertex as usize] = parents[parents[vertex as usize] as usize];
        vertex = parents[vertex as usize];
    }
    vertex
}
