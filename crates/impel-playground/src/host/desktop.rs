//! The host on Linux, macOS and Windows.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui;
use impel_audio::{OscOut, Speaker};
use impel_scene::{Error, Source};

use super::watch::Watch;
use super::{Browsing, Host, Job, Sound};

/// A computer with files, threads and perhaps a sound device.
pub struct Desktop {
    ctx: egui::Context,
    started: Instant,
    watch: Option<Watch>,
    /// Opened for the first scene that has sound.
    speaker: Option<Speaker>,
    osc: Option<OscOut>,
    /// The step whose measures were last sent.
    reported: u64,
}

impl Desktop {
    /// A host that wakes `ctx` when something happens, and also sends notes and measures to `osc`.
    pub fn new(ctx: &egui::Context, osc: Option<OscOut>) -> Self {
        let started = Instant::now();
        Self { ctx: ctx.clone(), started, watch: None, speaker: None, osc, reported: 0 }
    }
}

impl Host for Desktop {
    fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    fn read(&mut self, path: &Path) -> Result<Source, Error> {
        Source::open(path)
    }

    fn home(&self) -> Option<PathBuf> {
        std::env::home_dir()
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        impel_scene::internal::write_file(path, bytes)
    }

    fn watch(&mut self, paths: &[PathBuf]) -> io::Result<()> {
        self.watch = None;
        if !paths.is_empty() {
            self.watch = Some(Watch::new(paths, &self.ctx)?);
        }
        Ok(())
    }

    fn has_changed(&mut self) -> bool {
        self.watch.as_mut().is_some_and(Watch::has_changed)
    }

    fn browse(&mut self, suggestion: Option<&Path>) -> Browsing {
        let mut dialog = rfd::AsyncFileDialog::new();
        let Some(path) = suggestion else {
            let chosen = dialog.pick_file();
            return Box::pin(async { Some(chosen.await?.into()) });
        };
        if let Some(folder) = std::path::absolute(path).ok().as_deref().and_then(Path::parent) {
            dialog = dialog.set_directory(folder);
        }
        let chosen = dialog
            .set_file_name(path.file_name().unwrap_or_default().to_string_lossy())
            .save_file();
        Box::pin(async { Some(chosen.await?.into()) })
    }

    fn spawn(&mut self, mut job: Job) {
        let ctx = self.ctx.clone();
        std::thread::spawn(move || {
            let mut has_more = true;
            while has_more {
                has_more = job();
                ctx.request_repaint_after(Duration::from_millis(100));
            }
        });
    }

    fn report(&mut self, scene: &impel_scene::Scene) {
        let step = scene.world().steps();
        if let Some(osc) =
            self.osc.as_ref().filter(|_| std::mem::replace(&mut self.reported, step) != step)
        {
            osc.report(&scene.measures());
        }
    }

    fn play(&mut self, sound: &Sound<'_>) -> Option<String> {
        let speaker = self.speaker.get_or_insert_with(Speaker::open);
        if sound.has_jumped {
            speaker.hush();
            self.osc.iter_mut().for_each(OscOut::hush);
        }
        speaker.set_effects(sound.effects);
        speaker.set_volume(sound.volume);
        speaker.play(sound.notes, sound.time, sound.speed);
        if let Some(osc) = &mut self.osc {
            osc.play(sound.notes, sound.time, sound.speed);
        }
        self.osc.as_ref().and_then(OscOut::problem).or(speaker.problem()).map(str::to_owned)
    }
}
