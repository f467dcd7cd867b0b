//! The stage: starting, stepping and saving. Its input is in `control` and `program`, its output in `output`.

mod control;
mod output;
mod program;

use std::borrow::Cow;
use std::path::Path;

use impel::params::Value;
use impel_scene::{Document, Error, Limits, Loader, Scene, Source, Warning, in_world, internal};
use impel_sound::{Effects, Note};

use crate::hand::Hand;
use crate::replay::{Entry, Log, Playback, Replay, overridden};
use crate::sound::{Band, Sound};
use crate::toys::{self, Goal, Play, Toy};
use crate::view::Sight;
use crate::{Input, View};
pub use program::Packed;

/// A loader that also knows `[view]`, `[sound]` and `[toy]`.
pub fn loader() -> Loader {
    toys::declare(Loader::new().limits(limits()).table::<View>("view").table::<Sound>("sound"))
}

/// A browser's tab has little memory, cannot survive running out, and opens strangers' links.
#[cfg(target_arch = "wasm32")]
fn limits() -> Limits {
    Limits::default().bodies(200_000).springs(1_000_000).wall_segments(200_000).file_bytes(32 << 20)
}

/// A system may lend more memory than it has, and kill the program that uses it.
#[cfg(not(target_arch = "wasm32"))]
fn limits() -> Limits {
    static MEMORY: std::sync::LazyLock<u64> = std::sync::LazyLock::new(|| {
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        let own = system.cgroup_limits().map_or(system.total_memory(), |group| group.total_memory);
        // It is 0 where the system does not tell.
        if own == 0 { u64::MAX } else { own + system.total_swap() }
    });
    Limits::default().memory(*MEMORY)
}

/// A running scene. A clone continues bit for bit, so keeping clones is how to rewind.
#[derive(Clone)]
pub struct Stage {
    scene: Scene,
    sight: Sight,
    band: Option<Band>,
    toy: Option<Box<dyn Toy>>,
    hand: Hand,
    goals: Vec<Goal>,
    log: Log,
    playback: Option<Playback>,
    /// Steps since it started. A saved world's own count does not start at 0.
    stepped: u64,
    fresh_start: bool,
    /// Whether a step was begun and refused. The hand and the toy have then already acted.
    is_mid_step: bool,
}

impl Stage {
    /// Whether a file is a replay, whole or not, and no scene.
    pub fn is_replay(source: &Source) -> bool {
        Replay::is(source)
    }

    /// Starts a scene or a replay.
    pub fn new(source: &Source) -> Result<Self, Error> {
        Self::open(source, &[])
    }

    /// Starts a scene or a replay, with each `PATH=VALUE` of `overrides` applied to its scene.
    pub fn open(source: &Source, overrides: &[String]) -> Result<Self, Error> {
        let replay = Replay::is(source).then(|| Replay::read(source)).transpose()?;
        let playback = replay.map(|replay| Playback::new(replay, overrides));
        let source = match &playback {
            Some(playback) => playback.source()?,
            None => overridden(source, overrides)?,
        };
        let mut scene = loader().load(&source)?;
        let mut stage = Self {
            toy: toys::start(&mut scene)?,
            sight: Sight::new(&scene)?,
            band: Band::of(&scene, None)?,
            scene,
            hand: Hand::default(),
            goals: Vec::new(),
            log: Log::new(source),
            playback,
            stepped: 0,
            fresh_start: false,
            is_mid_step: false,
        };
        stage.play_back()?;
        Ok(stage)
    }

    /// Runs one step. After an error no body has moved, unless that was a rule's.
    pub fn step(&mut self) -> Result<(), Error> {
        self.goals.clear();
        self.is_mid_step = true;
        let dt = (1.0 / self.rate()) as f32;
        // Asking to change the world makes the scene work out its measures again.
        if self.hand.held().next().is_some() {
            in_world!(self.scene.world_mut(), world => self.hand.steer(world, dt))?;
        }
        self.with_toy(|toy, play| toy.before_step(play))?;
        let before = self.steps();
        let stepped = self.scene.step();
        self.stepped += self.steps() - before;
        stepped?;
        self.is_mid_step = false;
        self.follow_logic()?;
        self.with_toy(|toy, play| toy.after_step(play))?;
        in_world!(self.scene.world(), world => self.sight.follow(world));
        if let Some(band) = &mut self.band {
            in_world!(self.scene.world(), world => band.listen(world));
        }
        if self.log.wants_hash(self.stepped) {
            self.log.add(self.stepped, Entry::Hash(self.hash()));
        }
        self.play_back()
    }

