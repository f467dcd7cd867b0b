//! Plays the game with no window.

use chase::arena::{self, PILLARS};
use chase::enemies::{self, BRUTE, Kind, RUNNER};
use chase::game::{Game, Input};
use chase::history::History;
use chase::tally::Tally;
use chase::{bullets, grenades, pickups, turrets, vec};
use impel::{BodyId, Event};
use macroquad::math::{Vec2, vec2};

/// The first wave needs more than ten seconds to reach the middle, so it disturbs no short test.
fn play(game: &mut Game, steps: u32, input: Input) {
    (0..steps).try_for_each(|_| game.step(input)).unwrap();
}

fn wait(game: &mut Game, steps: u32) {
    play(game, steps, Input::default());
}

/// An enemy with no goal, which stays where it is put.
fn dummy(game: &mut Game, kind: &Kind, at: Vec2) -> BodyId {
    let enemy = enemies::add(&mut game.world, kind, at).unwrap();
    game.world.clear_goal(enemy).unwrap();
    enemy
}

fn health(game: &Game, enemy: BodyId) -> Option<u64> {
    game.world.body(enemy).map(|body| body.data())
}

#[test]
fn an_enemy_goes_round_a_pillar_and_bites_once_in_each_step_that_it_touches() {
    let mut game = Game::new().unwrap();
    let (center, radius) = PILLARS[3];
    let enemy = enemies::add(&mut game.world, &RUNNER, center * 1.3).unwrap();
    while game.tally.health == Tally::FULL_HEALTH {
        wait(&mut game, 1);
        assert!(game.place_of(enemy).distance(center) > radius && game.world.steps() < 480);
    }
    wait(&mut game, 30);
    let before = game.tally.health;
    wait(&mut game, 20);
    assert_eq!(game.tally.health, before - 20);
}

#[test]
fn an_enemy_finds_its_way_out_of_a_dead_end() {
    let mut game = Game::new().unwrap();
    // The chamber's one way out faces away from the player.
    enemies::add(&mut game.world, &RUNNER, Vec2::new(27.0, 4.0)).unwrap();
    while game.tally.health == Tally::FULL_HEALTH {
        wait(&mut game, 1);
        assert!(game.world.steps() < 1200);
    }
}

#[test]
fn bullets_pass_each_other_and_the_player_and_then_expire() {
    let mut game = Game::new().unwrap();
    let pair = [-10.0, 10.0]
        .map(|x| (x, bullets::fire(&mut game.world, vec2(x, 0.0), Vec2::ZERO, 1).unwrap()));
    wait(&mut game, 24); // Each flies 50 × 0.4 = 20, to where the other began.
    for (x, bullet) in pair {
        assert!(game.place_of(bullet).distance(vec2(-x, 0.0)) < 1e-3);
    }
    wait(&mut game, 19);
    assert_eq!(game.world.bodies_in("bullets").count(), 0);
}

#[test]
fn a_bullet_shares_out_its_damage_in_order_and_a_pillar_stops_it() {
    let mut game = Game::new().unwrap();
    let line = [(&RUNNER, 9.0), (&BRUTE, 6.0), (&RUNNER, 3.0)];
    let line = line.map(|(kind, x)| dummy(&mut game, kind, vec2(x, 0.0)));
    bullets::fire(&mut game.world, Vec2::ZERO, Vec2::X, 3).unwrap();
    bullets::fire(&mut game.world, Vec2::ZERO, PILLARS[3].0, 3).unwrap();
    wait(&mut game, 20);
    assert_eq!(line.map(|enemy| health(&game, enemy)), [Some(1), Some(BRUTE.health - 2), None]);
    assert_eq!((game.tally.kills, game.world.bodies_in("bullets").count()), (1, 0));
}

#[test]
fn a_turret_digs_in_at_its_post_and_shoots_the_nearest_enemy_that_it_can_see() {
    let mut game = Game::new().unwrap();
    let (center, radius) = PILLARS[3];
    let post = center - Vec2::X * (radius + 2.0);
    play(&mut game, 1, Input { turret: true, aim: post, ..Input::default() });
    wait(&mut game, 120);
    let places: Vec<_> =
        game.world.bodies_in("turrets").map(|turret| vec(turret.position())).collect();
    assert!(matches!(places[..], [place] if place.distance(post) < 1.0), "{places:?}");

    let hidden = dummy(&mut game, &RUNNER, center + Vec2::X * (radius + 1.0));
    let far = dummy(&mut game, &RUNNER, post - Vec2::Y * (turrets::RANGE + 3.0));
    assert_eq!(turrets::target(&game.world, post), None);
    let seen = [13.0, 11.0].map(|y| dummy(&mut game, &RUNNER, post + Vec2::Y * y));
    assert_eq!(turrets::target(&game.world, post), Some(seen[1]));
    wait(&mut game, 60);
    assert_eq!(seen.map(|enemy| health(&game, enemy)), [None; 2]);
    assert_eq!([hidden, far].map(|enemy| health(&game, enemy)), [Some(1); 2]);
}

