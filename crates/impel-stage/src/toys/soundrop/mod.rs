//! Soundrop: balls drop, bounce off lines that the player draws, and play a note at each bounce.
//!
//! The engine does all of that from plain scene data: emitters, walls, gravity and `[sound]`.
//! This toy is only an editor of the scene's text, so what is on screen is always an ordinary
//! scene file, and the host's undo works on it as on any other.

mod beat;
mod board;
mod controls;
mod draw;
mod keyboard;
mod pointer;
mod room;
mod script;

use impel::params::Params;
use impel::{Vector, World2};
use impel_picture::Palette;
use impel_scene::{Error, Scene};

use super::play::flat;
use super::{Control, Hint, Play, Toy};
use crate::view::Canvas;
use crate::{Action, Input, Pointer};
use board::{Board, Handle};
use controls::Knob;
use pointer::Drag;
use script::Script;

type Point = Vector<2>;

/// Balls drop from each emitter and play a note on each wall, and the player draws the walls.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(kind = "soundrop")]
pub(super) struct Settings {
    /// Whether the window shows buttons for its settings.
    #[param(default = true, no_builder)]
    controls: bool,
}

#[derive(Clone)]
pub(super) struct Soundrop {
    settings: Settings,
    board: Board,
    /// Each control that this scene has, with its value as shown.
    knobs: Vec<(Knob, String)>,
    /// The size of the host's canvas in points, once it has said.
    canvas: Option<Point>,
    /// The scene's text as this toy last saw it.
    text: String,
    /// The text from before the drag or the run of arrow keys that is changing it.
    unchanged: Option<String>,
    /// Whether that change is a run of arrow keys.
    is_nudging: bool,
    /// Counts the steps of undo.
    gesture: u64,
    selected: Option<Handle>,
    drag: Option<Drag>,
    /// Where the pointer is, and how far it reaches.
    hover: Option<(Point, f32)>,
    /// Where the keyboard draws, once it has been used.
    cursor: Option<Point>,
    /// Whether the keyboard is placing the end of a new line.
    is_drawing: bool,
}

impl Soundrop {
    pub fn start(scene: &mut Scene) -> Result<Self, Error> {
        let mut toy = Self {
            settings: Settings::new(),
            board: Board::around(flat(scene)?),
            knobs: Vec::new(),
            canvas: None,
            text: String::new(),
            unchanged: None,
            is_nudging: false,
            gesture: 0,
            selected: None,
            drag: None,
            hover: None,
            cursor: None,
            is_drawing: false,
        };
        toy.read(scene)?;
        Ok(toy)
    }

    fn read(&mut self, scene: &mut Scene) -> Result<(), Error> {
        self.settings = scene.read_table("toy")?.unwrap_or_default();
        scene.source().text().clone_into(&mut self.text);
        let script = Script::of(scene)?;
        self.board.read(&script);
        self.board.fill(self.canvas, &script, flat(scene)?)?;
        self.selected = self.selected.filter(|&handle| self.board.points(handle).is_some());
        let shown = |knob: Knob| Some((knob, knob.value(&script, self.selected)?));
        self.knobs = Knob::ALL.into_iter().filter_map(shown).collect();
        Ok(())
    }

    /// Changes the scene's text, as part of the gesture that is going on.
    fn edit<T>(
        &mut self,
        play: &mut Play<'_>,
        write: impl FnOnce(&mut Script) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut script = Script::of(play.scene)?;
        let outcome = write(&mut script)?;
        self.board.make_room(&mut script)?;
        self.unchanged.get_or_insert_with(|| self.text.clone());
        self.load(play, &script.text())?;
        Ok(outcome)
    }

    /// Makes the next edit a new step of undo.
    fn begin_gesture(&mut self) {
        self.unchanged = None;
        self.is_nudging = false;
        self.gesture += 1;
    }

    fn load(&mut self, play: &mut Play<'_>, text: &str) -> Result<(), Error> {
        if text != play.scene.source().text() {
            play.edit(text.to_owned())?;
            self.read(play.scene)?;
        }
        Ok(())
    }

    fn select(&mut self, handle: Option<Handle>, play: &mut Play<'_>) -> Result<(), Error> {
        self.selected = handle;
        self.read(play.scene)
    }

    fn let_go(&mut self) {
        (self.selected, self.drag, self.is_drawing) = (None, None, false);
    }

