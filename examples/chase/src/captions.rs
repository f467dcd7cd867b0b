//! Draws the health bar and the words around the arena.

use chase::game::{Game, STEPS_A_SECOND};
use chase::tally::Tally;
use macroquad::prelude::*;

use crate::draw::{FRIEND, HEALTH, MARGIN, NIGHT, STONE};

const KEYS: &str = "WASD run    mouse fire    Space flail    Q grenade    E turret    R rewind";
/// In pixels. It is about the largest that fits in the margin.
const TEXT_SIZE: f32 = 32.0;
/// In pixels. It leaves the rest of the top line for the counts.
const BAR_WIDTH: f32 = 200.0;

pub fn draw(game: &Game, rewinding: bool) {
    top_line(game);
    centered(KEYS, screen_height() - MARGIN / 2.0, GRAY);
    if rewinding {
        banner("<< rewinding");
    } else if game.is_over() {
        banner("Overrun! Hold R to rewind, or press Enter to start again.");
    }
}

fn top_line(game: &Game) {
    let Tally { health, kills, grenades, turrets, .. } = game.tally;
    let share = health as f32 / Tally::FULL_HEALTH as f32;
    draw_rectangle(64.0, 11.0, BAR_WIDTH, 14.0, STONE);
    draw_rectangle(64.0, 11.0, BAR_WIDTH * share, 14.0, HEALTH);

    let seconds = game.world.steps() / STEPS_A_SECOND;
    let enemies = game.world.bodies_in("enemies").count();
    let mut left = 64.0 + BAR_WIDTH;
    for (text, color) in [
        (format!("{seconds} s"), WHITE),
        (format!("{kills} kills"), WHITE),
        (format!("{enemies} enemies"), ORANGE),
        (format!("{grenades} grenades"), GOLD),
        (format!("{turrets} turrets"), FRIEND),
    ] {
        left += TEXT_SIZE;
        left += draw_text(&text, left, 25.0, TEXT_SIZE, color).width;
    }
}

fn banner(text: &str) {
    draw_rectangle(0.0, 2.0 * MARGIN, screen_width(), 2.0 * MARGIN, NIGHT.with_alpha(0.8));
    centered(text, 3.0 * MARGIN, WHITE);
}

fn centered(text: &str, y: f32, color: Color) {
    let width = measure_text(text, None, TEXT_SIZE as u16, 1.0).width;
    draw_text(text, (screen_width() - width) / 2.0, y + TEXT_SIZE / 4.0, TEXT_SIZE, color);
}
