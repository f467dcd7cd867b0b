//! Draws the game, and changes nothing in it.

use chase::arena::{HALF_SIZE, PILLARS};
use chase::game::{BLAST_STEPS, Game};
use chase::tally::Tally;
use chase::{flail, grenades, pickups, vec};
use macroquad::prelude::*;

const KEYS: &str = "WASD run   mouse fire   Space flail   Q grenade   E turret   R rewind";

/// Fits the arena into the window, with y up.
pub fn camera() -> Camera2D {
    let half_screen = vec2(screen_width(), screen_height()) / 2.0;
    let scale = (half_screen / HALF_SIZE).min_element();
    Camera2D { zoom: vec2(scale, -scale) / half_screen, ..Default::default() }
}

/// `fraction` is how far the frame is from one step to the next.
pub fn frame(game: &Game, fraction: f32, rewinding: bool) {
    set_camera(&camera());
    let floor = Color::from_hex(if rewinding { 0x2a1640 } else { 0x141a2e });
    draw_rectangle(-HALF_SIZE.x, -HALF_SIZE.y, 2.0 * HALF_SIZE.x, 2.0 * HALF_SIZE.y, floor);
    for (center, radius) in PILLARS {
        draw_poly(center.x, center.y, 48, radius, 0.0, Color::from_hex(0x3a4570));
    }
    bodies(game, fraction);
    for &(center, step) in &game.blasts {
        let age = (game.world.steps() - step) as f32 / BLAST_STEPS as f32;
        let glow = Color { a: 0.5 * (1.0 - age), ..GOLD };
        draw_poly(center.x, center.y, 48, grenades::REACH * age.sqrt(), 0.0, glow);
    }
    set_default_camera();
    captions(game);
}

fn bodies(game: &Game, fraction: f32) {
    let place = |id| game.world.interpolated_position(id, fraction).map_or(Vec2::ZERO, vec);
    for enemy in game.group("enemies") {
        let (at, ahead) = (place(enemy.id()), vec(enemy.heading()) * enemy.radius());
        let color = if enemy.data() > 1 { RED } else { ORANGE };
        draw_triangle(
            at + ahead * 1.4,
            at - ahead + ahead.perp(),
            at - ahead - ahead.perp(),
            color,
        );
    }
    for (group, sides, color) in [
        ("walkers", 4, GRAY),
        ("turrets", 6, SKYBLUE),
        ("bullets", 6, WHITE),
        ("grenades", 8, GOLD),
    ] {
        for body in game.group(group) {
            let at = place(body.id());
            draw_poly(at.x, at.y, sides, body.radius(), 0.0, color);
        }
    }
    for pickup in game.group("pickups") {
        let color = match pickup.data() {
            pickups::HEALTH => GREEN,
            pickups::GRENADES => GOLD,
            _ => SKYBLUE,
        };
        let at = place(pickup.id());
        draw_poly_lines(at.x, at.y, 4, pickup.radius(), 0.0, 0.25, color);
    }
    // The flail lights up wherever it is taut enough to hurt.
    let heat = |tension| if tension < flail::TENSION_TO_HURT { GRAY } else { MAGENTA };
    for link in game.world.springs() {
        let (a, b) = (place(link.a()), place(link.b()));
        draw_line(a.x, a.y, b.x, b.y, 0.2, heat(link.tension()));
    }
    for (id, color) in
        [(game.flail.head, heat(game.flail.tension(&game.world))), (game.player, WHITE)]
    {
        let (at, radius) = (place(id), game.world.body(id).map_or(0.0, |body| body.radius()));
        draw_circle(at.x, at.y, radius, color);
    }
}

fn captions(game: &Game) {
    let Tally { health, kills, grenades, turrets, .. } = game.tally;
    draw_rectangle(16.0, 14.0, Tally::FULL_HEALTH as f32, 16.0, DARKGRAY);
    draw_rectangle(16.0, 14.0, health as f32, 16.0, GREEN);
    let (seconds, enemies) = (game.world.steps() / 60, game.group("enemies").count());
    let counts = format!(
        "{seconds} s   {kills} kills   {enemies} enemies   {grenades} grenades   {turrets} turrets"
    );
    draw_text(&counts, 336.0, 30.0, 28.0, WHITE);
    let hint = if game.is_over() {
        "Overrun! Hold R to rewind, or press Enter to start again."
    } else {
        KEYS
    };
    draw_text(hint, 16.0, screen_height() - 16.0, 28.0, WHITE);
}
