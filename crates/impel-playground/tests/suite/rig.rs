//! A playground with no window, on a host that has real files and a pretend clock and speaker.

use std::cell::RefCell;
use std::future::poll_fn;
use std::io;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::task::Poll;

use eframe::egui::{
    Event, Key, Modifiers, PointerButton, Pos2, Rect, Role, TouchDeviceId, TouchId, TouchPhase,
    Vec2, vec2,
};
use egui_kittest::kittest::{NodeT, Queryable, by};
use egui_kittest::{Harness, Node};
use impel::World2;
use impel::params::Value;
use impel_playground::{Browsing, Desktop, Host, Job, Opening, Playground, Sound};
use impel_scene::{Document, Error, Source};
use impel_sound::Note;
use tempfile::TempDir;

/// The real seconds between two frames: three steps at the usual rate.
pub const FRAME: f32 = 0.05;
pub const UPRIGHT: Vec2 = vec2(390.0, 800.0);
pub const SIDEWAYS: Vec2 = vec2(800.0, 390.0);
pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

/// Two balls at rest in a view that holds still.
pub const BALLS: &str = r#"# Two balls.
title = "Balls"

[view]
min = [-10, -10]
max = [10, 10]

[[body]]
name = "ball"
position = [0, 0]   # in the middle
radius = 1
mass = 2

[[body]]
name = "other"
position = [5, 5]
radius = 1
"#;

pub const GRAVITY: &str = r#"
[[force]]
kind = "gravity"
acceleration = [0, -10]  # about the Earth's
"#;

/// What the playground has asked of its host.
#[derive(Default)]
pub struct Outside {
    pub clock: f64,
    /// How far the clock moves each time that it is read.
    pub tick: f64,
    pub jobs: Vec<Job>,
    pub notes: Vec<Note>,
    pub volume: f32,
    pub hushes: usize,
    pub sound_problem: Option<String>,
    /// The answer of the system's dialog, once there is one.
    pub browsed: Option<Option<PathBuf>>,
}

struct TestHost {
    desktop: Desktop,
    outside: Rc<RefCell<Outside>>,
}

impl Host for TestHost {
    fn now(&self) -> f64 {
        let outside = &mut *self.outside.borrow_mut();
        outside.clock += outside.tick;
        outside.clock
    }

    fn read(&mut self, path: &Path) -> Result<Source, Error> {
        self.desktop.read(path)
    }

    fn exists(&self, path: &Path) -> bool {
        self.desktop.exists(path)
    }

    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.desktop.write(path, bytes)
    }

    fn watch(&mut self, paths: &[PathBuf]) -> io::Result<()> {
        self.desktop.watch(paths)
    }

    fn has_changed(&mut self) -> bool {
        self.desktop.has_changed()
    }

    fn browse(&mut self, _: Option<&Path>) -> Browsing {
        let outside = self.outside.clone();
        Box::pin(poll_fn(move |_| {
            outside.borrow_mut().browsed.take().map_or(Poll::Pending, Poll::Ready)
        }))
    }

    fn spawn(&mut self, job: Job) {
        self.outside.borrow_mut().jobs.push(job);
    }

    fn play(&mut self, sound: &Sound<'_>) -> Option<String> {
        let outside = &mut *self.outside.borrow_mut();
        outside.notes.extend_from_slice(sound.notes);
        outside.volume = sound.volume;
        outside.hushes += usize::from(sound.has_jumped);
        outside.sound_problem.clone()
    }
}

pub struct Rig {
    harness: Harness<'static, Playground>,
    pub outside: Rc<RefCell<Outside>>,
    folder: TempDir,
}

impl Deref for Rig {
    type Target = Harness<'static, Playground>;

    fn deref(&self) -> &Self::Target {
        &self.harness
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.harness
    }
}

impl Rig {
    pub fn new(opening: impl FnOnce(&Path) -> Opening) -> Self {
        let (folder, outside) = (TempDir::new().unwrap(), Rc::<RefCell<Outside>>::default());
        let builder =
            Harness::builder().with_size([1280.0, 900.0]).with_step_dt(FRAME).with_max_steps(1);
        let harness = builder.build_eframe(|context| {
            let desktop = Desktop::new(&context.egui_ctx, None);
            let host = TestHost { desktop, outside: outside.clone() };
            Playground::new(context, Box::new(host), opening(folder.path()))
        });
        Self { harness, outside, folder }
    }

