//! How short a substep links need, if they are to give forces.
//!
//! A vibration of angular frequency `ω` that decays at the rate `γ` is stable under semi-implicit Euler
//! and velocity Verlet while `(ω h)² + 2 γ h < 4`, and rings too fast by `(ω h)² / 24` of its frequency.
//!
//! Links on one body add up, so `ω` is bounded for each body. Let `g` be how far a body gives to a
//! link: its inverse mass times the square of the link's slope there. Gershgorin's theorem then bounds
//! `ω²` by the sum over the body's links of `k √g Σ √g'`, where the inner sum is over that link's
//! bodies. `γ` is the same with damping in place of the stiffness `k`.

use super::Links;
use super::graph::{LinkKey, LinkKind, PerLink};
use super::shape_element::{bend_weights, blob_coefficients, blob_slope};
use crate::bodies::Bodies;
use crate::math::{greater, sort_by};
use crate::{Integrator, Settings, SpringId, Subject, Warning, limits};

/// The counts of substeps that `auto` chooses from. With so few, islands of like needs share one.
pub(super) const LADDER: [u32; 24] = [
    1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1000,
];

/// `auto` keeps `(ω h)² + 2 γ h` to half of its limit, as links stiffen when they turn under load.
const STABLE: f64 = 2.0;

/// `ω h` for a frequency that is right to 0.17%.
const ACCURATE_TURN: f64 = 0.2;

/// `γ h` for a decay that is right to about 2%. Damping is only first order.
const ACCURATE_DECAY: f64 = 0.08;

/// The place on the ladder of the least count that is at least `count`, or else its top.
pub(super) fn rung_of(count: f64) -> usize {
    LADDER.iter().take_while(|&&rung| f64::from(rung) < count).count().min(LADDER.len() - 1)
}

/// `count`, rounded up to the ladder.
pub(crate) fn rung_above(count: f64) -> u32 {
    LADDER[rung_of(count)]
}

/// `count`, rounded down to the ladder.
pub(crate) fn rung_below(count: u64) -> u32 {
    LADDER[LADDER.partition_point(|&rung| u64::from(rung) <= count).saturating_sub(1)]
}

/// `ω²` and `γ`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rates {
    pub stiffness: f64,
    pub damping: f64,
}

impl Rates {
    pub fn times(self, factor: f64) -> Self {
        Self { stiffness: self.stiffness * factor, damping: self.damping * factor }
    }

    pub fn add(&mut self, other: Self) {
        self.stiffness += other.stiffness;
        self.damping += other.damping;
    }

    /// How many substeps in `dt` bring `(ω h)² + 2 γ h` down to `limit`.
    fn substeps(self, dt: f64, limit: f64) -> f64 {
        dt * (self.damping + (self.damping * self.damping + limit * self.stiffness).sqrt()) / limit
    }

    pub fn stable_substeps(self, dt: f64) -> f64 {
        self.substeps(dt, STABLE)
    }

    pub fn accurate_substeps(self, dt: f64) -> f64 {
        dt * greater(self.stiffness.sqrt() / ACCURATE_TURN, self.damping / ACCURATE_DECAY)
    }
}

/// A link as the bound sees it. None of this depends on where the bodies are.
pub(super) struct Coupling<'a, const D: usize> {
    pub links: &'a Links,
    pub bodies: &'a Bodies<D>,
    pub link: LinkKey,
}

impl<const D: usize> Coupling<'_, D> {
    /// Its stiffness and damping.
    pub fn coefficients(&self, dt: f64) -> Rates {
        let Self { links, bodies, link } = self;
        let (stiffness, damping) = match link.kind() {
            LinkKind::Spring => {
                let inverse_mass = links.rows(*link).map(|row| bodies.inverse_mass(row)).sum();
                links.springs.all[link.place()].link.coefficients(inverse_mass, dt)
            }
            LinkKind::Bend => {
                let bend = &links.bends.all[link.place()].link;
                (bend.stiffness, bend.damping)
            }
            LinkKind::Blob => blob_coefficients(&links.blobs.all[link.place()].link),
        };
        Rates { stiffness: stiffness.into(), damping: damping.into() }
    }

    /// How far the body in `row`, which is number `end` of the link's, gives to it.
    pub fn give(&self, end: usize, row: usize) -> f64 {
        let Self { links, bodies, link } = self;
        let inverse_mass = f64::from(bodies.inverse_mass(row));
        let slope = match link.kind() {
            LinkKind::Spring => {
                // Tied off centre, a body also gives way by turning.
                let offsets = links.springs.all[link.place()].link.offsets();
                let arm_squared = offsets.map_or(0.0, |offsets| offsets[end].length_squared());
                return inverse_mass
                    + f64::from(arm_squared) * f64::from(bodies.inverse_inertia[row]);
            }
            LinkKind::Bend => bend_weights(&links.bends.all[link.place()].link)[end],
            LinkKind::Blob => {
                blob_slope::<D>(&links.blobs.all[link.place()].link, links.ends(*link).len())
            }
        };
        inverse_mass * f64::from(slope) * f64::from(slope)
    }

    /// Each of its rows, with its give.
    pub fn gives(&self) -> impl Iterator<Item = (usize, f64)> {
        self.links.rows(self.link).enumerate().map(|(end, row)| (row, self.give(end, row)))
    }

    /// `k Σ √g'` and the same for damping: what a body's `√g` is multiplied by.
    pub fn reach(&self, dt: f64) -> Rates {
        self.coefficients(dt).times(self.gives().map(|(_, give)| give.sqrt()).sum())
    }
}

