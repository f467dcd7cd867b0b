//! Finds the sets of lasting contacts that sequential impulses would not solve.
//!
//! A pass through a light body moves a heavy one by only the ratio of their masses, and a rod is not
//! in the passes at all. So touching bodies that differ much in mass, or that include a linkage, are a
//! knot: they are solved as one system, with all their contacts and hard links.

use std::ops::Range;

use super::lasting::{Lasting, Normal};
use super::{Crowd, NONE};
use crate::math::{DisjointSets, Precise, max, min};
use crate::solver::{Constraint, Effort, Limits, Linkages, Motion, System, Term};

/// Touching bodies are a knot if the heaviest is more than this many times the lightest. Below that, the
/// passes leave an error that dies away within a few substeps.
const UNEVEN: f32 = 8.0;

/// The multiplications that factorising a knot of contacts alone may take: several hundred discs, or some 60
/// balls in a rough box.
const FACTORISING: usize = 4_000_000;

/// A larger one takes this many passes for each root of its ratio of masses, within these limits. The
/// most is a number of visits to contacts, so that a vast pile still costs in proportion to its size.
const PASSES_FOR_A_ROOT: f32 = 4.0;
const FEWEST_PASSES: usize = 24;
const MOST_VISITS: usize = 600_000;

/// What is in a knot. The lists are in this order, and then in that of the members.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Linkage(u32),
    Pair(u32),
    Wall(u32),
}

#[derive(Clone)]
pub(crate) struct Knot {
    items: Range<usize>,
    linkages: Range<usize>,
    /// The heaviest mass over the lightest.
    unevenness: f32,
}

impl Knot {
    /// What solving it may take, if it has no linkage.
    pub fn effort(&self) -> Effort {
        let wanted = (PASSES_FOR_A_ROOT * self.unevenness.sqrt()) as usize;
        let passes = wanted.min(MOST_VISITS / self.items.len().max(1)).max(FEWEST_PASSES);
        Effort { factorising: FACTORISING, passes }
    }
}

#[derive(Default)]
pub(crate) struct Knots {
    pub all: Vec<Knot>,
    /// Each with its knot's root.
    items: Vec<(u32, Item)>,
    linkages: Vec<u32>,
    /// For each member. Empty if there are no knots.
    is_knotted: Vec<bool>,
    sets: DisjointSets,
    /// For each root: the least and greatest inverse mass, and whether it has a linkage.
    spreads: Vec<(f32, f32, bool)>,
    /// The constraints of the contacts in the system in hand.
    constraints: Vec<u32>,
}

impl Knots {
    #[inline]
    pub(super) fn has(&self, member: usize) -> bool {
        self.is_knotted.get(member) == Some(&true)
    }

    pub fn linkages(&self, knot: &Knot) -> &[u32] {
        &self.linkages[knot.linkages.clone()]
    }

    /// With nothing to touch, each linkage is a knot of its own.
    pub(super) fn list_alone(&mut self, count: usize) {
        self.linkages.clear();
        self.linkages.extend(0..count as u32);
        self.all.clear();
        self.all.extend((0..count).map(|index| Knot {
            items: 0..0,
            linkages: index..index + 1,
            unevenness: 1.0,
        }));
    }

