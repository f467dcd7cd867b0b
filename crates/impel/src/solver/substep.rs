//! How a step is cut into substeps.
//!
//! A substep is a kick, in which forces and constraints change velocities, and then a drift, in which
//! bodies travel at those velocities. Semi-implicit Euler takes `n` whole kicks and drifts. Velocity
//! Verlet takes the same drifts, but starts and ends with half a kick, so that at the step's end
//! positions and velocities are of the same moment. That makes it second order, and lets `n` change
//! from one step to the next without a jolt.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Substep {
    /// When it starts, in seconds since the world began.
    pub start: f64,
    /// For how long forces act in its kick.
    pub kick: f32,
    /// The length of a drift.
    pub h: f32,
    /// The whole step's length.
    pub dt: f32,
    pub is_first: bool,
    /// Whether it has the step's last drift.
    pub is_last: bool,
    /// Whether it is Verlet's closing half kick, which no drift follows.
    pub is_closing: bool,
}

impl Substep {
    /// The `count` substeps of a step of `dt` from `time`; for Verlet's scheme, with its closing kick.
    pub fn all(time: f64, dt: f64, count: u32, is_verlet: bool) -> impl Iterator<Item = Self> {
        (0..count + u32::from(is_verlet)).map(move |index| {
            let whole = Self::whole(time, dt, count, index);
            let is_half = is_verlet && (whole.is_first || whole.is_closing);
            Self { kick: if is_half { 0.5 * whole.h } else { whole.h }, ..whole }
        })
    }

    /// Number `index` of `count` substeps, with a whole kick.
    pub fn whole(time: f64, dt: f64, count: u32, index: u32) -> Self {
        let h = dt / f64::from(count);
        Self {
            start: time + h * f64::from(index),
            kick: h as f32,
            h: h as f32,
            dt: dt as f32,
            is_first: index == 0,
            is_last: index + 1 == count,
            is_closing: index == count,
        }
    }
}