    /// Takes up what tracks and rules have changed in the stage's own tables.
    fn follow_logic(&mut self) -> Result<(), Error> {
        for table in internal::take_changed_tables(&mut self.scene) {
            match (table.as_str(), &mut self.band) {
                ("sound", Some(band)) => band.retune(&self.scene)?,
                ("view", _) => {
                    let view = View::of(&self.scene)?;
                    in_world!(self.scene.world(), world => self.sight.configure(view, world));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Lets the toy act, if there is one, and takes up what it did.
    fn with_toy(
        &mut self,
        act: impl FnOnce(&mut dyn Toy, &mut Play<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some(toy) = &mut self.toy else { return Ok(()) };
        let mut play = Play::new(&mut self.scene);
        let outcome = act(&mut **toy, &mut play);
        let Play { notes, goals, edited, fresh_start, .. } = play;
        if let Some(band) = &mut self.band {
            notes.into_iter().for_each(|(note, place)| band.play(note, place));
        }
        self.goals.extend(goals);
        self.fresh_start |= fresh_start;
        if edited {
            self.configure()?;
        }
        outcome
    }

    /// Reads the stage's own tables again.
    fn configure(&mut self) -> Result<(), Error> {
        let view = View::of(&self.scene)?;
        self.band = Band::of(&self.scene, self.band.as_ref())?;
        if let Some(toy) = &mut self.toy {
            toy.configure(&mut self.scene)?;
        }
        in_world!(self.scene.world(), world => self.sight.configure(view, world));
        Ok(())
    }

    /// Chooses the vector instructions. It changes speed only, never a result.
    pub fn set_simd(&mut self, simd: impel::Simd) {
        self.scene.world_mut().set_simd(simd);
    }

    /// The scene, with its running world.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Whether the scene has a `[sound]` table.
    pub fn has_sound(&self) -> bool {
        self.scene.get("sound").is_some()
    }

    /// The scene's text as it is now, with every edit.
    pub fn source(&self) -> &Source {
        self.scene.source()
    }

    /// The scene's `[view]`.
    pub fn view(&self) -> &View {
        &self.sight.view
    }

    /// How many steps the world has taken.
    pub fn steps(&self) -> u64 {
        self.scene.world().steps()
    }

    /// The world's time, in seconds.
    pub fn time(&self) -> f64 {
        self.scene.world().time()
    }

    /// Steps for each second.
    pub fn rate(&self) -> f64 {
        self.scene.world().rate()
    }

    /// The hash of the world's state.
    pub fn hash(&self) -> u64 {
        self.scene.world().hash()
    }

    /// What in the scene is legal but will misbehave.
    pub fn warnings(&self) -> Vec<Warning> {
        [self.scene.warnings(), self.view().warnings(&self.scene)].concat()
    }

    /// The points scored in the last step.
    pub fn goals(&self) -> &[Goal] {
        &self.goals
    }

    /// The notes of the last step.
    pub fn notes(&self) -> &[Note] {
        self.band.as_ref().map_or(&[], Band::notes)
    }

    /// All that is to be played for the last step: what each drone holds, and then the notes.
    pub fn sounds(&self) -> impl Iterator<Item = &Note> {
        self.band.iter().flat_map(|band| band.drones().iter().chain(band.notes()))
    }

    /// The volume, echo and reverb that the scene asks for.
    pub fn effects(&self) -> Effects {
        self.band.as_ref().map_or_else(Effects::default, Band::effects)
    }

    /// The scene's text, with what the player has chosen in its toy, if that differs.
    pub fn text_as_played(&self) -> Option<String> {
        let choices = Some(self.toy.as_ref()?.choices()).filter(|choices| !choices.is_empty())?;
        with_keys(self.source().text(), choices.into_iter().map(in_toy)).ok()
    }

    /// The running world and its toy as a scene file, which resumes bit for bit. A body that is
    /// held is saved as if it had been let go.
    pub fn save(&self) -> Result<String, Error> {
        let stage = self.released()?;
        stage.with_own_state(stage.scene.save()?)
    }

    /// The same as bytes, which are far fewer.
    pub fn snapshot(&self) -> Result<Vec<u8>, Error> {
        let stage = self.released()?;
        internal::snapshot(&stage.scene, |text| stage.with_own_state(text))
    }

    /// What to write to a file: a snapshot if its name ends in `.snapshot`, and otherwise a scene.
    pub fn save_for(&self, path: &Path) -> Result<Vec<u8>, Error> {
        match Self::is_snapshot(path) {
            true => self.snapshot(),
            false => self.save().map(String::into_bytes),
        }
    }

    /// Whether a file is named as a snapshot is.
    pub fn is_snapshot(path: &Path) -> bool {
        path.extension().is_some_and(|end| end.eq_ignore_ascii_case("snapshot"))
    }

    /// This stage, with every body let go.
    fn released(&self) -> Result<Cow<'_, Self>, Error> {
        let mut stage = Cow::Borrowed(self);
        for body in self.hand.held() {
            stage.to_mut().apply(Input::LetGo { body })?;
        }
        Ok(stage)
    }

    /// A saved world's text, with what the toy and the band remember.
    fn with_own_state(&self, text: String) -> Result<String, Error> {
        let state =
            self.toy.iter().flat_map(|toy| toy.state()).map(|state| ("state".to_owned(), state));
        let toy = self.toy.iter().flat_map(|toy| toy.choices()).chain(state).map(in_toy);
        with_keys(&text, toy.chain(self.band.iter().flat_map(Band::state)))
    }
}

fn in_toy((path, value): (String, Value)) -> (String, Value) {
    (format!("toy.{path}"), value)
}

/// `text` with a value set at each of some paths.
fn with_keys(text: &str, keys: impl IntoIterator<Item = (String, Value)>) -> Result<String, Error> {
    let mut keys = keys.into_iter().peekable();
    if keys.peek().is_none() {
        return Ok(text.to_owned());
    }
    let mut document = Document::parse(text)?;
    keys.try_for_each(|(path, value)| document.set(&path, value))?;
    Ok(document.to_string())
}
