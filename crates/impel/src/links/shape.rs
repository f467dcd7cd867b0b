//! Bends and blobs in one form: a spring on some measure of the shape of several bodies.

use std::f32::consts::PI;
use std::ops::Range;

use super::{Bend, Blob};
use crate::Vector;

/// Its energy is `stiffness * error² / 2`.
#[derive(Debug)]
pub(super) struct Shape {
    /// Its part of the network's list of nodes.
    pub nodes: Range<usize>,
    pub stiffness: f32,
    pub damping: f32,
    rest: f32,
    measure: Measure,
}

#[derive(Debug)]
enum Measure {
    /// The length of the sum of three positions, times these.
    Bend([f32; 3]),
    /// The area inside a ring, or the volume inside these triangles.
    Volume(Vec<[u32; 3]>),
}

impl Shape {
    pub fn bend(bend: &Bend, nodes: Range<usize>) -> Self {
        let [a, c] = bend.lengths.unwrap_or_default().to_array().map(|length| 1.0 / length);
        let rest = 2.0 * libm::sinf(0.5 * bend.rest.unwrap_or(0.0));
        Self {
            nodes,
            stiffness: bend.stiffness,
            damping: bend.damping,
            rest,
            measure: Measure::Bend([a, -a - c, c]),
        }
    }

    pub fn blob(blob: &Blob, nodes: Range<usize>) -> Self {
        let (rest, measure) = (blob.target(), Measure::Volume(blob.triangles().collect()));
        Self {
            nodes,
            stiffness: blob.stiffness / rest.abs(),
            damping: blob.damping / rest.abs(),
            rest,
            measure,
        }
    }

    /// How far it is from rest. `from_first(place)` is the offset from its first body to another.
    /// `gradient` becomes the slope of the error at each of its bodies.
    pub fn error<const D: usize>(
        &self,
        from_first: impl Fn(usize) -> Vector<D>,
        gradient: &mut Vec<Vector<D>>,
    ) -> f32 {
        gradient.clear();
        match &self.measure {
            Measure::Bend(weights) => {
                let (direction, size) = (from_first(1) * weights[1] + from_first(2) * weights[2])
                    .direction_and_length();
                gradient.extend(weights.map(|weight| direction * weight));
                size - self.rest
            }
            Measure::Volume(triangles) => {
                gradient.resize(self.nodes.len(), Vector::ZERO);
                enclosed(triangles, from_first, gradient) - self.rest
            }
        }
    }

    /// How steep the gradient can be at one of its bodies. It must not depend on the state, or a
    /// saved world would choose other substeps when it resumed.
    pub fn steepness(&self, place: usize) -> f32 {
        /// A squashed blob has more skin than a round one.
        const MARGIN: f32 = 1.5;
        let (size, count) = (self.rest.abs(), self.nodes.len() as f32);
        match &self.measure {
            Measure::Bend(weights) => weights[place].abs(),
            Measure::Volume(triangles) if triangles.is_empty() => {
                MARGIN * (4.0 * PI * size).sqrt() / count
            }
            Measure::Volume(_) => MARGIN * libm::cbrtf(36.0 * PI * size * size) / count,
        }
    }
}

/// The signed area of the ring of points in 2D, or the volume inside `triangles` in 3D. Its slope at
/// each point is added to `gradient`.
pub(super) fn enclosed<const D: usize>(
    triangles: &[[u32; 3]],
    point: impl Fn(usize) -> Vector<D>,
    gradient: &mut [Vector<D>],
) -> f32 {
    let mut total = 0.0;
    if D == 2 {
        for this in 0..gradient.len() {
            let next = (this + 1) % gradient.len();
            let (a, b) = (point(this), point(next));
            total += 0.5 * a.cross(b).z();
            gradient[this] -= b.perpendicular() * 0.5;
            gradient[next] += a.perpendicular() * 0.5;
        }
    }
    for corners in triangles {
        let points = corners.map(|corner| point(corner as usize));
        for (turn, &corner) in corners.iter().enumerate() {
            let slope: Vector<D> =
                (points[(turn + 1) % 3].cross(points[(turn + 2) % 3]) / 6.0).resize();
            gradient[corner as usize] += slope;
            total += slope.dot(points[turn]) / 3.0;
        }
    }
    total
}
