//! Filling a polygon that may be concave or cross itself, which egui's own paths cannot.

use eframe::egui::{Color32, Mesh, pos2};
use lyon_tessellation::geometry_builder::Positions;
use lyon_tessellation::math::{Point, point};
use lyon_tessellation::path::Polygon;
use lyon_tessellation::{BuffersBuilder, FillOptions, FillTessellator, VertexBuffers};

pub(super) fn fill(points: &[[f32; 2]], color: Color32) -> Mesh {
    let points: Vec<Point> = points.iter().map(|&[x, y]| point(x, y)).collect();
    let mut triangles = VertexBuffers::<Point, u32>::new();
    // After a failure there are no triangles, and only the outline is drawn.
    let _ = FillTessellator::new().tessellate_polygon(
        Polygon { points: &points, closed: true },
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
