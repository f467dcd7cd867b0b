//! Bends and blobs in one form: a spring on some measure of the shape of several bodies.

use std::f32::consts::PI;

use super::{Bend, Blob};
use crate::Vector;
use crate::math::Space;
use crate::solver::Motion;

/// Its energy is `stiffness * error² / 2`.
#[derive(Clone, Debug)]
pub(super) struct ShapeElement {
    /// The places of its bodies in the working copy.
    pub bodies: Box<[usize]>,
    pub stiffness: f32,
    pub damping: f32,
    rest: f32,
    measure: Measure,
}

#[derive(Clone, Debug)]
enum Measure {
    /// The length of the sum of three positions, times these.
    Bend([f32; 3]),
    /// The area inside a ring, or the volume inside these triangles.
    Volume(Box<[[u32; 3]]>),
}

pub(super) fn bend_weights(bend: &Bend) -> [f32; 3] {
    let [a, c] = bend.lengths.unwrap_or_default().to_array().map(|length| 1.0 / length);
    [a, -a - c, c]
}

/// A blob's stiffness and damping against a change of volume.
pub(super) fn blob_coefficients(blob: &Blob) -> (f32, f32) {
    (blob.stiffness / blob.target().abs(), blob.damping / blob.target().abs())
}

/// How fast a blob's volume can change as one of its `count` bodies moves: that body's share of the
/// skin of a round blob. It must not depend on the state, or a saved world would choose other substeps
/// when it resumed.
pub(super) fn blob_slope<const D: usize>(blob: &Blob, count: usize) -> f32 {
    /// A squashed blob has more skin than a round one.
    const MARGIN: f32 = 1.5;
    let size = blob.target().abs();
    let skin = if D == 2 { (4.0 * PI * size).sqrt() } else { libm::cbrtf(36.0 * PI * size * size) };
    MARGIN * skin / count as f32
}

impl ShapeElement {
    pub fn bend(bend: &Bend, bodies: Box<[usize]>) -> Self {
        let rest = 2.0 * libm::sinf(0.5 * bend.rest.unwrap_or(0.0));
        let measure = Measure::Bend(bend_weights(bend));
        Self { bodies, stiffness: bend.stiffness, damping: bend.damping, rest, measure }
    }

    pub fn blob(blob: &Blob, bodies: Box<[usize]>) -> Self {
        let (stiffness, damping) = blob_coefficients(blob);
        let measure = Measure::Volume(blob.triangles().collect());
        Self { bodies, stiffness, damping, rest: blob.target(), measure }
    }

    /// What its error is measured against: a radian, or its volume.
    pub fn size(&self) -> f32 {
        match self.measure {
            Measure::Bend(_) => 1.0,
            Measure::Volume(_) => self.rest.abs(),
        }
    }

    /// Visits the error and gradient of each constraint that holds it. A bend that rests straight has one
    /// for each axis, since its error is the length of a vector that should be zero, and has no one direction.
    pub fn each_direction<const D: usize>(
        &self,
        error: f32,
        gradient: &[Vector<D>],
        mut visit: impl FnMut(f32, &[Vector<D>]),
    ) {
        match self.measure {
            Measure::Bend(weights) if self.rest == 0.0 => {
                for axis in 0..D {
                    let slopes = weights.map(|weight| {
                        Vector::from_fn(|other| if other == axis { weight } else { 0.0 })
                    });
                    visit(error * gradient[0][axis] / weights[0], &slopes);
                }
            }
            _ => visit(error, gradient),
        }
    }

    /// How far it is from rest. `from_first(place)` is the offset from its first body to the one at
    /// `place`. `gradient` becomes the slope of the error at each of its bodies.
    pub fn error<const D: usize>(
        &self,
        from_first: impl Fn(usize) -> Vector<D>,
        gradient: &mut Vec<Vector<D>>,
    ) -> f32 {
        let point = |index: usize| from_first(self.bodies[index]);
        gradient.clear();
        match &self.measure {
            Measure::Bend(weights) => {
                let (direction, size) =
                    (point(1) * weights[1] + point(2) * weights[2]).direction_and_length();
                gradient.extend(weights.map(|weight| direction * weight));
                size - self.rest
            }
            Measure::Volume(triangles) => {
                gradient.resize(self.bodies.len(), Vector::ZERO);
                enclosed(triangles, point, gradient) - self.rest
            }
        }
    }

    /// Its [`error`](Self::error) where the bodies now are.
    pub fn error_in<const D: usize>(
        &self,
        motion: &Motion<D>,
        space: &Space<D>,
        gradient: &mut Vec<Vector<D>>,
    ) -> f32 {
        self.error(|place| motion.separation(space, self.bodies[0], place), gradient)
    }

    /// How fast its error changes, given each body's velocity.
    pub fn rate<const D: usize>(
        &self,
        gradient: &[Vector<D>],
        velocity: impl Fn(usize) -> Vector<D>,
    ) -> f32 {
        self.bodies.iter().zip(gradient).map(|(&place, slope)| slope.dot(velocity(place))).sum()
    }

    /// How fast its error changes for a unit impulse.
    pub fn give<const D: usize>(&self, gradient: &[Vector<D>], motion: &Motion<D>) -> f32 {
        let each = self.bodies.iter().zip(gradient);
        each.map(|(&place, slope)| motion.inverse_mass[place] * slope.length_squared()).sum()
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
