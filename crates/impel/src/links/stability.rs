//! How short a substep the explicit methods need.
//!
//! Semi-implicit Euler is stable while `(ω h)² + 2 γ h < 4`. Springs on one body add up, so these are
//! bounded for each body, not each spring: with `w = 1 / mass`, `ω² = Σ k (w_i + √(w_i w_j))` over its
//! springs, which is Gershgorin's bound, and `γ` likewise with damping. `auto` keeps the sum to 2.

use super::Network;
use crate::{Integrator, Subject, Warning, World};

/// `ω²` and `γ` at one body.
#[derive(Clone, Copy, Default)]
struct Rates {
    stiffness: f64,
    damping: f64,
}

impl Rates {
    fn add(&mut self, stiffness: f32, damping: f32, factor: f64) {
        self.stiffness += f64::from(stiffness) * factor;
        self.damping += f64::from(damping) * factor;
    }

    /// How many substeps in `dt` bring `(ω h)² + 2 γ h` down to `limit`.
    fn substeps(self, dt: f64, limit: f64) -> f64 {
        dt * (self.damping + (self.damping * self.damping + limit * self.stiffness).sqrt()) / limit
    }
}

fn rates<const D: usize>(network: &Network<D>, world: &World<D>, rows: &[usize]) -> Vec<Rates> {
    let mut rates = vec![Rates::default(); rows.len()];
    let bodies = &world.bodies;
    for tie in &network.ties {
        // Tied off centre, a body also gives way by turning.
        let [a, b] = [(tie.a, 0), (tie.b, 1)].map(|(node, end)| {
            let arm = tie.offsets.map_or(0.0, |offsets| offsets[end].length_squared());
            f64::from(bodies.inverse_mass(rows[node]))
                + f64::from(arm) * f64::from(bodies.inverse_inertia(rows[node]))
        });
        rates[tie.a].add(tie.stiffness, tie.damping, a + (a * b).sqrt());
        rates[tie.b].add(tie.stiffness, tie.damping, b + (a * b).sqrt());
    }
    for shape in &network.shapes {
        let nodes = &network.shape_nodes[shape.nodes.clone()];
        let give = |place: usize| {
            f64::from(shape.steepness(place))
                * f64::from(bodies.inverse_mass(rows[nodes[place]])).sqrt()
        };
        let all: f64 = (0..nodes.len()).map(give).sum();
        for (place, &node) in nodes.iter().enumerate() {
            rates[node].add(shape.stiffness, shape.damping, give(place) * all);
        }
    }
    rates
}

pub(super) fn substeps_needed<const D: usize>(
    network: &Network<D>,
    world: &World<D>,
    rows: &[usize],
) -> u32 {
    let each = rates(network, world, rows).into_iter().map(|rates| rates.substeps(world.dt(), 2.0));
    each.map(|count| if count.is_nan() { u32::MAX } else { count.ceil() as u32 }).fold(1, u32::max)
}

/// A warning if `euler` or `rk4` has been given springs that it cannot hold. The world must be tidy.
pub(crate) fn instability<const D: usize>(world: &World<D>) -> Option<Warning> {
    let (integrator, dt) = (world.settings.integrator, world.dt());
    let needs: fn(Rates, f64) -> f64 = match integrator {
        Integrator::Euler => |rates, dt| rates.substeps(dt, 4.0),
        // RK4 is stable out to 2.83 along the imaginary axis, and 2.78 along the real one.
        Integrator::Rk4 => {
            |rates, dt| dt * (rates.stiffness.sqrt() / 2.83).max(rates.damping / 2.78)
        }
        _ => return None,
    };
    let network = Network::outline(world);
    let rows = network.rows(world);
    let each = rates(&network, world, &rows)
        .into_iter()
        .map(|rates| (needs(rates, dt), rates))
        .enumerate();
    let (node, (needed, worst)) = each.max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
    if needed < world.settings.substeps.unwrap_or(1).into() {
        return None;
    }
    let key = if worst.damping * worst.damping > worst.stiffness { "damping" } else { "stiffness" };
    let body = world.bodies.view(rows[node]);
    let message = format!(
        "the {key} of the springs on {} is too high for `{}`, so they will blow up",
        body.label(),
        integrator.name()
    );
    let help = match (needed.floor() + 1.0) as u32 {
        count @ ..=crate::limits::SUBSTEPS => {
            format!("use `integrator = \"auto\"`, or at least `substeps = {count}`")
        }
        _ => "use `integrator = \"auto\"`".to_owned(),
    };
    let own = network
        .ties
        .iter()
        .zip(&world.links.springs)
        .filter(|(tie, _)| tie.a == node || tie.b == node);
    let stiffest = own.max_by(|a, b| a.0.stiffness.total_cmp(&b.0.stiffness));
    let subject =
        stiffest.map_or(Subject::Body(body.id()), |(_, spring)| Subject::Spring(spring.id));
    Some(Warning::new(key, message, help).about(subject))
}
