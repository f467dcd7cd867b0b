//! Chooses the contacts that are constraints.
//!
//! A contact lasts if it is near, and either bore a force in the last substep or is closing no faster
//! than resting contact does. Any other is an impact. One that is not yet touching may close its gap
//! in the drift, and no more.

use super::ball::{Ball, Encounter};
use super::cache::{Bearing, ContactCache, Cursor, Support};
use super::sequential::hold;
use super::{Crowd, NONE};
use crate::collision::sweep::{StateColumns, Surface, Sweep, SweepContext, launch, surfaces_near};
use crate::collision::tolerances::{FASTEST_RECOVERY, LEAST_GIVE, PUSH_KEPT, RECOVERY, SLOP};
use crate::math::{Precise, greater, lesser};
use crate::solver::Motion;
use crate::{BodyId, Party, Random, Vector};

/// What a contact asks for along its normal, and the totals that it has given.
#[derive(Clone, Copy)]
pub(super) struct Normal {
    /// The impulse that changes its speed of parting by one.
    pub mass: f32,
    pub least_speed: f32,
    pub least_push: f32,
    pub impulse: f32,
    pub push: f32,
}

impl Normal {
    /// `give` is one over its mass. It starts from what it bore in the last substep.
    #[inline(always)]
    fn new<const D: usize>(
        context: &SweepContext<'_, D>,
        gap: f64,
        least_push: f64,
        give: f64,
        last: Option<Bearing>,
    ) -> Self {
        Self {
            mass: 1.0 / give as f32,
            least_speed: -greater(gap, 0.0) as f32 * (1.0 / context.substep.h),
            least_push: least_push as f32,
            impulse: last.map_or(0.0, |last| last.force) * context.substep.kick,
            push: last.map_or(0.0, |last| last.push) * PUSH_KEPT,
        }
    }
}

/// A contact between two members. The normal leads from the first to the second.
#[derive(Clone, Copy)]
pub(super) struct PairContact<const D: usize> {
    pub bodies: [u32; 2],
    pub normal: Vector<D>,
    /// The velocity that a unit impulse along the normal gives each.
    pub yields: [Vector<D>; 2],
    pub along: Normal,
}

/// A member's contact with a wall or the bounds.
#[derive(Clone, Copy)]
pub(super) struct WallContact<const D: usize> {
    pub body: usize,
    pub party: Party,
    pub piece: u32,
    pub normal: Vector<D>,
    pub yields: Vector<D>,
    /// The surface's.
    pub velocity: Vector<D>,
    pub friction: f32,
    /// The velocity that a unit of spin gives the point of contact.
    pub lever: Vector<D>,
    pub inverse_mass: f32,
    pub inverse_inertia: f32,
    /// The total impulse of friction.
    pub rubbed: Vector<D>,
    pub along: Normal,
}

#[derive(Default)]
pub(super) struct Lasting<const D: usize> {
    /// Both are in rising order of their bodies.
    pub pairs: Vec<PairContact<D>>,
    pub walls: Vec<WallContact<D>>,
    /// Whether each member has a constraint.
    pub is_held: Vec<bool>,
}

impl<const D: usize> Lasting<D> {
    pub fn find(
        &mut self,
        context: &SweepContext<'_, D>,
        crowd: &mut Crowd<D>,
        motion: &Motion<D>,
        last: &ContactCache,
        near: &mut Vec<Surface<D>>,
    ) {
        self.is_held.clear();
        self.is_held.extend(crowd.linkages.iter().map(|&linkage| linkage != NONE));
        self.find_pairs(context, crowd, &mut Cursor(&last.pairs));
        self.walls.clear();
        if !context.has_surfaces {
            return;
        }
        let mut last = Cursor(&last.supports);
        for member in 0..crowd.len() {
            // A body that touches only walls is left to its sweep, which is exact. But no sweep
            // follows the closing kick.
            let marks = motion.marks.get(crowd.places[member] as usize);
            self.is_held[member] |=
                context.substep.is_closing && marks.is_some_and(|marks| marks.is_leaning);
            let (sweep, ball) = (&mut crowd.sweeps[member], &crowd.balls[member]);
            if !self.is_held[member] || !ball.is_free {
                continue;
            }
            surfaces_near(context, sweep, ball.margin.into(), near);
            for surface in near.iter() {
                let support = last.find((crowd.ids[member], surface.party, surface.piece));
                if support.is_some() || is_slow(sweep, surface) {
                    self.walls.extend(wall_contact(context, member, sweep, surface, support));
                    sweep.brace(surface.velocity, 0.0);
                }
            }
        }
    }

