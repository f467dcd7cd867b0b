//! Filling a polygon that may be concave or cross itself, which egui's own paths cannot.

use eframe::egui::{Color32, Mesh, pos2};
use lyon_tessellation::geometry_builder::Positions;
use lyon_tessellation::math::{Point, point};
use lyon_tessellation::path::{Path, Polygon};
use lyon_tessellation::{BuffersBuilder, FillOptions, FillTessellator, VertexBuffers};

pub(super) fn fill(rings: &[Vec<[f32; 2]>], color: Color32) -> Mesh {
    let mut path = Path::builder();
    for ring in rings {
        let points: Vec<Point> = ring.iter().map(|&[x, y]| point(x, y)).collect();
        path.add_polygon(Polygon { points: &points, closed: true });
    }
    let mut triangles = VertexBuffers::<Point, u32>::new();
    // After a failure there are no triangles, and only the outline is drawn.
    let _ = FillTessellator::new().tessellate_path(
        &path.build(),
        &FillOptions::non_zero(),
        &mut BuffersBuilder::new(&mut triangles, Positions),
    );
    let mut mesh = Mesh::default();
    triangles
        .vertices
        .iter()
        .for_each(|corner| mesh.colored_vertex(pos2(corner.x, corner.y), color));
    mesh.indices = triangles.indices;
    mesh
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_polygon_with_a_hole_is_covered_once() {
        // A 4 by 4 square, less a notch 4 wide and 3 deep, and a hole of a half.
        let notched = [[0.0, 0.0], [2.0, 3.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]];
        let hole = [[1.0, 3.25], [1.0, 3.75], [3.0, 3.75]];
        let mesh = fill(&[notched.into(), hole.into()], Color32::WHITE);
        let area = |corners: &[u32]| {
            let [a, b, c] = [0, 1, 2].map(|i| mesh.vertices[corners[i] as usize].pos);
            (b - a).rot90().dot(c - a).abs() / 2.0
        };
        assert_eq!(mesh.indices.chunks(3).map(area).sum::<f32>(), 16.0 - 6.0 - 0.5);
    }
}
