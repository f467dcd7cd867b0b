//! Rules that turn a scene into something to play. A toy uses only the engine's public API.

mod controls;
mod instrument;
mod play;
mod pong;
mod soundrop;

use impel::World2;
use impel::params::{Params, Value};
use impel_scene::{Error, Loader, Scene};

use crate::Input;
use crate::view::Canvas;
pub use controls::{Control, Hint};
pub(crate) use play::Play;
pub use play::{Goal, Side};

/// The rules of one kind of `[toy]`. Toys are 2D.
///
/// A toy may depend on nothing but its scene and its input, so that a replay repeats it.
pub(crate) trait Toy: BoxedClone + Send + Sync {
    /// Reads its settings again, after the scene's text was edited.
    fn configure(&mut self, scene: &mut Scene) -> Result<(), Error>;

    /// Takes the pointer, a key or a new size, between two steps.
    fn input(&mut self, input: Input, play: &mut Play<'_>) -> Result<(), Error>;

    /// Runs before each step of the world.
    fn before_step(&mut self, _play: &mut Play<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// Runs after each step of the world, whose events it can read.
    fn after_step(&mut self, _play: &mut Play<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// Draws the scene. [`Canvas::world`] draws it as if it were no toy.
    fn draw(&self, world: &World2, canvas: &mut Canvas<'_>);

    /// The lowest and highest corner of what must fill the picture, with no margin.
    fn frame(&self, _world: &World2) -> Option<[[f32; 2]; 2]> {
        None
    }

    /// Whether a picture that is taller than it is wide shows it turned, with x pointing up.
    fn may_stand_on_end(&self) -> bool {
        false
    }

    /// Whether two fingers zoom and pan it. It hears of the second, and must give up what the first began.
    fn may_be_pinched(&self) -> bool {
        false
    }

    /// What is on screen, in sentences, for someone who cannot see it.
    fn describe(&self, world: &World2, palette: &impel_picture::Palette) -> String;

    /// Its keys and gestures, the most useful first.
    fn hints(&self) -> &'static [Hint];

    /// Its buttons.
    fn controls(&self) -> Vec<Control>;

    /// A number that changes whenever its next edit of the text is a new step of undo.
    fn gesture(&self) -> u64 {
        0
    }

    /// Each path in `[toy]` that the player has chosen another value for, and that value. Choosing
    /// is playing, and not editing: it reaches the text only when the scene is saved or shared.
    fn choices(&self) -> Vec<(String, Value)> {
        Vec::new()
    }

    /// What to save as `toy.state`, so that a saved scene resumes bit for bit.
    fn state(&self) -> Option<Value> {
        None
    }
}

/// Lets a stage be cloned with its toy.
pub(crate) trait BoxedClone {
    fn boxed(&self) -> Box<dyn Toy>;
}

impl<T: Toy + Clone + 'static> BoxedClone for T {
    fn boxed(&self) -> Box<dyn Toy> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Toy> {
    fn clone(&self) -> Self {
        self.boxed()
    }
}

/// Lists the toys: each one's `[toy]` table, and its `fn(&mut Scene) -> Result<impl Toy, Error>`.
macro_rules! toys {
    ($($Settings:ty => $start:expr),* $(,)?) => {
        /// Teaches a loader each kind of `[toy]`.
        pub(crate) fn declare(loader: Loader) -> Loader {
            loader$(.table_kind::<$Settings>("toy"))*
        }

        /// Starts the toy that a scene asks for.
        pub(crate) fn start(scene: &mut Scene) -> Result<Option<Box<dyn Toy>>, Error> {
            let Some(kind) = kind(scene) else { return Ok(None) };
            play::flat(scene)?;
            $(if kind == <$Settings>::KIND {
                return Ok(Some(Box::new($start(scene)?)));
            })*
            Err(scene.error_at("toy.kind", format!("there is no toy called `{kind}`")))
        }
    };
}

toys! {
    instrument::Settings => instrument::Instrument::start,
    pong::Settings => pong::Pong::start,
    soundrop::Settings => soundrop::Soundrop::start,
}

/// The kind of toy that a scene asks for.
pub(crate) fn kind(scene: &Scene) -> Option<String> {
    Some(scene.get("toy.kind")?.as_text()?.to_owned())
}
