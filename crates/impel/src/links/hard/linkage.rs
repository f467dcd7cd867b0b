//! Hard links as the constraints of a system.
//!
//! A link with error `C`, stiffness `k` and damping `c` pulls with the force that it will have at the
//! substep's end, so it is stable at any stiffness. With `s` its speed after a kick of length `τ`:
//!
//! ```text
//! λ = -τ (k (C + h s + curve) + c s),   that is,   s + λ / (τ (k h + c)) = -(C + curve) k / (k h + c)
//! ```
//!
//! It pulls along its line as the substep *starts*. Pulling along its line at the end would damp every
//! swing and spin; this keeps energy and angular momentum, and is known as SHAKE. `curve` is what its
//! length gains as it turns, which depends on the answer, so the system is solved again until that
//! settles. Verlet's closing kick has no drift and so no curve, and leaves no link stretching: RATTLE.
//!
//! A taut link also resists being turned, like a spring of stiffness `tension / length`, and that is
//! not part of the above. On light links under a great load it would be unstable, so there each link
//! is given inertia against turning, which slows that vibration and takes no energy.

use super::{Element, HardLink, HardLinks, saturates};
use crate::Vector;
use crate::links::Acts;
use crate::links::shape_element::ShapeElement;
use crate::links::spring_element::{Span, SpringElement};
use crate::math::{Precise, Space, greater, lesser};
use crate::solver::{Constraint, Limits, Motion, Substep, System, Term};

/// The least compliance of a link, over `h² w`. A link that says what others say, as the second
/// diagonal of a square does, then shares their load. It stretches by this share of the distance that
/// its tension alone would move its ends in a substep.
const SOFTNESS: f32 = 1e-4;

/// A saturated link's error is its tension's stretch, give or take this strain for rounding. Any more
/// means that it is misplaced, as when its anchor has been dragged. That part is pushed out, which gives
/// it no speed.
const ROUNDING_STRAIN: f64 = 1e-5;

/// A rigid link never answers more strain than this with force. Otherwise a frame whose rest lengths do
/// not quite fit would be under an enormous stress.
const MOST_RIGID_STRAIN: f64 = 4e-4;

/// The inertia against turning is this share of `h² tension / length`. A quarter is the least that is
/// stable at any tension.
const STEADYING: f64 = 0.5;

/// It is spared the first part of that, as a share of its ends' own inertia, which is enough while
/// `ω h < 1` on a chain.
const UNSTEADIED: f64 = 0.25;

/// One constraint of a link.
#[derive(Clone, Copy)]
pub(super) struct Strand<const D: usize> {
    pub link: usize,
    pub constraint: usize,
    pub duty: Duty,
    pub span: Span<D>,
    /// The way that it watches its ends part.
    pub direction: Precise<D>,
    /// What it wants with no curve, and what each unit of curve takes from that.
    pub wanted: f64,
    pub pull_rate: f64,
    pub curve: f64,
    /// The inertia against turning that its link was given.
    pub steadying: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Duty {
    /// It holds a spring's length.
    Length,
    /// It holds one axis of a spring that has no length, and so no line.
    Pin,
    /// It holds a bend or a blob.
    Shape,
    /// It acts across a spring, to steady it or to damp it.
    Across,
}

/// A link's stiffness and damping, as a constraint has them.
struct Softness {
    stiffness: f64,
    compliance: f64,
    /// The speed that it wants for each unit of error.
    pull_rate: f64,
    is_saturated: bool,
}

impl Softness {
    /// Nothing, if the link has neither stiffness nor damping.
    #[inline]
    fn new(stiffness: f32, damping: f32, give: f32, substep: Substep) -> Option<Self> {
        let h = f64::from(substep.h);
        let is_saturated = saturates(stiffness, give, substep.h);
        let stiffness = f64::from(stiffness);
        let stiffness = stiffness / (1.0 + stiffness * h * h * f64::from(SOFTNESS * give));
        let resistance = Some(stiffness * h + f64::from(damping)).filter(|&sum| sum > 0.0)?;
        let compliance = 1.0 / (f64::from(substep.kick) * resistance);
        Some(Self { stiffness, compliance, pull_rate: stiffness / resistance, is_saturated })
    }

