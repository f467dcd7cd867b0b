//! A progress bar on standard error, when that is a terminal.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);
/// Often enough for the spinner to be seen turning.
const REDRAW_EVERY: Duration = Duration::from_millis(100);

/// Shows that work goes on, even during one long piece of it. It goes when this is dropped.
pub struct Progress {
    bar: ProgressBar,
    /// The thread that draws it, which ends when the sender is dropped.
    drawing: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// Counts steps towards a total.
    pub fn new(steps: u64) -> Self {
        Self::shown(
            Some(steps),
            "{spinner} {elapsed} {wide_bar} {human_pos}/{human_len} steps, {eta} left",
        )
    }

    /// For work that has nothing to count, such as `"drawing"`.
    pub fn doing(what: &str) -> Self {
        Self::shown(None, &format!("{{spinner}} {{elapsed}} {what}"))
    }

    /// Shows that while `work` is done.
    pub fn during<T>(what: &str, work: impl FnOnce() -> T) -> T {
        let _progress = Self::doing(what);
        work()
    }

    /// For a run whose output scrolls by on the same terminal.
    pub fn hidden() -> Self {
        Self { bar: ProgressBar::hidden(), drawing: None }
    }

    fn shown(length: Option<u64>, template: &str) -> Self {
        if !io::stderr().is_terminal() {
            return Self::hidden();
        }
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar =
            ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden()).with_style(style);
        let (sender, ended) = channel();
        let drawn = bar.clone();
        let drawing = thread::spawn(move || {
            let goes_on = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if goes_on(PATIENCE) {
                drawn.set_draw_target(ProgressDrawTarget::stderr());
                while goes_on(REDRAW_EVERY) {
                    drawn.tick();
                }
                drawn.finish_and_clear();
            }
        });
        Self { bar, drawing: Some((sender, drawing)) }
    }

    /// Counts one step.
    pub fn count_step(&mut self) {
        if self.drawing.is_some() {
            self.bar.inc(1);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, drawing)) = self.drawing.take() {
            drop(sender);
            let _ = drawing.join();
        }
    }
}
