//! Pong. The engine moves everything; this is the referee, the scoreboard and the players.

mod choices;
mod court;
mod display;
mod players;
mod rally;
mod settings;
mod state;

use impel::World2;
use impel::params::{Params, Value};
use impel_picture::Palette;
use impel_scene::{Error, Scene};
use impel_sound::arcade::Backing;

use super::play::{blame, flat, read_settings};
use super::{Control, Hint, Play, Toy};
use crate::view::Canvas;
use crate::{Input, Key, KeyPress};
use court::Court;
use players::{Hands, chance};
use rally::SERVE_DELAY;
pub(super) use settings::Settings;
use state::{Ball, State};

const HINTS: &[Hint] = &[
    Hint::desk("W S", "left paddle"),
    Hint::desk("Up Down", "right paddle"),
    Hint::desk("Click", "take a paddle with the pointer"),
    Hint::desk("1-9", "twists"),
    Hint::desk("C", "next computer"),
    Hint::desk("N", "new match"),
    Hint::touch("Drag", "move a paddle"),
    Hint::touch("Two fingers", "two players"),
];

#[derive(Clone)]
pub(super) struct Pong {
    /// The settings as they are played, with the player's choices.
    settings: Settings,
    /// The settings as the scene's text has them.
    written: Settings,
    court: Court,
    state: State,
    hands: Hands,
    /// The height that each paddle's steering was last given.
    aimed: [Option<f32>; 2],
    backing: Backing,
    /// When a ball last beeped on a wall.
    beeped: f64,
}

impl Pong {
    pub fn start(scene: &mut Scene) -> Result<Self, Error> {
        let mut settings: Settings = read_settings(scene)?;
        let mut pong = Self {
            state: settings.state.take().unwrap_or_default(),
            court: arrange(&settings, scene)?,
            written: settings.clone(),
            settings,
            hands: Hands::default(),
            aimed: [None; 2],
            backing: Backing::default(),
            beeped: 0.0,
        };
        pong.muster_balls(flat(scene)?)?;
        Ok(pong)
    }

    /// Plays on with other settings.
    fn adopt(&mut self, settings: Settings, scene: &mut Scene) -> Result<(), Error> {
        self.court = arrange(&settings, scene)?;
        self.settings = settings;
        self.aimed = [None; 2];
        Ok(self.muster_balls(flat(scene)?)?)
    }

    fn has_soft_paddles(&self) -> bool {
        !self.court.paddles[0].members.is_empty()
    }

    /// Drops the balls that no longer take part, and lines up the new ones for a serve.
    fn muster_balls(&mut self, world: &mut World2) -> impel::Result<()> {
        let known = std::mem::take(&mut self.state.ball);
        for (index, name) in self.court.balls.clone().into_iter().enumerate() {
            let old = known.iter().find(|ball| ball.name == name);
            let rightwards = chance(world, 2 + index).unit() < 0.5;
            self.state.ball.push(old.cloned().unwrap_or(Ball { rightwards, ..Ball::new(&*name) }));
            match (old.map(|ball| ball.wait), world.body(name).map(|ball| ball.id())) {
                (None, _) => self.rest(index, SERVE_DELAY * (1 + index) as f32, world)?,
                (Some(None), Some(id)) => {
                    world.edit_body(id, |ball| ball.collide(self.has_soft_paddles()))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn new_match(&mut self, world: &mut World2) -> impel::Result<()> {
        (self.state.left.score, self.state.right.score, self.state.interval) = (0, 0, None);
        self.rest_all(world)
    }

    fn press(&mut self, key: Key, shift: bool, play: &mut Play<'_>) -> Result<(), Error> {
        let chosen = match key {
            Key::Space if self.state.winner().is_some() => return Ok(self.new_match(play.world())?),
            Key::Char('n') => return Ok(self.new_match(play.world())?),
            Key::Char('c') => self.settings.with_next_personality(shift),
            Key::Char(digit @ '1'..='9') => {
                self.settings.with_switched(digit as usize - '1' as usize)
            }
            _ => return Ok(()),
        };
        self.adopt(chosen, play.scene)
    }
}

fn arrange(settings: &Settings, scene: &mut Scene) -> Result<Court, Error> {
    Court::arrange(settings, flat(scene)?).map_err(|error| blame(scene, &error))
}

impl Toy for Pong {
    fn configure(&mut self, scene: &mut Scene) -> Result<(), Error> {
        let written: Settings = read_settings(scene)?;
        self.adopt(written.keeping_choices(&self.written, &self.settings), scene)?;
        self.written = written;
        Ok(())
    }

    fn input(&mut self, input: Input, play: &mut Play<'_>) -> Result<(), Error> {
        match input {
            Input::Pointer(pointer) => self.steer_by_pointer(pointer),
            Input::Key(KeyPress { key, down, shift, .. }) => {
                self.steer_by_key(key, down, play.world());
                if down {
                    self.press(key, shift, play)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn before_step(&mut self, play: &mut Play<'_>) -> Result<(), Error> {
        let (time, dt) = (play.world().time(), play.world().dt());
        for side in [0, 1] {
            self.move_paddle(side, play.world())?;
        }
        if self.state.winner().is_some() {
            return Ok(());
        }
        (0..self.state.ball.len()).try_for_each(|ball| self.serve_when_due(ball, play))?;
        if let Some(speed) = self.rally_speed().filter(|_| self.settings.music) {
            let mut notes = Vec::new();
            self.backing.advance(time, dt, self.pace(speed), &mut notes);
            play.notes.extend(notes.into_iter().map(|note| (note, None)));
        }
        Ok(())
    }

    fn after_step(&mut self, play: &mut Play<'_>) -> Result<(), Error> {
        Ok((0..self.state.ball.len()).try_for_each(|ball| self.referee(ball, play))?)
    }

    fn draw(&self, world: &World2, canvas: &mut Canvas<'_>) {
        self.show(world, canvas);
    }

    fn frame(&self, _: &World2) -> Option<[[f32; 2]; 2]> {
        // The margin shows the court's own lines.
        let [x, y] = [self.settings.width, self.settings.height].map(|side| 1.02 * side / 2.0);
        Some([[-x, -y], [x, y]])
    }

    fn may_stand_on_end(&self) -> bool {
        self.settings.width > self.settings.height
    }

    fn describe(&self, world: &World2, palette: &Palette) -> String {
        self.tell(world, palette)
    }

    fn hints(&self) -> &'static [Hint] {
        HINTS
    }

    fn controls(&self) -> Vec<Control> {
        self.settings.controls()
    }

    fn choices(&self) -> Vec<(String, Value)> {
        self.settings.choices(&self.written)
    }

    fn state(&self) -> Option<Value> {
        Some(self.state.to_value())
    }
}
