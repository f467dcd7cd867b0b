//! Every query against a plain scan, in seeded worlds that are edited and stepped between queries.

use impel::{
    Body, BodyId, BodyKey, BodyView, Bounds, BoundsKind, Filter, Party, Random, Ray, Region, Simd,
    Vector, World,
};

use crate::support::*;

/// Half of the side of the box that most bodies are in.
const HALF: f32 = 100.0;
const GROUPS: [&[&str]; 6] = [&[], &["a"], &["a"], &["b"], &["a", "b"], &["b", "b"]];

#[derive(Clone, Copy, Debug)]
enum Spread {
    Even,
    /// Whole coordinates and few radii, so that ties and heaps are common.
    Lattice,
    /// Tight clumps, with sizes from a thousandth to a quarter of the world.
    Clumps,
    /// Some bodies are up to 10¹² away.
    Outliers,
}

struct Trial<const D: usize> {
    world: World<D>,
    random: Random,
    spread: Spread,
    wraps: bool,
}

/// A filter, in the terms that a scan needs.
#[derive(Debug)]
struct Wanted {
    keys: Option<Vec<BodyKey>>,
    range: Option<f32>,
    skip: Option<BodyId>,
}

impl Wanted {
    fn filter(&self) -> Filter {
        let mut filter = Filter::new();
        if let Some(keys) = &self.keys {
            filter = filter.group(impel::Selection::from_iter(keys.iter().cloned()));
        }
        filter = self.range.into_iter().fold(filter, Filter::range);
        self.skip.into_iter().fold(filter, Filter::skip)
    }

    fn has<const D: usize>(&self, body: BodyView<'_, D>) -> bool {
        let matches = |key: &BodyKey| match key {
            BodyKey::Name(name) => body.groups().contains(name),
            other => *other == body.id().into(),
        };
        Some(body.id()) != self.skip
            && self.keys.as_ref().is_none_or(|keys| keys.iter().any(matches))
    }
}

impl<const D: usize> Trial<D> {
    fn below(&mut self, count: usize) -> usize {
        (self.random.bits() % count as u64) as usize
    }

    fn point(&mut self) -> Vector<D> {
        let even = Vector::from_fn(|_| self.random.between(-HALF, HALF));
        let snapped = |step: f32| Vector::from_fn(|axis| (even[axis] / step).round() * step);
        match self.spread {
            Spread::Even => even,
            Spread::Lattice => snapped(20.0),
            Spread::Clumps => snapped(190.0) * 0.5 + even * [1e-4, 0.04][self.below(2)],
            Spread::Outliers => even * [1.0, 1.0, 1.0, 1.0, 1e3, 1e10][self.below(6)],
        }
    }

    fn length(&mut self) -> f32 {
        match self.spread {
            Spread::Lattice => [0.0, 10.0, 20.0][self.below(3)],
            Spread::Clumps => [0.0, 0.1, 1.0, 50.0][self.below(4)] * self.random.unit(),
            Spread::Even | Spread::Outliers => self.random.between(0.0, 6.0),
        }
    }

    fn body(&mut self) -> Body<D> {
        let groups: &[&str] = if self.below(200) == 0 { &["rare"] } else { GROUPS[self.below(6)] };
        let speed = if matches!(self.spread, Spread::Lattice) { 0.0 } else { 200.0 };
        let body = Body::at(self.point()).radius(self.length());
        let body = body.velocity(self.random.in_ball() * speed);
        let body = if self.below(8) == 0 { body.lifetime(0.05) } else { body };
        body.group(impel::Groups::from_iter(groups.iter().copied()))
    }

    fn any_id(&mut self) -> Option<BodyId> {
        let place = self.below(self.world.body_count().max(1));
        self.world.bodies().nth(place).map(BodyView::id)
    }

    fn edit(&mut self) {
        let (body, point) = (self.body(), self.point());
        let Some(id) = self.any_id() else {
            self.world.add_body(body).unwrap();
            return;
        };
        match self.below(6) {
            0 | 1 => self.world.add_body(body).map(drop),
            2 => self.world.remove_body(id),
            3 => self.world.set_position(id, point),
            4 => self.world.edit_body(id, |_| body),
            _ => self.world.edit_body(id, |body| body.group("b")),
        }
        .unwrap();
    }

