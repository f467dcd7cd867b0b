//! What Pong shows, as shapes and as words.

use impel::params::ParamType;
use impel::{Target, Vector, WallShape, World2};
use impel_picture::{Align, Color, Mark, Palette, SHAPE_CONTRAST, Text};

use super::Pong;
use super::court::{SIDES, inwards};
use super::settings::Player;
use crate::view::{Canvas, LEGIBLE, count, whereabouts};

impl Pong {
    /// The speed of the fastest ball in play.
    pub(super) fn rally_speed(&self) -> Option<f32> {
        let in_play = self.state.ball.iter().filter(|ball| ball.wait.is_none());
        in_play.map(|ball| ball.speed).reduce(f32::max)
    }

    fn player_name(&self, side: usize) -> String {
        match self.player(side) {
            Player::Keys => ["you: W and S", "you: Up and Down"][side].to_owned(),
            Player::Pointer => "you".to_owned(),
            Player::Random => "chance".to_owned(),
            Player::Computer => format!("computer ({})", self.settings.personality(side).name()),
        }
    }

    pub(super) fn show(&self, world: &World2, canvas: &mut Canvas<'_>) {
        let (palette, scale, settings) = (canvas.palette, canvas.lens.scale(), &self.settings);
        let top = settings.height / 2.0;
        let paint = palette.muted.faintest(palette.background, SHAPE_CONTRAST);
        canvas.dashed([[0.0, top], [0.0, -top]], 1.5, 7.0, paint);
        // The centre circle swells with the backing track's beat.
        let is_beating = settings.music && !canvas.shot.still && self.rally_speed().is_some();
        let beat = if is_beating { self.backing.pulse() } else { 0.0 };
        let radius = 0.2 * top * scale * (1.0 + 0.08 * beat * beat);
        let (center, unit) = (canvas.pixel([0.0, 0.0]), canvas.unit);
        canvas.frame.mark(Mark::ring(center, radius, 1.5 * unit, paint));
        self.show_hazards(world, canvas);
        self.show_scores(canvas);
        canvas.world();

        for (side, paddle) in self.court.paddles.iter().enumerate() {
            let Some(wall) = world.wall(paddle.wall).filter(|_| paddle.members.is_empty()) else {
                continue;
            };
            let earlier = (1.0 - canvas.shot.between) * world.dt() as f32;
            let middle = wall.position() - wall.velocity_at(wall.position()) * earlier;
            let half = Vector::from([settings.paddle_thickness(), settings.paddle_length]) / 2.0;
            let [low, high] = [middle - half, middle + half].map(|corner| canvas.pixel(corner));
            canvas.frame.mark(Mark::rectangle(low, high, palette.nth(side)));
        }
        self.show_winner(canvas);
    }

    /// Black holes are the point sources of the twists' forces. Portals get a halo.
    fn show_hazards(&self, world: &World2, canvas: &mut Canvas<'_>) {
        let (palette, size) = (canvas.palette, self.settings.ball_radius * canvas.lens.scale());
        for hole in self.holes(world) {
            let at = canvas.pixel(hole);
            canvas.frame.mark(Mark::glow(at, 11.0 * size, palette.nth(2).faded(0.8)));
            canvas.frame.mark(Mark::disc(at, 2.6 * size, Color::BLACK));
            canvas.frame.mark(Mark::ring(at, 2.6 * size, 1.5 * canvas.unit, palette.nth(2)));
        }
        for wall in self.court.portals.iter().filter_map(|(wall, _)| world.wall(*wall)) {
            let WallShape::Round { center, radius } = wall.shape() else { continue };
            let (at, radius) = (canvas.pixel(center), radius * canvas.lens.scale());
            canvas.frame.mark(Mark::glow(at, 1.7 * radius, palette.nth(3).faded(0.6)));
        }
    }

    fn holes(&self, world: &World2) -> Vec<Vector<2>> {
        let twists = self.settings.twist.iter().filter(|twist| twist.enabled);
        let forces = twists.flat_map(|twist| &twist.forces);
        let sources = forces.filter_map(|name| {
            match Target::read(world.force(world.find_force(name)?)?.to_value().get("source")?) {
                Ok(Target::Point(point)) => Some(point),
                _ => None,
            }
        });
        sources.collect()
    }

    /// Writes at a place that is given in half courts, with a size in halves of the court's height.
    fn write(
        &self,
        words: &str,
        [x, y]: [f32; 2],
        size: f32,
        color: Color,
        canvas: &mut Canvas<'_>,
    ) {
        let (right, top) = (self.settings.width / 2.0, self.settings.height / 2.0);
        let size = (size * top * canvas.lens.scale()).max(LEGIBLE);
        let text = Text::new(words, canvas.pixel([x * right, y * top]), size, color);
        canvas.frame.text(text.aligned(Align::Center));
    }

    fn show_scores(&self, canvas: &mut Canvas<'_>) {
        let palette = canvas.palette;
        // Text is never turned, so a court on end has room for a name only across its middle.
        let name_height = if canvas.lens.is_on_end() { 0.0 } else { 0.84 };
        for side in [0, 1] {
            let (out, score) = (-inwards(side), self.state.team(side).score.to_string());
            self.write(&score, [0.12 * out, 0.82], 0.22, palette.ink, canvas);
            let name = self.player_name(side);
            self.write(&name, [0.56 * out, name_height], 0.075, palette.muted, canvas);
        }
    }

    fn show_winner(&self, canvas: &mut Canvas<'_>) {
        let Some(winner) = self.state.winner() else { return };
        let (words, place) = match canvas.lens.is_on_end() {
            true => (["Bottom wins", "Top wins"], [0.3, 0.0]),
            false => (["Left wins", "Right wins"], [0.0, 0.42]),
        };
        self.write(words[winner], place, 0.26, canvas.palette.accent, canvas);
        let below = place.map(|part| -part);
        self.write("Choose New match to play again", below, 0.09, canvas.palette.ink, canvas);
    }

    pub(super) fn tell(&self, world: &World2, palette: &Palette) -> String {
        let (settings, state) = (&self.settings, &self.state);
        let mut told = vec![format!("Left {}, right {}.", state.left.score, state.right.score)];
        if let Some(winner) = state.winner() {
            told.push(format!("The {} side has won. Space starts a new match.", SIDES[winner]));
        }
        for (side, name) in SIDES.into_iter().enumerate() {
            let third = (1.5 - 3.0 * self.paddle_height(side, world) / settings.height) as usize;
            let place = ["high", "in the middle", "low"][third.min(2)];
            let (color, player) = (palette.nth(side).word(), self.player_name(side));
            told.push(format!("The {name} paddle, {color}, is {place}, played by {player}."));
        }
        let in_play = state.ball.iter().filter(|ball| ball.wait.is_none());
        let balls: Vec<_> = in_play.filter_map(|ball| world.body(ball.name.as_str())).collect();
        told.push(format!("{} in play.", count(balls.len(), "ball")));
        for ball in balls.iter().take(3) {
            let at = ball.position();
            let place =
                whereabouts([0.5 + at.x() / settings.width, 0.5 - at.y() / settings.height]);
            told.push(format!(
                "One is {place}, going {}.",
                SIDES[usize::from(ball.velocity().x() > 0.0)]
            ));
        }
        let on: Vec<_> =
            settings.twist.iter().filter(|twist| twist.enabled).map(|twist| &*twist.name).collect();
        if !on.is_empty() {
            told.push(format!("Twists: {}.", on.join(", ")));
        }
        told.join(" ")
    }
}