    /// Lets go, and takes back what a drag or a line that is being drawn has changed.
    fn give_up(&mut self, play: &mut Play<'_>) -> Result<(), Error> {
        let text = self.unchanged.take_if(|_| self.is_drawing || self.drag.is_some());
        self.let_go();
        text.map_or(Ok(()), |text| self.load(play, &text))
    }

    fn remove(&mut self, handle: Handle, play: &mut Play<'_>) -> Result<(), Error> {
        self.let_go();
        self.begin_gesture();
        self.edit(play, |script| script.remove(handle))
    }

    /// Moves what `handle` holds by `shift` from `origin`, as far as the board allows.
    fn shift(
        &mut self,
        (handle, origin): (Handle, &[Point]),
        shift: Point,
        play: &mut Play<'_>,
    ) -> Result<(), Error> {
        let Some(points) = self.board.shifted(handle, origin, shift) else { return Ok(()) };
        self.edit(play, |script| script.place(handle, &points))
    }

    /// Adds a line and selects its second end, unless it would be too short to pick up again.
    fn add_line(&mut self, ends: [Point; 2], play: &mut Play<'_>) -> Result<Option<Handle>, Error> {
        let ends = ends.map(|end| self.board.snap(end));
        if !self.board.is_long_enough(&ends) {
            return Ok(None);
        }
        let handle = Handle::End(self.edit(play, |script| script.add_line(ends))?, 1);
        self.select(Some(handle), play)?;
        Ok(Some(handle))
    }

    fn add_source(&mut self, at: Point, play: &mut Play<'_>) -> Result<(), Error> {
        let (at, radius) = (self.board.snap(at), self.board.ball_radius());
        self.let_go();
        let index = self.edit(play, |script| script.add_source(at, radius))?;
        self.select(Some(Handle::Source(index)), play)
    }

    /// Turns a setting up or down, or presses a button.
    fn work(&mut self, knob: Knob, is_up: bool, play: &mut Play<'_>) -> Result<(), Error> {
        let selected = self.selected;
        match knob {
            Knob::Source => self.add_source(self.board.free_spot(), play),
            Knob::Clear => {
                self.let_go();
                self.edit(play, Script::remove_lines)
            }
            _ => self.edit(play, |script| knob.turn(script, selected, is_up)),
        }
    }
}

impl Toy for Soundrop {
    fn configure(&mut self, scene: &mut Scene) -> Result<(), Error> {
        if scene.source().text() != self.text {
            // Someone else's edit may have renumbered what the player holds.
            self.let_go();
            self.begin_gesture();
        }
        beat::keep(scene)?;
        self.read(scene)
    }

    fn input(&mut self, input: Input, play: &mut Play<'_>) -> Result<(), Error> {
        match input {
            Input::Pointer(pointer) if pointer.is_first() => self.point(pointer, play),
            Input::Pointer(Pointer { action: Action::Press, .. }) => self.give_up(play),
            Input::Key(key) if key.down => self.press(key, play),
            Input::Resize(size) => {
                self.canvas = Some(Point::new(size.map(|side| side.max(1) as f32)));
                self.read(play.scene)
            }
            _ => Ok(()),
        }
    }

    fn draw(&self, world: &World2, canvas: &mut Canvas<'_>) {
        self.paint(world, canvas);
    }

    fn frame(&self, _: &World2) -> Option<[[f32; 2]; 2]> {
        Some([self.board.min.to_array(), self.board.max.to_array()])
    }

    fn describe(&self, world: &World2, palette: &Palette) -> String {
        self.tell(world, palette)
    }

    fn may_be_pinched(&self) -> bool {
        true
    }

    fn hints(&self) -> &'static [Hint] {
        keyboard::HINTS
    }

    fn controls(&self) -> Vec<Control> {
        let has_line = self.selected.and_then(Handle::line).is_some();
        let knobs = self.knobs.iter().filter(|_| self.settings.controls);
        let control = |(knob, value): &(Knob, String)| match knob.label() {
            (name, key) if knob.is_button() => Control::button(name, key),
            (_, key) if *knob == Knob::Instrument && has_line => {
                Control::setting("This line", key, value)
            }
            (name, key) => Control::setting(name, key, value),
        };
        knobs.map(control).collect()
    }

    fn gesture(&self) -> u64 {
        self.gesture
    }
}