    fn wanted(&mut self) -> Wanted {
        let name = |name: &str| BodyKey::from(name);
        let keys = match self.below(8) {
            0 | 1 => None,
            2..=4 => Some(vec![name("a")]),
            5 => Some(vec![name(["b", "rare", "unknown"][self.below(3)])]),
            6 => Some(vec![name("b"), name("a")]),
            _ => Some([name("rare")].into_iter().chain(self.any_id().map(Into::into)).collect()),
        };
        let range = (self.below(3) == 0).then(|| 3.0 * self.length());
        Wanted { keys, range, skip: self.any_id() }
    }

    /// The wanted bodies that are within range of a point, in order of id.
    fn scan(&self, wanted: &Wanted, point: Vector<D>) -> Vec<(f32, BodyId)> {
        let distance = |body: BodyView<'_, D>| {
            (self.world.offset(point, body.position()).length() - body.radius(), body.id())
        };
        let each = self.world.bodies().filter(|&body| wanted.has(body)).map(distance);
        each.filter(|found| wanted.range.is_none_or(|range| found.0 <= range)).collect()
    }

    /// Each shift by whole laps, up to `most` of them along each axis.
    fn shifts(&self, most: i32) -> Vec<[f64; D]> {
        let most = if self.wraps { most } else { 0 };
        let side = 2 * most + 1;
        let laps = |number: i32, axis: usize| number / side.pow(axis as u32) % side - most;
        let shift =
            |number| std::array::from_fn(|a| f64::from(laps(number, a) as f32 * 2.0 * HALF));
        (0..side.pow(D as u32)).map(shift).collect()
    }

    fn check_nearness(&mut self, wanted: &Wanted) {
        let point = self.point() * [1.0, 1.0, 1.0, 30.0][self.below(4)];
        let (radius, count) = (4.0 * self.length(), [0, 1, 3, 20, usize::MAX][self.below(5)]);
        let (filter, mut scan) = (wanted.filter(), self.scan(wanted, point));

        let inside = scan.iter().filter(|found| found.0 <= radius).map(|found| found.1);
        let found = self.world.within_ball(point, radius, &filter).map(BodyView::id);
        assert_eq!(Vec::from_iter(found), Vec::from_iter(inside), "{wanted:?}");

        scan.sort_by(|a, b| a.partial_cmp(b).unwrap());
        let plain = |(body, distance): (BodyView<'_, D>, f32)| (distance, body.id());
        assert_eq!(self.world.nearest(point, &filter).map(plain), scan.first().copied());
        scan.truncate(count);
        let found = self.world.k_nearest(point, count, &filter).into_iter().map(plain);
        assert_eq!(Vec::from_iter(found), scan, "{wanted:?}");
    }

    fn check_box(&mut self, wanted: &Wanted) {
        let low = self.point();
        let high = low + Vector::from_fn(|_| 4.0 * self.length());
        let shifts = self.shifts(2);
        let touches = |id: &BodyId| {
            let body = self.world.body(*id).unwrap();
            shifts.iter().any(|shift| {
                let gaps = (0..D).map(|axis| {
                    let at = f64::from(body.position()[axis]) + shift[axis];
                    at - at.clamp(low[axis].into(), high[axis].into())
                });
                gaps.map(|gap| gap * gap).sum::<f64>().sqrt() <= body.radius().into()
            })
        };
        let scan = self.scan(wanted, (low + high) * 0.5).into_iter().map(|found| found.1);
        let found = self.world.within_box(high, low, &wanted.filter()).map(BodyView::id);
        assert_eq!(Vec::from_iter(found), Vec::from_iter(scan.filter(touches)), "{wanted:?}");
    }

    fn check_cast(&mut self, wanted: &Wanted) {
        let from = self.point() + self.random.in_ball();
        let direction: Vector<D> = self.random.direction();
        let radius = [0.0, self.length()][self.below(2)];
        let farthest = if self.wraps { 1.5 * HALF } else { 1e13 };
        let reach = f64::from(wanted.range.unwrap_or(farthest).min(farthest));
        let dot = |a: [f64; D], b: [f64; D]| (0..D).map(|axis| a[axis] * b[axis]).sum::<f64>();
        let unit = direction.to_array().map(f64::from);
        let unit = unit.map(|part| part / dot(unit, unit).sqrt());
        // The nearer root of |offset - unit * t| = both radii, for a body that is ahead.
        let touch = |body: BodyView<'_, D>, shift: &[f64; D]| {
            let offset: [f64; D] = std::array::from_fn(|axis| {
                f64::from(body.position()[axis]) + shift[axis] - f64::from(from[axis])
            });
            let (ahead, both) = (dot(offset, unit), f64::from(body.radius()) + f64::from(radius));
            let miss = std::array::from_fn(|axis| offset[axis] - unit[axis] * ahead);
            let distance = ahead - (both * both - dot(miss, miss)).sqrt();
            (ahead > 0.0 && reach > 0.0 && distance <= reach).then_some(distance.max(0.0))
        };
        let shifts = self.shifts(2);
        let first_touch = |body| shifts.iter().filter_map(|s| touch(body, s)).reduce(f64::min);
        let bodies = self.world.bodies().filter(|&body| wanted.has(body));
        let expected = bodies.filter_map(first_touch).reduce(f64::min);

        let ray = Ray::new(from, direction).radius(radius).reach(farthest).wrapping();
        let found = self.world.cast_among(ray, &wanted.filter());
        assert_eq!(found, self.world.clone().cast_among(ray, &wanted.filter()), "with no history");
        assert_eq!(
            found.is_some(),
            expected.is_some(),
            "{ray:?} {wanted:?} {found:?} {expected:?}"
        );
        if let Some((found, expected)) = found.zip(expected) {
            let Party::Body(id) = found.other else { panic!("{found:?} is not a body") };
            let tolerance = 1e-3 + 1e-6 * expected;
            assert_near(found.distance, expected, tolerance);
            assert_near(first_touch(self.world.body(id).unwrap()).unwrap(), expected, tolerance);
        }
    }

    fn check(&mut self) {
        let wanted = self.wanted();
        match self.below(8) {
            0 => self.check_box(&wanted),
            1 => self.check_cast(&wanted),
            _ => self.check_nearness(&wanted),
        }
    }
}

