//! Measures, as they run.

use impel::internal::{self, WallImpulse};
use impel::{
    BodyKey, BodyView, Error, Evaluator, Event, Formula, Party, Result, Selection, SpringId,
    Vector, World,
};

use super::plan::Planner;
use super::sieve::{AnyRegion, Cast, scenery, witness};
use crate::script::{MeasureKind, MeasureTable};

#[derive(Debug)]
pub(super) struct Measure {
    pub name: String,
    pub kind: MeasureKind,
    pub on: Option<Selection>,
    region: AnyRegion,
    test: Option<Formula>,
    value: Formula,
    spring: Option<SpringId>,
    wall: Option<BodyKey>,
}

impl<const D: usize> Planner<'_, D> {
    /// `later` are the names of this measure and of those after it.
    pub fn measure(&mut self, table: MeasureTable<D>, later: &[&str]) -> Result<Measure> {
        let MeasureTable { name, kind, on, region, test, value, spring, wall } = table;
        on.iter()
            .try_for_each(|on| internal::check_selection(self.world, on))
            .map_err(|error| error.at("on"))?;
        let has_body = kind != MeasureKind::Formula;
        for (key, formula) in [("test", &test), ("value", &value)] {
            let Some(formula) = formula else { continue };
            self.check_formula(formula, has_body, &[]).map_err(|error| error.at(key))?;
            if let Some(name) =
                internal::names_in(formula, has_body).find(|name| later.contains(name))
            {
                let error = Error::invalid(format!(
                    "a measure can name only those above it, and so not `{name}`"
                ));
                return Err(error
                    .with_help("to keep a running total, have a rule `add` to a value")
                    .at(key));
            }
        }
        let spring = spring
            .map(|key| self.spring(&key.0))
            .transpose()
            .map_err(|error| error.at("spring"))?;
        let wall = wall.map(|key| key.0);
        if let Some(key) =
            wall.as_ref().filter(|key| scenery(key, self.world).is_none() && !self.is_resumed)
        {
            return Err(self.no_wall(key).at("wall"));
        }
        let (region, value) = (AnyRegion::new(region), value.unwrap_or_default());
        Ok(Measure { name, kind, on, region, test, value, spring: spring.flatten(), wall })
    }
}

impl Measure {
    /// The wall or the bounds that it keeps a total for.
    pub fn party<const D: usize>(&self, world: &World<D>) -> Option<Party> {
        scenery(self.wall.as_ref()?, world)
    }

    /// What a step adds to its total.
    pub fn gain<const D: usize>(
        &self,
        cast: &Cast<'_>,
        events: &[Event<D>],
        impulses: &[WallImpulse],
        world: &World<D>,
    ) -> Result<f64> {
        let Some(party) = self.party(world) else { return Ok(0.0) };
        let test = self.test.as_ref().map(|test| world.evaluator(test, &[])).transpose()?;
        let counts = |other: Party, id| {
            other == party
                && witness(world, id, false)
                    .is_some_and(|body| cast.has_body(body) && self.admits(body, &test))
        };
        if self.kind == MeasureKind::Impulse {
            return Ok(impulses
                .iter()
                .filter(|found| counts(found.0, found.1))
                .fold(0.0, |sum, found| sum + found.2));
        }
        let is_counted = |event: &&Event<D>| match event {
            Event::Hit(hit) => counts(hit.other, hit.body),
            Event::Cross(cross) => counts(cross.other, cross.body),
            _ => false,
        };
        Ok(events.iter().filter(is_counted).count() as f64)
    }

    fn admits<const D: usize>(
        &self,
        body: BodyView<'_, D>,
        test: &Option<Evaluator<'_, D>>,
    ) -> bool {
        self.region.contains(body.position())
            && test.as_ref().is_none_or(|test| internal::is_true(test.of(body)))
    }

    /// Its value now. It is not a number if it needs a body or a spring, and has none.
    pub fn read<const D: usize>(&self, total: f64, world: &World<D>) -> Result<f64> {
        match self.kind {
            MeasureKind::Events | MeasureKind::Impulse => return Ok(total),
            MeasureKind::Formula => return world.evaluate(&self.value, &[]),
            MeasureKind::Tension => {
                // One that has torn pulls on nothing.
                return Ok(self
                    .spring
                    .and_then(|id| world.spring(id))
                    .map_or(0.0, |spring| spring.tension().into()));
            }
            _ => {}
        }
        let test = self.test.as_ref().map(|test| world.evaluator(test, &[])).transpose()?;
        let each = |visit: &mut dyn FnMut(BodyView<'_, D>)| {
            let mut count = 0.0;
            internal::each_selected(world, self.on.as_ref(), &mut |body| {
                if self.admits(body, &test) {
                    count += 1.0;
                    visit(body);
                }
            });
            count
        };
        let value = world.evaluator(&self.value, &[])?;
        let mut sum = 0.0;
        Ok(match self.kind {
            MeasureKind::Count => each(&mut |_| {}),
            MeasureKind::Sum | MeasureKind::Mean => {
                let count = each(&mut |body| sum += value.of(body));
                if self.kind == MeasureKind::Mean { sum / count } else { sum }
            }
            MeasureKind::Min | MeasureKind::Max => {
                let sign = if self.kind == MeasureKind::Max { 1.0 } else { -1.0 };
                let mut best = f64::NAN;
                each(&mut |body| {
                    let own = value.of(body);
                    best = if best.is_nan() || sign * own > sign * best { own } else { best };
                });
                best
            }
            MeasureKind::Order => {
                let mut sums = [0.0; D];
                let count = each(&mut |body| add(&mut sums, body.velocity().direction()));
                length_squared(sums).sqrt() / count
            }
            _ => spread(&each, world),
        })
    }
}

/// Visits some bodies, and gives their number.
type Bodies<'a, const D: usize> = &'a dyn Fn(&mut dyn FnMut(BodyView<'_, D>)) -> f64;

/// Offsets go the short way round a world that wraps. So the middle is first found roughly, from one body.
fn spread<const D: usize>(each: Bodies<'_, D>, world: &World<D>) -> f64 {
    let (mut first, mut sums) = (None, [0.0; D]);
    let count = each(&mut |body| {
        add(&mut sums, world.offset(*first.get_or_insert(body.position()), body.position()))
    });
    let Some(first) = first else { return f64::NAN };
    let middle = first + Vector::from_fn(|axis| (sums[axis] / count) as f32);
    let (mut sums, mut squares) = ([0.0; D], 0.0);
    each(&mut |body| {
        let offset = world.offset(middle, body.position());
        add(&mut sums, offset);
        squares += length_squared(offset.to_array().map(f64::from));
    });
    (squares / count - length_squared(sums) / (count * count)).abs().sqrt()
}

fn add<const D: usize>(sums: &mut [f64; D], vector: Vector<D>) {
    (0..D).for_each(|axis| sums[axis] += f64::from(vector[axis]));
}

fn length_squared<const D: usize>(parts: [f64; D]) -> f64 {
    parts.iter().map(|part| part * part).sum()
}
