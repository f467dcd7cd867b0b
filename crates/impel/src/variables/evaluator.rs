//! A formula whose names have been looked up.

use std::f64::consts;
use std::fmt;

use super::{StoredGrid, Variables};
use crate::formula::{Name, Program, function_names};
use crate::math::{hash_text, scalar_noise};
use crate::{BodyView, Error, Formula, Random, Result, Vector};

#[derive(Clone, Copy)]
enum Fact {
    Position(u8),
    Velocity(u8),
    Speed,
    Mass,
    Radius,
    Age,
    Id,
    Data,
}

const FACTS: [(&str, Fact); 12] = [
    ("x", Fact::Position(0)),
    ("y", Fact::Position(1)),
    ("z", Fact::Position(2)),
    ("vx", Fact::Velocity(0)),
    ("vy", Fact::Velocity(1)),
    ("vz", Fact::Velocity(2)),
    ("speed", Fact::Speed),
    ("mass", Fact::Mass),
    ("radius", Fact::Radius),
    ("age", Fact::Age),
    ("id", Fact::Id),
    ("data", Fact::Data),
];

/// Enough for a place in 3D and a time.
const MOST_NOISE_AXES: usize = 4;
/// Nearly every formula has fewer, and a longer array is slow to copy.
const USUAL_NAMES: usize = 12;

pub(crate) fn is_body_fact(name: &str) -> bool {
    FACTS.iter().any(|(known, _)| *known == name)
}

#[derive(Clone, Copy)]
enum Meaning {
    Number(f64),
    Fact(Fact),
    /// By its place among the grids.
    Grid(usize),
    Noise,
    Random,
}

/// All that a formula may name.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a, const D: usize> {
    pub variables: &'a Variables<D>,
    pub time: f64,
    pub seed: u64,
    /// Whether the formula is about a body.
    pub has_body: bool,
}

/// A [`Formula`] that is ready to be worked out for many bodies, as the world is now.
///
/// ```
/// use impel::{Body, Formula, World2};
///
/// let mut world = World2::new();
/// world.set_value("g", 10.0)?;
/// world.add_body(Body::at([0.0, 3.0]).mass(2.0))?;
/// let formula = Formula::from("mass * g * (y - floor)");
/// let energy = world.evaluator(&formula, &[("floor", 1.0)])?;
/// assert_eq!(world.bodies().map(|body| energy.of(body)).sum::<f64>(), 40.0);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone)]
pub struct Evaluator<'a, const D: usize> {
    program: &'a Program,
    /// One for each of the program's names. The first are in an array, so that a step need not allocate.
    meanings: [Meaning; USUAL_NAMES],
    more_meanings: Vec<Meaning>,
    grids: &'a [StoredGrid<D>],
    time: f64,
    seed: u64,
}

impl<'a, const D: usize> Scope<'a, D> {
    /// Looks up a formula's names, first among the `extras`.
    pub fn bind(&self, formula: &'a Formula, extras: &[(&str, f64)]) -> Result<Evaluator<'a, D>> {
        let program = formula.program()?;
        let (mut meanings, mut more_meanings) = ([Meaning::Noise; USUAL_NAMES], Vec::new());
        for (slot, name) in program.names.iter().enumerate() {
            let meaning = self.meaning(name, extras).ok_or_else(|| self.refusal(name, extras))?;
            match meanings.get_mut(slot) {
                Some(place) => *place = meaning,
                None => more_meanings.push(meaning),
            }
        }
        let Self { variables, time, seed, .. } = *self;
        Ok(Evaluator { program, meanings, more_meanings, grids: &variables.grids, time, seed })
    }

    fn meaning(&self, name: &Name, extras: &[(&str, f64)]) -> Option<Meaning> {
        let text = name.text.as_str();
        let grid = || self.variables.grid_place(text).map(Meaning::Grid);
        match name.arguments {
            0 => {}
            1..=MOST_NOISE_AXES if text == "noise" => return Some(Meaning::Noise),
            1..=MOST_NOISE_AXES if text == "random" => return Some(Meaning::Random),
            count => return grid().filter(|_| count == D),
        }
        let named = self.variables.values.get(text);
        let extra =
            extras.iter().find(|extra| extra.0 == text).map(|extra| Meaning::Number(extra.1));
        let fact = FACTS.iter().find(|fact| self.has_body && fact.0 == text);
        if let Some(own) = extra.or(fact.map(|fact| Meaning::Fact(fact.1))) {
            // Whoever named a value so would expect to get it.
            return named.is_none_or(|named| named.is_measure).then_some(own);
        }
        if let Some(named) = named {
            // A mean of no bodies must not make a force that is not a number.
            return Some(Meaning::Number(if named.number.is_nan() { 0.0 } else { named.number }));
        }
        if let Some(grid) = grid() {
            return self.has_body.then_some(grid);
        }
        let fixed = [("t", self.time), ("pi", consts::PI), ("tau", consts::TAU), ("e", consts::E)];
        fixed.iter().find(|fixed| fixed.0 == text).map(|fixed| Meaning::Number(fixed.1))
    }

    #[cold]
    fn refusal(&self, name: &Name, extras: &[(&str, f64)]) -> Error {
        let text = name.text.as_str();
        let refuse = |why: &str| Error::invalid(format!("in this formula, `{text:.40}` {why}"));
        let is_value = self.variables.values.get(text).is_some();
        let place = if D == 2 { "x, y" } else { "x, y, z" };
        if self.variables.grid_place(text).is_some() {
            refuse("is a grid, and needs a place").with_help(format!("write `{text}({place})`"))
        } else if name.arguments > 0 && (is_value || is_body_fact(text)) {
            refuse("is not a function").with_help("write a product with `*`, as in `x * (y + 1)`")
        } else if is_value {
            refuse("could be the value of that name, or the body's own")
                .with_help("rename the value")
        } else if is_body_fact(text) {
            let help = "make a measure of it, and name that; or in a rule, say which `body`";
            refuse("belongs to a body, and there is none").with_help(help)
        } else if matches!(text, "noise" | "random") {
            refuse("takes one to four values in brackets")
        } else if text == "time" {
            refuse("is unknown").with_help("the time is `t`")
        } else if function_names().any(|known| known == text) {
            refuse("is a function, and needs brackets")
        } else {
            let mut known = Vec::from_iter(extras.iter().map(|extra| extra.0));
            known.extend(self.variables.values.all().iter().map(|named| named.name.as_str()));
            known.extend(self.variables.grids.iter().map(|grid| grid.description.name.as_str()));
            known.extend(FACTS.iter().filter(|_| self.has_body).map(|fact| fact.0));
            known.extend(
                ["t", "pi", "tau", "e", "noise", "random"].into_iter().chain(function_names()),
            );
            let error = Error::invalid(format!("the formula has the unknown name `{text:.40}`"));
            error.suggesting(text, known)
        }
    }
}

impl<const D: usize> Evaluator<'_, D> {
    /// What it comes to for a body.
    pub fn of(&self, body: BodyView<'_, D>) -> f64 {
        self.run(Some(body), widen(body.position()))
    }

