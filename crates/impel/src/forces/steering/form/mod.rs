//! Each body arrives, as under `arrive`, on a place of its own.
//!
//! | module | job |
//! |---|---|
//! | `lettering` | text as lines |
//! | `places` | as many places as there are bodies, spread evenly along lines or over an area |
//! | `matching` | which body takes which place |
//!
//! A body remembers the number of its place. The places are dealt again when the shape or the set of bodies
//! changes, or after a step in which the force was off.

mod lettering;
mod matching;
mod places;

use crate::exec::precompiled;
use crate::forces::steering::abilities::Abilities;
use crate::math::{Hasher, hash_text, sin_cos};
use crate::{Batch, Error, ErrorKind, Force, Memory, Random, Result, Role, Vector, Wish};
use matching::Matching;
use places::{Line, Paint};

/// Counts below this are exact in the `f32`s of a [`Memory`].
const EXACT: u64 = 1 << 24;

behaviour! {
    /// Gives each body a place of its own on or in a shape, spread evenly, and arrives there. The places
    /// are dealt so that paths are short, and seldom cross. In 3D the shape is flat, and faces along z.
    ///
    /// ```
    /// use impel::forces::Form;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// for x in 0..4 {
    ///     world.add_body(Body::at([x as f32, -5.0]).max_speed(9.0))?;
    /// }
    /// world.add_force(Form::polygon([[0.0, 0.0], [8.0, 0.0]]))?;
    /// (0..120).try_for_each(|_| world.step())?;
    /// assert!(world.bodies().map(|body| body.position().x().round()).eq([1.0, 3.0, 5.0, 7.0]));
    /// # Ok::<(), impel::Error>(())
    /// ```
    #[param(constructor = shapeless, check = Self::check_shape)]
    Form<const D: usize> {
        /// The corners of a polygon.
        #[param(unit = "length", range = COORDINATE)]
        points: Option<Vec<Vector<2>>>,
        /// Several lines, each a list of corners. When they are filled, one inside another is a hole.
        #[param(unit = "length", range = COORDINATE)]
        paths: Option<Vec<Vec<Vector<2>>>>,
        /// Words in Latin letters, on one line or several. Their middle is at `offset`, and their capitals
        /// are `scale` high.
        text: Option<String>,
        /// Whether each line's last corner is joined to its first; by default, only that of `points` is.
        closed: Option<bool>,
        /// Whether the places fill the shape, or lie on its lines; by default, only a polygon is filled.
        fill: Option<bool>,
        /// The width of lines that are not filled, before `scale`; by default 0, and for text 0.18.
        #[param(range = LENGTH)]
        thickness: Option<f32>,
        /// Where the shape's point (0, 0) is.
        #[param(default, unit = "length", range = COORDINATE)]
        offset: Vector<D>,
        /// Multiplies the shape's size.
        #[param(default = 1.0, range = LENGTH)]
        scale: f32,
        /// Turns the shape counter-clockwise about `offset`.
        #[param(default = 0.0, unit = "rad", range = COORDINATE)]
        angle: f32,
    }
}

