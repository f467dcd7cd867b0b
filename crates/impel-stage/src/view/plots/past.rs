//! What the lines of a plot have been, in bounded memory.

use std::collections::VecDeque;
use std::sync::Arc;

use impel::{Formula, World};

use super::Plot;

/// More points than a plot is pixels wide would not be seen.
const MOST_POINTS: usize = 600;

#[derive(Clone)]
pub(crate) struct Past {
    lines: Vec<Formula>,
    seconds: Option<f64>,
    /// Oldest first: a time, and each line's value then. Clones share those.
    pub points: VecDeque<(f64, Arc<[f64]>)>,
    /// The least time from one point to the next.
    gap: f64,
}

impl Past {
    /// The past of each plot. Those of `old` that are of the same lines go on.
    pub(in crate::view) fn of_each(plots: &[Plot], old: &[Self]) -> Vec<Self> {
        let of_plot = |plot: &Plot| {
            let kept = old
                .iter()
                .find(|old| old.lines == plot.lines && old.seconds == plot.seconds)
                .cloned();
            let gap = plot.seconds.map_or(0.0, |seconds| seconds / MOST_POINTS as f64);
            kept.unwrap_or_else(|| Self {
                lines: plot.lines.clone(),
                seconds: plot.seconds,
                points: VecDeque::new(),
                gap,
            })
        };
        plots.iter().map(of_plot).collect()
    }

    pub fn now<const D: usize>(&self, world: &World<D>) -> (f64, Arc<[f64]>) {
        // A measure that has no value leaves a gap, where a formula would read 0.
        let value = |line: &Formula| {
            world.value(&line.to_string()).or_else(|| world.evaluate(line, &[]).ok())
        };
        (world.time(), self.lines.iter().map(|line| value(line).unwrap_or(f64::NAN)).collect())
    }

    pub fn record<const D: usize>(&mut self, world: &World<D>) {
        let time = world.time();
        if self.lines.is_empty()
            || self.points.back().is_some_and(|last| time - last.0 < 0.999 * self.gap)
        {
            return;
        }
        self.points.push_back(self.now(world));
        if let Some(seconds) = self.seconds {
            while self.points.pop_front_if(|point| point.0 < time - seconds).is_some() {}
        } else if self.points.len() > MOST_POINTS {
            self.points = self.points.iter().step_by(2).cloned().collect();
            self.gap = (time - self.points[0].0) / (self.points.len() - 1) as f64;
        }
    }
}
