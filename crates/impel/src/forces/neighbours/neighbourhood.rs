//! Whom a rule looks at.

use crate::bodies::{Members, Rows};
use crate::math::min;
use crate::{Batch, Curve, Selection, Warning};

/// In a flock smaller than this, it is no mistake for everyone to see everyone.
const SMALLEST_CROWD: usize = 16;
/// Bodies on each side that are looked at to judge a radius.
const SAMPLES: usize = 48;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Neighbourhood<'a> {
    pub radius: f32,
    pub of: Option<&'a Selection>,
    pub fov: Option<f32>,
    pub limit: u32,
}

impl Neighbourhood<'_> {
    pub fn rows<'a, 'b: 'a, const D: usize>(
        &self,
        batch: &Batch<'b, D>,
        found: &'a mut Members,
    ) -> &'a Rows {
        match self.of {
            Some(of) => found.refresh(batch.context.bodies, Some(of)),
            None => batch.members,
        }
    }

    pub fn jump_warning(&self, curve: Option<&Curve>) -> Option<Warning> {
        let curve = curve?.clone();
        let cutoff = min(curve.cutoff.unwrap_or(self.radius), self.radius);
        curve.cutoff(cutoff).jump_warning()
    }

    /// A warning about `key`, if nearly every body is every other's neighbour.
    pub fn crowding_warning<const D: usize>(
        &self,
        batch: &Batch<'_, D>,
        key: &'static str,
    ) -> Option<Warning> {
        let (context, mut found) = (batch.context, Members::default());
        let neighbours = self.rows(batch, &mut found);
        let sample = |rows: &Rows| -> Vec<_> {
            let spaced = rows.iter().step_by(rows.len().div_ceil(SAMPLES).max(1));
            spaced.map(|row| context.state.position.get(row)).collect()
        };
        let (here, there) = (sample(batch.members), sample(neighbours));
        let offsets = here.iter().flat_map(|&a| there.iter().map(move |&b| context.offset(a, b)));
        let seen = offsets.filter(|offset| offset.length() < self.radius).count();
        let is_crowd = neighbours.len() >= SMALLEST_CROWD && !here.is_empty();
        (is_crowd && seen * 10 >= here.len() * there.len() * 9).then(|| {
            let message = format!(
                "a radius of {} takes in the whole flock of {}, so it will move as one lump, and step slowly if it is large",
                self.radius,
                neighbours.len()
            );
            let help = "use a radius that holds 5 to 30 neighbours, or spread the bodies out";
            Warning::new(key, message, help)
        })
    }
}
