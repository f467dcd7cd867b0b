//! Charts over the scene: lines over time, and histograms.

mod chart;
mod past;

use impel::internal::{each_selected, is_known};
use impel::params::Params;
use impel::{BodyKey, Color, Error, Formula, Result, Selection, Vector, World};

use super::shading::Span;
pub(super) use past::Past;

/// What a histogram's `curve` calls the place along its axis.
const VALUE: &str = "value";

/// A chart over the scene.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(constructor = unchecked, check = Plot::check)]
pub(super) struct Plot {
    /// Measures, or other formulas, to draw over time. There are at most 8.
    #[param(default, no_builder)]
    lines: Vec<Formula>,
    /// How far back in time the lines reach; by default, to the start.
    #[param(unit = "s", range = POSITIVE, no_builder)]
    seconds: Option<f64>,
    /// A formula about each body, in place of `lines`.
    #[param(no_builder)]
    histogram: Option<Formula>,
    /// The group, body or list of them that the histogram counts; by default, all.
    #[param(no_builder)]
    on: Option<Selection>,
    /// How many bars the histogram has.
    #[param(default = 24, range = between(1.0, 500.0), no_builder)]
    bins: usize,
    /// A probability density to draw over the histogram, as a formula in `value`.
    #[param(no_builder)]
    curve: Option<Formula>,
    /// The values at the ends of its axis. Without it, they follow what it shows.
    #[param(no_builder)]
    range: Option<Span>,
    /// The colours of its lines or bars. By default, a measure takes the colour of any style whose `on` is
    /// the measure's name.
    #[param(default, no_builder)]
    colors: Vec<Color>,
    /// Its top left corner, in shares of the picture's width and height. By default, plots stand one under
    /// another at the top right.
    #[param(range = UNIT, no_builder)]
    at: Option<Vector<2>>,
    /// Its width and height, in the same shares.
    #[param(default = Vector::from([0.3, 0.28]), range = between(0.05, 1.0), no_builder)]
    size: Vector<2>,
}

impl Plot {
    fn check(&self) -> Result<()> {
        const MOST_LINES: usize = 8;
        let refuse = |key: &str, message: &str| Err(Error::invalid(message).at(key));
        let idle = match self.histogram {
            Some(_) => [("lines", !self.lines.is_empty()), ("seconds", self.seconds.is_some())],
            None => [("on", self.on.is_some()), ("curve", self.curve.is_some())],
        };
        match idle.into_iter().find(|key| key.1) {
            Some((key, _)) if self.histogram.is_some() => {
                refuse(key, "cannot be given with `histogram`")
            }
            Some((key, _)) => refuse(key, "applies only to a `histogram`"),
            None if self.lines.len() > MOST_LINES => {
                refuse("lines", &format!("a plot has at most {MOST_LINES}"))
            }
            None => Ok(()),
        }
    }

    pub fn check_names<const D: usize>(
        &self,
        world: &World<D>,
    ) -> Result<(), (&'static str, Error)> {
        self.lines
            .iter()
            .try_for_each(|line| world.evaluate(line, &[]).map(drop))
            .map_err(|error| ("lines", error))?;
        self.histogram
            .iter()
            .try_for_each(|value| world.evaluator(value, &[]).map(drop))
            .map_err(|error| ("histogram", error))?;
        self.curve
            .iter()
            .try_for_each(|curve| world.evaluate(curve, &[(VALUE, 0.0)]).map(drop))
            .map_err(|error| ("curve", error))?;
        for key in self.on.iter().flat_map(Selection::keys) {
            if let BodyKey::Name(name) = key
                && !is_known(world, name)
            {
                return Err((
                    "on",
                    Error::invalid(format!("no group or body is called `{name}`"))
                        .suggesting(name, world.groups()),
                ));
            }
        }
        Ok(())
    }
}

/// How many bodies have a formula's value in each of some equal parts of a range.
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    /// The low end of the first part, and the high end of the last.
    pub range: [f64; 2],
    /// The bodies in each part.
    pub counts: Vec<u32>,
    /// All the bodies that were asked, in the range or not.
    pub total: usize,
}

impl Histogram {
    /// Without a `range`, it is from a round number below the least value to one above the greatest.
    pub(crate) fn of<const D: usize>(
        world: &World<D>,
        formula: &Formula,
        on: Option<&Selection>,
        bins: usize,
        range: Option<[f64; 2]>,
    ) -> Result<Self> {
        let (evaluator, mut values) = (world.evaluator(formula, &[])?, Vec::new());
        each_selected(world, on, &mut |body| values.push(evaluator.of(body)));
        let range = range.unwrap_or_else(|| rounded_out(Span::of(values.iter().copied())).0);
        let mut counts = vec![0; bins.max(1)];
        for value in values.iter().filter(|value| (range[0]..=range[1]).contains(value)) {
            let bin = ((value - range[0]) / (range[1] - range[0]) * counts.len() as f64) as usize;
            let last = counts.len() - 1;
            counts[bin.min(last)] += 1;
        }
        Ok(Self { range, counts, total: values.len() })
    }
}

/// Widens a span to round numbers, so that an axis seldom changes.
fn rounded_out(Span([low, high]): Span) -> Span {
    let width =
        [high - low, high.abs(), 1.0].into_iter().find(|width| width.is_normal()).unwrap_or(1.0);
    let decade = libm::exp10(libm::log10(width).floor());
    let step = if width < 2.0 * decade { 0.5 * decade } else { decade };
    let low = (low / step).floor() * step;
    Span([low, ((high / step).ceil() * step).max(low + step)])
}
