//! Draws the arena and its bodies, and changes nothing in the game.

use chase::arena::{HALF_SIZE, PILLARS, WALLS};
use chase::game::{BLAST_STEPS, Game};
use chase::{enemies, flail, grenades, pickups, player, turrets, vec};
use impel::{BodyId, BodyView};
use macroquad::prelude::*;

// The room is dim, the horde is hot, and the player's side is cool or white.
pub const NIGHT: Color = Color::from_hex(0x090c18);
const FLOOR: Color = Color::from_hex(0x141a2e);
const FLOOR_IN_REWIND: Color = Color::from_hex(0x2a1640);
pub const STONE: Color = Color::from_hex(0x3a4570);
const NEAR_RUNNER: Color = Color::from_hex(0xffb040);
const FAR_RUNNER: Color = Color::from_hex(0xd8502c);
const BRUTE: Color = Color::from_hex(0xff2e6a);
pub const FRIEND: Color = Color::from_hex(0x56d6e0);
pub const HEALTH: Color = Color::from_hex(0x8ce07a);

/// Room above and below the arena for a line of captions, in pixels.
pub const MARGIN: f32 = 36.0;
/// It divides both sides of the arena, so every tile is whole.
const TILE: usize = 6;

/// Fits the arena into the window, with y up.
pub fn camera() -> Camera2D {
    let half_screen = vec2(screen_width(), screen_height()) / 2.0;
    let scale = ((half_screen - Vec2::Y * MARGIN) / HALF_SIZE).min_element();
    Camera2D { zoom: vec2(scale, -scale) / half_screen, ..Default::default() }
}

/// `fraction` is how far the frame is from one step to the next.
pub fn frame(game: &Game, fraction: f32, rewinding: bool) {
    clear_background(NIGHT);
    set_camera(&camera());
    room(if rewinding { FLOOR_IN_REWIND } else { FLOOR });
    let view = View { game, fraction };
    view.horde();
    view.pickups();
    view.turrets();
    view.shots();
    view.blasts();
    view.flail();
    view.player();
    set_default_camera();
}

fn room(floor: Color) {
    let Vec2 { x: right, y: top } = HALF_SIZE;
    draw_rectangle(-right, -top, 2.0 * right, 2.0 * top, floor);
    let seam = STONE.with_alpha(0.25);
    for x in (-right as i32..=right as i32).step_by(TILE) {
        line(vec2(x as f32, -top), vec2(x as f32, top), 0.1, seam);
    }
    for y in (-top as i32..=top as i32).step_by(TILE) {
        line(vec2(-right, y as f32), vec2(right, y as f32), 0.1, seam);
    }
    for (shift, color) in [(vec2(0.4, -0.5), NIGHT), (Vec2::ZERO, STONE)] {
        for (low, high) in WALLS {
            draw_rectangle(low.x + shift.x, low.y + shift.y, high.x - low.x, high.y - low.y, color);
        }
    }
    for (center, radius) in PILLARS {
        disc(center + vec2(0.4, -0.5), radius, NIGHT);
        disc(center, radius, STONE);
        disc(center, radius - 0.4, blend(STONE, floor, 0.4));
    }
}

/// The game as it is at one moment between two steps.
struct View<'a> {
    game: &'a Game,
    fraction: f32,
}

