//! A run as frames at a steady rate, for a GIF or a video.

use impel_picture::Frame;
use impel_scene::Error;

use crate::{Shot, Stage};

/// Steps a stage and draws it at any frame rate. Frames that fall between steps are interpolated.
pub struct Film {
    stage: Stage,
    /// How each frame is drawn. It starts at the size of the scene's `[view]`.
    pub shot: Shot,
    /// Steps to run, steps run, and steps from one frame to the next.
    length: u64,
    stepped: u64,
    stride: f64,
    drawn: u64,
}

impl Film {
    /// A film of the next `steps` steps, at `fps` frames for each second of the scene's time.
    pub fn new(mut stage: Stage, steps: u64, fps: f64) -> Self {
        stage.watch();
        let (shot, stride) = (Shot::new(stage.view().size()), stage.rate() / fps);
        Self { stage, shot, length: steps, stepped: 0, stride, drawn: 0 }
    }

    /// How many frames it has: at least one.
    pub fn frames(&self) -> u64 {
        ((self.length as f64 / self.stride - 1e-6).ceil() as u64).max(1)
    }

    /// How many steps it has.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// How many steps have been run.
    pub fn stepped(&self) -> u64 {
        self.stepped
    }

    /// The stage, as far as it has run.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// Draws the next frame. After the last it runs any steps that are left, and returns false.
    pub fn next(&mut self, frame: &mut Frame) -> Result<bool, Error> {
        self.next_with(frame, Stage::step)
    }

    /// As [`next`](Self::next), but each step is taken by calling `step`.
    pub fn next_with<E>(
        &mut self,
        frame: &mut Frame,
        mut step: impl FnMut(&mut Stage) -> Result<(), E>,
    ) -> Result<bool, E> {
        let is_over = self.drawn == self.frames();
        let moment = self.drawn as f64 * self.stride;
        let due = if is_over { self.length } else { (moment - 1e-6).ceil() as u64 };
        while self.stepped < due.min(self.length) {
            step(&mut self.stage)?;
            self.stepped += 1;
        }
        if !is_over {
            let between = (1.0 + moment - self.stepped as f64).clamp(0.0, 1.0) as f32;
            self.stage.draw(&Shot { between, ..self.shot }, frame);
            self.drawn += 1;
        }
        Ok(!is_over)
    }
}
