//! Forces that a host works out from whole columns, as Python does with NumPy.

use std::collections::HashMap;
use std::sync::Arc;

use impel::internal::{self, Lent};
use impel::{Context, Result};

use crate::{AnyWorld, in_world};

/// Gives the sum of a host's forces on each body. An error refuses the step.
pub type HostForces = Arc<dyn Fn(Instant) -> Result<Vec<f32>> + Send + Sync>;

/// A copy of the state that forces are asked about. Under `rk4` that may be a trial within a step.
#[derive(Debug)]
pub struct Instant {
    /// 2 or 3.
    pub dimensions: usize,
    /// In seconds.
    pub time: f64,
    /// The length of a step.
    pub dt: f32,
    /// The world's seed, and the steps that it has taken.
    pub seed_and_steps: (u64, u64),
    /// Each value and measure.
    pub values: Vec<(String, f64)>,
    /// Every body's, rising. The other columns are in this order.
    pub ids: Vec<u64>,
    /// A vector each.
    pub positions: Vec<f32>,
    /// A vector each.
    pub velocities: Vec<f32>,
    /// A number each.
    pub masses: Vec<f32>,
    /// A number each.
    pub radii: Vec<f32>,
    /// Each body's groups, as a place in `group_lists`.
    pub memberships: Vec<u32>,
    /// The lists of groups that bodies have.
    pub group_lists: Vec<Vec<String>>,
    /// The groups that the world knows, even those with no bodies.
    pub groups: Vec<String>,
}

impl Instant {
    /// A world as it is now.
    pub fn of(world: &AnyWorld) -> Self {
        in_world!(world, world => Self::at(internal::context(world)))
    }

    fn at<const D: usize>(context: Context<'_, D>) -> Self {
        let most = internal::bodies_in(context).size_hint().1.unwrap_or(0);
        let mut instant = Self {
            dimensions: D,
            time: context.time(),
            dt: context.dt(),
            seed_and_steps: internal::seed_and_steps(context),
            values: internal::values_in(context)
                .map(|(name, number)| (name.into(), number))
                .collect(),
            groups: internal::groups_in(context).map(String::from).collect(),
            ids: Vec::with_capacity(most),
            positions: Vec::with_capacity(most * D),
            velocities: Vec::with_capacity(most * D),
            masses: Vec::with_capacity(most),
            radii: Vec::with_capacity(most),
            memberships: Vec::with_capacity(most),
            group_lists: Vec::new(),
        };
        let mut places: HashMap<&[String], u32> = HashMap::new();
        // Neighbours in order of id nearly always share their groups, which saves looking them up.
        let mut last: Option<(&[String], u32)> = None;
        for body in internal::bodies_in(context) {
            instant.ids.push(body.id().number());
            instant.positions.extend(body.position().to_array());
            instant.velocities.extend(body.velocity().to_array());
            instant.masses.push(body.mass());
            instant.radii.push(body.radius());

            let groups = body.groups();
            let place = match last {
                Some((known, place)) if std::ptr::eq(known, groups) => place,
                _ => *places.entry(groups).or_insert_with(|| {
                    instant.group_lists.push(groups.to_vec());
                    instant.group_lists.len() as u32 - 1
                }),
            };
            last = Some((groups, place));
            instant.memberships.push(place);
        }
        instant
    }
}

/// Has each step find these along with the world's physical forces, until they are taken away.
pub fn lend(world: &mut AnyWorld, forces: Option<HostForces>) {
    fn of_context<const D: usize>(forces: HostForces) -> Lent<D> {
        Arc::new(move |context| forces(Instant::at(context)))
    }
    in_world!(world, world => internal::lend(world, forces.map(of_context)));
}
