//! What a body remembers of its route: the leg that it is on, and little else.
//!
//! The rest of the route is looked up as it is needed. So a saved world is small, and a change to the
//! walls ahead reaches the body with no list of its own to mend.

use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};

use crate::Vector;
use crate::forces::JOURNEY;
use crate::math::{LANES, Laps, Space, Wide, clamp, gather, gather_wide, max};
use crate::routes::{Leg, Point, Turn};

/// It has a leg to follow.
pub(super) const UNDER_WAY: u32 = 1;
/// The leg ends at the end of the route, and not in a turn.
pub(super) const LAST: u32 = 1 << 1;
/// The route ends beside the goal, which it cannot stand on; and even that does not count as arriving.
pub(super) const SHORT: u32 = 1 << 2;
pub(super) const CUT_OFF: u32 = 1 << 3;
/// It has been through its turn, or has come to its goal, since it last planned.
pub(super) const PAST: u32 = 1 << 4;
pub(super) const THERE: u32 = 1 << 5;
/// Its route is wrong, and it must plan again as soon as it can.
pub(super) const LOST: u32 = 1 << 6;
/// The events that it has raised for this goal.
pub(super) const SAID_ARRIVED: u32 = 1 << 7;
pub(super) const SAID_CUT_OFF: u32 = 1 << 8;
/// It has a new goal, and so no reason to keep to its old direction.
pub(super) const FRESH: u32 = 1 << 9;
const FLAG_BITS: u32 = 10;

/// Stamps are cut to the whole numbers that an `f32` holds exactly.
pub(super) fn stamp(hash: u64) -> u32 {
    (hash >> 40) as u32
}

/// A journey as the world keeps it, and the place of each of its parts. A vector takes two.
pub(super) type Stored = [f32; JOURNEY];
const HOME: usize = 0;
const OFFSET: usize = 2;
const EXIT: usize = 4;
const END: usize = 6;
const RADIUS: usize = 8;
const BEYOND: usize = 9;
const ROOM: usize = 10;
const LANE: usize = 11;
const EXPECTED: usize = 12;
const GOAL: usize = 13;
const MAP: usize = 14;
const FLAGS: usize = 15;