    fn find_pairs(
        &mut self,
        context: &SweepContext<'_, D>,
        crowd: &mut Crowd<D>,
        last: &mut Cursor<'_, [BodyId; 2], Bearing>,
    ) {
        self.pairs.clear();
        for &pair in &crowd.layers.whole.pairs {
            let members = pair.map(|member| member as usize);
            let [a, b] = members.map(|member| &crowd.balls[member]);
            let encounter = Encounter::new(a, b, &context.space, 0.0);
            if !encounter.is_near() {
                continue;
            }
            let ids = members.map(|member| crowd.ids[member]);
            let (mut normal, distance) = encounter.offset.direction_and_length();
            if distance == 0.0 {
                normal = Random::new(ids[0].0).fork(ids[1].0).direction().into();
            }
            let gap = distance - encounter.reach;
            let excess = -gap - SLOP * encounter.size;
            let bearing = last.find(ids);
            let is_slow = -normal.dot(encounter.velocity) <= encounter.calm;
            // What has sunk in and will not bounce has had its impact already.
            let is_spent = encounter.restitution == 0.0 && excess > 0.0;
            let yields = |member: usize, ball: &Ball<D>| {
                let along =
                    if ball.is_on_rail { crowd.sweeps[member].yielding(normal) } else { normal };
                along * f64::from(ball.inverse_mass)
            };
            let yields = [yields(members[0], a), yields(members[1], b)];
            let give = (yields[0] + yields[1]).dot(normal);
            let can_give = give > LEAST_GIVE * f64::from(a.inverse_mass + b.inverse_mass);
            if !can_give || !(bearing.is_some() || is_slow || is_spent) {
                continue;
            }

            let recovery = lesser(RECOVERY * excess, FASTEST_RECOVERY * encounter.size);
            let along = Normal::new(context, gap, lesser(excess, recovery), give, bearing);
            self.pairs.push(PairContact {
                bodies: pair,
                normal: normal.narrow(),
                yields: yields.map(Precise::narrow),
                along,
            });
            members.into_iter().for_each(|member| self.is_held[member] = true);
            for (member, other) in [(members[0], b), (members[1], a)] {
                if other.inverse_mass == 0.0 {
                    crowd.sweeps[member].brace(other.drift, 0.0);
                }
            }
        }
    }

    /// Tells the gauge what the walls bore. `id` is that of a contact's body.
    pub fn report(&self, context: &SweepContext<'_, D>, id: impl Fn(usize) -> BodyId) {
        for contact in self.walls.iter().take_while(|_| context.gauge.is_on()) {
            context.gauge.add(contact.party, id(contact.body), contact.along.impulse.into());
        }
    }

    /// Lists what each contact bore, for the next substep to start from.
    pub fn remember(
        &self,
        context: &SweepContext<'_, D>,
        crowd: &Crowd<D>,
        cache: &mut ContactCache,
    ) {
        let per_time = 1.0 / context.substep.kick;
        let bearing = |along: &Normal| {
            let bearing = Bearing { force: along.impulse * per_time, push: along.push };
            (bearing.force > 0.0 && (bearing.force + bearing.push).is_finite()).then_some(bearing)
        };
        cache.pairs.extend(self.pairs.iter().filter_map(|contact| {
            Some((
                contact.bodies.map(|member| crowd.ids[member as usize]),
                bearing(&contact.along)?,
            ))
        }));
        cache.supports.extend(self.walls.iter().filter_map(|contact| {
            Some((
                (crowd.ids[contact.body], contact.party, contact.piece),
                Support::new(bearing(&contact.along)?, (contact.rubbed * per_time).resize()),
            ))
        }));
    }
}

