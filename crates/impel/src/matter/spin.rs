//! Turning, written once for 2D and 3D. A spin or a torque is a vector of three, and in 2D only its z is used.

use std::ops::Range;

use crate::Vector;

/// The axes about which a body can turn.
#[inline(always)]
pub(super) const fn axes<const D: usize>() -> Range<usize> {
    if D == 2 { 2..3 } else { 0..3 }
}

/// `arm × force`.
#[inline(always)]
pub(super) fn moment<const D: usize>(arm: Vector<D>, force: Vector<D>) -> Vector<3> {
    if D == 2 { Vector::new([0.0, 0.0, arm.cross(force).z()]) } else { arm.cross(force) }
}

/// `spin × arm`: the velocity that a spin gives the point at `arm`.
#[inline(always)]
pub(super) fn swept<const D: usize>(spin: Vector<3>, arm: Vector<D>) -> Vector<D> {
    if D == 2 { arm.perpendicular() * spin.z() } else { spin.cross(arm.resize()).resize() }
}

/// A linear quantity with its angular twin: a velocity and a spin, a shift and a turn, or an impulse and
/// its moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(super) struct Twist<const D: usize> {
    /// It comes first, so that all that 2D uses lies together.
    pub angular: Vector<3>,
    pub linear: Vector<D>,
}

impl<const D: usize> Twist<D> {
    #[inline(always)]
    pub fn linear(linear: Vector<D>) -> Self {
        Self { linear, angular: Vector::ZERO }
    }

    #[inline(always)]
    pub fn angular(angular: Vector<3>) -> Self {
        Self { linear: Vector::ZERO, angular }
    }

    /// As a velocity: that of the point at `arm`.
    #[inline(always)]
    pub fn at(self, arm: Vector<D>) -> Vector<D> {
        self.linear + swept(self.angular, arm)
    }

    /// Adds `other`, with a factor for each of its parts.
    #[inline(always)]
    pub fn add(&mut self, other: Self, [linear, angular]: [f32; 2]) {
        self.linear += other.linear * linear;
        for axis in axes::<D>() {
            self.angular[axis] += other.angular[axis] * angular;
        }
    }
}
