use std::collections::BTreeMap;

use impel::Vector;
use impel::params::Params;

use super::ring::spoke;
use crate::entry::Fault;
use crate::spawn::joints::Joint;
use crate::spawn::layout::{Layout, Site, SpawnKind};

/// A skin of bodies and springs round a gas: a ring in 2D, and a sphere in 3D.
#[derive(Params)]
pub(crate) struct Blob<const D: usize> {
    /// How many bodies. In 3D it is raised to the next of 6, 18, 38, 66, … (4n² + 2).
    #[param(range = at_least(3.0))]
    count: u64,
    /// Its middle.
    #[param(default, unit = "length", range = COORDINATE)]
    center: Vector<D>,
    /// Its radius.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    blob_radius: f32,
    /// The indices of the bodies to fix; -1 is the last.
    #[param(default)]
    pin: Vec<i64>,
}

impl<const D: usize> SpawnKind<D> for Blob<D> {
    const JOINTS: &'static [(Joint, bool)] =
        &[(Joint::Spring, true), (Joint::Gas, true), (Joint::Bend, false)];

    fn lay_out(&self, site: &mut Site<'_, '_>) -> Result<Layout<D>, Fault> {
        let count = site.admit("count", &[self.count])?;
        let mut layout = if D == 2 {
            Layout::of((0..count).map(|index| spoke(index, count).resize())).strung(true)
        } else if site.bends {
            return Err(impel::Error::invalid("a blob resists bending only in 2D")
                .at("bend")
                .into());
        } else {
            let cuts = (count - 3).isqrt() / 2 + 1;
            site.admit("count", &[4 * (cuts * cuts) as u64 + 2])?;
            sphere(cuts as i32)
        };
        layout
            .positions
            .iter_mut()
            .for_each(|point| *point = self.center + *point * self.blob_radius);
        Ok(layout.pinned(&self.pin)?)
    }
}

/// An octahedron with each edge cut in `cuts`, blown up onto the unit sphere.
fn sphere<const D: usize>(cuts: i32) -> Layout<D> {
    let (mut layout, mut indices) = (Layout::default(), BTreeMap::new());
    for octant in 0..8 {
        let [x, y, z] = [1, 2, 4].map(|bit| if octant & bit == 0 { 1 } else { -1 });
        for (i, j) in (0..cuts).flat_map(|i| (0..cuts - i).map(move |j| (i, j))) {
            let upright = [(i, j), (i + 1, j), (i, j + 1)];
            let inverted = (i + j + 1 < cuts).then_some([(i + 1, j), (i + 1, j + 1), (i, j + 1)]);
            for corners in [upright].into_iter().chain(inverted) {
                let mut face = corners.map(|(i, j)| {
                    let point = [x * i, y * j, z * (cuts - i - j)];
                    *indices.entry(point).or_insert_with(|| {
                        layout
                            .positions
                            .push(Vector::new(point.map(|n| n as f32)).direction().resize());
                        layout.positions.len() as u32 - 1
                    })
                });
                // A mirror image is wound the other way.
                if x * y * z < 0 {
                    face.reverse();
                }
                let [a, b, c] = face;
                layout.links.extend([[a, b], [b, c], [c, a]].into_iter().filter(|[a, b]| a < b));
                layout.faces.push(face);
            }
        }
    }
    layout
}