    /// The most error that a link of this size answers with force. With no drift to mend it, the
    /// closing kick answers only what the link's tension accounts for.
    #[inline]
    fn elastic_range(&self, tension: f32, size: f32, is_rigid: bool, substep: Substep) -> f64 {
        let loaded = f64::from(tension.abs()) / self.stiffness;
        let rounding = if substep.is_closing { 0.0 } else { ROUNDING_STRAIN * f64::from(size) };
        match self.is_saturated {
            true if is_rigid => lesser(loaded + rounding, MOST_RIGID_STRAIN * f64::from(size)),
            true => loaded + rounding,
            false => f64::INFINITY,
        }
    }
}

/// The terms of a constraint on how fast a spring's ends part along `direction`.
#[inline(always)]
pub(super) fn terms<const D: usize>(
    spring: &SpringElement,
    span: &Span<D>,
    direction: Precise<D>,
) -> [Term<D>; 2] {
    let lever = |end: usize| Precise::from(span.arms[end].perpendicular()).dot(direction);
    [
        Term { body: spring.a as u32, linear: -direction, angular: -lever(0) },
        Term { body: spring.b as u32, linear: direction, angular: lever(1) },
    ]
}

/// The impulses that a spring can give, up to `most`. A positive one pushes its ends apart.
#[inline(always)]
pub(super) fn limits(acts: Acts, most: f64) -> Limits {
    match acts {
        Acts::Both => Limits(-most, most),
        Acts::Pull => Limits(-most, 0.0),
        Acts::Push => Limits(0.0, most),
    }
}

/// The inertia that a spring needs against turning, at this tension.
#[inline]
pub(super) fn steadying<const D: usize>(
    spring: &SpringElement,
    span: &Span<D>,
    tension: f64,
    motion: &Motion<D>,
    h: f32,
) -> f64 {
    let inverse_mass = f64::from(motion.inverse_mass[spring.a] + motion.inverse_mass[spring.b]);
    let needed = STEADYING * f64::from(h * h) * tension.abs() / f64::from(span.length);
    greater(needed - UNSTEADIED / inverse_mass, 0.0)
}

/// What the building of a system's constraints shares.
struct Builder<'a, const D: usize> {
    motion: &'a Motion<D>,
    space: &'a Space<D>,
    substep: Substep,
    system: &'a mut System<D>,
    strands: &'a mut Vec<Strand<D>>,
}

