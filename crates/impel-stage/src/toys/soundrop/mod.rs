//! Soundrop: balls drop, bounce off lines that the player draws, and play a note at each bounce.
//!
//! The engine does all of that from plain scene data: emitters, walls, gravity and `[sound]`.
//! This toy is only an editor of the scene's text, so what is on screen is always an ordinary
//! scene file, and undoing is going back to an older text.

mod beat;
mod board;
mod controls;
mod draw;
mod history;
mod keyboard;
mod pointer;
mod script;
mod strip;

use impel::params::Params;
use impel::{Vector, World2};
use impel_picture::Palette;
use impel_scene::{Error, Scene};

use super::play::flat;
use super::{Play, Toy};
use crate::Input;
use crate::view::Canvas;
use board::{Board, Handle};
use controls::Control;
use history::{Change, History};
use pointer::Gesture;
use script::Script;

type Point = Vector<2>;

/// Balls drop from each emitter and play a note on each wall, and the player draws the walls.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(kind = "soundrop")]
pub(super) struct Settings {
    /// Whether to show the strip of controls under the board.
    #[param(default = true, no_builder)]
    controls: bool,
}

#[derive(Clone)]
pub(super) struct Soundrop {
    settings: Settings,
    board: Board,
    /// Each control that this scene has, with its value as shown.
    controls: Vec<(Control, String)>,
    /// The size of the host's canvas in points, once it has said.
    canvas: Option<Point>,
    history: History,
    selected: Option<Handle>,
    gesture: Option<Gesture>,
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
            controls: Vec::new(),
            canvas: None,
            history: History::new(scene.source().text()),
            selected: None,
            gesture: None,
            hover: None,
            cursor: None,
            is_drawing: false,
        };
        toy.read(scene)?;
        Ok(toy)
    }

    fn read(&mut self, scene: &mut Scene) -> Result<(), Error> {
        self.settings = scene.read_table("toy")?.unwrap_or_default();
        let script = Script::of(scene)?;
        self.board.read(&script, flat(scene)?);
        self.selected = self.selected.filter(|&handle| self.board.points(handle).is_some());
        let shown = |control: Control| Some((control, control.value(&script, self.selected)?));
        self.controls = Control::ALL.into_iter().filter_map(shown).collect();
        Ok(())
    }

    /// Changes the scene's text, as a step that can be undone.
    fn edit<T>(
        &mut self,
        play: &mut Play<'_>,
        change: Change,
        write: impl FnOnce(&mut Script) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut script = Script::of(play.scene)?;
        let outcome = write(&mut script)?;
        let text = script.text();
        self.load(play, &text)?;
        self.history.record(&text, change);
        Ok(outcome)
    }

    fn load(&mut self, play: &mut Play<'_>, text: &str) -> Result<(), Error> {
        if text != play.scene.source().text() {
            play.edit(text.to_owned())?;
            self.read(play.scene)?;
        }
        Ok(())
    }

    /// Goes one step back or forward through the history.
    fn travel(&mut self, play: &mut Play<'_>, is_forward: bool) -> Result<(), Error> {
        let mut history = self.history.clone();
        let Some(text) = history.travel(is_forward) else { return Ok(()) };
        self.let_go();
        self.load(play, &text)?;
        self.history = history;
        Ok(())
    }

    fn select(&mut self, handle: Option<Handle>, play: &mut Play<'_>) -> Result<(), Error> {
        self.selected = handle;
        self.read(play.scene)
    }

    fn let_go(&mut self) {
        (self.selected, self.gesture, self.is_drawing) = (None, None, false);
    }

    fn remove(&mut self, handle: Handle, play: &mut Play<'_>) -> Result<(), Error> {
        self.let_go();
        self.edit(play, Change::Whole, |script| script.remove(handle))
    }

    /// Moves what `handle` holds by `shift` from `origin`, as far as the board allows.
    fn shift(
        &mut self,
        (handle, origin): (Handle, &[Point]),
        shift: Point,
        play: &mut Play<'_>,
    ) -> Result<(), Error> {
        let Some(points) = self.board.shifted(handle, origin, shift) else { return Ok(()) };
        self.edit(play, Change::Part, |script| script.place(handle, &points))
    }

    /// Adds a line and selects its second end, unless it would be too short to pick up again.
    fn add_line(&mut self, ends: [Point; 2], play: &mut Play<'_>) -> Result<Option<Handle>, Error> {
        let ends = ends.map(|end| self.board.snap(end));
        if !self.board.is_long_enough(&ends) {
            return Ok(None);
        }
        let handle = Handle::End(self.edit(play, Change::Part, |script| script.add_line(ends))?, 1);
        self.select(Some(handle), play)?;
        Ok(Some(handle))
    }

    fn add_source(&mut self, at: Point, play: &mut Play<'_>) -> Result<(), Error> {
        let (at, radius) = (self.board.snap(at), self.board.ball_radius());
        self.let_go();
        let index = self.edit(play, Change::Whole, |script| script.add_source(at, radius))?;
        self.select(Some(Handle::Source(index)), play)
    }

    /// Works a control: turns a setting up or down, or presses a button.
    fn work(&mut self, control: Control, is_up: bool, play: &mut Play<'_>) -> Result<(), Error> {
        let selected = self.selected;
        match control {
            Control::Undo | Control::Redo => self.travel(play, control == Control::Redo),
            Control::Source => self.add_source(self.board.free_spot(), play),
            Control::Clear => {
                self.let_go();
                self.edit(play, Change::Whole, Script::remove_lines)
            }
            _ => self.edit(play, Change::Whole, |script| control.turn(script, selected, is_up)),
        }
    }
}

impl Toy for Soundrop {
    fn configure(&mut self, scene: &mut Scene) -> Result<(), Error> {
        if scene.source().text() != self.history.now() {
            // Someone else's edit may have renumbered what the player holds.
            self.let_go();
            let time = flat(scene)?.time();
            self.history.record(scene.source().text(), Change::Outside(time));
        }
        beat::keep(scene)?;
        self.read(scene)
    }

    fn input(&mut self, input: Input, play: &mut Play<'_>) -> Result<(), Error> {
        match input {
            Input::Pointer(pointer) => self.point(pointer, play),
            Input::Key(key) if key.down => self.press(key, play),
            Input::Resize(size) => {
                self.canvas = Some(Point::new(size.map(|side| side.max(1) as f32)));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn draw(&self, world: &World2, canvas: &mut Canvas<'_>) {
        self.paint(world, canvas);
    }

    fn frame(&self, _: &World2) -> Option<[[f32; 2]; 2]> {
        Some([self.foot().to_array(), self.board.max.to_array()])
    }

    fn describe(&self, world: &World2, palette: &Palette) -> String {
        self.tell(world, palette)
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        keyboard::KEYS
    }
}
