//! Keep away from the enemies, with the arrow keys. The game owns the player's position.

mod arena;
mod enemies;

use arena::{HALF_SIZE, PILLARS, RADIUS};
use enemies::Enemies;
use macroquad::prelude::*;

const PLAYER_SPEED: f32 = 8.0;
const SECONDS_BETWEEN_ENEMIES: f32 = 2.0;

#[macroquad::main("chase")]
async fn main() -> impel::Result<()> {
    let mut best: f32 = 0.0;
    loop {
        let mut enemies = Enemies::new()?;
        let (mut player, mut time, mut next_enemy) = (Vec2::ZERO, 0.0, 0.0);
        while enemies.poses().all(|(enemy, _)| enemy.distance(player) > 2.0 * RADIUS) {
            let seconds = get_frame_time().clamp(1e-4, 0.1);
            time += seconds;
            if time >= next_enemy {
                enemies.add(arena::far_corner(player))?;
                next_enemy += SECONDS_BETWEEN_ENEMIES;
            }
            let moved = arena::standing_room(player + held_direction() * PLAYER_SPEED * seconds);
            enemies.chase(player, (moved - player) / seconds, seconds)?;
            player = moved;

            best = best.max(time);
            draw(player, &enemies, &format!("Arrow keys to run.  {time:.1} s, best {best:.1} s"));
            next_frame().await;
        }
    }
}

fn held_direction() -> Vec2 {
    let axis = |less, more| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
    vec2(axis(KeyCode::Left, KeyCode::Right), axis(KeyCode::Down, KeyCode::Up)).normalize_or_zero()
}

fn draw(player: Vec2, enemies: &Enemies, caption: &str) {
    let half_screen = vec2(screen_width(), screen_height()) / 2.0;
    let scale = (half_screen / HALF_SIZE).min_element();
    set_camera(&Camera2D { zoom: vec2(scale, -scale) / half_screen, ..Default::default() });
    let Vec2 { x, y } = HALF_SIZE;
    draw_rectangle(-x, -y, 2.0 * x, 2.0 * y, Color::from_hex(0x141a2e));
    for (center, radius) in PILLARS {
        draw_poly(center.x, center.y, 48, radius, 0.0, Color::from_hex(0x3a4570));
    }
    for (at, heading) in enemies.poses() {
        let (ahead, aside) = (heading * RADIUS, heading.perp() * RADIUS * 0.8);
        draw_triangle(at + ahead * 1.4, at - ahead + aside, at - ahead - aside, ORANGE);
    }
    draw_circle(player.x, player.y, RADIUS, SKYBLUE);
    set_default_camera();
    draw_text(caption, 16.0, 28.0, 24.0, WHITE);
}
