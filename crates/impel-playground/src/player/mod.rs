//! One scene being played: its text, its stage, its past and its pace. Nothing here draws.

mod editing;

mod meters;
mod pace;
mod take;
mod timeline;

use std::ops::RangeInclusive;
use std::sync::Arc;

use impel::Tick;
use impel_scene::{Error, Source};
use impel_sound::Note;
use impel_stage::{History, Input, Stage};
pub(crate) use meters::{Meters, Sample};
pub(crate) use pace::{Pace, SPEEDS};
use take::{Deed, Take};
pub(crate) use timeline::Rerun;
use timeline::Timeline;

use crate::Host;

/// The real seconds that one frame may spend stepping. Past that, time is dropped and the window
/// stays responsive.
const FRAME_BUDGET: f64 = 0.015;

pub(crate) struct Player {
    pub pace: Pace,
    pub meters: Meters,
    /// The notes that have not been played yet.
    pub notes: Vec<Note>,
    /// Whether the scene's time has jumped since they last were.
    pub has_jumped: bool,
    take: Take,
    timeline: Timeline,
    /// What has been done since the last step.
    pending: Vec<Deed>,
    /// The text is the user's, sound or not. The stage runs the last version that was.
    history: History,
    saved: Arc<str>,
    /// Why the stage is not running that text.
    problem: Option<Error>,
    /// Why the last step or input was refused.
    failure: Option<Error>,
    /// Gives the text its name and files.
    source: Source,
    /// The start of the replay that this was opened from, and its file.
    replay: Option<(Stage, Source)>,
    /// Whether the stage is an empty one, because the text has never loaded.
    is_blank: bool,
    /// The step that the scene starts at, which in a saved world is not 0.
    first_step: u64,
    size: Option<[u32; 2]>,
    /// Grows with every change to the stage, for caches.
    revision: u64,
}

impl Player {
    pub fn new(stage: Stage) -> Self {
        let source = stage.source().clone();
        let (take, history) = (Take::new(stage), History::new(source.text()));
        Self {
            pace: Pace::default(),
            meters: Meters::default(),
            notes: Vec::new(),
            has_jumped: true,
            timeline: Timeline::new(&take, timeline::BUDGET),
            first_step: take.stage.steps(),
            take,
            pending: Vec::new(),
            saved: history.text().clone(),
            history,
            problem: None,
            failure: None,
            source,
            replay: None,
            is_blank: false,
            size: None,
            revision: 0,
        }
    }

    /// Plays the replay that `stage` was opened from.
    pub fn replaying(stage: Stage, file: &Source) -> Self {
        Self { replay: Some((stage.clone(), file.clone())), ..Self::new(stage) }
    }

    /// Holds a scene that does not load, beside an empty stage.
    pub fn broken(source: &Source, problem: Error) -> Result<Self, Error> {
        let history = History::new(source.text());
        let blank = Self::new(Stage::new(&source.with_text(""))?);
        Ok(Self {
            saved: history.text().clone(),
            history,
            problem: Some(problem),
            is_blank: true,
            ..blank
        })
    }

    /// The file of the replay that this was opened from, unless its scene has been edited.
    pub fn replay_file(&self) -> Option<&Source> {
        self.unedited_replay().map(|(_, file)| file)
    }

    fn unedited_replay(&self) -> Option<&(Stage, Source)> {
        self.replay.as_ref().filter(|_| !self.history.can_undo())
    }

    pub fn is_blank(&self) -> bool {
        self.is_blank
    }

    /// Whether it is paused before its first step, where the world is just what the text says.
    pub fn is_at_start(&self) -> bool {
        let stage = self.stage();
        !self.pace.is_running() && stage.steps() == self.first_step && !stage.is_toy()
    }

