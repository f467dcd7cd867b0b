//! Giving a force a curve of another form, while changing what it does as little as possible.
//!
//! Forces use their curves differently, so each candidate is tried on a copy of the stage.

use impel::BodyId;
use impel::params::Value;
use impel_stage::Stage;

use crate::draft::{Change, Entry, Sheet, rounded};
use crate::world;

/// Where the points go, in hundredths of the reach. Most forces change fastest when near.
const POINTS: [usize; 6] = [0, 10, 25, 45, 70, 100];
/// Nearer than this many hundredths, a force may be a spike that says little about the rest.
const NEAREST: usize = 5;

pub(super) struct Recast<'a> {
    pub stage: &'a Stage,
    pub sheet: &'a Sheet,
    pub entry: &'a Entry,
    pub like: Option<BodyId>,
    pub reach: f64,
}

/// The pull and the sideways force at each hundredth of the reach, from the first.
type Forces = Vec<[f64; 2]>;

impl Recast<'_> {
    /// A curve through points at which the force stays as it is.
    pub fn as_points(&self) -> Vec<Change> {
        let through = |points: Vec<[f64; 2]>| {
            Value::table([("points", points.into_iter().map(Value::from_iter).collect())])
        };
        // A force is linear in its curve, so two trials tell what a height does at a place. Each
        // falls to 0 just past it, since a curve that is not 0 at a cut-off may be lowered.
        let level = |height: f64, to: usize| {
            let edge = |past: f64| (to as f64 + past) / 100.0 * self.reach;
            self.trial(through(vec![[0.0, height], [edge(0.0), height], [edge(0.5), 0.0]]))
        };
        let known = self.forces(self.stage).zip(level(0.0, 100));
        let point = |place: usize| {
            let at = place.max(NEAREST) - 1;
            let height =
                known.as_ref().zip(level(1.0, at + 1)).map_or(0.0, |((now, none), unit)| {
                    let [[x, y], [u, v]] =
                        [now, &unit].map(|with| [0, 1].map(|axis| with[at][axis] - none[at][axis]));
                    (x * u + y * v) / (u * u + v * v)
                });
            let height = if height.is_finite() { height + 0.0 } else { 0.0 };
            [place as f64 / 100.0 * self.reach, height].map(|part| rounded(part, 3))
        };
        self.changes(through(POINTS.map(point).into()))
    }

    /// The plain power curve that is most like the force as it is.
    pub fn as_power(&self) -> Vec<Change> {
        let now = self.forces(self.stage).unwrap_or_default();
        let power = |power: i64, share: f64| {
            Value::table([
                ("power", power.into()),
                ("shift", rounded(share * self.reach, 1).into()),
            ])
        };
        let misfit = |curve: &Value| {
            let gap = |(a, b): (&[f64; 2], &[f64; 2])| (a[0] - b[0]).abs() + (a[1] - b[1]).abs();
            let tried = self.trial(curve.clone());
            tried.map_or(f64::INFINITY, |tried| now.iter().zip(&tried).skip(NEAREST).map(gap).sum())
        };
        let curves = [1, 2].into_iter().flat_map(|n| [0.02, 0.1].map(|share| power(n, share)));
        let best = curves.map(|curve| (misfit(&curve), curve)).min_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, curve)| self.changes(curve)).unwrap_or_default()
    }

    fn changes(&self, curve: Value) -> Vec<Change> {
        let path = &self.entry.path;
        // A force takes a softening or a curve, not both.
        vec![
            Change::Set(format!("{path}.curve"), curve),
            Change::Remove(format!("{path}.softening")),
        ]
    }

    fn trial(&self, curve: Value) -> Option<Forces> {
        let mut stage = self.stage.clone();
        let update = stage.edit(self.sheet.changed(&self.changes(curve)).ok()?).ok()?;
        (update == impel_scene::Update::Applied).then_some(())?;
        self.forces(&stage)
    }

    fn forces(&self, stage: &Stage) -> Option<Forces> {
        let reach = Some(self.reach as f32);
        let profile = world::profile(stage, self.entry.label(), self.like, reach, 100).ok()?;
        let both = profile.pull().iter().zip(profile.sideways());
        Some(both.map(|(pull, sideways)| [*pull, *sideways].map(f64::from)).collect())
    }
}
