//! A ball's life: the serve, hits, portals and goals.

use impel::{BodyId, Event, Hit, Party, Result, Vector, World2};
use impel_sound::arcade::Cue;

use super::Pong;
use super::court::inwards;
use super::players::chance;
use crate::toys::{Goal, Play, Side};

/// Seconds from a goal to the next serve.
pub(super) const SERVE_DELAY: f32 = 1.0;

/// A ball that goes this many court widths without meeting a paddle is stuck, and is served again.
const STUCK: f32 = 12.0;
/// The fewest seconds between two beeps, for a ball that rattles between a paddle and an edge.
const BEEP_GAP: f64 = 0.06;
/// Forces may bend a ball's path, and change its speed to between these shares of its own.
const LEEWAY: [f32; 2] = [0.85, 1.4];

impl Pong {
    /// From 0 at the speed of a serve to 1 at top speed.
    pub(super) fn pace(&self, speed: f32) -> f32 {
        let range = self.settings.top_speed - self.settings.serve_speed;
        if range > 0.0 {
            ((speed - self.settings.serve_speed) / range).clamp(0.0, 1.0)
        } else {
            0.0
        }
    }

    fn sound(&self, cue: Cue, time: f64, at: Vector<2>, speed: f32, play: &mut Play<'_>) {
        let pan = (1.6 * at.x() / self.settings.width).clamp(-0.8, 0.8);
        let notes = cue.notes(time, pan, self.pace(speed)).enumerate();
        play.notes.extend(notes.map(|(index, note)| (note, (index == 0).then_some(at.into()))));
    }

    fn body_of(&self, ball: usize, world: &World2) -> Option<BodyId> {
        Some(world.body(self.state.ball[ball].name.as_str())?.id())
    }

    /// Puts a ball on the centre spot, to be served in `seconds`.
    pub(super) fn rest(&mut self, ball: usize, seconds: f32, world: &mut World2) -> Result<()> {
        let Some(id) = self.body_of(ball, world) else { return Ok(()) };
        self.state.ball[ball].wait = Some(seconds);
        world.edit_body(id, |body| body.fixed().collide(false).velocity(Vector::ZERO).spin(0.0))?;
        world.set_position(id, Vector::ZERO)
    }

    /// Counts down to a ball's serve.
    pub(super) fn serve_when_due(&mut self, ball: usize, play: &mut Play<'_>) -> Result<()> {
        let world = play.world();
        let (id, state) = (self.body_of(ball, world), &mut self.state.ball[ball]);
        let (Some(id), Some(wait)) = (id, state.wait) else { return Ok(()) };
        state.wait = Some(wait - world.dt() as f32).filter(|left| *left > 0.0);
        if state.wait.is_some() {
            return Ok(());
        }
        let (mut random, speed) = (chance(world, 2 + ball), self.settings.serve_speed);
        let slant = random.between(0.15, 0.6) * if random.unit() < 0.5 { -1.0 } else { 1.0 };
        let ahead = if state.rightwards { speed } else { -speed };
        let velocity = Vector::from([ahead, 0.0]).rotate(slant * self.settings.max_angle);
        (state.speed, state.travelled, state.ported) = (speed, 0.0, false);
        let (collide, time) = (self.has_soft_paddles(), world.time());
        world.edit_body(id, |body| body.free().collide(collide).velocity(velocity))?;
        if self.state.ball.iter().filter(|ball| ball.wait.is_none()).count() == 1 {
            self.backing.restart();
        }
        self.sound(Cue::Serve, time, Vector::ZERO, speed, play);
        Ok(())
    }

    /// Applies the rules to a ball in play, after a step.
    pub(super) fn referee(&mut self, ball: usize, play: &mut Play<'_>) -> Result<()> {
        let id = self.body_of(ball, play.world());
        let Some(id) = id.filter(|_| self.state.ball[ball].wait.is_none()) else { return Ok(()) };
        for event in play.world().events().to_vec() {
            match event {
                Event::Hit(hit) if hit.body == id || hit.other == Party::Body(id) => {
                    self.bounce(ball, id, &hit, play)?;
                }
                Event::Cross(crossing) if crossing.body == id && crossing.entering => {
                    let mut portals = self.court.portals.iter();
                    let portal = portals.find(|(wall, _)| crossing.other == Party::Wall(*wall));
                    let Some(&(_, across)) = portal else { continue };
                    if !std::mem::replace(&mut self.state.ball[ball].ported, true) {
                        play.world().set_position(id, crossing.point + across)?;
                        let speed = self.state.ball[ball].speed;
                        self.sound(Cue::Serve, crossing.time, crossing.point + across, speed, play);
                    }
                }
                _ => {}
            }
        }
        let world = play.world();
        let Some(body) = world.body(id) else { return Ok(()) };
        let (at, velocity, dt) = (body.position(), body.velocity(), world.dt());
        let past = at.x().abs() - self.settings.width / 2.0 - self.settings.ball_radius;
        if past > 0.0 {
            let time = world.time() - f64::from(past / velocity.x().abs()).min(dt);
            return self.score(ball, usize::from(at.x() < 0.0), (time, at), play);
        }
        let (state, width) = (&mut self.state.ball[ball], self.settings.width);
        state.travelled += (state.speed * dt as f32).min(width);
        if state.travelled > STUCK * width {
            return self.rest(ball, SERVE_DELAY, world);
        }
        world.set_velocity(id, self.playable(at, velocity, self.state.ball[ball].speed))
    }

