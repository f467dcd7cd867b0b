//! The flock on krABMaga's field and scheduler.

use std::any::Any;
use std::hash::{Hash, Hasher};

use impel::{Vector, World2};
use impel_bench::{FLOCK, Result, seconds};
use krabmaga::engine::agent::Agent;
use krabmaga::engine::fields::field::Field;
use krabmaga::engine::fields::field_2d::{Field2D, Location2D};
use krabmaga::engine::location::Real2D;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;

const SIDE: f32 = 1253.3;
const RADIUS: f32 = 10.0;
const DT: f32 = 1.0 / 60.0;

#[derive(Clone, Copy)]
struct Boid {
    id: u32,
    position: Vector<2>,
    velocity: Vector<2>,
}

impl Agent for Boid {
    fn step(&mut self, state: &mut dyn State) {
        let field = &state.as_any().downcast_ref::<Sky>().expect("the state is a sky").field;
        let ([mut push, mut align, mut gather], mut total) = ([Vector::ZERO; 3], 0.0f32);
        // The quicker of its two searches. Neither looks across the seam, so no offset does.
        for other in field.get_neighbors_within_relax_distance(self.get_location(), RADIUS) {
            let offset = other.position - self.position;
            let squared = offset.length_squared();
            if squared > 0.0 && squared < RADIUS * RADIUS {
                let (distance, weight) =
                    (squared.sqrt(), 1.0 - squared * (1.0 / (RADIUS * RADIUS)));
                push +=
                    offset * ((1.0 / (distance + RADIUS / 10.0) - 1.0 / (1.1 * RADIUS)) / distance);
                align += (other.velocity - self.velocity) * weight;
                gather += offset * weight;
                total += weight;
            }
        }
        let steering = (align * 4.0 + gather * 20.0) / total.max(1.0) - push * 400.0;
        self.velocity = (self.velocity + steering.limit(400.0) * DT).limit(42.0);
        let moved = self.position + self.velocity * DT;
        self.position = Vector::from_fn(|axis| match moved[axis] {
            place if place < 0.0 => place + SIDE,
            place if place >= SIDE => place - SIDE,
            place => place,
        });
        field.set_object_location(*self, self.get_location());
    }
}

impl Location2D<Real2D> for Boid {
    fn get_location(self) -> Real2D {
        Real2D { x: self.position.x(), y: self.position.y() }
    }

    fn set_location(&mut self, location: Real2D) {
        self.position = [location.x, location.y].into();
    }
}

impl PartialEq for Boid {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Boid {}

impl Hash for Boid {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl std::fmt::Display for Boid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "boid {}", self.id)
    }
}

struct Sky {
    field: Field2D<Boid>,
}

impl State for Sky {
    fn init(&mut self, _: &mut Schedule) {}

    fn reset(&mut self) {}

    fn update(&mut self, _: u64) {
        self.field.lazy_update();
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn as_state(&self) -> &dyn State {
        self
    }

    fn as_state_mut(&mut self) -> &mut dyn State {
        self
    }
}

fn start(world: &World2) -> (Sky, Schedule) {
    let (sky, mut schedule) =
        (Sky { field: Field2D::new(SIDE, SIDE, RADIUS, true) }, Schedule::new());
    for (id, body) in (0..).zip(world.bodies()) {
        let boid = Boid { id, position: body.position(), velocity: body.velocity() };
        sky.field.set_object_location(boid, boid.get_location());
        schedule.schedule_repeating(Box::new(boid), 0.0, 0);
    }
    (sky, schedule)
}

/// The share of boids whose velocity after one step is the same on both sides.
fn agreement(world: &World2) -> Result<f64> {
    let ((mut sky, mut schedule), mut world) = (start(world), world.clone());
    schedule.step(&mut sky);
    world.step()?;
    let ours: Vec<_> = world.bodies().map(|body| body.velocity()).collect();
    let agents = schedule.get_all_events();
    let boids = agents.iter().filter_map(|agent| agent.downcast_ref::<Boid>());
    let same = boids.filter(|boid| (boid.velocity - ours[boid.id as usize]).length() < 1e-3);
    Ok(same.count() as f64 / ours.len() as f64)
}

pub fn run() -> Result<()> {
    let world = FLOCK.load()?;
    crate::race(FLOCK, &world, "krABMaga", 2, || {
        let (mut sky, mut schedule) = start(&world);
        Ok(seconds(|| (0..FLOCK.steps).for_each(|_| schedule.step(&mut sky))).0)
    })?;
    println!("  after one step, {:.1}% of velocities agree", 100.0 * agreement(&world)?);
    Ok(())
}