#[inline(always)]
fn vector(stored: &Stored, at: usize) -> Vector<2> {
    Vector::new([stored[at], stored[at + 1]])
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Journey {
    /// These are as in [`Leg`].
    pub home: Vector<2>,
    pub radius: f32,
    pub exit: Vector<2>,
    pub beyond: f32,
    post: u16,
    /// From the body to the turn's centre, when it last looked. It tells which lap that is in.
    pub offset: Vector<2>,
    /// How much wider than the tightest it may take the turn, and means to.
    pub room: f32,
    pub lane: f32,
    /// The outward speed that it will have in the next step, if nothing pushes it.
    pub expected: f32,
    /// Where the route ends.
    pub end: Vector<2>,
    /// Stamps of the goal, and of the walls and costs, that it planned for.
    pub goal: u32,
    pub map: u32,
    pub flags: u32,
}

impl Journey {
    /// Those parts of a stored one that are read in every step, with no need for the rest.
    #[inline(always)]
    pub fn flags(stored: &Stored) -> u32 {
        stored[FLAGS] as i32 as u32
    }

    /// That of the goal, and then that of the map.
    #[inline(always)]
    pub fn stamps(stored: &Stored) -> [u32; 2] {
        [stored[GOAL] as i32 as u32, stored[MAP] as i32 as u32]
    }

    #[inline(always)]
    pub fn end(stored: &Stored) -> Vector<2> {
        vector(stored, END)
    }

    #[inline]
    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    #[inline]
    pub fn set(&mut self, flag: u32, is_set: bool) {
        self.flags = if is_set { self.flags | flag } else { self.flags & !flag };
    }

    /// About the way that it is going.
    pub fn heading(&self) -> Vector<2> {
        let ahead = self.offset.length_squared() - self.radius * self.radius;
        (self.offset * max(ahead, 0.0).sqrt() - self.offset.perpendicular() * self.radius)
            .direction()
    }

    pub fn leg(&self, space: &Space<2>, from: Vector<2>) -> Leg {
        let change = self.home - from - self.offset;
        let laps = space.shortest(change) - change;
        let shift = Point::from_fn(|axis| match space.period[axis] {
            period if period.is_finite() => {
                f64::from(period) * f64::from(libm::roundf(laps[axis] / period))
            }
            _ => 0.0,
        });
        Leg {
            turn: Turn { center: shift + self.home.into(), radius: self.radius.into() },
            home: self.home.into(),
            post: (!self.has(LAST)).then_some(self.post),
            beyond: self.beyond.into(),
            exit: self.exit.into(),
        }
    }

    /// Sets out on a leg. It keeps its lane if it turns the same way again.
    pub fn take(&mut self, leg: &Leg, from: Vector<2>, room: f64) {
        let is_same_way = self.radius * leg.turn.radius as f32 > 0.0;
        self.lane = if is_same_way { self.lane } else { 0.0 };
        self.home = leg.home.narrow();
        self.radius = leg.turn.radius as f32;
        self.exit = leg.exit.narrow();
        self.beyond = clamp(leg.beyond as f32, 0.0, f32::MAX);
        self.post = leg.post.unwrap_or(0);
        self.offset = (leg.turn.center - from.into()).narrow();
        self.room = room as f32;
        self.expected = f32::MAX;
        self.flags = self.flags & !(PAST | LOST | FRESH) | UNDER_WAY;
        self.set(LAST, leg.post.is_none());
    }
}

impl From<Stored> for Journey {
    #[inline]
    fn from(stored: Stored) -> Self {
        let (flags, [goal, map]) = (Self::flags(&stored), Self::stamps(&stored));
        Self {
            home: vector(&stored, HOME),
            offset: vector(&stored, OFFSET),
            exit: vector(&stored, EXIT),
            end: vector(&stored, END),
            radius: stored[RADIUS],
            beyond: stored[BEYOND],
            room: stored[ROOM],
            lane: stored[LANE],
            expected: stored[EXPECTED],
            post: (flags >> FLAG_BITS) as u16,
            flags: flags & ((1 << FLAG_BITS) - 1),
            goal,
            map,
        }
    }
}

impl From<Journey> for Stored {
    #[inline]
    fn from(journey: Journey) -> Self {
        let Journey { home, offset, exit, end, radius, beyond, room, lane, expected, .. } = journey;
        let flags = journey.flags | u32::from(journey.post) << FLAG_BITS;
        let [goal, map, flags] =
            [journey.goal, journey.map, flags].map(|whole| whole as i32 as f32);
        let places = [home, offset, exit, end].map(Vector::to_array);
        let mut stored = [0.0; JOURNEY];
        stored[..RADIUS].copy_from_slice(places.as_flattened());
        stored[RADIUS..].copy_from_slice(&[radius, beyond, room, lane, expected, goal, map, flags]);
        stored
    }
}

/// What the pilot needs of eight journeys. [`Journey`] has the meanings.
#[derive(Clone, Copy)]
pub(super) struct Journeys<S: Simd> {
    home: Wide<S, 2>,
    pub offset: Wide<S, 2>,
    pub exit: Wide<S, 2>,
    pub radius: f32x8<S>,
    pub beyond: f32x8<S>,
    pub room: f32x8<S>,
    pub lane: f32x8<S>,
    pub expected: f32x8<S>,
    pub is_last: mask32x8<S>,
}

impl<S: Simd> Journeys<S> {
    /// From one to eight of them. Spare lanes repeat the last.
    #[inline(always)]
    pub fn load(simd: S, stored: &[Stored]) -> Self {
        let mut each = [&stored[0]; LANES];
        for lane in 1..LANES {
            each[lane] = &stored[lane.min(stored.len() - 1)];
        }
        let flags = gather(simd, &each, |it| it[FLAGS]).to_int::<i32x8<S>>();
        Self {
            home: gather_wide(simd, &each, |it| vector(it, HOME)),
            offset: gather_wide(simd, &each, |it| vector(it, OFFSET)),
            exit: gather_wide(simd, &each, |it| vector(it, EXIT)),
            radius: gather(simd, &each, |it| it[RADIUS]),
            beyond: gather(simd, &each, |it| it[BEYOND]),
            room: gather(simd, &each, |it| it[ROOM]),
            lane: gather(simd, &each, |it| it[LANE]),
            expected: gather(simd, &each, |it| it[EXPECTED]),
            is_last: !(flags & LAST as i32).simd_eq(0),
        }
    }

    /// Finds each offset from where its body is now, in the same lap as the last.
    #[inline(always)]
    pub fn look(&mut self, laps: &Laps<2>, from: Wide<S, 2>) {
        let change = self.home - from - self.offset;
        self.offset = self.home - from + (change.shortest(laps) - change);
    }

    /// Keeps what the pilot changes, for those that are under way.
    #[inline(always)]
    pub fn store(&self, stored: &mut [Stored]) {
        let [x, y] = self.offset.store();
        let (lanes, expected) = (self.lane.to_array(), self.expected.to_array());
        for (at, stored) in stored.iter_mut().enumerate().take(LANES) {
            if Journey::flags(stored) & UNDER_WAY != 0 {
                (stored[OFFSET], stored[OFFSET + 1]) = (x[at], y[at]);
                (stored[LANE], stored[EXPECTED]) = (lanes[at], expected[at]);
            }
        }
    }
}
