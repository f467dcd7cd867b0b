//! The bodies that a force acts on, and the ways that it can act.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, prelude::*};

use super::passes::PassFinder;
use super::{Context, End, Notes, Output, Steerers, Target};
use crate::bodies::Rows;
use crate::exec::for_pieces;
use crate::math::{Wide, max, min};
use crate::{BodyView, Error, Result, Vector};

/// Closures may be slow, so their pieces are smaller than the engine's own.
const CLOSURE_GRAIN: usize = 2048;

/// What a force remembers of one body from step to step. It starts as zeros, and is cloned and
/// saved with the world.
///
/// [`Wish`] has an example.
pub type Memory = [f32; 4];

/// A velocity that an agent wants. See [`Batch::steer`].
///
/// ```
/// use impel::{Batch, Body, Force, Params, Role, Wish, World2};
///
/// /// Runs east, and slows after a while.
/// #[derive(Clone, Params)]
/// struct Tire {}
///
/// impl Force<2> for Tire {
///     fn apply(&self, batch: &mut Batch<'_, 2>) {
///         let dt = batch.context().dt();
///         batch.steer_with_memory(0.5, |body, [effort, ..]| {
///             *effort += body.velocity().length() * dt;
///             Some(Wish::new([5.0 / (1.0 + *effort), 0.0]))
///         });
///     }
///
///     fn role(&self) -> Role {
///         Role::Steering
///     }
/// }
///
/// let mut world = World2::new();
/// let runner = world.add_body(Body::new())?;
/// world.add_force(Tire::new())?;
/// assert_eq!(world.explain()?.total(runner), Some([5.0 / 0.5, 0.0].into()));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wish<const D: usize> {
    velocity: Vector<D>,
    strength: f32,
    range: f32,
    end: End<D>,
}

impl<const D: usize> Wish<D> {
    /// A wish for this velocity, at full strength.
    #[inline]
    pub fn new(velocity: impl Into<Vector<D>>) -> Self {
        Self { velocity: velocity.into(), strength: 1.0, range: f32::INFINITY, end: End::NONE }
    }

    /// Fades the wish: at 0 it asks for nothing.
    #[inline]
    #[must_use]
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// Says that the agent will stop or turn within this distance, so that it need not avoid what
    /// lies beyond.
    #[inline]
    #[must_use]
    pub fn range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// Says where the agent means to stop.
    #[inline]
    pub(crate) fn ending(self, end: End<D>) -> Self {
        Self { end, ..self }
    }
}

/// How a body's motion is opposed. See [`Batch::resist`].
///
/// ```
/// use impel::{Batch, Force, Params, Resistance, Role};
///
/// /// Thicker with depth.
/// #[derive(Clone, Params)]
/// struct Mud {}
///
/// impl Force<2> for Mud {
///     fn apply(&self, batch: &mut Batch<'_, 2>) {
///         batch.resist(|body| Resistance::linear(-body.position().y(), 0.0));
///     }
///
///     fn role(&self) -> Role {
///         Role::Resistive
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Resistance {
    pub(crate) drag: f32,
    pub(crate) friction: f32,
    pub(crate) spin_drag: f32,
    pub(crate) spin_friction: f32,
}

impl Resistance {
    /// The force `-drag * velocity`, plus one of size `friction` against the motion.
    #[inline]
    pub fn linear(drag: f32, friction: f32) -> Self {
        Self { drag: max(drag, 0.0), friction: max(friction, 0.0), ..Self::default() }
    }

    /// The torque `-drag * spin`, plus one of size `friction` against the spin.
    #[inline]
    pub fn angular(drag: f32, friction: f32) -> Self {
        Self { spin_drag: max(drag, 0.0), spin_friction: max(friction, 0.0), ..Self::default() }
    }

    #[inline]
    pub(crate) fn add(&mut self, other: Self) {
        self.drag += other.drag;
        self.friction += other.friction;
        self.spin_drag += other.spin_drag;
        self.spin_friction += other.spin_friction;
    }

