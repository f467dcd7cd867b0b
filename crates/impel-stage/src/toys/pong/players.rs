//! Who moves a paddle: keys, the pointer, the computer or chance. Each only names a height, and
//! the same steering takes the paddle there, so the computer has no better paddle than a person.

use impel::{Random, Result, Vector, World2};

use super::Pong;
use super::court::inwards;
use super::settings::{Personality, Player};
use crate::{Action, Key, Pointer};

/// Each side's keys for up and down.
const KEYS: [[Key; 2]; 2] = [[Key::Char('w'), Key::Char('s')], [Key::Up, Key::Down]];
/// Seconds for which a paddle glides on after its key is let go. It is the least that a tap does.
const GLIDE: f32 = 0.04;

/// What the people at each side are doing.
#[derive(Clone, Debug, Default)]
pub(super) struct Hands {
    held: [[bool; 2]; 2],
    /// Whether its half has been clicked or touched since its keys were last used.
    is_pointed: [bool; 2],
    /// The finger that is down on it. The mouse, which is 0, keeps a side after its click.
    finger: [Option<u8>; 2],
}

struct Temper {
    /// Seconds from one look at the ball to the next.
    reaction: f32,
    /// The r.m.s. error at the speed of a serve, in half paddles. It grows with the speed.
    error: f32,
    /// Whether it allows for bounces off the top and bottom.
    foresight: bool,
    /// How far from its centre it tries to hit, in half paddles, to send the ball past the other side.
    cunning: f32,
}

impl Personality {
    fn temper(self) -> Temper {
        match self {
            Self::Rookie => Temper { reaction: 0.3, error: 0.7, foresight: false, cunning: 0.0 },
            Self::Steady => Temper { reaction: 0.2, error: 0.45, foresight: true, cunning: 0.0 },
            Self::Shark => Temper { reaction: 0.1, error: 0.2, foresight: true, cunning: 0.45 },
        }
    }
}

impl Pong {
    /// Who has a side's paddle at this moment.
    pub(super) fn player(&self, side: usize) -> Player {
        match self.settings.player(side) {
            Player::Keys | Player::Pointer
                if self.settings.takeover > 0.0 && self.state.team(side).attention <= 0.0 =>
            {
                Player::Computer
            }
            Player::Keys if self.hands.is_pointed[side] => Player::Pointer,
            player => player,
        }
    }

    fn is_human(&self, side: usize) -> bool {
        matches!(self.settings.player(side), Player::Keys | Player::Pointer)
    }

    pub(super) fn paddle_height(&self, side: usize, world: &World2) -> f32 {
        world.wall(self.court.paddles[side].wall).map_or(0.0, |wall| wall.position().y())
    }

    pub(super) fn steer_by_key(&mut self, key: Key, down: bool, world: &World2) {
        for side in [0, 1] {
            let way = KEYS[side].iter().position(|known| *known == key);
            let Some(way) = way.filter(|_| self.is_human(side)) else { continue };
            let was_down = std::mem::replace(&mut self.hands.held[side][way], down);
            self.hands.is_pointed[side] = false;
            self.hands.finger[side] = None;
            if was_down && !down {
                let glide = [GLIDE, -GLIDE][way] * self.settings.paddle_speed;
                self.state.team_mut(side).goal = self.paddle_height(side, world) + glide;
            }
            self.state.team_mut(side).attention = self.settings.takeover;
        }
    }

    pub(super) fn steer_by_pointer(&mut self, pointer: Pointer) {
        let Pointer { action, at: [x, y], finger, .. } = pointer;
        if action == Action::Press || (action == Action::Release && finger > 0) {
            self.hands.finger.iter_mut().for_each(|own| _ = own.take_if(|own| *own == finger));
        }
        if action == Action::Press {
            let side = usize::from(x > 0.0);
            self.hands.finger[side] = Some(finger);
            self.hands.is_pointed[side] = true;
        }
        for side in [0, 1].into_iter().filter(|_| matches!(action, Action::Move | Action::Press)) {
            let holds =
                |side: usize| self.is_human(side) && self.hands.finger[side] == Some(finger);
            // A side that is set to the pointer follows any but the other player's finger.
            let is_spare = finger == 0 || !holds(1 - side);
            if holds(side) || (self.settings.player(side) == Player::Pointer && is_spare) {
                let team = self.state.team_mut(side);
                (team.goal, team.attention) = (y, self.settings.takeover);
            }
        }
    }