    pub(super) fn find<const D: usize>(
        &mut self,
        crowd: &Crowd<D>,
        lasting: &Lasting<D>,
        linkages: &dyn Linkages<D>,
    ) {
        self.all.clear();
        self.items.clear();
        self.linkages.clear();
        self.is_knotted.clear();
        let free =
            crowd.balls.iter().map(|ball| ball.inverse_mass).filter(|&inverse| inverse > 0.0);
        let (least, greatest) =
            free.fold((f32::INFINITY, 0.0), |(low, high), it| (min(low, it), max(high, it)));
        if linkages.count() == 0 && (lasting.pairs.is_empty() || greatest <= UNEVEN * least) {
            return;
        }
        self.join(crowd, lasting, linkages);

        let member = |place: u32| crowd.members[place as usize] as usize;
        let each_linkage = (0..linkages.count())
            .map(|index| (member(linkages.bodies(index)[0]), Item::Linkage(index as u32)));
        let each_pair = lasting.pairs.iter().zip(0..).map(|(contact, index)| {
            let is_fixed = crowd.balls[contact.bodies[0] as usize].inverse_mass == 0.0;
            (contact.bodies[usize::from(is_fixed)] as usize, Item::Pair(index))
        });
        let each_wall =
            lasting.walls.iter().zip(0..).map(|(contact, index)| (contact.body, Item::Wall(index)));
        for (member, item) in each_linkage.chain(each_pair).chain(each_wall) {
            if self.is_knotted[member] {
                self.items.push((self.sets.root(member) as u32, item));
            }
        }
        self.items.sort_unstable();

        let mut start = 0;
        for items in self.items.chunk_by(|a, b| a.0 == b.0) {
            let first_linkage = self.linkages.len();
            self.linkages.extend(items.iter().map_while(|(_, item)| {
                if let Item::Linkage(index) = item { Some(index) } else { None }
            }));
            let (least, greatest, _) = self.spreads[items[0].0 as usize];
            let linkages = first_linkage..self.linkages.len();
            self.all.push(Knot {
                items: start + linkages.len()..start + items.len(),
                linkages,
                unevenness: greatest / least,
            });
            start += items.len();
        }
    }

    /// Joins the free members that touch or are linked, and marks the sets that are knots.
    fn join<const D: usize>(
        &mut self,
        crowd: &Crowd<D>,
        lasting: &Lasting<D>,
        linkages: &dyn Linkages<D>,
    ) {
        self.sets.reset(crowd.len());
        for contact in &lasting.pairs {
            let [a, b] = contact.bodies.map(|member| member as usize);
            if crowd.balls[a].inverse_mass > 0.0 && crowd.balls[b].inverse_mass > 0.0 {
                self.sets.join(a, b);
            }
        }
        for linkage in 0..linkages.count() {
            for places in linkages.bodies(linkage).windows(2) {
                self.sets.join(
                    crowd.members[places[0] as usize] as usize,
                    crowd.members[places[1] as usize] as usize,
                );
            }
        }
        self.spreads.clear();
        self.spreads.resize(crowd.len(), (f32::INFINITY, 0.0, false));
        for (member, ball) in crowd.balls.iter().enumerate() {
            let (least, greatest, has_linkage) = &mut self.spreads[self.sets.root(member)];
            *least = min(*least, ball.inverse_mass);
            *greatest = max(*greatest, ball.inverse_mass);
            *has_linkage |= crowd.linkages[member] != NONE;
        }
        for member in 0..crowd.len() {
            let (least, greatest, has_linkage) = self.spreads[self.sets.root(member)];
            self.is_knotted.push(has_linkage || greatest > UNEVEN * least);
        }
    }