    /// The nearest velocity that is fast enough, not too steep, and not sliding along an edge.
    fn playable(&self, at: Vector<2>, velocity: Vector<2>, speed: f32) -> Vector<2> {
        let (way, now) = velocity.direction_and_length();
        let steepest = libm::sinf(self.settings.max_angle);
        let mut climb = way.y().clamp(-steepest, steepest);
        let touches = at.y().abs() > self.settings.height / 2.0 - 1.02 * self.settings.ball_radius;
        if touches && climb.abs() < 0.1 {
            climb = -0.1f32.copysign(at.y());
        }
        let kept = now.clamp(LEEWAY[0] * speed, LEEWAY[1] * speed);
        if (climb, kept) == (way.y(), now) {
            return velocity;
        }
        Vector::from([(1.0 - climb * climb).sqrt().copysign(way.x()), climb]) * kept
    }

    fn bounce(&mut self, ball: usize, id: BodyId, hit: &Hit<2>, play: &mut Play<'_>) -> Result<()> {
        let (other, before) = match hit.body == id {
            true => (hit.other, hit.velocity),
            false => (Party::Body(hit.body), hit.other_velocity),
        };
        let speed = self.state.ball[ball].speed;
        for (side, paddle) in self.court.paddles.iter().enumerate() {
            let is_face = other == Party::Wall(paddle.wall) && hit.normal.x() * inwards(side) > 0.2;
            let is_member = paddle.members.iter().any(|&member| other == Party::Body(member));
            if (is_face || is_member) && before.x() * inwards(side) < 0.0 {
                return self.strike(ball, id, side, hit, play);
            }
            if is_member {
                // On its way out, the ball ploughs through the rest of a soft paddle.
                let velocity = play.world().body(id).map_or(before, |body| body.velocity());
                let is_turned_back = velocity.x() * inwards(side) < 0.5 * speed;
                return play
                    .world()
                    .set_velocity(id, if is_turned_back { before } else { velocity });
            }
        }
        if hit.time - self.beeped >= BEEP_GAP {
            self.beeped = hit.time;
            self.sound(Cue::Wall, hit.time, hit.point, speed, play);
        }
        play.world().edit_body(id, |body| body.spin(0.0))
    }

    /// A paddle returns a ball: a little faster, and the steeper the further from its centre.
    fn strike(
        &mut self,
        ball: usize,
        id: BodyId,
        side: usize,
        hit: &Hit<2>,
        play: &mut Play<'_>,
    ) -> Result<()> {
        let (world, settings) = (play.world(), &self.settings);
        let wall = world.wall(self.court.paddles[side].wall);
        let sweep = wall.map_or(0.0, |wall| wall.velocity_at(hit.point).y());
        let middle = self.paddle_height(side, world) - sweep * (world.time() - hit.time) as f32;
        let off = (2.0 * (hit.point.y() - middle) / settings.paddle_length).clamp(-1.0, 1.0);
        let state = &mut self.state.ball[ball];
        let speed = (state.speed * settings.speed_gain).min(settings.top_speed.max(state.speed));
        (state.speed, state.travelled, state.ported) = (speed, 0.0, false);
        let (sin, cos) = libm::sincosf(off * settings.max_angle);
        let velocity = Vector::from([cos * inwards(side), sin]) * speed;
        let spin = -inwards(side) * settings.spin_gain * sweep / settings.paddle_speed;
        world.edit_body(id, |body| body.velocity(velocity).spin(spin))?;
        self.surprise(1 - side);
        self.sound(Cue::Paddle, hit.time, hit.point, speed, play);
        Ok(())
    }

    fn score(
        &mut self,
        ball: usize,
        scorer: usize,
        (time, at): (f64, Vector<2>),
        play: &mut Play<'_>,
    ) -> Result<()> {
        let team = self.state.team_mut(scorer);
        team.score = team.score.saturating_add(1);
        let has_won = self.settings.points_to_win > 0 && team.score >= self.settings.points_to_win;
        play.goals.push(Goal { time, scorer: [Side::Left, Side::Right][scorer] });
        let mouth = [(self.settings.width / 2.0).copysign(at.x()), at.y()].into();
        self.sound(if has_won { Cue::Win } else { Cue::Goal }, time, mouth, 0.0, play);
        self.state.ball[ball].rightwards = scorer == 0;
        if has_won {
            self.state.interval = Some(0.0);
            return self.rest_all(play.world());
        }
        self.rest(ball, SERVE_DELAY, play.world())
    }

    pub(super) fn rest_all(&mut self, world: &mut World2) -> Result<()> {
        let count = self.state.ball.len();
        (0..count).try_for_each(|ball| self.rest(ball, SERVE_DELAY * (1 + ball) as f32, world))
    }
}
