//! Times a step with a full horde, from when it is spread out until it has mobbed the player.

use std::time::Instant;

use chase::game::{Game, Input};
use chase::history::History;
use chase::{arena, enemies, turrets};
use macroquad::math::vec2;

fn main() -> impel::Result<()> {
    let (mut game, mut history) = (Game::new()?, History::default());
    for post in [vec2(-9.0, 0.0), vec2(9.0, 0.0), vec2(0.0, 9.0)] {
        turrets::send(&mut game, post)?;
    }
    println!("second  enemies  step (ms)  worst (ms)  recording (ms a step)");
    for second in 1..=15 {
        let (mut stepping, mut worst, mut recording) = (0.0, 0.0_f64, 0.0);
        for _ in 0..60 {
            for _ in game.group("enemies").count()..enemies::MOST {
                let at = vec2(game.tally.roll(), game.tally.roll()) * arena::HALF_SIZE;
                enemies::add(&mut game.world, &enemies::RUNNER, arena::standing_room(at))?;
            }
            recording += milliseconds(|| history.record(&game))? / 60.0;
            let input = Input { fire: true, whirl: true, aim: vec2(9.0, 9.0), ..Input::default() };
            let time = milliseconds(|| game.step(input))?;
            (stepping, worst) = (stepping + time / 60.0, worst.max(time));
        }
        let count = game.group("enemies").count();
        println!("{second:6}  {count:7}  {stepping:9.2}  {worst:10.2}  {recording:9.2}");
    }
    Ok(())
}

fn milliseconds(work: impl FnOnce() -> impel::Result<()>) -> impel::Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64() * 1e3)
}