#[test]
fn a_grenade_kills_the_nearest_and_throws_others_faster_than_they_cruise() {
    let mut game = Game::new().unwrap();
    let aim = vec2(15.0, 0.0);
    let [near, middle, far] =
        [2.0, 5.0, 12.0].map(|x| dummy(&mut game, &RUNNER, aim + Vec2::X * x));
    play(&mut game, 1, Input { grenade: true, aim, ..Input::default() });
    wait(&mut game, 29);
    assert!(game.world.events().iter().any(|event| matches!(event, Event::Expire(_))));
    let velocity = |id| vec(game.world.body(id).unwrap().velocity());
    assert_eq!(health(&game, near), None);
    assert!(velocity(middle).distance(Vec2::X * grenades::IMPULSE / 2.0) < 0.01); // half way out
    assert_eq!(velocity(far), Vec2::ZERO);
}

#[test]
fn a_post_inside_a_pillar_moves_out_by_the_shortest_way() {
    let game = Game::new().unwrap();
    let (center, radius) = PILLARS[3];
    let post = arena::standing_room(&game.world, center + Vec2::X);
    assert!(post.distance(center + Vec2::X * (radius + arena::CLEARANCE)) < 1e-4);
    assert_eq!(arena::standing_room(&game.world, Vec2::ZERO), Vec2::ZERO);
}

#[test]
fn a_new_grenade_comes_every_five_seconds() {
    let mut game = Game::new().unwrap();
    wait(&mut game, 299);
    assert_eq!(game.tally.grenades, Tally::START.grenades);
    wait(&mut game, 1);
    assert_eq!(game.tally.grenades, Tally::START.grenades + 1);
}

#[test]
fn only_the_player_takes_a_pickup() {
    let mut game = Game::new().unwrap();
    let pickup = pickups::add(&mut game.world, pickups::GRENADES, vec2(4.0, 0.0)).unwrap();
    let enemy = dummy(&mut game, &RUNNER, vec2(4.0, 0.0));
    wait(&mut game, 5);
    assert!(game.world.body(pickup).is_some());
    game.world.remove_body(enemy).unwrap();
    play(&mut game, 40, Input { run: Vec2::X, ..Input::default() });
    assert!(game.world.body(pickup).is_none());
    assert_eq!((game.tally.grenades, game.tally.health), (7, Tally::FULL_HEALTH));
}

#[test]
fn the_flail_pulls_as_circling_needs_and_hurts_only_when_taut() {
    let mut game = Game::new().unwrap();
    let bumper = dummy(&mut game, &RUNNER, vec2(-5.0, 3.0));
    game.world.set_velocity(bumper, [0.0, -4.0]).unwrap();
    wait(&mut game, 40);
    assert!(vec(game.world.body(bumper).unwrap().velocity()).y > 0.0, "it bounced, unhurt");

    game.world.edit_body(game.player, |body| body.fixed()).unwrap();
    game.world.set_velocity(game.player, [0.0, 0.0]).unwrap();
    let whirl = Input { whirl: true, ..Input::default() };
    play(&mut game, 240, whirl);
    let head = game.world.body(game.flail.head).unwrap();
    let arm = vec(head.position()).distance(game.place_of(game.player));
    let needed = head.mass() * vec(head.velocity()).length_squared() / arm;
    let tension = game.flail.tension(&game.world);
    assert!((tension / needed - 1.0).abs() < 0.05, "{tension} against m v² / r = {needed}");

    let across = -game.place_of(game.flail.head);
    let victim = dummy(&mut game, &RUNNER, across);
    play(&mut game, 60, whirl);
    assert_eq!(health(&game, victim), None);
}

/// Uses every weapon, with an input that depends only on the step.
fn fight(game: &mut Game, history: &mut History, until: u64) -> (u64, Tally) {
    while game.world.steps() < until {
        let step = game.world.steps();
        let run = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][step as usize / 25 % 4];
        let (grenade, turret) = (step % 70 == 9, step % 90 == 5);
        history.record(game).unwrap();
        game.step(Input { run, aim: run * 9.0, fire: true, whirl: true, grenade, turret }).unwrap();
    }
    (game.world.hash(), game.tally)
}

#[test]
fn a_rewind_takes_the_tally_back_and_the_same_input_gives_the_same_game() {
    let (mut game, mut history) = (Game::new().unwrap(), History::default());
    for n in 0..400 {
        let at = vec2((n % 40) as f32 - 20.0, (n / 40) as f32 - 11.0);
        enemies::add(&mut game.world, if n % 9 == 0 { &BRUTE } else { &RUNNER }, at).unwrap();
    }
    let early = fight(&mut game, &mut history, 40);
    let late = fight(&mut game, &mut history, 240);
    assert!(late.1.kills > early.1.kills + 40 && late.1.health < early.1.health, "{late:?}");

    while game.world.steps() > 40 {
        history.rewind(&mut game).unwrap();
    }
    assert_eq!((game.world.hash(), game.tally), early);
    assert_eq!(fight(&mut game, &mut history, 240), late);
}