    pub fn builtin(name: &str) -> Self {
        Self::new(|_| Opening::scene(&impel_stage::builtin(name).unwrap(), None, &[]).unwrap())
    }

    /// Plays `text` from the file `scene.toml`.
    pub fn running(text: &str) -> Self {
        Self::new(|folder| {
            let path = folder.join("scene.toml");
            std::fs::write(&path, text).unwrap();
            Opening::scene(&Source::open(&path).unwrap(), Some(path), &[]).unwrap()
        })
    }

    /// The same, paused before its first step.
    pub fn paused(text: &str) -> Self {
        let mut rig = Self::running(text);
        rig.press(Key::P);
        rig.press(Key::R);
        rig
    }

    /// After File → New.
    pub fn empty() -> Self {
        let mut rig = Self::builtin("cradle");
        rig.chord(CTRL, Key::N);
        rig.run_steps(2);
        rig
    }

    /// Makes the window a touch screen of this size.
    pub fn on_phone(mut self, size: Vec2) -> Self {
        Playground::expect_fingers(&self.ctx);
        self.set_size(size).run_steps(4);
        self
    }

    /// One frame in which a finger does something.
    pub fn touch(&mut self, finger: u64, phase: TouchPhase, pos: Pos2) {
        let (device_id, id) = (TouchDeviceId(0), TouchId(finger));
        // A browser also makes up a mouse, and presses it again for each finger.
        let button = |pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let made_up = match phase {
            TouchPhase::Start => button(true),
            TouchPhase::Move => Event::PointerMoved(pos),
            _ => button(false),
        };
        self.input_mut()
            .events
            .extend([made_up, Event::Touch { device_id, id, phase, pos, force: None }]);
        self.step();
    }

    /// A finger goes from one place to another in four even moves.
    pub fn swipe(&mut self, from: Pos2, to: Pos2) {
        self.touch(7, TouchPhase::Start, from);
        (1..=4).for_each(|part| self.touch(7, TouchPhase::Move, from.lerp(to, part as f32 / 4.0)));
        self.touch(7, TouchPhase::End, to);
        self.run_steps(2);
    }

    /// A finger taps the middle of a control.
    pub fn poke(&mut self, name: &str) {
        let at = self.control(name).rect().center();
        [TouchPhase::Start, TouchPhase::End].into_iter().for_each(|phase| self.touch(7, phase, at));
        self.run_steps(3);
    }

    /// The mouse clicks the middle of a control.
    pub fn mouse_on(&mut self, name: &str) {
        let at = self.control(name).rect().center();
        self.tap(at);
        self.run_steps(3);
    }

    /// Clicks a point of the world, long after any other click.
    pub fn click_at(&mut self, at: [f32; 2]) {
        self.run_steps(8);
        self.tap(self.place(at));
        self.run_steps(6);
    }

    /// Drags between two points of the world with a tool.
    pub fn draw(&mut self, tool: &str, from: [f32; 2], to: [f32; 2]) {
        self.click(&format!("{tool} tool"));
        self.run_steps(8);
        self.drag(self.place(from), self.place(to));
        self.run_steps(2);
    }

    /// Whether all of a control is in the window, between the bars.
    pub fn shows(&self, name: &str) -> bool {
        let top = self.control("Inspector").rect().bottom();
        let bottom = self.control("Reset").rect().top();
        let found = self.query(by().label(name).predicate(|node| node.role() != Role::Label));
        found.is_some_and(|node| node.rect().top() >= top && node.rect().bottom() <= bottom)
    }

