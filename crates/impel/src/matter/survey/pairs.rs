//! Finds the pairs of things that may touch, and joins their islands.

use super::Survey;
use super::outlook::{Role, Thing};
use crate::links::LinkKind;
use crate::math::{max, sort_by};
use crate::matter::Outset;
use crate::spatial::Aabb;

/// Past this many pairs for each solid spring, and so many besides, a tangle is sampled.
const PAIRS_FOR_A_SPRING: usize = 64;
const PAIRS_BESIDES: usize = 100_000;

impl<const D: usize> Survey<D> {
    pub(super) fn find_pairs(&mut self, outset: &Outset<'_, D>) {
        self.sets.reset(outset.bodies.len());
        self.seeds.clear();

        self.other_pairs.clear();
        self.pair_solids(outset);
        self.find_other_overlaps(outset);

        let mut pairs = std::mem::take(&mut self.other_pairs);
        sort_by(&mut pairs, Ord::cmp);
        pairs.dedup();
        pairs.retain(|&things| self.meet(outset, things));
        for &things in &pairs {
            let rows = things.map(|thing| self.rows(thing));
            let mut free =
                rows.into_iter().flatten().filter(|&row| !outset.bodies.fixed[row as usize]);
            let Some(first) = free.next() else { continue };
            free.for_each(|row| self.sets.join(first as usize, row as usize));
            // A fixed shape or capsule is in no island, but what it touches must be in an isle.
            let is_ball = |thing| matches!(thing, Thing::Body(row) if !outset.bodies.traits[row as usize].is_shape());
            self.seeds.extend((!things.into_iter().all(is_ball)).then_some(first));
        }
        self.other_pairs = pairs;
    }

    fn pair_solids(&mut self, outset: &Outset<'_, D>) {
        let Outset { bodies, space, level, .. } = outset;
        self.solids.find_pairs(bodies, space, *level);
        self.ball_pairs.resize(self.solids.whole.pairs.len(), [0; 2]);
        let mut kept = 0;
        for &[first, second] in &self.solids.whole.pairs {
            let pair = [self.solid_rows[first as usize], self.solid_rows[second as usize]];
            let (a, b) = (pair[0] as usize, pair[1] as usize);
            let (one, other) = (&self.outlooks[a], &self.outlooks[b]);
            if !(one.is_plain_ball && other.is_plain_ball) {
                self.other_pairs.push(pair.map(Thing::Body));
                continue;
            }
            match [bodies.fixed[a], bodies.fixed[b]] {
                [true, true] => continue,
                [false, false] => self.sets.join(a, b),
                _ => {}
            }
            // Either may be stopped by something else, so only its own approach counts.
            let offset = space.offset(one.center, other.center);
            let squared = offset.length_squared();
            let approach = max(offset.dot(one.travel), 0.0) + max(-offset.dot(other.travel), 0.0);
            let reach = one.radius + other.radius + one.leeway + other.leeway;
            // A branch here would often be guessed wrong.
            self.ball_pairs[kept] = pair;
            kept += usize::from(squared <= reach * squared.sqrt() + approach);
        }
        self.ball_pairs.truncate(kept);
    }

    /// Lists the overlaps of boxes that involve a liquid or a capsule, in no set order.
    fn find_other_overlaps(&mut self, outset: &Outset<'_, D>) {
        let Self { solids, solid_rows, liquid, springs, other_pairs, .. } = self;
        let space = &outset.space;
        let solid_things = solid_rows.iter().map(|&row| Thing::Body(row)).zip(&solids.whole.boxes);
        let capsules = || (0..).map(Thing::Capsule).zip(&springs.tree.boxes);
        for (thing, &extent) in
            solid_things.chain(capsules()).take_while(|_| !liquid.ids.is_empty())
        {
            liquid.tree.overlapping(extent, space, |item| {
                other_pairs.push([thing, Thing::Body(liquid.rows[item])])
            });
        }
        for (capsule, &extent) in capsules() {
            solids.whole.overlapping(extent, space, |item| {
                other_pairs.push([capsule, Thing::Body(solid_rows[item])])
            });
        }
        // In 2D, two lines cannot come to cross unless the end of one first meets the other.
        if D == 3 {
            let most = PAIRS_FOR_A_SPRING * springs.ids.len() + PAIRS_BESIDES;
            springs.tree.find_or_sample_pairs(space, outset.level, most);
            other_pairs.extend(springs.tree.pairs.iter().map(|pair| pair.map(Thing::Capsule)));
        }
    }

    #[inline(always)]
    pub(in crate::matter) fn is_near_the_bounds(&self, extent: Aabb<D>) -> bool {
        self.edge.as_ref().is_some_and(|edge| match edge.round {
            Some(_) => edge.may_cut(0, extent),
            None => (0..D).any(|axis| {
                f64::from(extent.low[axis]) <= edge.ends[axis][0]
                    || f64::from(extent.high[axis]) >= edge.ends[axis][1]
            }),
        })
    }

    /// Whether a body's box has any other thing, wall or side of the bounds in it.
    pub(super) fn is_near_anything(&self, outset: &Outset<'_, D>, row: u32) -> bool {
        let extent = self.extent(Thing::Body(row));
        let mut is_near = self.is_near_the_bounds(extent);
        let walls = &outset.scenery.walls.index(outset.dt).tree;
        outset.each_image(extent, |_, extent| walls.overlapping(&extent, |_| is_near = true));
        self.each_awake(outset, extent, |thing| is_near |= thing != Thing::Body(row));
        is_near
    }

    /// Whether two things stop each other. If one is a capsule, that comes first.
    pub(super) fn meet(&self, outset: &Outset<'_, D>, things: [Thing; 2]) -> bool {
        let bodies = outset.bodies;
        let [own, others] = things.map(|thing| self.rows(thing).map(|row| row as usize));
        let each_pair = || own.into_iter().flat_map(|a| others.map(|b| (a, b)));
        let is_spring = |side: usize, row: usize| {
            matches!(things[side], Thing::Capsule(_)) || self.riggings[row].capsule.is_some()
        };
        let is_willing =
            |row: usize| bodies.traits[row].collides() || self.roles[row] == Role::Liquid;
        let would_meet = |(a, b): (usize, usize)| {
            let are_springs = is_spring(0, a) && is_spring(1, b);
            (are_springs || is_willing(a) && is_willing(b)) && bodies.lists_allow(a, b)
        };
        !each_pair().any(|(a, b)| a == b || are_jointed(outset, a, b))
            && each_pair().any(would_meet)
    }
}

/// Whether two bodies have a solid spring, a motor or a pin between them. They then overlap by design.
fn are_jointed<const D: usize>(outset: &Outset<'_, D>, a: usize, b: usize) -> bool {
    let links = outset.links;
    let (row, other) = if links.graph.degree(a) <= links.graph.degree(b) { (a, b) } else { (b, a) };
    let springs = links.graph.links_of(row).filter(|(link, _)| link.kind() == LinkKind::Spring);
    springs.map(|(link, _)| link.place()).any(|place| {
        let spring = &links.springs.all[place].link;
        (spring.is_matter() || spring.rest == 0.0) && links.spring_rows(place).contains(&other)
    })
}