impl View<'_> {
    fn place(&self, id: BodyId) -> Vec2 {
        self.game.world.interpolated_position(id, self.fraction).map_or(Vec2::ZERO, vec)
    }

    fn horde(&self) {
        let player = self.place(self.game.player);
        for enemy in self.game.world.bodies_in("enemies") {
            let at = self.place(enemy.id());
            let ahead = vec(enemy.heading()) * enemy.radius();
            let (nose, tail) = (at + ahead * 1.5, at - ahead);
            let color = enemy_color(enemy, at.distance(player));
            draw_triangle(nose, tail + ahead.perp(), tail - ahead.perp(), color);
        }
    }

    fn pickups(&self) {
        for pickup in self.game.world.bodies_in("pickups") {
            let color = match pickup.data() {
                pickups::HEALTH => HEALTH,
                pickups::GRENADES => GOLD,
                _ => FRIEND,
            };
            let at = self.place(pickup.id());
            draw_poly(at.x, at.y, 4, pickup.radius() * 1.3, 0.0, NIGHT);
            draw_poly(at.x, at.y, 4, pickup.radius(), 0.0, color);
        }
    }

    fn turrets(&self) {
        for walker in self.game.world.bodies_in("walkers") {
            disc(self.place(walker.id()), walker.radius(), FRIEND.with_alpha(0.6));
        }
        for turret in self.game.world.bodies_in("turrets") {
            let at = self.place(turret.id());
            let target = turrets::target(&self.game.world, at);
            let aim = target.map_or(Vec2::Y, |enemy| self.place(enemy) - at);
            draw_poly(at.x, at.y, 6, turret.radius() * 1.3, 0.0, NIGHT);
            draw_poly(at.x, at.y, 6, turret.radius(), 0.0, FRIEND);
            line(at, at + aim.normalize_or_zero() * 1.5, 0.35, WHITE);
        }
    }

    fn shots(&self) {
        for bullet in self.game.world.bodies_in("bullets") {
            let at = self.place(bullet.id());
            let streak = vec(bullet.velocity()).normalize_or_zero() * 1.2;
            line(at - streak, at, bullet.radius(), FRIEND);
            disc(at, bullet.radius(), WHITE);
        }
        for grenade in self.game.world.bodies_in("grenades") {
            disc(self.place(grenade.id()), grenade.radius(), GOLD);
        }
    }

    fn blasts(&self) {
        for &(center, step) in &self.game.blasts {
            let age = (self.game.world.steps() - step) as f32 / BLAST_STEPS as f32;
            let radius = grenades::REACH * age.sqrt();
            disc(center, radius, GOLD.with_alpha(0.25 * (1.0 - age)));
            draw_poly_lines(center.x, center.y, 48, radius, 0.0, 0.2, WHITE.with_alpha(1.0 - age));
        }
    }

    /// The flail lights up wherever it is taut enough to hurt.
    fn flail(&self) {
        let Game { world, flail, .. } = self.game;
        let heat = |tension| if tension < flail::TENSION_TO_HURT { GRAY } else { FRIEND };
        for link in world.springs() {
            let (a, b) = (self.place(link.a().id()), self.place(link.b().id()));
            line(a, b, 0.15, heat(link.tension()));
            disc(b, 0.2, heat(link.tension()));
        }
        let head = self.place(flail.head);
        for turn in [0.0, 45.0] {
            draw_poly(head.x, head.y, 4, flail::RADIUS * 1.2, turn, heat(flail.tension(world)));
        }
    }

    fn player(&self) {
        let at = self.place(self.game.player);
        let is_bitten = player::bites(self.game) > 0;
        disc(at, player::RADIUS * 1.8, WHITE.with_alpha(0.15));
        disc(at, player::RADIUS, if is_bitten { RED } else { WHITE });
    }
}

/// Runners brighten as they close in, and any enemy pales while it is thrown.
fn enemy_color(enemy: BodyView<'_, 2>, distance: f32) -> Color {
    let is_brute = enemy.radius() == enemies::BRUTE.radius;
    let color = if is_brute { BRUTE } else { blend(NEAR_RUNNER, FAR_RUNNER, distance / 40.0) };
    let excess_speed = enemy.velocity().length() - enemies::RUNNER.cruise;
    blend(color, WHITE, excess_speed / 15.0)
}

fn blend(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share.clamp(0.0, 1.0)))
}

fn disc(center: Vec2, radius: f32, color: Color) {
    draw_poly(center.x, center.y, if radius < 1.0 { 16 } else { 48 }, radius, 0.0, color);
}

fn line(from: Vec2, to: Vec2, width: f32, color: Color) {
    draw_line(from.x, from.y, to.x, to.y, width, color);
}
