//! The skeleton of a balloon: a ring in 2D, and a sphere in 3D.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use super::skeleton::Skeleton;
use crate::{Error, Result, Vector};

/// How many bodies a skin has if `count` are asked for. A sphere has 4n² + 2.
pub fn skin_count<const D: usize>(count: u64) -> u64 {
    if D == 2 { count } else { cuts(count).pow(2).saturating_mul(4).saturating_add(2) }
}

/// The fewest cuts in each edge of an octahedron that give it `count` corners.
fn cuts(count: u64) -> u64 {
    count.saturating_sub(3).isqrt() / 2 + 1
}

/// The unit vector `index / count` of a turn from +x. On an axis it is exact.
pub fn spoke(index: usize, count: usize) -> Vector<2> {
    let (sin, cos) = libm::sincos(TAU * index as f64 / count as f64);
    Vector::new([cos, sin].map(|part| if part.abs() < 1e-12 { 0.0 } else { part as f32 }))
}

impl<const D: usize> Skeleton<D> {
    /// A closed skin of [`skin_count`] bodies.
    pub fn skin(count: usize, center: Vector<D>, radius: f32, has_bends: bool) -> Result<Self> {
        let mut skin = if D == 2 {
            Self::of((0..count).map(|index| spoke(index, count).resize())).strung(true)
        } else if has_bends {
            return Err(Error::invalid("a blob resists bending only in 2D").at("bend"));
        } else {
            sphere(cuts(count as u64) as i32)
        };
        skin.positions.iter_mut().for_each(|point| *point = center + *point * radius);
        Ok(skin)
    }
}

/// An octahedron with each edge cut in `cuts`, blown up onto the unit sphere.
fn sphere<const D: usize>(cuts: i32) -> Skeleton<D> {
    let mut skin = Skeleton::default();
    let mut indices = BTreeMap::new();
    for octant in 0..8 {
        let [x, y, z] = [1, 2, 4].map(|bit| if octant & bit == 0 { 1 } else { -1 });
        for (i, j) in (0..cuts).flat_map(|i| (0..cuts - i).map(move |j| (i, j))) {
            let upright = [(i, j), (i + 1, j), (i, j + 1)];
            let inverted = (i + j + 1 < cuts).then_some([(i + 1, j), (i + 1, j + 1), (i, j + 1)]);
            for corners in [upright].into_iter().chain(inverted) {
                let mut face = corners.map(|(i, j)| {
                    let point = [x * i, y * j, z * (cuts - i - j)];
                    *indices.entry(point).or_insert_with(|| {
                        let outward = Vector::new(point.map(|n| n as f32)).direction();
                        skin.positions.push(outward.resize());
                        skin.positions.len() as u32 - 1
                    })
                });
                // A mirror image is wound the other way.
                if x * y * z < 0 {
                    face.reverse();
                }
                let [a, b, c] = face;
                skin.links.extend([[a, b], [b, c], [c, a]].into_iter().filter(|[a, b]| a < b));
                skin.faces.push(face);
            }
        }
    }
    skin
}