fn agree<const D: usize>(wraps: bool, spreads: &[Spread]) {
    for (&spread, seed) in spreads.iter().zip(1..) {
        for (count, simd) in [(5, Simd::Auto), (70, Simd::Baseline), (600, Simd::Auto)] {
            let random = Random::new(seed).fork(count);
            let mut trial = Trial::<D> { world: World::new(), random, spread, wraps };
            trial.world.set_simd(simd);
            if wraps {
                let region = Region::boxed([-HALF; D], [HALF; D]);
                trial.world.set_bounds(Bounds::new(BoundsKind::Wrap, region)).unwrap();
            }
            for _ in 0..count {
                let body = trial.body();
                trial.world.add_body(body).unwrap();
            }
            // The mixtures leave the index unsorted, sorted, mended, and sorted again.
            for (rounds, edits, checks) in
                [(1, 0, 40), (1, 0, 2), (60, 1, 1), (3, 70, 20), (1, 5, 30)]
            {
                for _ in 0..rounds {
                    (0..edits).for_each(|_| trial.edit());
                    (0..checks).for_each(|_| trial.check());
                }
                trial.world.step().unwrap();
            }
        }
    }
}

const SPREADS: [Spread; 4] = [Spread::Even, Spread::Lattice, Spread::Clumps, Spread::Outliers];

#[test]
fn in_two_dimensions() {
    agree::<2>(false, &SPREADS);
}

#[test]
fn in_three_dimensions() {
    agree::<3>(false, &SPREADS);
}

#[test]
fn across_a_wrap_in_two_dimensions() {
    agree::<2>(true, &SPREADS[..3]);
}

#[test]
fn across_a_wrap_in_three_dimensions() {
    agree::<3>(true, &SPREADS[..3]);
}

#[test]
fn after_more_edits_than_the_record_of_changes_holds() {
    let random = Random::new(9);
    let mut trial = Trial::<2> { world: World::new(), random, spread: Spread::Even, wraps: false };
    for _ in 0..8 {
        (0..700).for_each(|_| trial.edit());
        (0..30).for_each(|_| trial.check());
    }
}

#[test]
fn while_a_sorted_tree_follows_a_crowd_that_changes_and_dies_away() {
    let random = Random::new(10);
    let mut trial = Trial::<2> { world: World::new(), random, spread: Spread::Even, wraps: false };
    for _ in 0..3000 {
        let body = trial.body().velocity(trial.random.in_ball::<2>() * 9.0);
        trial.world.add_body(body).unwrap();
    }
    for step in 0..40 {
        (0..60).for_each(|_| trial.check());
        (0..step % 4).for_each(|_| trial.edit());
        // So many deaths make the table close up, which gives the living other rows.
        for _ in 0..if step % 15 == 14 { trial.world.body_count() * 3 / 5 } else { 0 } {
            let id = trial.any_id().unwrap();
            trial.world.remove_body(id).unwrap();
        }
        trial.world.step().unwrap();
    }
}