impl<const D: usize> Builder<'_, D> {
    #[inline]
    fn add_spring(&mut self, link: usize, spring: &SpringElement, tension: f32) {
        let Self { motion, substep, .. } = *self;
        let span = spring.span_in(motion, self.space);
        let give = spring.give(&span, span.direction, motion);
        let softness = Softness::new(spring.stiffness, spring.damping, give, substep);
        let Some(softness) = softness.filter(|_| !spring.is_torn) else { return };
        let rest = spring.rest_at(substep.start);
        let growth = spring.rest_at(substep.start + f64::from(substep.h)) - rest;
        let size = rest + span.arms[0].length() + span.arms[1].length();
        let range = softness.elastic_range(tension, size, spring.is_rigid, substep);
        let parting = Precise::from(spring.parting(&span, motion));

        let mut add = |duty: Duty, direction: Precise<D>, error: f64, acts: Acts| {
            let is_slack =
                (acts == Acts::Pull && error < 0.0) || (acts == Acts::Push && error > 0.0);
            let elastic = if is_slack { error } else { Limits(-range, range).clamp(error) };
            let wanted =
                -softness.pull_rate * (elastic - f64::from(growth)) - parting.dot(direction);
            let most = f64::from(spring.break_force) * f64::from(substep.kick);
            let mut constraint = Constraint::new(wanted, limits(acts, most));
            constraint.compliance = softness.compliance;
            constraint.impulse =
                if duty == Duty::Length { -f64::from(tension * substep.kick) } else { 0.0 };
            constraint.wanted_push = if is_slack { -error } else { elastic - error };
            constraint.push_limits = limits(acts, f64::INFINITY);
            if duty == Duty::Length && !is_slack {
                constraint.push_softness +=
                    lesser(constraint.wanted_push.abs() / f64::from(span.length), 1.0);
            }
            let constraint = self.system.add(constraint, terms(spring, &span, direction));
            let pull_rate = softness.pull_rate;
            self.strands.push(Strand {
                pull_rate,
                ..Strand::new(link, constraint, duty, span, direction, wanted)
            });
        };
        if rest == 0.0 && growth == 0.0 {
            for axis in (0..D).filter(|_| spring.acts != Acts::Push) {
                let error = f64::from(span.direction[axis] * span.length);
                add(Duty::Pin, Precise::along(axis, 1.0), error, Acts::Both);
            }
        } else if span.length > 0.0 {
            add(Duty::Length, span.direction.into(), f64::from(span.length - rest), spring.acts);
            self.add_across(link, spring, &span, tension, span.length - rest);
        }
    }

    /// Inertia resists the kick's change in the ends' sideways speed, and damping resists that speed.
    #[inline]
    fn add_across(
        &mut self,
        link: usize,
        spring: &SpringElement,
        span: &Span<D>,
        tension: f32,
        stretch: f32,
    ) {
        let Self { motion, substep, .. } = *self;
        let inertia = steadying(spring, span, tension.into(), motion, substep.h);
        let is_damped = spring.full_damping && spring.allow(stretch, 0.0).is_some();
        let drag = if is_damped { f64::from(spring.damping * substep.kick) } else { 0.0 };
        if inertia + drag == 0.0 {
            return;
        }
        self.strands.last_mut().into_iter().for_each(|length| length.steadying = inertia);
        let kicked =
            (motion.acceleration.get(spring.b) - motion.acceleration.get(spring.a)) * substep.kick;
        let resisted =
            Precise::from(kicked) * inertia + Precise::from(spring.parting(span, motion)) * drag;
        for direction in Precise::from(span.direction).across().into_iter().take(D - 1) {
            let compliance = 1.0 / (inertia + drag);
            let wanted = -resisted.dot(direction) * compliance;
            let constraint = Constraint { compliance, ..Constraint::new(wanted, Limits::NONE) };
            let constraint = self.system.add(constraint, terms(spring, span, direction));
            self.strands.push(Strand::new(
                link,
                constraint,
                Duty::Across,
                *span,
                direction,
                wanted,
            ));
        }
    }

    fn add_shape(
        &mut self,
        link: usize,
        shape: &ShapeElement,
        tension: f32,
        gradient: &mut Vec<Vector<D>>,
    ) {
        let error = shape.error_in(self.motion, self.space, gradient);
        shape.each_direction(error, gradient, |error, slopes| {
            self.add_shape_strand(link, shape, tension, error, slopes)
        });
    }

    fn add_shape_strand(
        &mut self,
        link: usize,
        shape: &ShapeElement,
        tension: f32,
        error: f32,
        gradient: &[Vector<D>],
    ) {
        let Self { motion, substep, .. } = *self;
        let give = shape.give(gradient, motion);
        let Some(softness) = Softness::new(shape.stiffness, shape.damping, give, substep) else {
            return;
        };
        let range = softness.elastic_range(tension, shape.size(), false, substep);
        let speed = shape.rate(gradient, |place| motion.velocity.get(place));
        let elastic = Limits(-range, range).clamp(error.into());
        let wanted = -softness.pull_rate * elastic - f64::from(speed);
        let mut constraint = Constraint::new(wanted, Limits::NONE);
        constraint.compliance = softness.compliance;
        constraint.wanted_push = elastic - f64::from(error);
        constraint.push_limits = Limits::NONE;
        constraint.push_softness +=
            lesser(constraint.wanted_push.abs() / f64::from(shape.size()), 1.0);
        let constraint = self.system.add(constraint, shape_terms(shape, gradient));
        let nowhere = Span { arms: [Vector::ZERO; 2], direction: Vector::ZERO, length: 0.0 };
        self.strands.push(Strand::new(
            link,
            constraint,
            Duty::Shape,
            nowhere,
            Precise::ZERO,
            wanted,
        ));
    }
}

impl<const D: usize> Strand<D> {
    #[inline(always)]
    fn new(
        link: usize,
        constraint: usize,
        duty: Duty,
        span: Span<D>,
        direction: Precise<D>,
        wanted: f64,
    ) -> Self {
        Self {
            link,
            constraint,
            duty,
            span,
            direction,
            wanted,
            pull_rate: 0.0,
            curve: 0.0,
            steadying: 0.0,
        }
    }
}

impl<const D: usize> HardLinks<D> {
    /// Adds the constraints of some linkages to a system that has their bodies.
    pub fn add_to(
        &mut self,
        linkages: &[u32],
        motion: &Motion<D>,
        space: &Space<D>,
        substep: Substep,
        system: &mut System<D>,
    ) {
        self.strands.clear();
        let mut builder = Builder { motion, space, substep, system, strands: &mut self.strands };
        for link in
            linkages.iter().flat_map(|&linkage| self.linkages[linkage as usize].links.clone())
        {
            let HardLink { element, tension, .. } = &self.links[link];
            match element {
                Element::Spring(spring) => builder.add_spring(link, spring, *tension),
                Element::Shape(shape) => {
                    builder.add_shape(link, shape, *tension, &mut self.gradient)
                }
            }
        }
        if !substep.is_closing {
            self.find_curves(motion, substep, system);
        }
    }
}

pub(super) fn shape_terms<'a, const D: usize>(
    shape: &'a ShapeElement,
    slopes: &'a [Vector<D>],
) -> impl Iterator<Item = Term<D>> {
    shape.bodies.iter().zip(slopes).map(|(&place, &slope)| Term::along(place, slope.into()))
}