    /// How many entries a list of the running scene has.
    pub fn count(&self, list: &str) -> usize {
        self.value(list).map_or(0, |entries| entries.as_list().unwrap().len())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn press(&mut self, key: Key) {
        self.chord(Modifiers::NONE, key);
    }

    pub fn chord(&mut self, modifiers: Modifiers, key: Key) {
        for pressed in [true, false] {
            self.event(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
        self.step();
    }

    /// The control with this name. A label that only repeats the name is passed over.
    pub fn control<'a>(&'a self, name: &'a str) -> Node<'a> {
        self.get(by().label(name).predicate(|node| node.role() != Role::Label))
    }

    pub fn click(&mut self, name: &str) {
        self.control(name).click_accesskit();
        self.run_steps(3);
    }

    /// Replaces what a field holds, and presses Enter.
    pub fn enter(&mut self, name: &str, text: &str) {
        self.type_over(name, text);
        self.press(Key::Enter);
        self.run_steps(2);
    }

    /// The same, without Enter.
    pub fn type_over(&mut self, name: &str, text: &str) {
        self.control(name).focus();
        self.run_steps(2);
        self.chord(CTRL, Key::A);
        self.event(Event::Text(text.into()));
    }

    /// Answers a prompt with a file in the test's folder.
    pub fn name_file(&mut self, name: &str) {
        self.run_steps(2);
        let path = self.path(name);
        self.enter("File name", path.to_str().unwrap());
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        self.step();
    }

    pub fn point(&mut self, at: Pos2) {
        self.hover_at(at);
        self.step();
    }

    pub fn tap(&mut self, at: Pos2) {
        self.point(at);
        [true, false].into_iter().for_each(|down| self.button(at, PointerButton::Primary, down));
    }

    /// Drags in four even moves, and lets go at once.
    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.point(from);
        self.button(from, PointerButton::Primary, true);
        (1..=4).for_each(|part| self.point(from.lerp(to, part as f32 / 4.0)));
        self.button(to, PointerButton::Primary, false);
        self.step();
    }

    /// Whether some text on screen contains `words`.
    pub fn says(&self, words: &str) -> bool {
        self.query_all_by_label_contains(words)
            .any(|node| node.accesskit_node().role() == Role::Label)
    }

    fn canvas_node(&self) -> Node<'_> {
        self.get_by_role(Role::Image)
    }

    pub fn canvas(&self) -> Rect {
        self.canvas_node().rect()
    }

    pub fn alt_text(&self) -> String {
        self.canvas_node().accesskit_node().label().unwrap()
    }

    /// Where a point of the world is in the window.
    pub fn place(&self, [x, y]: [f32; 2]) -> Pos2 {
        self.canvas().min + Vec2::from(self.state().lens().project([x, y, 0.0]).unwrap())
    }

    /// The point that is these shares of the way across and down the canvas.
    pub fn share(&self, x: f32, y: f32) -> Pos2 {
        self.canvas().min + self.canvas().size() * vec2(x, y)
    }

    pub fn steps(&self) -> u64 {
        self.state().stage().steps()
    }

    pub fn hash(&self) -> u64 {
        self.state().stage().hash()
    }

    pub fn world(&self) -> &World2 {
        self.state().stage().scene().world().get().unwrap()
    }

    pub fn body(&self, name: &str) -> impel::BodyView<'_, 2> {
        self.world().bodies().find(|body| body.name().as_deref() == Some(name)).unwrap()
    }

    /// The value at `path` in the text that is running.
    pub fn value(&self, path: &str) -> Option<Value> {
        Document::parse(self.state().stage().source().text()).unwrap().get(path).cloned()
    }

    pub fn number(&self, path: &str) -> f64 {
        self.value(path).unwrap().as_number().unwrap()
    }

    /// Runs frames until `is_done`, which waits on the system's file watcher.
    pub fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..1000 {
            self.step();
            if is_done(self) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        panic!("it did not happen");
    }

    /// Runs the background jobs to their ends.
    pub fn finish_jobs(&mut self) {
        let jobs = std::mem::take(&mut self.outside.borrow_mut().jobs);
        jobs.into_iter().for_each(|mut job| while job() {});
        self.run_steps(2);
    }
}

#[track_caller]
pub fn assert_near(found: impl Into<[f32; 2]>, expected: [f32; 2], within: f32) {
    let found = found.into();
    assert!(
        (Vec2::from(found) - expected.into()).length() <= within,
        "{found:?} is not {expected:?}"
    );
}