fn is_slow<const D: usize>(sweep: &Sweep<D>, surface: &Surface<D>) -> bool {
    surface.gap.normal.dot(surface.velocity - sweep.velocity) <= surface.calm
}

fn wall_contact<const D: usize>(
    context: &SweepContext<'_, D>,
    body: usize,
    sweep: &Sweep<D>,
    surface: &Surface<D>,
    last: Option<Support>,
) -> Option<WallContact<D>> {
    let normal = surface.gap.normal;
    let inverse_mass = context.bodies.inverse_mass(sweep.row);
    let yields = sweep.yielding(normal) * f64::from(inverse_mass);
    let give =
        Some(yields.dot(normal)).filter(|&give| give > LEAST_GIVE * f64::from(inverse_mass))?;
    // The sweep lets nothing sink into a wall, and frees whatever has.
    let mut along = Normal::new(
        context,
        surface.room,
        -greater(surface.room, 0.0),
        give,
        last.map(|last| last.bearing),
    );
    if let Some(turned) = surface.turning {
        // It must be clear of the wall where that will be when the drift ends:
        // `turned.normal · (velocity - turned.center_velocity) ≥ least_speed`.
        let relative = sweep.velocity - turned.center_velocity;
        let sliding = relative - normal * relative.dot(normal);
        let least =
            (f64::from(along.least_speed) - turned.normal.dot(sliding)) / turned.normal.dot(normal);
        along.least_speed =
            (least + normal.dot(turned.center_velocity - turned.point_velocity)) as f32;
    }
    Some(WallContact {
        body,
        party: surface.party,
        piece: surface.piece,
        normal: normal.narrow(),
        yields: yields.narrow(),
        velocity: surface.grip_velocity().narrow(),
        friction: if sweep.bead.is_some() { 0.0 } else { surface.friction as f32 },
        lever: (normal.perpendicular() * -sweep.radius).narrow(),
        inverse_mass,
        inverse_inertia: context.bodies.inverse_inertia[sweep.row],
        rubbed: last.map_or(Vector::ZERO, |last| last.friction.resize() * context.substep.kick),
        along,
    })
}

/// After the closing kick, keeps a body that is no member on its rail and out of what it leans on.
pub(in crate::collision) fn settle_alone<const D: usize>(
    context: &SweepContext<'_, D>,
    motion: &mut Motion<D>,
    place: usize,
    contacts: &mut super::Contacts<D>,
) {
    /// Enough for the two sides of a V.
    const PASSES: usize = 16;
    let (columns, rows) = StateColumns::of(motion);
    let sweep = launch(context, &columns, place, rows.get(place));
    surfaces_near(context, &sweep, 0.0, &mut contacts.surfaces);
    let resting = contacts.surfaces.iter().filter(|surface| is_slow(&sweep, surface));
    let walls = &mut contacts.lasting.walls;
    walls.clear();
    walls.extend(resting.filter_map(|surface| {
        wall_contact(context, 0, &sweep, &Surface { room: 0.0, ..*surface }, None)
    }));

    let mut velocity = sweep.velocity.narrow();
    for _ in 0..if walls.len() > 1 { PASSES } else { 1 } {
        walls.iter_mut().for_each(|contact| hold(contact, &mut velocity, &mut motion.spin[place]));
    }
    motion.velocity.set(place, velocity);
    contacts.lasting.report(context, |_| context.id(&sweep));
}
