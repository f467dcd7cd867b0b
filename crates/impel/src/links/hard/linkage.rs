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

use super::{Element, HardLink, HardLinks, is_saturated, saturates};
use crate::Vector;
use crate::links::Acts;
use crate::links::network::pull_together;
use crate::links::shape_element::ShapeElement;
use crate::links::spring_element::{Span, SpringElement, Tear};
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

/// The curves have settled when none changes by this share of its link's length, near `f32`'s rounding.
const SETTLED_STRAIN: f64 = 2e-7;

/// The most curve that a link allows for, over its length. One that turns further in a substep is left
/// long, and is shortened along its new line, which loses energy but is stable.
const MOST_CURVE: f64 = 0.25;

/// The inertia against turning is this share of `h² tension / length`. A quarter is the least that is
/// stable at any tension.
const STEADYING: f64 = 0.5;

/// It is spared the first part of that, as a share of its ends' own inertia, which is enough while
/// `ω h < 1` on a chain.
const UNSTEADIED: f64 = 0.25;

/// One constraint of a link.
#[derive(Clone, Copy)]
pub(super) struct Strand<const D: usize> {
    link: usize,
    constraint: usize,
    duty: Duty,
    span: Span<D>,
    /// The way that it watches its ends part.
    direction: Precise<D>,
    /// What it wants with no curve, and what each unit of curve takes from that.
    wanted: f64,
    pull_rate: f64,
    curve: f64,
    last_curve: f64,
    /// The inertia against turning that its link was given.
    steadying: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Duty {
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
fn steadying<const D: usize>(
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
            last_curve: 0.0,
            steadying: 0.0,
        }
    }

    /// How much more its error will grow in the drift than its speed says, with the system's changes.
    #[inline]
    fn find_curve(
        &self,
        spring: &SpringElement,
        motion: &Motion<D>,
        system: &System<D>,
        h: f64,
    ) -> f64 {
        let (mut travel, mut arm_curve) = (Precise::ZERO, Precise::ZERO);
        for (end, place, sign) in [(0, spring.a, -1.0), (1, spring.b, 1.0)] {
            let (change, spin_change) = system.change(place);
            travel += (Precise::from(motion.velocity.get(place)) + change) * (sign * h);
            if spring.offsets.is_some() {
                let arm = Precise::from(self.span.arms[end]) * sign;
                let turn = (f64::from(motion.spin[place]) + spin_change) * h;
                let (sin, cos) = libm::sincos(turn);
                travel += arm.perpendicular() * turn;
                arm_curve += arm.perpendicular() * (sin - turn) + arm * (cos - 1.0);
            }
        }
        if self.duty == Duty::Pin {
            return arm_curve.dot(self.direction);
        }
        let (length, shift) = (f64::from(self.span.length), travel + arm_curve);
        let along = shift.dot(self.direction);
        let across_squared = greater(shift.dot(shift) - along * along, 0.0);
        let ahead = greater(length + along, 0.5 * length);
        let turning = across_squared / ((ahead * ahead + across_squared).sqrt() + ahead);
        lesser(turning, MOST_CURVE * length) + arm_curve.dot(self.direction)
    }

