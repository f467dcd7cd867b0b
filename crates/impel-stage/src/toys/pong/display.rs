//! What Pong shows, as shapes and as words.

use impel::params::ParamType;
use impel::{Target, Vector, WallShape, World2};
use impel_picture::{Align, Color, Mark, Palette, SHAPE_CONTRAST, Text};

use super::Pong;
use super::court::{SIDES, inwards};
use super::settings::Player;
use crate::view::{Canvas, count, whereabouts};

impl Pong {
    /// The speed of the fastest ball in play.
    pub(super) fn rally_speed(&self) -> Option<f32> {
        let in_play = self.state.ball.iter().filter(|ball| ball.wait.is_none());
        in_play.map(|ball| ball.speed).reduce(f32::max)
    }

    fn player_name(&self, side: usize) -> String {
        match self.player(side) {
            Player::Keys => ["you: W and S", "you: Up and Down"][side].to_owned(),
            Player::Pointer => "you: the pointer".to_owned(),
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
        self.show_words(canvas);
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

    fn show_words(&self, canvas: &mut Canvas<'_>) {
        let (palette, lens, settings) = (canvas.palette, canvas.lens, &self.settings);
        let (right, top) = (settings.width / 2.0, settings.height / 2.0);
        // Places are in half courts, and sizes and room in half heights and half widths.
        let mut write = |words: &str, [x, y]: [f32; 2], [size, room]: [f32; 2], align, color| {
            let at = lens.project([x * right, y * top, 0.0]).unwrap_or_default();
            let text = Text::new(words, at, size * top * lens.scale(), color).aligned(align);
            canvas.frame.text(text.fitted(room * right * lens.scale()));
        };
        for side in [0, 1] {
            let (out, score) = (-inwards(side), self.state.team(side).score.to_string());
            let [inner, outer] = [[Align::Right, Align::Left], [Align::Left, Align::Right]][side];
            write(&score, [0.06 * out, 1.15], [0.22, 0.3], inner, palette.ink);
            write(&self.player_name(side), [out, 1.12], [0.075, 0.6], outer, palette.muted);
        }
        if let Some(winner) = self.state.winner() {
            let words = ["Left wins", "Right wins"][winner];
            write(words, [0.0, 0.5], [0.26, 1.5], Align::Center, palette.accent);
            write("Space starts a new match", [0.0, -0.4], [0.09, 1.5], Align::Center, palette.ink);
        }
        let shown = settings.twist.len().min(9);
        for (index, twist) in settings.twist.iter().take(shown).enumerate() {
            let (state, color) =
                if twist.enabled { (": on", palette.accent) } else { ("", palette.muted) };
            let (words, room) =
                (format!("{} {}{state}", index + 1, twist.name), 2.0 / shown as f32);
            let x = room * (index as f32 + 0.5) - 1.0;
            write(&words, [x, -1.09], [0.065, 0.96 * room], Align::Center, color);
        }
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