    pub fn stage(&self) -> &Stage {
        &self.take.stage
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    /// Takes the steps that are due at `now`, in real seconds.
    pub fn advance(&mut self, now: f64, host: &dyn Host) {
        let (rate, started) = (self.stage().rate(), host.now());
        let Tick { steps: mut due, skipped, .. } = self.pace.due(now, rate);
        while due > 0 && self.pace.is_running() {
            self.step(host);
            due -= 1;
            if host.now() - started > FRAME_BUDGET {
                self.meters.dropped += std::mem::take(&mut due) as f64 / rate;
            }
        }
        self.meters.dropped += skipped;
    }

    /// Takes one step. A refused step pauses, as does the end of a replay.
    pub fn step(&mut self, host: &dyn Host) {
        let (started, was_replaying) = (host.now(), self.stage().is_replaying());
        self.failure = self.take.stage.step().err();
        if self.failure.is_some() {
            self.pace.is_paused = true;
            return;
        }
        self.meters.record(&self.take.stage, host.now() - started);
        self.timeline.record(self.pending.drain(..), &self.take);
        self.notes.extend(self.take.stage.sounds().cloned());
        self.revision += 1;
        self.follow_text(was_replaying);
        self.pace.is_paused |= was_replaying && !self.stage().is_replaying();
    }

    pub fn send(&mut self, input: Input) {
        let was_replaying = self.stage().is_replaying();
        if let Err(error) = self.apply(Deed::Input(input)) {
            self.failure = Some(error);
        }
        if self.take.stage.take_fresh_start() {
            self.pace.clear();
        }
        self.follow_text(was_replaying && self.stage().is_replaying());
    }

    /// Tells the stage the canvas's size, if it is news.
    pub fn resize(&mut self, size: [u32; 2]) {
        if !self.stage().is_replaying() && self.size.replace(size) != Some(size) {
            self.send(Input::Resize(size));
        }
    }

    /// Lets go of each held key, button or body whose release `which` picks.
    pub fn release(&mut self, which: impl Fn(&Input) -> bool) {
        let releases: Vec<Input> = self.take.releases().iter().copied().filter(which).collect();
        releases.into_iter().for_each(|release| self.send(release));
    }

    /// Goes back to the start, and keeps every edit.
    pub fn reset(&mut self) {
        self.history.interrupt();
        let replay = self.unedited_replay().map(|(start, _)| start.clone());
        match replay.map_or_else(|| Stage::new(&self.source.with_text(self.text())), Ok) {
            Ok(stage) => {
                self.problem = None;
                self.is_blank = false;
                self.restart(stage);
            }
            Err(error) => {
                self.problem = Some(error);
                Stage::new(self.stage().source()).into_iter().for_each(|good| self.restart(good));
            }
        }
        self.follow_text(self.stage().is_replaying());
    }

    /// The steps that [`seek`](Self::seek) can reach.
    pub fn span(&self) -> RangeInclusive<u64> {
        self.timeline.span()
    }

    /// Pauses at an earlier or later step of the run. Edits stay, so that the same moment can be
    /// tried again with new values.
    pub fn seek(&mut self, step: u64) {
        self.pace.is_paused = true;
        let step = step.clamp(*self.span().start(), *self.span().end());
        if step == self.stage().steps() {
            return;
        }
        let mut rerun = self.timeline.rerun(step, step);
        self.failure = rerun.run_to(step).err();
        self.take = rerun.take;
        self.history.interrupt();
        self.jumped();
        if self.stage().is_replaying() && !self.history.can_undo() {
            return self.follow_text(true);
        }
        for release in self.take.releases().to_vec() {
            // The gesture is over, whatever its end does.
            let _ = self.apply(Deed::Input(release));
        }
        self.run_text();
    }

    /// The last `seconds` of the run, or all that is kept, ready to run again; and its first step.
    pub fn rerun(&self, seconds: f64) -> (Rerun, u64) {
        let now = self.stage().steps();
        let from = now.saturating_sub((seconds * self.stage().rate()) as u64);
        (self.timeline.rerun(from, now), from.max(*self.span().start()))
    }

    fn apply(&mut self, deed: Deed) -> Result<impel_scene::Update, Error> {
        self.revision += 1;
        let outcome = self.take.apply(&deed);
        self.pending.push(deed);
        outcome
    }

    fn restart(&mut self, stage: Stage) {
        self.take = Take::new(stage);
        self.timeline = Timeline::new(&self.take, timeline::BUDGET);
        self.first_step = self.stage().steps();
        self.meters = Meters::default();
        self.failure = None;
        self.jumped();
    }

    fn jumped(&mut self) {
        self.pending.clear();
        self.notes.clear();
        self.pace.clear();
        self.has_jumped = true;
        self.size = None;
        self.revision += 1;
        self.source = self.source.with_text(self.stage().source().text());
    }
}
