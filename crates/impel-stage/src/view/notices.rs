//! Words over the scene, with numbers from formulas in them.

use impel::internal::is_true;
use impel::params::{Interval, Kind, ParamType, Params, Value};
use impel::{Color, Error, Formula, Result, Vector, World};
use impel_picture::Align;

use super::{Canvas, figure, paint};

/// Words over the scene.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(constructor = unchecked)]
pub(super) struct Notice {
    /// What it says. `{score}` stands for the value of a formula, and `{heat:2}` gives that two decimals.
    #[param(no_builder)]
    text: Template,
    /// Where its middle is, in shares of the picture's width and height from the top left.
    #[param(default = Vector::from([0.5, 0.08]), range = UNIT, no_builder)]
    at: Vector<2>,
    /// Its height in a picture 540 pixels high.
    #[param(default = 20.0, unit = "pixels", range = between(1.0, 500.0), no_builder)]
    size: f32,
    /// Its colour; by default, that of the palette's text.
    #[param(no_builder)]
    color: Option<Color>,
    /// It shows only while this is true.
    #[param(no_builder)]
    test: Option<Formula>,
}

#[derive(Clone, Debug, PartialEq)]
struct Template {
    written: String,
    /// Each formula, after the words before it and with its decimals. The words after the last are `tail`.
    fields: Vec<(String, Formula, Option<usize>)>,
    tail: String,
}

impl ParamType for Template {
    fn kind() -> Kind {
        Kind::Text
    }

    fn read(value: &Value) -> Result<Self> {
        let written = String::read(value)?;
        let (mut fields, mut rest) = (Vec::new(), &written[..]);
        while let Some((words, opened)) = rest.split_once('{') {
            let (field, after) =
                opened.split_once('}').ok_or_else(|| Error::invalid("a `{` is never closed"))?;
            let (formula, decimals) = field
                .split_once(':')
                .map_or((field, None), |(formula, digits)| (formula, Some(digits)));
            let read = |digits: &str| digits.trim().parse().ok().filter(|decimals| *decimals < 10);
            let wrong = || {
                Error::invalid("after `:` comes a number of decimals from 0 to 9, as in `{heat:2}`")
            };
            fields.push((
                words.to_owned(),
                formula.into(),
                decimals.map(|digits| read(digits).ok_or_else(wrong)).transpose()?,
            ));
            rest = after;
        }
        Ok(Self { fields, tail: rest.to_owned(), written })
    }

    fn write(&self) -> Option<Value> {
        self.written.write()
    }

    fn check(&self, range: Interval) -> Result<()> {
        self.fields.iter().try_for_each(|field| field.1.check(range))
    }
}

impl Notice {
    pub fn check_names<const D: usize>(
        &self,
        world: &World<D>,
    ) -> Result<(), (&'static str, Error)> {
        let formulas = self.text.fields.iter().map(|field| ("text", &field.1));
        let mut formulas = formulas.chain(self.test.iter().map(|test| ("test", test)));
        formulas.try_for_each(|(key, formula)| {
            world.evaluate(formula, &[]).map(drop).map_err(|error| (key, error))
        })
    }

    /// What it says now, if it shows.
    pub fn words<const D: usize>(&self, world: &World<D>) -> Option<String> {
        let evaluate = |formula: &Formula| world.evaluate(formula, &[]).unwrap_or(f64::NAN);
        let field = |(words, formula, decimals): &(String, Formula, Option<usize>)| {
            let number = evaluate(formula);
            words.clone()
                + &decimals
                    .map_or_else(|| figure(number), |decimals| format!("{number:.decimals$}"))
        };
        let shows = self.test.as_ref().is_none_or(|test| is_true(evaluate(test)));
        shows.then(|| self.text.fields.iter().map(field).collect::<String>() + &self.text.tail)
    }

    pub fn draw<const D: usize>(&self, world: &World<D>, canvas: &mut Canvas<'_>) {
        let color = self.color.map_or(canvas.palette.ink, paint);
        let words = self.words(world).unwrap_or_default();
        let line_height = 1.3 * self.size * canvas.unit / canvas.frame.size[1] as f32;
        let top = self.at.y() - 0.5 * line_height * (words.lines().count() as f32 - 1.0);
        for (line, number) in words.lines().zip(0_u16..) {
            canvas.text(
                line,
                [self.at.x(), top + line_height * f32::from(number)],
                self.size,
                Align::Center,
                color,
            );
        }
    }
}