/// Lists a body's links, each with the number of its end there. The graph lists them in the order of
/// history, on which a sum must not depend.
pub(super) fn list_in_order(links: &Links, row: usize, order: &mut Vec<(LinkKey, u32)>) {
    order.clear();
    order.extend(links.graph.links_of(row));
    // The latest came first, so this usually sorts them.
    order.reverse();
    sort_by(order, Ord::cmp);
}

/// The bound at one body, from the [`reach`](Coupling::reach) of each link in its `order`.
pub(super) fn rates_at<const D: usize>(
    links: &Links,
    bodies: &Bodies<D>,
    row: usize,
    reach: impl Fn(LinkKey) -> Rates,
    order: &[(LinkKey, u32)],
) -> Rates {
    let mut rates = Rates::default();
    for &(link, end) in order {
        let give =
            Coupling { links, bodies, link }.give((end - links.ends(link).start) as usize, row);
        rates.add(reach(link).times(give.sqrt()));
    }
    rates
}

/// A warning if `euler` or `rk4` has been given springs that it cannot hold.
pub(crate) fn instability<const D: usize>(
    links: &Links,
    bodies: &Bodies<D>,
    settings: &Settings,
) -> Option<Warning> {
    /// RK4 is stable out to 2.83 along the imaginary axis, and 2.78 along the real one.
    const RK4_LIMITS: [f64; 2] = [2.83, 2.78];
    let (integrator, dt) = (settings.integrator, settings.dt());
    let needs: fn(Rates, f64) -> f64 = match integrator {
        Integrator::Euler => |rates, dt| rates.substeps(dt, 4.0),
        Integrator::Rk4 => |rates, dt| {
            dt * greater(rates.stiffness.sqrt() / RK4_LIMITS[0], rates.damping / RK4_LIMITS[1])
        },
        _ => return None,
    };
    let mut reaches = PerLink::default();
    links.keys().for_each(|link| reaches[link] = Coupling { links, bodies, link }.reach(dt));
    let mut order = Vec::new();
    let each = (0..links.graph.rows()).map(|row| {
        list_in_order(links, row, &mut order);
        let rates = rates_at(links, bodies, row, |link| reaches[link], &order);
        (needs(rates, dt), rates, row)
    });
    let (needed, worst, row) = each.max_by(|a, b| a.0.total_cmp(&b.0))?;
    if needed < settings.substeps.unwrap_or(1).into() {
        return None;
    }

    let key = if worst.damping * worst.damping > worst.stiffness { "damping" } else { "stiffness" };
    let body = bodies.view(row);
    let message = format!(
        "the {key} of the springs on {} is too high for `{}`, so they will blow up",
        body.label(),
        integrator.name()
    );
    let help = match (needed.floor() + 1.0) as u32 {
        count @ ..=limits::SUBSTEPS => {
            format!("use `integrator = \"auto\"`, or at least `substeps = {count}`")
        }
        _ => "use `integrator = \"auto\"`".to_owned(),
    };
    let own = links.graph.links_of(row).map(|(link, _)| link);
    let stiffness = |&link: &LinkKey| Coupling { links, bodies, link }.coefficients(dt).stiffness;
    let stiffest = own
        .filter(|link| link.kind() == LinkKind::Spring)
        .max_by(|a, b| stiffness(a).total_cmp(&stiffness(b)).then(a.cmp(b)));
    let subject = stiffest.map_or(Subject::Body(body.id()), |link| {
        Subject::Spring(SpringId(links.springs.all[link.place()].id))
    });
    Some(Warning::new(key, message, help).about(subject))
}
