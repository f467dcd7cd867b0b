//! What is foreseen of each body and solid spring: what it is like to touch, and where it may go.

use super::Survey;
use crate::Vector;
use crate::links::thickness;
use crate::math::{Precise, max, min, sin_cos};
use crate::matter::tolerances::{
    CALM_STEPS, LEEWAY, LINK_LEEWAY, LIQUID_LEEWAY, SWERVE, WIDEST_SEEPAGE,
};
use crate::matter::{Liquids, Outset};
use crate::spatial::Aabb;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::matter) enum Thing {
    /// By row.
    Body(u32),
    /// By its place among the capsules.
    Capsule(u32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Unseen,
    Plain,
    /// It has a solid spring or a motor.
    Joint,
    Liquid,
    Asleep,
}

/// What a thing is like to touch.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(in crate::matter) struct Trappings {
    pub friction: f32,
    /// The most torque against rolling for each unit of force.
    pub rolling: f32,
    /// A slower impact is resting contact.
    pub calm: f32,
    pub size: f32,
    pub restitution: f32,
    pub is_liquid: bool,
    /// For a shape where there is liquid: how much further it must look for faces that are flush with its own.
    pub seepage: f32,
}

/// What every body has. Pairs read it in no order, so in 2D it is one line of the cache.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(in crate::matter) struct Outlook<const D: usize> {
    pub center: Vector<D>,
    /// The radius that it meets things with, as a ball.
    pub radius: f32,
    /// How far its velocity would carry it, and how far it may stray from that path.
    pub(super) travel: Vector<D>,
    pub(super) leeway: f32,
    pub trappings: Trappings,
    pub(super) acceleration: Vector<D>,
    /// Whether it collides as a ball, and has no links.
    pub(super) is_plain_ball: bool,
}

/// What a body has only where there are shapes or solid springs.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::matter) struct Rigging {
    /// For a shape: the sine and cosine of its angle.
    pub turn: [f32; 2],
    /// A solid spring that is as thick as it is. It is then only that spring's round end, and cannot roll.
    pub capsule: Option<u32>,
    /// The length of its longest solid spring.
    pub(super) span: f32,
    /// More leeway, against anything but a plain ball, if an earlier attempt found that too little.
    pub(super) doubt: f32,
}

/// A solid spring as the step begins.
#[derive(Clone, Copy, Debug)]
pub(in crate::matter) struct Capsule<const D: usize> {
    pub id: u64,
    pub rows: [u32; 2],
    /// From each body's centre to where it is tied.
    pub arms: [Vector<D>; 2],
    pub radius: f32,
    pub(super) ends: [Vector<D>; 2],
}

impl<const D: usize> Survey<D> {
    #[inline]
    pub(super) fn cast(&mut self, row: usize, role: Role) {
        if std::mem::replace(&mut self.roles[row], role) == Role::Unseen {
            self.seen.push(row as u32);
            self.riggings[row] = Rigging::default();
        }
    }

    #[inline(always)]
    pub(in crate::matter) fn is_liquid(&self, row: usize) -> bool {
        self.roles[row] == Role::Liquid
    }

    pub(super) fn mark_liquids(&mut self, outset: &Outset<'_, D>, liquids: &Liquids<D>) {
        self.widest_spacing = liquids.pools().map(|pool| pool.spacing).fold(0.0, max);
        for pool in liquids.pools() {
            for row in pool.rows() {
                self.cast(row, Role::Liquid);
                self.outlooks[row].radius = max(outset.bodies.radius[row], pool.standoff());
            }
        }
        for index in 0..self.strays.len() {
            let (row, distance) = self.strays[index];
            let role = Some(self.roles[row as usize]).filter(|&role| role != Role::Unseen);
            self.cast(row as usize, role.unwrap_or(Role::Plain));
            self.riggings[row as usize].doubt = distance;
        }
    }

    pub(super) fn list_capsules(&mut self, outset: &Outset<'_, D>) {
        let Outset { bodies, links, space, .. } = outset;
        self.capsules.clear();
        for place in links.matter_springs() {
            let (stored, rows) = (&links.springs.all[place], links.spring_rows(place));
            for row in rows {
                let role = if self.is_liquid(row) { Role::Liquid } else { Role::Joint };
                self.cast(row, role);
            }
            if !stored.link.is_solid() {
                continue;
            }
            let offsets = stored.link.offsets().unwrap_or_default();
            let arm = |end: usize| offsets[end].rotate(bodies.state.angle[rows[end]]).resize();
            let arms = [0, 1]
                .map(|end| if offsets[end] == Vector::ZERO { Vector::ZERO } else { arm(end) });
            let [start, end] = [0, 1].map(|end| bodies.state.position.get(rows[end]) + arms[end]);
            let span = space.offset(start, end);
            let radius = thickness(bodies, rows);
            for (row, arm) in rows.into_iter().zip(arms) {
                let rigging = &mut self.riggings[row];
                rigging.span = max(rigging.span, span.length());
                let is_round_end = !bodies.traits[row].is_shape() && bodies.radius[row] <= radius;
                if is_round_end && arm == Vector::ZERO {
                    rigging.capsule.get_or_insert(self.capsules.len() as u32);
                }
            }
            let rows = rows.map(|row| row as u32);
            self.capsules.push(Capsule {
                id: stored.id,
                rows,
                arms,
                radius,
                ends: [start, start + span],
            });
        }
    }

