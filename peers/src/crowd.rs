//! The crowd on dodgy, and on RVO2 and JuPedSim through `crowd.py`.

use std::borrow::Cow;
use std::collections::HashMap;

use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use impel::World2;
use impel_bench::{CROWD, Result, seconds};

use crate::python;

const DT: f32 = 1.0 / 30.0;
const SPEED: f32 = 1.4;
/// The seconds that `avoid_bodies` looks ahead, the distance walked in them, and RVO2's usual count.
const HORIZON: f32 = 2.0;
const REACH: f32 = SPEED * HORIZON;
const NEIGHBOURS: usize = 10;

pub fn run() -> Result<()> {
    let world = CROWD.load()?;
    crate::race(CROWD, &world, "dodgy", 1, || Ok(dodgy(&world)))?;
    for peer in ["RVO2", "JuPedSim"] {
        let arguments = [peer, &CROWD.steps.to_string()];
        crate::race(CROWD, &world, peer, 2, || python::time("crowd.py", arguments, &world))?;
    }
    Ok(())
}

fn dodgy(world: &World2) -> f64 {
    let agent = |body: impel::BodyView<'_, 2>| Agent {
        position: body.position().to_array().into(),
        velocity: body.velocity().to_array().into(),
        radius: body.radius(),
        avoidance_responsibility: 1.0,
    };
    let mut agents: Vec<_> = world.bodies().map(agent).collect();
    let wishes: Vec<_> = agents.iter().map(|it| it.velocity.normalize_or_zero() * SPEED).collect();
    seconds(|| (0..CROWD.steps).for_each(|_| dodgy_step(&mut agents, &wishes))).0
}

/// Its own simulator tries every pair, so this finds the neighbours with a grid, as its users are told to.
fn dodgy_step(agents: &mut [Agent], wishes: &[Vec2]) {
    let options = AvoidanceOptions {
        obstacle_margin: 0.0,
        time_horizon: HORIZON,
        obstacle_time_horizon: HORIZON,
    };
    let cell = |agent: &Agent| (agent.position / REACH).floor().as_ivec2().to_array();
    let mut grid = HashMap::<_, Vec<&Agent>>::new();
    agents.iter().for_each(|agent| grid.entry(cell(agent)).or_default().push(agent));
    let (mut near, mut neighbours) = (Vec::new(), Vec::new());
    let mut velocities = Vec::with_capacity(agents.len());
    for (agent, &wish) in agents.iter().zip(wishes) {
        let [x, y] = cell(agent);
        let around = (0..9).filter_map(|at| grid.get(&[x + at % 3 - 1, y + at / 3 - 1])).flatten();
        let distances =
            around.map(|&other| (other.position.distance_squared(agent.position), other));
        near.clear();
        near.extend(distances.filter(|it| it.0 > 0.0 && it.0 < REACH * REACH));
        if near.len() > NEIGHBOURS {
            near.select_nth_unstable_by(NEIGHBOURS, |a, b| a.0.total_cmp(&b.0));
        }
        neighbours.clear();
        neighbours.extend(near.iter().take(NEIGHBOURS).map(|it| Cow::Borrowed(it.1)));
        velocities.push(agent.compute_avoiding_velocity(
            &neighbours,
            &[],
            wish,
            SPEED,
            DT,
            &options,
        ));
    }
    for (agent, velocity) in agents.iter_mut().zip(velocities) {
        agent.velocity = velocity;
        agent.position += velocity * DT;
    }
}