    #[inline]
    fn set_curve(&mut self, curve: f64, system: &mut System<D>) {
        self.last_curve = std::mem::replace(&mut self.curve, curve);
        system.want(self.constraint, self.wanted - self.pull_rate * curve);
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

    /// Takes the curves from the system's present solution. Returns the largest change in one, over
    /// what counts as settled.
    pub fn find_curves(
        &mut self,
        motion: &Motion<D>,
        substep: Substep,
        system: &mut System<D>,
    ) -> f64 {
        let mut unsettled = 0.0;
        for strand in self.strands.iter_mut().filter(|strand| strand.pull_rate > 0.0) {
            if let Element::Spring(spring) = &self.links[strand.link].element {
                strand
                    .set_curve(strand.find_curve(spring, motion, system, substep.h.into()), system);
                let Span { arms, length, .. } = strand.span;
                let size = f64::from(length + arms[0].length() + arms[1].length());
                unsettled = greater(
                    (strand.curve - strand.last_curve).abs() / (SETTLED_STRAIN * size),
                    unsettled,
                );
            }
        }
        unsettled
    }

    /// The part of the system's [`energy_given`](System::energy_given) that it leaves out, as it takes the
    /// curves for something that drives the links.
    pub fn work_of_curves(&self, system: &System<D>) -> f64 {
        self.strands
            .iter()
            .map(|strand| -strand.pull_rate * strand.curve * system.impulse(strand.constraint))
            .sum()
    }

    /// Makes every link want what it would with no curve, which can only lose energy.
    pub fn drop_curves(&mut self, system: &mut System<D>) {
        self.strands.iter_mut().for_each(|strand| strand.set_curve(0.0, system));
    }

    /// Whether the solution has put a link under far more tension than it was steadied for, as when a
    /// rope snaps taut. If so, the tensions are taken from it, and the system should be built again.
    pub fn is_unsteady(
        &mut self,
        motion: &Motion<D>,
        substep: Substep,
        system: &System<D>,
    ) -> bool {
        let is_unsteady =
            self.strands.iter().filter(|strand| strand.duty == Duty::Length).any(|strand| {
                let Element::Spring(spring) = &self.links[strand.link].element else {
                    return false;
                };
                let tension = system.impulse(strand.constraint) / f64::from(substep.kick);
                // Half of the usual inertia is the least that is stable.
                steadying(spring, &strand.span, 0.5 * tension, motion, substep.h) > strand.steadying
            });
        if is_unsteady {
            self.take_tensions(substep, system);
        }
        is_unsteady
    }

    fn take_tensions(&mut self, substep: Substep, system: &System<D>) {
        for strands in self.strands.chunk_by(|a, b| a.link == b.link) {
            let impulse = |strand: &Strand<D>| system.impulse(strand.constraint);
            let pull = match strands[0].duty {
                Duty::Length => -impulse(&strands[0]),
                _ => strands
                    .iter()
                    .map(|strand| impulse(strand) * impulse(strand))
                    .sum::<f64>()
                    .sqrt(),
            };
            self.links[strands[0].link].tension = (pull / f64::from(substep.kick)) as f32;
        }
    }

    /// Takes the system's solution: the tensions, the tears, and the springs' part in each acceleration.
    pub fn take_solution(
        &mut self,
        motion: &mut Motion<D>,
        substep: Substep,
        system: &System<D>,
        tears: &mut Vec<Tear>,
    ) {
        self.take_tensions(substep, system);
        for strand in &self.strands {
            let HardLink { key, element: Element::Spring(spring), .. } =
                &mut self.links[strand.link]
            else {
                continue;
            };
            let impulse = system.impulse(strand.constraint);
            let on_a = (strand.direction * -impulse).narrow();
            motion
                .acceleration
                .add(spring.a, on_a * (motion.inverse_mass[spring.a] / substep.kick));
            motion
                .acceleration
                .add(spring.b, on_a * (-motion.inverse_mass[spring.b] / substep.kick));
            if self.impulses.linear.rows() > 0 && is_saturated(spring, motion, substep.h) {
                pull_together(&mut self.impulses, spring, strand.span.arms, on_a);
            }

            // It has given no more than its limit, so a thread cannot stop a bullet.
            let most = f64::from(spring.break_force) * f64::from(substep.kick);
            if impulse.abs() >= most && strand.duty != Duty::Across && !spring.is_torn {
                let load = limits(spring.acts, f64::INFINITY)
                    .clamp(system.unlimited_impulse(strand.constraint))
                    .abs();
                spring.is_torn = load > most;
                let force = (load / f64::from(substep.kick)) as f32;
                tears.extend(spring.is_torn.then_some(Tear {
                    spring: key.place(),
                    bodies: [spring.a, spring.b],
                    force,
                }));
            }
        }
    }
}

pub(super) fn shape_terms<'a, const D: usize>(
    shape: &'a ShapeElement,
    slopes: &'a [Vector<D>],
) -> impl Iterator<Item = Term<D>> {
    shape.bodies.iter().zip(slopes).map(|(&place, &slope)| Term::along(place, slope.into()))
}