impl<const D: usize> Form<D> {
    /// The shape of a polygon.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vector<2>>>) -> Self {
        Self::shapeless().points(points)
    }

    /// The shape of several lines.
    pub fn drawing(
        paths: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Vector<2>>>>,
    ) -> Self {
        Self::shapeless().paths(paths)
    }

    /// The shape of some words.
    pub fn words(text: impl Into<String>) -> Self {
        Self::shapeless().text(text)
    }

    fn given_lines(&self) -> impl Iterator<Item = &Line> {
        self.points.iter().chain(self.paths.iter().flatten())
    }

    fn check_shape(&self) -> Result<()> {
        let shapes = [
            ("points", self.points.is_some()),
            ("paths", self.paths.is_some()),
            ("text", self.text.is_some()),
        ];
        let mut given = shapes.into_iter().filter(|shape| shape.1).map(|shape| shape.0);
        let Some(key) = given.next() else {
            let error = Error::new(ErrorKind::MissingKey, "this form has no shape");
            return Err(error.with_help("give it `points`, `paths`, `text` or, in a scene, `svg`"));
        };
        if let Some(other) = given.next() {
            return Err(Error::invalid(format!("cannot be given with `{key}`")).at(other));
        }
        match &self.text {
            Some(text) => lettering::check(text).map_err(|error| error.at(key)),
            None if self.given_lines().next().is_some()
                && self.given_lines().all(|line| !line.is_empty()) =>
            {
                Ok(())
            }
            None => Err(Error::invalid("needs at least one point in each line").at(key)),
        }
    }

    fn paint(&self) -> Paint {
        let is_polygon =
            self.points.is_some() && self.closed != Some(false) && self.thickness.is_none();
        match self.text {
            Some(_) if self.fill == Some(false) => Paint::Stroke(self.thickness.unwrap_or(0.0)),
            Some(_) => Paint::Stroke(self.thickness.unwrap_or(lettering::THICKNESS)),
            None if self.fill.unwrap_or(is_polygon) => Paint::Fill,
            None => Paint::Stroke(self.thickness.unwrap_or(0.0)),
        }
    }

    fn is_closed(&self) -> bool {
        self.closed.unwrap_or(self.points.is_some()) || self.paint() == Paint::Fill
    }

    fn lines(&self) -> Vec<Line> {
        if let Some(text) = &self.text {
            return lettering::lines(text);
        }
        let close = |line: &Line| {
            let first = line.first().filter(|_| self.is_closed() && line.len() > 2);
            line.iter().chain(first).copied().collect()
        };
        self.given_lines().map(close).collect()
    }

    /// Differs if the places would, before they are moved, scaled and turned.
    fn signature(&self, count: usize) -> u64 {
        let mut hasher = Hasher::default();
        hasher.word(count as u64);
        hasher.word(self.text.as_deref().map_or(self.is_closed().into(), hash_text));
        hasher.numbers([if let Paint::Stroke(width) = self.paint() { width } else { -1.0 }]);
        for line in self.given_lines() {
            hasher.word(line.len() as u64);
            hasher.numbers(line.iter().flat_map(|point| point.to_array()));
        }
        hasher.finish()
    }
}

impl<const D: usize> Force<D> for Form<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        // A form that has faded out deals its places afresh when it comes back.
        if batch.context.weight != 0.0 {
            steer(self, batch);
        }
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.require_max_speed(None)
    }
}

#[derive(Default)]
struct Workings {
    /// The places of the shape that has this signature.
    signature: Option<u64>,
    shape: Vec<Vector<2>>,
    matching: Matching,
}

precompiled! {
    fn steer<const D: usize>(form: &Form<D>, batch: &mut Batch<'_, D>) {
        batch.with_scratch(|batch, Workings { signature, shape, matching }: &mut Workings| {
            let context = batch.context;
            let free = batch.bodies().enumerate().filter(|(_, body)| !body.is_fixed());
            matching.bodies.clear();
            matching.bodies.extend(free.clone().map(|(_, body)| context.offset(form.offset, body.position()).resize()));
            let count = matching.bodies.len();
            let wanted = form.signature(count);
            if signature.replace(wanted) != Some(wanted) {
                *shape = places::spread(&form.lines(), form.paint(), count);
            }
            let (sine, cosine) = sin_cos(form.angle);
            let turned = |place: &Vector<2>| (*place * cosine + place.perpendicular() * sine) * form.scale;
            matching.places.clear();
            matching.places.extend(shape.iter().map(turned));

            // A memory is the number of the place, then the signature, then the step that it is good for.
            let stamp = |step: u64| [wanted % EXACT, wanted / EXACT % EXACT, step % EXACT].map(|part| part as f32);
            let memories: &mut Vec<Memory> = &mut batch.output.memory;
            batch.notes.memories.recall(context.bodies, batch.rows, memories);
            let remembered = free.clone().map(|(index, _)| {
                let [place, rest @ ..] = memories[index];
                (rest == stamp(context.steps)).then_some(place as usize)
            });
            let mut random = Random::new(context.seed).fork(context.steps);
            if !matching.resume(remembered) {
                matching.deal(&mut random);
            }
            matching.untangle(&mut random);
            let [low, high, next] = stamp(context.steps + 1);
            for ((index, _), &place) in free.zip(&matching.place_of) {
                memories[index] = [place as f32, low, high, next];
            }

            let (limits, places) = (Abilities::under(context, form.response), &matching.places);
            batch.steer_with_memory(form.response, |body, [place, ..]| {
                let offset = context.offset(body.position(), form.offset + places[*place as usize].resize());
                let (toward, distance) = offset.direction_and_length();
                Some(Wish::new(toward * limits(body).stopping_speed(distance)).range(distance))
            });
        });
    }
}
