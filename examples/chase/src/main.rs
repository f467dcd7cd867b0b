//! The window: it reads the keys, and steps the game at a fixed rate. The rules are in `lib.rs`.

mod captions;
mod draw;

use chase::game::{Game, Input, STEPS_A_SECOND};
use chase::history::History;
use impel::Clock;
use macroquad::prelude::*;

fn window() -> Conf {
    Conf { window_title: "chase".into(), window_width: 1280, window_height: 720, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() -> impel::Result<()> {
    let (mut game, mut history) = (Game::new()?, History::default());
    // The rules act between steps, and a rewind replaces the world, so the clock is the game's own.
    let mut clock = Clock::new();
    let mut input = Input::default();
    while !is_key_pressed(KeyCode::Escape) {
        if game.is_over() && is_key_pressed(KeyCode::Enter) {
            (game, history) = (Game::new()?, History::default());
        }
        read_keys(&mut input);
        let rewinding = is_key_down(KeyCode::R);
        let tick = clock.tick(get_frame_time().into(), STEPS_A_SECOND as f64)?;
        for _ in 0..tick.steps {
            if rewinding {
                history.rewind(&mut game)?;
            } else if !game.is_over() {
                history.record(&game)?;
                game.step(input)?;
            }
            (input.grenade, input.turret) = (false, false);
        }
        draw::frame(&game, if game.is_over() { 1.0 } else { clock.fraction() }, rewinding);
        captions::draw(&game, rewinding);
        next_frame().await;
    }
    Ok(())
}

fn read_keys(input: &mut Input) {
    use KeyCode::{A, D, Down, E, Left, Q, Right, S, Space, Up, W};
    let held = |letter, arrow| f32::from(is_key_down(letter) || is_key_down(arrow));
    input.run = vec2(held(D, Right) - held(A, Left), held(W, Up) - held(S, Down));
    input.aim = draw::camera().screen_to_world(mouse_position().into());
    input.fire = is_mouse_button_down(MouseButton::Left);
    input.whirl = is_key_down(Space);
    // A press is kept until a step has used it, since a fast frame may have no step.
    input.grenade |= is_key_pressed(Q) || is_mouse_button_pressed(MouseButton::Right);
    input.turret |= is_key_pressed(E);
}
