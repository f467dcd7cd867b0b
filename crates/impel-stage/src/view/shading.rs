//! Colour along a ramp, and size, from a number that each body has.

use impel::params::{Interval, Kind, ParamType, Value};
use impel::{BodyView, Error, Evaluator, Formula, Result, World};
use impel_picture::{Blend, Color, Palette};

use super::paint;
use super::settings::{Blending, Style, View};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ColorBy {
    Group,
    Speed,
    Heading,
    Index,
    Formula(Formula),
}

const WORDS: [&str; 4] = ["group", "speed", "heading", "index"];
const WORDED: [ColorBy; 4] = [ColorBy::Group, ColorBy::Speed, ColorBy::Heading, ColorBy::Index];

impl ColorBy {
    pub fn formula(&self) -> Option<&Formula> {
        if let Self::Formula(formula) = self { Some(formula) } else { None }
    }

    /// A formula of one unknown word may be a slip for one of the choices.
    pub fn advise(error: Error, key: &str, formula: Option<&Formula>) -> Error {
        let text = formula.map(Formula::to_string).unwrap_or_default();
        let is_near = |word: &&&str| word.chars().take(3).eq(text.chars().take(3));
        match WORDS
            .iter()
            .find(is_near)
            .filter(|_| key == "color_by" && text.chars().all(char::is_alphabetic))
        {
            Some(word) => error.with_help(format!("did you mean `{word}`?")),
            None => error,
        }
    }
}

impl ParamType for ColorBy {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Choice(&WORDS), Kind::Formula])
    }

    fn read(value: &Value) -> Result<Self> {
        match WORDS.iter().position(|word| value.as_text() == Some(word)) {
            Some(place) => Ok(WORDED[place].clone()),
            None => Formula::read(value).map(Self::Formula),
        }
    }

    fn write(&self) -> Option<Value> {
        let word = WORDED.iter().position(|worded| worded == self).map(|place| WORDS[place].into());
        word.or_else(|| self.formula()?.write())
    }

    fn check(&self, range: Interval) -> Result<()> {
        self.formula().map_or(Ok(()), |formula| formula.check(range))
    }
}

/// Two or more colours, evenly spaced.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Ramp(pub Vec<Color>);

impl ParamType for Ramp {
    fn kind() -> Kind {
        Vec::<impel::Color>::kind()
    }

    fn read(value: &Value) -> Result<Self> {
        match Vec::read(value)? {
            colors if colors.len() < 2 => Err(Error::invalid("needs at least two colours")),
            colors => Ok(Self(colors.into_iter().map(paint).collect())),
        }
    }

    fn write(&self) -> Option<Value> {
        Some(self.0.iter().map(|color| color.to_string()).collect())
    }
}

/// A low number and a higher one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span(pub [f64; 2]);

impl Span {
    /// From the least to the greatest of the numbers that are finite.
    pub fn of(numbers: impl Iterator<Item = f64>) -> Self {
        let ends = numbers.filter(|number| number.is_finite()).map(|number| [number; 2]);
        Self(
            ends.reduce(|[low, high], [number, _]| [low.min(number), high.max(number)])
                .unwrap_or([0.0; 2]),
        )
    }

    /// How far a number is from the low end to the high; a half, if those are the same.
    #[inline]
    pub fn share(self, number: f64) -> f32 {
        let [low, high] = self.0;
        if high > low { ((number - low) / (high - low)) as f32 } else { 0.5 }
    }
}

impl ParamType for Span {
    fn kind() -> Kind {
        Vec::<f64>::kind()
    }

    fn read(value: &Value) -> Result<Self> {
        match Vec::<f64>::read(value)?[..] {
            [low, high] if low < high && (high - low).is_finite() => Ok(Self([low, high])),
            _ => Err(Error::invalid("must be a low number and a higher one, such as [0, 10]")),
        }
    }

    fn write(&self) -> Option<Value> {
        Some(self.0.into_iter().collect())
    }
}

/// What a view, or one of its styles, says of colour and size, ready for one picture.
pub(super) struct Shading<'a, const D: usize> {
    pub by: &'a ColorBy,
    pub ramp: Vec<Color>,
    /// The values of the formula, or the speeds, at the ends of the ramp.
    pub span: Span,
    pub color: Option<Box<Evaluator<'a, D>>>,
    pub size: Option<Box<Evaluator<'a, D>>>,
    pub blend: Blend,
}

impl<'a, const D: usize> Shading<'a, D> {
    pub fn new(
        view: &'a View,
        style: Option<&'a Style>,
        palette: &Palette,
        speeds: [f32; 2],
        world: &'a World<D>,
    ) -> Self {
        let own_color_by = style.and_then(|style| style.color_by.as_ref());
        let by = own_color_by.unwrap_or(&view.color_by);
        let bind = |formula: &'a Formula| world.evaluator(formula, &[]).ok().map(Box::new);
        let color = by.formula().and_then(bind);
        let given =
            style.and_then(|style| style.range).or(view.range.filter(|_| own_color_by.is_none()));
        let span =
            given.unwrap_or_else(|| match (&color, style.filter(|_| own_color_by.is_some())) {
                (Some(color), Some(style)) => {
                    let members = world.bodies_in(&style.on).chain(world.body(style.on.as_str()));
                    Span::of(members.map(|body: BodyView<'_, D>| color.of(body)))
                }
                (Some(color), None) => Span::of(world.bodies().map(|body| color.of(body))),
                (None, _) => Span(speeds.map(f64::from)),
            });
        let ramp = style.and_then(|style| style.ramp.as_ref()).or(view.ramp.as_ref());
        Self {
            by,
            ramp: ramp.map_or(&palette.ramp[..], |ramp| &ramp.0).to_vec(),
            span,
            color,
            size: style
                .and_then(|style| style.size_by.as_ref())
                .or(view.size_by.as_ref())
                .and_then(bind),
            blend: match style.and_then(|style| style.blend).unwrap_or(view.blend) {
                Blending::Normal => Blend::Normal,
                Blending::Add => Blend::Add,
            },
        }
    }
}
