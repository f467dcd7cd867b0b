//! Arrives at a slot in the leader's frame, and moves with it. On the slot, it wants its velocity.
//!
//! The frame turns toward the leader's velocity by at most one radian for each formation radius that
//! the leader travels. So it holds when the leader parks, and a sharp turn does not fling the wings.

use crate::forces::steering::abilities::{Abilities, agents, outpaced};
use crate::math::principal;
use crate::math::{max, min};
use crate::{Batch, BodyView, Error, Force, Memory, Result, Role, Target, Vector, Warning, Wish};

behaviour! {
    /// Follows a leader, or holds a slot in its formation.
    ///
    /// Places are in the leader's frame: x is ahead, and y is to its left in 2D and up in 3D.
    ///
    /// ```
    /// use impel::forces::OffsetPursuit;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let leader = world.add_body(Body::new().fixed().velocity([2.0, 0.0]))?;
    /// let agent = world.add_body(Body::new().max_speed(5.0).max_force(20.0))?;
    /// world.add_force(OffsetPursuit::new(leader).offset([-3.0, 1.0]))?;
    /// (0..600).try_for_each(|_| world.step())?;
    /// assert!((world.body(agent).unwrap().position() - [17.0, 1.0].into()).length() < 0.1);
    /// # Ok::<(), impel::Error>(())
    /// ```
    #[param(check = Self::check_slots)]
    OffsetPursuit<const D: usize> {
        /// The leader.
        target: Target<D>,
        /// Where to be, in the leader's frame, in which x is ahead. It is added to every slot.
        #[param(default, unit = "length", range = COORDINATE)]
        offset: Vector<D>,
        /// A place for each follower, in order of id. When one is removed, those after it close ranks.
        #[param(unit = "length", range = COORDINATE)]
        slots: Option<Vec<Vector<D>>>,
    }
}

impl<const D: usize> Force<D> for OffsetPursuit<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let (context, members) = (batch.context(), batch.members);
        let limits = Abilities::under(context, self.response);
        let only = [Vector::ZERO];
        let slots = self.slots.as_deref().unwrap_or(&only);
        let size = slots.iter().fold(0.0, |size, &slot| max(size, (slot + self.offset).length()));
        self.target.locate(batch, |batch, target| {
            batch.steer_with_memory(self.response, |body, memory| {
                let leader = target.seen_from(body)?;
                let leads_from_earlier = leader.body.is_some_and(|leader| {
                    leader.row < body.row && members.position(leader.row).is_some()
                });
                let rank = members.position(body.row)? - usize::from(leads_from_earlier);
                let slot = slots[rank % slots.len()] + self.offset;

                let before = Frame::recall(memory, leader.body);
                let after = before.turned(leader.velocity(), context.dt() / max(size, 1e-15));
                *memory = [after.yaw, after.pitch, 1.0, 0.0];
                let (place, next_place) = (before.place(slot), after.place(slot));
                let velocity = leader.velocity() + (next_place - place) / context.dt();
                let offset = context.space.shortest(leader.offset + place);
                // A slot that is moving is no place to stop, so avoidance must look past it.
                let range = offset.length() + velocity.length() * LOOK_AHEAD;
                Some(Wish::new(limits(body).join(offset, velocity)).range(range))
            });
        });
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.require_max_speed(Some(&self.target))
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        let leader = match &self.target {
            Target::Body(key) => batch.context().body(key),
            _ => None,
        };
        let followers =
            agents(batch).filter(|body| leader.is_none_or(|leader| leader.row != body.row)).count();
        let short = self.slots.as_ref().map(Vec::len).filter(|&slots| slots < followers);
        let shared = short.map(|slots| {
            let message = format!("{followers} followers have {slots} slots, so some will share");
            Warning::new("slots", message, "add slots, or narrow the force's `on`")
        });
        shared.into_iter().chain(leader.and_then(|leader| outpaced(batch, leader))).collect()
    }
}

/// Seconds for which a moving slot is expected to keep going.
const LOOK_AHEAD: f32 = 1.0;

impl<const D: usize> OffsetPursuit<D> {
    fn check_slots(&self) -> Result<()> {
        match &self.slots {
            Some(slots) if slots.is_empty() => Err(Error::invalid("must not be empty").at("slots")),
            _ => Ok(()),
        }
    }
}

/// The way that a formation faces: pitched about z, which is all that 2D has, then yawed about y.
#[derive(Clone, Copy)]
struct Frame {
    yaw: f32,
    pitch: f32,
}

impl Frame {
    fn facing<const D: usize>(way: Vector<D>) -> Self {
        if D == 2 {
            return Self { yaw: 0.0, pitch: libm::atan2f(way.y(), way.x()) };
        }
        let level = libm::hypotf(way.x(), way.z());
        let yaw = if level > 0.0 { libm::atan2f(way.z(), way.x()) } else { 0.0 };
        Self { yaw, pitch: libm::atan2f(way.y(), level) }
    }

    fn recall<const D: usize>(memory: &Memory, leader: Option<BodyView<'_, D>>) -> Self {
        match leader {
            Some(leader) if memory[2] == 0.0 => {
                let moving = leader.velocity() != Vector::ZERO;
                Self::facing(if moving { leader.velocity() } else { leader.heading() })
            }
            _ => Self { yaw: memory[0], pitch: memory[1] },
        }
    }

    /// Turns toward `velocity`, by at most `give` radians for each unit of speed.
    fn turned<const D: usize>(self, velocity: Vector<D>, give: f32) -> Self {
        let turn = |from: f32, to: f32, speed: f32| {
            // Easing off as it comes round keeps a wavering leader from shaking the wings.
            let error = principal(to - from);
            let most = min(speed * give * min(3.0 * error.abs(), 1.0), error.abs());
            principal(from + most.copysign(error))
        };
        let wanted = Self::facing(velocity);
        Self {
            yaw: turn(self.yaw, wanted.yaw, libm::hypotf(velocity.x(), velocity.z())),
            pitch: turn(self.pitch, wanted.pitch, velocity.length()),
        }
    }

    fn place<const D: usize>(self, slot: Vector<D>) -> Vector<D> {
        let pitched = slot.rotate(self.pitch);
        let level = Vector::new([pitched.x(), pitched.z()]).rotate(self.yaw);
        Vector::new([level.x(), pitched.y(), level.y()]).resize()
    }
}
