//! A spring as the world stores it.

use super::{Drive, Motor, Spring};
use crate::bodies::Bodies;
use crate::math::{Space, min};
use crate::{BodyId, BodyKey, Error, Params, Result, Vector};

/// Most springs need only four numbers, so only the others keep their whole description.
#[derive(Clone, Debug)]
pub(crate) struct SpringRecord {
    pub a: BodyId,
    pub b: BodyId,

    pub rest: f32,
    stiffness: f32,
    damping: f32,
    /// Infinite if it has none.
    pub break_force: f32,
    /// Its pull at the end of the last step, if it is in a linkage. Otherwise 0.
    pub tension: f32,
    /// See [`Self::solved_pull`]. NaN stands for none, since an `Option` would make every spring larger.
    solved_pull: f32,
    pub special: Option<Box<Spring>>,
}

impl SpringRecord {
    pub fn new<const D: usize>(
        spring: Spring,
        bodies: &Bodies<D>,
        space: &Space<D>,
    ) -> Result<Self> {
        spring.validate()?;
        let end = |key: &Option<BodyKey>, name: &str| match key {
            Some(key) => {
                bodies.require_end(key).map(|row| bodies.view(row)).map_err(|error| error.at(name))
            }
            None => Err(Error::missing(name)),
        };
        let (a, b) = (end(&spring.a, "a")?, end(&spring.b, "b")?);
        if a.row == b.row {
            return Err(
                Error::invalid(format!("a spring cannot join {} to itself", a.label())).at("b")
            );
        }
        let offsets = [("a_offset", spring.a_offset), ("b_offset", spring.b_offset)];
        if let Some((key, _)) = offsets.into_iter().find(|(_, offset)| D != 2 && offset.is_some()) {
            return Err(Error::invalid("bodies rotate only in 2D").at(key));
        }
        if D != 2 && spring.motor.is_some() {
            return Err(Error::invalid("bodies rotate only in 2D").at("motor"));
        }
        let rest = spring.rest.unwrap_or_else(|| {
            let arms = arm::<D>(spring.b_offset, b.angle()) - arm(spring.a_offset, a.angle());
            (space.offset(a.position(), b.position()) + arms).length()
        });
        let mut record = Self {
            a: a.id(),
            b: b.id(),
            rest,
            stiffness: spring.stiffness.unwrap_or(0.0),
            damping: spring.damping,
            break_force: spring.break_force.unwrap_or(f32::INFINITY),
            tension: 0.0,
            solved_pull: f32::NAN,
            special: None,
        };
        let whole = spring.a(a.id()).b(b.id()).rest(rest);
        if whole != record.describe() {
            record.special = Some(Box::new(whole));
        }
        Ok(record)
    }

    pub fn describe(&self) -> Spring {
        match &self.special {
            Some(spring) => (**spring).clone(),
            None => {
                let plain =
                    Spring::between(self.a, self.b).rest(self.rest).stiffness(self.stiffness);
                let break_force = self.break_force.is_finite().then_some(self.break_force);
                Spring { break_force, ..plain.damping(self.damping) }
            }
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        [self.a, self.b].into_iter()
    }

    /// Its mean pull over the last step, if it is so hard that only the solver can tell. No step reads
    /// this, but [`SpringView::tension`](super::SpringView::tension) does, so a save must keep it.
    pub fn solved_pull(&self) -> Option<f32> {
        Some(self.solved_pull).filter(|pull| pull.is_finite())
    }

    pub fn set_solved_pull(&mut self, pull: Option<f32>) {
        self.solved_pull = pull.unwrap_or(f32::NAN);
    }

    pub fn drive(&self) -> Option<Drive> {
        self.special.as_ref()?.drive
    }

    pub fn is_solid(&self) -> bool {
        self.special.as_ref().is_some_and(|spring| spring.solid)
    }

    /// Whether `matter` has work to do for it.
    pub fn is_matter(&self) -> bool {
        self.is_solid() || self.motor().is_some()
    }

    pub fn motor(&self) -> Option<Motor> {
        self.special.as_ref()?.motor
    }

    /// Where it is tied to each body, if either is off centre.
    #[inline]
    pub fn offsets(&self) -> Option<[Vector<2>; 2]> {
        let offsets = self.special.as_ref().map(|spring| [spring.a_offset, spring.b_offset]);
        offsets
            .filter(|offsets| *offsets != [None; 2])
            .map(|offsets| offsets.map(Option::unwrap_or_default))
    }

    /// Its stiffness and damping, between bodies whose inverse masses add up to `inverse_mass`.
    pub fn coefficients(&self, inverse_mass: f32, dt: f64) -> (f32, f32) {
        /// Radians of vibration in one step: far past what the solver can tell from a rod.
        const RIGID: f64 = 1e4;
        let Some(spring) = &self.special else { return (self.stiffness, self.damping) };
        let mass = if inverse_mass > 0.0 { 1.0 / f64::from(inverse_mass) } else { 0.0 };
        let tuned = spring.frequency.map(|hertz| std::f64::consts::TAU * f64::from(hertz));
        let omega = tuned.or(spring.rigid.then_some(RIGID / dt));
        let stiffness = omega.map_or(self.stiffness.into(), |omega| mass * omega * omega);
        let critical = 2.0 * (stiffness * mass).sqrt();
        let damping =
            spring.damping_ratio.map_or(self.damping.into(), |ratio| critical * f64::from(ratio));
        (stiffness.min(f32::MAX.into()) as f32, damping.min(f32::MAX.into()) as f32)
    }
}

/// The offset from a body's centre to where a spring is tied.
#[inline]
pub(super) fn arm<const D: usize>(offset: Option<Vector<2>>, angle: f32) -> Vector<D> {
    offset.map_or(Vector::ZERO, |offset| offset.rotate(angle).resize())
}

/// The radius of a solid spring between two rows. A shape's `radius` is no thickness, and does not count.
pub(crate) fn thickness<const D: usize>(bodies: &Bodies<D>, rows: [usize; 2]) -> f32 {
    let balls = rows.into_iter().filter(|&row| !bodies.traits[row].is_shape());
    balls.map(|row| bodies.radius[row]).reduce(min).unwrap_or(0.0)
}