    /// For a body that is in an isle only by its links, or by a close pass.
    #[inline]
    pub fn foresee_if_new(&mut self, outset: &Outset<'_, D>, row: usize) {
        if self.roles[row] == Role::Unseen {
            self.foresee(outset, row);
        }
    }

    /// Fills in a body's outlook.
    #[inline]
    pub(super) fn foresee(&mut self, outset: &Outset<'_, D>, row: usize) {
        let (bodies, dt) = (outset.bodies, outset.dt as f32);
        if self.roles[row] == Role::Unseen {
            self.cast(row, Role::Plain);
        }
        let (outlook, rigging) = (&mut self.outlooks[row], &mut self.riggings[row]);
        let details = &bodies.details[row];
        let is_liquid = self.roles[row] == Role::Liquid;
        if !is_liquid {
            outlook.radius = bodies.radius[row];
        }
        let size = match &details.outline {
            Some(outline) => outline.size,
            // A thread may have no thickness at all.
            None => max(outlook.radius, LEEWAY * LEEWAY * rigging.span),
        };
        outlook.acceleration = outset.acceleration(row);
        let gain = outlook.acceleration.length() * dt;
        outlook.trappings = Trappings {
            friction: details.friction,
            rolling: details.rolling
                * if details.outline.is_some() { size } else { outlook.radius },
            restitution: details.restitution,
            size,
            calm: CALM_STEPS * gain,
            is_liquid,
            seepage: 0.0,
        };
        outlook.travel = bodies.state.velocity.get(row) * dt;
        outlook.leeway = size * if is_liquid { LIQUID_LEEWAY } else { LEEWAY }
            + gain * dt
            + min(SWERVE * outlook.travel.length(), size)
            + LINK_LEEWAY * rigging.span;

        let center = bodies.state.position.get(row);
        outlook.center = center;
        outlook.is_plain_ball =
            bodies.traits[row].collides_as_ball() && outset.links.graph.degree(row) == 0;
        let mut standing = Aabb::around(center.into(), center.into(), outlook.radius.into());
        if let Some(outline) = &details.outline {
            outlook.trappings.seepage = WIDEST_SEEPAGE * self.widest_spacing;
            rigging.turn = sin_cos(bodies.state.angle[row]).into();
            outlook.leeway += outline.reach * min(bodies.state.spin[row].abs() * dt, 2.0);
            let [sin, cos] = rigging.turn.map(f64::from);
            standing = outline.corners.iter().fold(Aabb::EMPTY, |all, corner| {
                let at = Precise::from(center)
                    + (corner.at * cos + corner.at.perpendicular() * sin).resize();
                all.union(Aabb::around(at, at, 0.0))
            });
        }
        self.extents[row] = standing
            .swept(outlook.travel, outlook.leeway + rigging.doubt + outlook.trappings.seepage);
    }

    /// A body's row twice, or those of a capsule's ends.
    #[inline]
    pub(in crate::matter) fn rows(&self, thing: Thing) -> [u32; 2] {
        match thing {
            Thing::Body(row) => [row; 2],
            Thing::Capsule(index) => self.capsules[index as usize].rows,
        }
    }

    /// How far it is expected to go, and how far any point of it may stray from that path.
    #[inline]
    pub(in crate::matter) fn course(&self, thing: Thing) -> (Vector<D>, f32) {
        let [one, other] = self.rows(thing).map(|row| &self.outlooks[row as usize]);
        let swing = 0.5 * (one.travel - other.travel).length();
        let doubts = self.rows(thing).map(|row| self.riggings[row as usize].doubt);
        let leeway = max(one.leeway + doubts[0], other.leeway + doubts[1]);
        ((one.travel + other.travel) * 0.5, leeway + swing)
    }

    /// The box that holds it through the step.
    #[inline]
    pub(in crate::matter) fn extent(&self, thing: Thing) -> Aabb<D> {
        match thing {
            Thing::Body(row) => self.extents[row as usize],
            Thing::Capsule(index) => {
                let Capsule { ends, radius, .. } = self.capsules[index as usize];
                let (travel, leeway) = self.course(thing);
                Aabb::around(ends[0].into(), ends[1].into(), radius.into()).swept(travel, leeway)
            }
        }
    }

    /// A capsule is midway between its two bodies, and as small as the smaller.
    #[inline]
    pub(in crate::matter) fn trappings(&self, thing: Thing) -> Trappings {
        let [one, other] = self.rows(thing).map(|row| self.outlooks[row as usize].trappings);
        Trappings {
            friction: 0.5 * (one.friction + other.friction),
            rolling: min(one.rolling, other.rolling),
            restitution: 0.5 * (one.restitution + other.restitution),
            size: min(one.size, other.size),
            calm: max(one.calm, other.calm),
            is_liquid: one.is_liquid && other.is_liquid,
            seepage: min(one.seepage, other.seepage),
        }
    }
}
