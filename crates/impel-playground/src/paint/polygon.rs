//! Filling a polygon that may be concave, which egui's own paths cannot be.

use eframe::egui::{Color32, Mesh, pos2};

/// Cuts the polygon into level slabs at its corners. Within a slab, its edges pair up into
/// trapezoids.
pub(super) fn fill(points: &[[f32; 2]], color: Color32) -> Mesh {
    let mut levels: Vec<f32> = points.iter().map(|point| point[1]).collect();
    levels.sort_by(f32::total_cmp);
    levels.dedup();
    let (mut mesh, mut crossings) = (Mesh::default(), Vec::new());
    for slab in levels.windows(2) {
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        crossings.clear();
        for (a, b) in edges.filter(|(a, b)| (a[1] <= slab[0]) != (b[1] <= slab[0])) {
            let at = |y: f32| pos2(a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]), y);
            crossings.push([at(slab[0]), at(slab[1])]);
        }
        crossings.sort_by(|a, b| (a[0].x + a[1].x).total_cmp(&(b[0].x + b[1].x)));
        for sides in crossings.chunks_exact(2) {
            let first = mesh.vertices.len() as u32;
            sides.as_flattened().iter().for_each(|corner| mesh.colored_vertex(*corner, color));
            mesh.add_triangle(first, first + 1, first + 2);
            mesh.add_triangle(first + 1, first + 2, first + 3);
        }
    }
    mesh
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_polygon_is_covered_once() {
        // A 4 by 4 square, less a notch 4 wide and 3 deep.
        let notched = [[0.0, 0.0], [2.0, 3.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]];
        let mesh = fill(&notched, Color32::WHITE);
        let area = |corners: &[u32]| {
            let [a, b, c] = [0, 1, 2].map(|i| mesh.vertices[corners[i] as usize].pos);
            (b - a).rot90().dot(c - a).abs() / 2.0
        };
        assert_eq!(mesh.indices.chunks(3).map(area).sum::<f32>(), 16.0 - 6.0);
    }
}