    #[inline]
    pub(crate) fn times(self, factor: f32) -> Self {
        Self {
            drag: self.drag * factor,
            friction: self.friction * factor,
            spin_drag: self.spin_drag * factor,
            spin_friction: self.spin_friction * factor,
        }
    }
}

/// The bodies that a force acts on in one step: those of its `on` that are in its `region`.
///
/// The methods that take a closure call it once for each body, on several threads if there are
/// many. What they give adds up, and the world then applies the weight and the region's fade.
///
/// [`Force`](crate::Force) has an example.
pub struct Batch<'a, const D: usize> {
    pub(crate) context: Context<'a, D>,
    /// In rising order.
    pub(crate) rows: &'a Rows,
    /// The rows of `on`, whatever the region.
    pub(crate) members: &'a Rows,
    /// The region's strength at each body. Empty if there is no region.
    pub(crate) fade: &'a [f32],
    pub(crate) notes: &'a Notes,
    pub(crate) output: &'a mut Output<D>,
}

impl<'a, const D: usize> Batch<'a, D> {
    /// The time, and the rest of the world.
    #[inline]
    pub fn context(&self) -> Context<'a, D> {
        self.context
    }

    /// The bodies, in order of id.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = BodyView<'a, D>> + Clone + use<'a, D> {
        let context = self.context;
        self.rows.iter().map(move |row| context.view(row))
    }

    /// Adds a force to each body.
    pub fn push(&mut self, force: impl Fn(BodyView<'a, D>) -> Vector<D> + Sync) {
        let (context, rows) = (self.context, self.rows);
        for_pieces(rows.len(), CLOSURE_GRAIN, self.force_columns(), &|piece, columns| {
            for (local, index) in piece.enumerate() {
                let force = force(context.view(rows.get(index)));
                (0..D).for_each(|axis| columns[axis][local] += force[axis]);
            }
        });
    }

    /// Adds a force to the one body at `index` in [`bodies`](Self::bodies), if there is one.
    pub fn push_one(&mut self, index: usize, force: impl Into<Vector<D>>) {
        if index < self.rows.len() {
            self.output.force.resize(self.rows.len());
            self.output.force.add(index, force.into());
        }
    }

    /// Adds a counter-clockwise torque to each body. In 3D it does nothing.
    pub fn twist(&mut self, torque: impl Fn(BodyView<'a, D>) -> f32 + Sync) {
        let (context, rows) = (self.context, self.rows);
        fill(context, rows, &mut self.output.torque, |sum, body| *sum += torque(body));
    }

    /// Opposes each body's motion. This can stop a body but never reverses it, however strong.
    pub fn resist(&mut self, resistance: impl Fn(BodyView<'a, D>) -> Resistance + Sync) {
        let (context, rows) = (self.context, self.rows);
        fill(context, rows, &mut self.output.resistance, |sum, body| sum.add(resistance(body)));
    }

    /// Asks for `(wish - velocity) * mass / max(response, dt)` on each body that is not fixed and
    /// has a wish. `response` is in seconds.
    ///
    /// When a body's requests together would overcorrect in one step, the world scales them all
    /// down. The force's role must be [`Role::Steering`](super::Role::Steering).
    pub fn steer(
        &mut self,
        response: f32,
        wish: impl Fn(BodyView<'a, D>) -> Option<Wish<D>> + Sync,
    ) {
        self.request(response, &mut [], |body, _| wish(body));
    }

    /// As [`steer`](Self::steer), with a [`Memory`] for each body. Changes to it are kept only if
    /// the step goes through.
    pub fn steer_with_memory(
        &mut self,
        response: f32,
        wish: impl Fn(BodyView<'a, D>, &mut Memory) -> Option<Wish<D>> + Sync,
    ) {
        self.with_memory(|batch, memory| batch.request(response, memory, wish));
    }

    /// Lends the force working memory that lasts between steps, so that it need not allocate.
    /// It may be reset at any time, so results must not depend on what it held.
    pub fn with_scratch<T: Default + Send + Sync + 'static>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut T),
    ) {
        let kept = self.output.scratch.take().and_then(|scratch| scratch.downcast().ok());
        let mut scratch: Box<T> = kept.unwrap_or_default();
        work(self, &mut scratch);
        self.output.scratch = Some(scratch);
    }

    /// For [`Force::accepts`](super::Force::accepts): refuses a body that would steer with no
    /// `cruise` and no `max_speed`. A fixed body does not steer, and nor does the `target` itself.
    pub fn require_max_speed(&self, target: Option<&Target<D>>) -> Result<()> {
        self.require_max_speed_except([target])
    }

    pub(crate) fn require_max_speed_except<const N: usize>(
        &self,
        targets: [Option<&Target<D>>; N],
    ) -> Result<()> {
        let exempt = targets.map(|target| match target {
            Some(Target::Body(key)) => self.context.bodies.find(key),
            _ => None,
        });
        self.require_speed_of(|row| !exempt.contains(&Some(row)))
    }

    /// As [`require_max_speed`](Self::require_max_speed), for the bodies in the rows that `steers` picks.
    pub(crate) fn require_speed_of(&self, steers: impl Fn(usize) -> bool) -> Result<()> {
        let mut bodies = self.members.iter().map(|row| self.context.view(row));
        let lacking =
            bodies.find(|body| body.cruise().is_infinite() && !body.is_fixed() && steers(body.row));
        lacking.map_or(Ok(()), |body| {
            Err(Error::invalid(format!(
                "{} has no `max_speed`, which it needs to steer",
                body.label()
            ))
            .with_help(
                "give the body a `max_speed` or a `cruise`, or leave it out with the force's `on`",
            ))
        })
    }

    /// The least mass of its bodies that are not fixed. Infinite if there are none.
    pub(crate) fn lightest_mass(&self) -> f32 {
        let bodies = self.context.bodies;
        let each = self
            .rows
            .runs()
            .flat_map(|(_, run)| bodies.mass[run.clone()].iter().zip(&bodies.fixed[run]));
        each.fold(
            f32::INFINITY,
            |least, (&mass, &is_fixed)| if is_fixed { least } else { min(mass, least) },
        )
    }

    /// What the world will multiply the force on the body at `index` by.
    pub(crate) fn share(&self, index: usize) -> f32 {
        self.context.weight * self.fade.get(index).copied().unwrap_or(1.0)
    }

    /// Lends a force its memory of each body.
    pub(crate) fn with_memory(&mut self, work: impl FnOnce(&mut Self, &mut [Memory])) {
        let mut memory = std::mem::take(&mut self.output.memory);
        if memory.is_empty() {
            self.notes.memories.recall(self.context.bodies, self.rows, &mut memory);
        }
        work(self, &mut memory);
        self.output.memory = memory;
    }

    /// Lends a force the means to report its close passes.
    pub(crate) fn with_pass_finder(&mut self, work: impl FnOnce(&mut Self, &mut PassFinder<D>)) {
        let mut finder = self.output.pass_finder.take().unwrap_or_default();
        work(self, &mut finder);
        self.output.pass_finder = Some(finder);
    }

    /// The force on each body so far, for a kernel to add to.
    pub(crate) fn force_columns(&mut self) -> [&mut [f32]; D] {
        self.output.force.resize(self.rows.len());
        self.output.force.slices_mut()
    }

    /// Says that the wishes to come have ends, which are to be kept.
    pub(crate) fn expect_ends(&mut self) {
        self.output.says_ends = true;
    }

    /// Asks for each body's wish. `memory` has a row for each body, or none.
    fn request(
        &mut self,
        response: f32,
        memory: &mut [Memory],
        wish: impl Fn(BodyView<'a, D>, &mut Memory) -> Option<Wish<D>> + Sync,
    ) {
        let (context, rows) = (self.context, self.rows);
        self.request_in_pieces(response, memory, &|piece, memory, mut requests| {
            for (local, index) in piece.enumerate() {
                let body = context.view(rows.get(index));
                if !body.is_fixed()
                    && let Some(wish) = wish(body, memory.get_mut(local).unwrap_or(&mut [0.0; 4]))
                {
                    requests.add(local, body, wish);
                }
            }
        });
    }

    /// Gives `work` each piece of the bodies, with their part of `memory`, and takes their wishes.
    pub(crate) fn request_in_pieces<M: Send>(
        &mut self,
        response: f32,
        memory: &mut [M],
        work: &(impl Fn(Range<usize>, &mut [M], Requests<'_, D>) + Sync),
    ) {
        let (context, len, output) = (self.context, self.rows.len(), &mut *self.output);
        let (dt, rate) = (context.dt, 1.0 / max(response, context.dt));
        output.force.resize(len);
        output.gain.resize(len, 0.0);
        output.range.resize(len, f32::INFINITY);
        if output.says_ends {
            output.ends.resize(len, End::NONE);
        }
        let settled = context.settled.unwrap_or_default();
        let Output { force, gain, range, ends, .. } = output;
        let columns = (force.slices_mut(), &mut gain[..], &mut range[..], &mut ends[..], memory);
        for_pieces(len, CLOSURE_GRAIN, columns, &|piece, (force, gain, range, ends, memory)| {
            work(piece, memory, Requests { force, gain, range, ends, settled, dt, rate });
        });
    }
}

/// What the wishes of one piece of a batch come to.
pub(crate) struct Requests<'a, const D: usize> {
    force: [&'a mut [f32]; D],
    gain: &'a mut [f32],
    range: &'a mut [f32],
    ends: &'a mut [End<D>],
    /// By row of the whole table.
    settled: &'a [bool],
    dt: f32,
    /// The share of the error in velocity that is to be removed in a second.
    rate: f32,
}

impl<const D: usize> Requests<'_, D> {
    /// Adds the wish of the body at a place in the piece.
    #[inline(always)]
    pub fn add(&mut self, at: usize, body: BodyView<'_, D>, mut wish: Wish<D>) {
        if let Some(end) = self.ends.get_mut(at).filter(|_| wish.end.distance.is_finite()) {
            *end = wish.end;
            if self.settled.get(body.row) == Some(&true) {
                wish.velocity = Vector::ZERO;
            }
        }
        let request = (wish.velocity - body.velocity()) * (body.mass() * self.rate * wish.strength);
        (0..D).for_each(|axis| self.force[axis][at] += request[axis]);
        self.gain[at] += wish.strength.abs() * self.dt * self.rate;
        self.range[at] = min(self.range[at], wish.range);
    }

    /// Adds a plain wish for each body that is not fixed, from a place in the piece on.
    #[inline(always)]
    pub fn add_lanes<S: Simd>(&mut self, at: usize, steerers: &Steerers<S, D>, wishes: Wide<S, D>) {
        let request = (wishes - steerers.velocity) * (steerers.mass * self.rate);
        for axis in 0..D {
            steerers.add_to(&mut self.force[axis][at..], request.0[axis]);
        }
        steerers
            .add_to(&mut self.gain[at..], f32x8::splat(steerers.mass.simd, self.dt * self.rate));
    }
}

fn fill<'a, T: Clone + Default + Send, const D: usize>(
    context: Context<'a, D>,
    rows: &Rows,
    column: &mut Vec<T>,
    add: impl Fn(&mut T, BodyView<'a, D>) + Sync,
) {
    column.resize(rows.len(), T::default());
    for_pieces(rows.len(), CLOSURE_GRAIN, &mut column[..], &|piece, column| {
        column
            .iter_mut()
            .zip(piece)
            .for_each(|(sum, index)| add(sum, context.view(rows.get(index))));
    });
}

impl<const D: usize> std::fmt::Debug for Batch<'_, D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Batch").field("bodies", &self.rows.len()).finish_non_exhaustive()
    }
}
