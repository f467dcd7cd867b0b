//! A progress bar on standard error, when that is a terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// A run that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);
const TEMPLATE: &str = "{wide_bar} {human_pos}/{human_len} steps, {eta} left";

/// Counts steps towards a total. The bar goes when this is dropped.
pub struct Progress {
    total: u64,
    done: u64,
    started: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(steps: u64) -> Self {
        let started = io::stderr().is_terminal().then(Instant::now);
        Self { total: steps, done: 0, started, bar: None }
    }

    /// For a run whose output scrolls by on the same terminal.
    pub fn hidden() -> Self {
        Self { total: 0, done: 0, started: None, bar: None }
    }

    /// Counts one step.
    pub fn step(&mut self) {
        self.done += 1;
        if let Some(bar) = &self.bar {
            bar.set_position(self.done);
        } else if self.started.is_some_and(|started| started.elapsed() > PATIENCE) {
            let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
            let bar = ProgressBar::new(self.total).with_style(style).with_position(self.done);
            bar.reset_eta();
            self.bar = Some(bar);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