    /// Lets a side's player choose a height, and moves its paddle for the coming step.
    pub(super) fn move_paddle(&mut self, side: usize, world: &mut World2) -> Result<()> {
        let (dt, travel) = (world.dt() as f32, self.settings.paddle_travel());
        let [up, down] = self.hands.held[side].map(|held| held && self.is_human(side));
        let (player, now) = (self.player(side), self.paddle_height(side, world));
        let is_touched = self.hands.finger[side].is_some_and(|finger| finger > 0);
        let team = self.state.team_mut(side);
        // A finger that rests on the screen is not idle.
        team.attention =
            if is_touched { self.settings.takeover } else { (team.attention - dt).max(0.0) };
        team.blink = (team.blink - dt).max(0.0);
        if up || down {
            team.attention = self.settings.takeover;
            team.goal = if up == down { now } else { [travel, -travel][usize::from(down)] };
        } else if team.blink == 0.0 && player == Player::Random {
            (team.goal, team.blink) = (chance(world, side).between(-travel, travel), 0.5);
        } else if team.blink == 0.0 && player == Player::Computer {
            self.look(side, world);
        }

        let paddle = &self.court.paddles[side];
        let goal = self.state.team(side).goal.clamp(-travel, travel);
        if self.aimed[side].replace(goal) != Some(goal) {
            let target = Vector::from([self.settings.paddle_x(side), goal]);
            world.set_force_param(paddle.steering, "target", target)?;
        }
        let next = world
            .body(paddle.body)
            .map_or(now, |body| (body.position() + body.velocity() * dt).y());
        let velocity = [0.0, (next.clamp(-travel, travel) - now) / dt];
        world.edit_wall(paddle.wall, |wall| wall.velocity(velocity))?;
        for &member in &paddle.members {
            if world.body(member).is_some_and(|member| member.is_fixed()) {
                world.set_velocity(member, velocity)?;
            }
        }
        Ok(())
    }

    /// The computer looks at the ball that will come soonest, and goes where it expects that.
    fn look(&mut self, side: usize, world: &World2) {
        let (settings, temper) = (&self.settings, self.settings.personality(side).temper());
        let face = settings.paddle_x(side) + inwards(side) * 1.8 * settings.ball_radius;
        let coming = self.state.ball.iter().filter_map(|ball| {
            let body = world.body(ball.name.as_str())?;
            let seconds = (face - body.position().x()) / body.velocity().x();
            (body.velocity().x() * inwards(side) < 0.0 && seconds >= 0.0).then_some((seconds, body))
        });
        let soonest = coming.min_by(|a, b| a.0.total_cmp(&b.0));
        let away = if self.paddle_height(1 - side, world) > 0.0 { -1.0 } else { 1.0 };
        let team = self.state.team_mut(side);
        team.blink = temper.reaction;
        let Some((seconds, ball)) = soonest else {
            (team.goal, team.misjudged) = (0.0, None);
            return;
        };
        let room = settings.height / 2.0 - settings.ball_radius;
        let straight = ball.position().y() + ball.velocity().y() * seconds;
        let folded = ((straight - room).rem_euclid(4.0 * room) - 2.0 * room).abs() - room;
        let expected = if temper.foresight { folded } else { straight.clamp(-room, room) };
        let misjudged = *team.misjudged.get_or_insert_with(|| chance(world, side).normal());
        let haste = (0.5 + 0.5 * ball.velocity().length() / settings.serve_speed).min(10.0);
        let off = misjudged * temper.error * haste - away * temper.cunning;
        team.goal = expected + off * settings.paddle_length / 2.0;
    }

    /// After the other side's hit, a side takes its reaction time to see where the ball has gone.
    pub(super) fn surprise(&mut self, side: usize) {
        let reaction = self.settings.personality(side).temper().reaction;
        let team = self.state.team_mut(side);
        (team.blink, team.misjudged) = (reaction, None);
    }
}

/// Random numbers that go by the seed, the step and `who` alone, so that there are none to save.
pub(super) fn chance(world: &World2, who: usize) -> Random {
    Random::new(world.seed())
        .fork(u64::from_be_bytes(*b"toy:pong"))
        .fork(world.steps())
        .fork(who as u64)
}