    /// What it comes to, if it was bound with no body.
    pub(crate) fn alone(&self) -> f64 {
        self.run(None, [0.0; D])
    }

    /// How fast it would rise along a unit vector if the body were at `position`, by a central
    /// difference in `f64`.
    pub(crate) fn slope(
        &self,
        body: BodyView<'_, D>,
        position: Vector<D>,
        along: Vector<D>,
    ) -> f32 {
        let (here, along) = (widen(position), widen(along));
        let size: f64 = (0..D).map(|axis| (here[axis] * along[axis]).abs()).sum();
        // Small beside any feature, and large beside the rounding of a far place.
        let reach = 1e-6 + 1e-8 * size;
        let before = std::array::from_fn(|axis| here[axis] - reach * along[axis]);
        let after = std::array::from_fn(|axis| here[axis] + reach * along[axis]);
        ((self.run(Some(body), after) - self.run(Some(body), before)) / (2.0 * reach)) as f32
    }

    #[inline(never)]
    fn run(&self, body: Option<BodyView<'_, D>>, place: [f64; D]) -> f64 {
        let meaning = |slot: usize| {
            self.meanings.get(slot).unwrap_or_else(|| &self.more_meanings[slot - USUAL_NAMES])
        };
        self.program.run(|slot, arguments| match *meaning(slot) {
            Meaning::Number(number) => number,
            Meaning::Fact(fact) => body.map_or(0.0, |body| self.fact(fact, body, &place)),
            Meaning::Grid(grid) => self.grids[grid].at(arguments.try_into().unwrap_or(place)),
            Meaning::Noise => {
                scalar_noise(&Random::new(self.seed).fork(hash_text("noise")), arguments)
            }
            Meaning::Random => {
                // Adding zero makes -0 the same as 0. What is not a number has no fixed bits.
                let bits = |number: f64| if number.is_nan() { 0 } else { (number + 0.0).to_bits() };
                let source = Random::new(self.seed).fork(hash_text("random"));
                arguments
                    .iter()
                    .fold(source, |source, &number| source.fork(bits(number)))
                    .unit()
                    .into()
            }
        })
    }

    #[inline]
    fn fact(&self, fact: Fact, body: BodyView<'_, D>, place: &[f64; D]) -> f64 {
        let part = |vector: &[f64], axis: u8| vector.get(usize::from(axis)).copied().unwrap_or(0.0);
        match fact {
            Fact::Position(axis) => part(place, axis),
            Fact::Velocity(axis) => part(&widen(body.velocity()), axis),
            Fact::Speed => {
                widen(body.velocity()).iter().map(|part| part * part).sum::<f64>().sqrt()
            }
            Fact::Mass => body.mass().into(),
            Fact::Radius => body.radius().into(),
            Fact::Age => self.time - body.born(),
            Fact::Id => body.id().number() as f64,
            Fact::Data => body.data() as f64,
        }
    }
}

#[inline]
pub(super) fn widen<const D: usize>(vector: Vector<D>) -> [f64; D] {
    vector.to_array().map(f64::from)
}

impl<const D: usize> fmt::Debug for Evaluator<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evaluator").field("time", &self.time).finish_non_exhaustive()
    }
}
