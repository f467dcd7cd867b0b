//! Pong. The engine moves everything; this is the referee, the scoreboard and the players.

mod court;
mod display;
mod players;
mod rally;
mod settings;
mod state;

use impel::World2;
use impel::params::{ParamType, Params, Value};
use impel_picture::Palette;
use impel_scene::{Document, Error, Scene};
use impel_sound::arcade::Backing;

use super::play::{blame, flat, read_settings};
use super::{Play, Toy};
use crate::view::Canvas;
use crate::{Input, Key, KeyPress};
use court::Court;
use players::{Controls, chance};
use rally::SERVE_DELAY;
use settings::Personality;
pub(super) use settings::Settings;
use state::{Ball, State};

#[derive(Clone)]
pub(super) struct Pong {
    settings: Settings,
    court: Court,
    state: State,
    controls: Controls,
    /// The height that each paddle's steering was last given.
    aimed: [Option<f32>; 2],
    backing: Backing,
    /// When a ball last beeped on a wall.
    beeped: f64,
}

impl Pong {
    pub fn start(scene: &mut Scene) -> Result<Self, Error> {
        let (mut settings, court) = arrange(scene)?;
        let state = settings.state.take().unwrap_or_default();
        let (controls, backing) = Default::default();
        let mut pong =
            Self { settings, court, state, controls, aimed: [None; 2], backing, beeped: 0.0 };
        pong.muster_balls(flat(scene)?)?;
        Ok(pong)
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

    /// Settings that a key changes are changed in the scene's text, where saving finds them.
    fn press(&mut self, key: Key, play: &mut Play<'_>) -> Result<(), Error> {
        let changes = match key {
            Key::Space if self.state.interval.is_some() => return Ok(self.new_match(play.world())?),
            Key::Char('n') => return Ok(self.new_match(play.world())?),
            Key::Char('c') => {
                let all = [Personality::Rookie, Personality::Steady, Personality::Shark];
                let next = all[(self.settings.right_personality as usize + 1) % all.len()];
                court::SIDES.map(|side| (format!("toy.{side}_personality"), next.write())).to_vec()
            }
            Key::Char(digit @ '1'..='9') => {
                let index = digit as usize - '1' as usize;
                let Some(chosen) = self.settings.twist.get(index) else { return Ok(()) };
                let rivals = self.settings.twist.iter().enumerate().filter(|(other, twist)| {
                    let clash = !chosen.paddles.is_empty() && !twist.paddles.is_empty();
                    clash && twist.enabled && *other != index
                });
                let switches =
                    rivals.map(|(other, _)| (other, false)).chain([(index, !chosen.enabled)]);
                switches
                    .map(|(index, on)| (format!("toy.twist[{index}].enabled"), on.write()))
                    .collect()
            }
            _ => return Ok(()),
        };
        let mut document = Document::parse(play.scene.source().text())?;
        for (path, value) in changes {
            value.map_or(Ok(()), |value| document.set(&path, value))?;
        }
        play.edit(document.to_string())
    }
}

fn arrange(scene: &mut Scene) -> Result<(Settings, Court), Error> {
    let settings: Settings = read_settings(scene)?;
    let court = Court::arrange(&settings, flat(scene)?).map_err(|error| blame(scene, &error))?;
    Ok((settings, court))
}

impl Toy for Pong {
    fn configure(&mut self, scene: &mut Scene) -> Result<(), Error> {
        (self.settings, self.court) = arrange(scene)?;
        self.aimed = [None; 2];
        Ok(self.muster_balls(flat(scene)?)?)
    }

    fn input(&mut self, input: Input, play: &mut Play<'_>) -> Result<(), Error> {
        match input {
            Input::Pointer(pointer) => self.steer_by_pointer(pointer),
            Input::Key(KeyPress { key, down, .. }) => {
                self.steer_by_key(key, down, play.world());
                if down {
                    self.press(key, play)?;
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
        if let Some(left) = &mut self.state.interval {
            *left -= dt as f32;
            return Ok(if *left > 0.0 { Ok(()) } else { self.new_match(play.world()) }?);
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
        let (x, y) = (self.settings.width / 2.0, self.settings.height / 2.0);
        // The scores go above the court, and the twists below it.
        Some([[-1.02 * x, -1.17 * y], [1.02 * x, 1.29 * y]])
    }

    fn describe(&self, world: &World2, palette: &Palette) -> String {
        self.tell(world, palette)
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("W S", "left paddle"),
            ("Up Down", "right paddle"),
            ("Click", "take a paddle with the pointer"),
            ("1-9", "twists"),
            ("C", "next computer"),
            ("N", "new match"),
        ]
    }

    fn state(&self) -> Option<Value> {
        Some(Value::table([("state", self.state.to_value())]))
    }
}