    /// Adds a knot's bodies and contacts to a system.
    pub(super) fn add_to<const D: usize>(
        &mut self,
        knot: &Knot,
        crowd: &Crowd<D>,
        lasting: &Lasting<D>,
        motion: &Motion<D>,
        linkages: &dyn Linkages<D>,
        system: &mut System<D>,
    ) {
        for &linkage in &self.linkages[knot.linkages.clone()] {
            for place in linkages.bodies(linkage as usize).iter().map(|&place| place as usize) {
                let mobility = crowd.member(place).map_or_else(
                    || motion.mobility(place),
                    |member| crowd.mobility(member, motion),
                );
                system.add_body(place, mobility);
            }
        }
        let enter = |member: usize, system: &mut System<D>| {
            let place = crowd.places[member] as usize;
            system.add_body(place, crowd.mobility(member, motion));
            (place, Precise::from(motion.velocity.get(place)))
        };
        self.constraints.clear();
        for &(_, item) in &self.items[knot.items.clone()] {
            let constraint = match item {
                Item::Pair(index) => {
                    let contact = &lasting.pairs[index as usize];
                    let [(a, first), (b, second)] =
                        contact.bodies.map(|member| enter(member as usize, system));
                    let normal = Precise::from(contact.normal);
                    system.add(
                        constraint_of(&contact.along, normal.dot(second - first)),
                        [Term::along(a, -normal), Term::along(b, normal)],
                    )
                }
                Item::Wall(index) => {
                    let contact = &lasting.walls[index as usize];
                    let (place, velocity) = enter(contact.body, system);
                    let (normal, lever) =
                        (Precise::from(contact.normal), Precise::from(contact.lever));
                    let relative = velocity - contact.velocity.into();
                    let constraint = system.add(
                        constraint_of(&contact.along, normal.dot(relative)),
                        [Term::along(place, normal)],
                    );
                    let slip = relative + lever * f64::from(motion.spin[place]);
                    add_friction(
                        system,
                        (constraint, contact.friction.into()),
                        place,
                        [normal, lever, slip],
                        contact.rubbed.into(),
                        |_| {},
                    );
                    constraint
                }
                Item::Linkage(_) => continue,
            };
            self.constraints.push(constraint as u32);
        }
    }

    /// Gives the contacts the impulses that the system found.
    pub(super) fn take_from<const D: usize>(
        &self,
        knot: &Knot,
        lasting: &mut Lasting<D>,
        system: &System<D>,
    ) {
        for (&(_, item), &constraint) in
            self.items[knot.items.clone()].iter().zip(&self.constraints)
        {
            let along = match item {
                Item::Pair(index) => &mut lasting.pairs[index as usize].along,
                Item::Wall(index) => {
                    let contact = &mut lasting.walls[index as usize];
                    contact.rubbed = system.friction_of(constraint as usize).narrow();
                    &mut contact.along
                }
                Item::Linkage(_) => continue,
            };
            along.impulse = system.impulse(constraint as usize) as f32;
            along.push = 0.0;
        }
    }
}

fn constraint_of(along: &Normal, speed: f64) -> Constraint {
    Constraint {
        impulse: along.impulse.into(),
        wanted_push: along.least_push.into(),
        push_limits: Limits::PUSH_ONLY,
        ..Constraint::new(f64::from(along.least_speed) - speed, Limits::PUSH_ONLY)
    }
}

/// Adds the friction of a wall's contact, given as its constraint and coefficient, on the body at
/// `place`. `slip` is the velocity of its touching point against the wall, of which `lever` is the part
/// from a unit of spin. `guess` is an impulse to start from. `added` is told the speed of each constraint.
pub(super) fn add_friction<const D: usize>(
    system: &mut System<D>,
    (contact, coefficient): (usize, f64),
    place: usize,
    [normal, lever, slip]: [Precise<D>; 3],
    guess: Precise<D>,
    mut added: impl FnMut(f64),
) {
    if coefficient == 0.0 {
        return;
    }
    // With one direction along the slip, a sliding body feels the same friction whichever way it goes.
    let (sliding, speed) = (slip - normal * slip.dot(normal)).direction_and_length();
    let is_sliding =
        D == 3 && speed > crate::collision::tolerances::SPEED_ROUNDING * slip.largest();
    let directions =
        if is_sliding { [sliding, sliding.around(normal.resize())] } else { normal.across() };
    for direction in directions.into_iter().take(D - 1) {
        let friction = Some((contact as u32, coefficient));
        let constraint = Constraint {
            friction,
            impulse: guess.dot(direction),
            ..Constraint::new(-slip.dot(direction), Limits::NONE)
        };
        system.add(
            constraint,
            [Term { body: place as u32, linear: direction, angular: lever.dot(direction) }],
        );
        added(slip.dot(direction));
    }
}
