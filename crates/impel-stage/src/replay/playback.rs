//! A replay being played.

use std::sync::Arc;

use impel_scene::{Error, Source, Warning};

use super::format_1::OldSoundrop;
use super::{Entry, Replay};
use crate::{Input, Stage, toys};

/// What a stage must do next.
pub(crate) enum Due {
    Input(Input),
    Edit(String),
    /// Compare its hash with this one.
    Check(u64),
}

#[derive(Clone)]
pub(crate) struct Playback {
    replay: Arc<Replay>,
    /// `--set` assignments, which hold through every edit.
    overrides: Vec<String>,
    /// The scene as last edited, without the overrides.
    edited: Source,
    next: usize,
    /// The step of the first hash that did not match.
    drifted: Option<u64>,
    old_soundrop: Option<OldSoundrop>,
}

/// `source` with each `PATH=VALUE` of `overrides` applied.
pub(crate) fn overridden(source: &Source, overrides: &[String]) -> Result<Source, Error> {
    let mut source = source.clone();
    for assignment in overrides {
        source.set(assignment)?;
    }
    Ok(source)
}

impl Playback {
    pub fn new(replay: Replay, overrides: &[String]) -> Self {
        let edited = replay.source.clone();
        Self {
            replay: replay.into(),
            overrides: overrides.to_vec(),
            edited,
            next: 0,
            drifted: None,
            old_soundrop: None,
        }
    }

    pub fn source(&self) -> Result<Source, Error> {
        overridden(&self.edited, &self.overrides)
    }

    pub fn steps(&self) -> u64 {
        self.replay.steps
    }

    /// The next thing recorded after `step` steps, if any is left.
    pub fn due(&mut self, step: u64) -> Result<Option<Due>, Error> {
        let Some((_, entry)) = self.replay.entries.get(self.next).filter(|(at, _)| *at <= step)
        else {
            return Ok(None);
        };
        self.next += 1;
        Ok(Some(match entry {
            Entry::Input(input) => Due::Input(*input),
            Entry::Hash(hash) => Due::Check(*hash),
            Entry::Edit(splice) => {
                let text = splice.apply(self.edited.text()).ok_or_else(|| {
                    Error::new(format!("the replay's edit at step {step} does not fit its scene"))
                })?;
                self.edited = self.edited.with_text(text);
                Due::Edit(self.source()?.text().to_owned())
            }
        }))
    }

    /// What `stage` must do for something that is due, if the replay's format is an older one too.
    pub fn migrate(&mut self, due: Due, stage: &Stage) -> Vec<Due> {
        if self.replay.format > 1 || toys::kind(stage.scene()).as_deref() != Some("soundrop") {
            return vec![due];
        }
        let start = || OldSoundrop::new(stage.source().text());
        self.old_soundrop.get_or_insert_with(start).translate(due, stage)
    }

    pub fn note_drift(&mut self, step: u64) {
        self.drifted.get_or_insert(step);
    }

    pub fn drift(&self) -> Option<Warning> {
        let step = self.drifted?;
        let (then, now) = (&self.replay.release, env!("CARGO_PKG_VERSION"));
        let cause = match () {
            () if !self.overrides.is_empty() => "`--set` changed its scene".to_owned(),
            () if then != now => format!("it was recorded by impel {then}, and this is {now}"),
            () => "another release of impel may have recorded it, or the file may have been changed since".to_owned(),
        };
        let message = format!("the replay drifted from its recording by step {step}");
        Some(Error::new(message).with_help(cause).into())
    }
}
