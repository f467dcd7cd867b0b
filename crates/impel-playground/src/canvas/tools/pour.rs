//! Pours water or sand from the pointer.
//!
//! A pour is a few emitters side by side, each of which makes one file of bodies. They follow the
//! pointer, and when it lifts their `count` becomes what they have made. So the scene's text pours
//! the same amount again after a reset.

use eframe::egui::{Context, Key};
use impel::params::{Params, Value};
use impel::{EmitterId, Vector, World};
use impel_scene::internal::entry_id;
use impel_scene::{Error, in_world};
use impel_stage::Stage;

use super::{Glyph, Stroke, Tool, Trace};
use crate::canvas::Canvas;
use crate::draft::{Draft, Sheet, Water, merged, rounded};
use crate::player::Player;
use crate::world;

/// The seconds from one body of a file to the next. It falls one spacing in that time.
const EVERY: f64 = 0.04;
/// Where the files are, in spacings from the pointer.
const FILES_2D: &[[f32; 3]] = &[[-1.0, 0.0, 0.0], [0.0; 3], [1.0, 0.0, 0.0]];
const FILES_3D: &[[f32; 3]] =
    &[[-0.5, 0.0, -0.5], [0.5, 0.0, -0.5], [-0.5, 0.0, 0.5], [0.5, 0.0, 0.5]];
/// The most bodies in one file: a minute's worth. A pour that is never ended stops there.
const MOST: i64 = 1500;
/// The bodies in each file of a pour that is made while motion is reduced: a second's worth.
const CUPFUL: i64 = 25;
/// A random speed, as a share of the stream's. Without it, sand would stack in towers.
const SCATTER: f64 = 0.02;
/// The radii of sand, in spacings. They vary so that it forms no crystal.
const GRAIN: [f64; 2] = [0.36, 0.46];
/// The mass of a grain, as a share of that of a body of water, so that it sinks.
const SAND_MASS: f64 = 2.0;
const SAND_COLOR: &str = "#b98a3c";
/// No body is born nearer than this many spacings to another: the width of the largest grain.
const CLEARANCE: f32 = 0.92;

pub(super) const TOOL: Tool = Tool {
    name: "Pour",
    key: Key::W,
    icon: &[Glyph::Path(&[
        [10.0, 1.0],
        [15.0, 10.0],
        [15.5, 14.0],
        [13.0, 18.0],
        [7.0, 18.0],
        [4.5, 14.0],
        [5.0, 10.0],
        [10.0, 1.0],
    ])],
    tap: None,
    drag: Some("pour for as long as you hold"),
    kinds: &["water", "sand"],
    trace: Trace::Stream,
    build: Some(build),
};

/// A pour that is under way.
pub(in crate::canvas) struct Pour {
    /// The text from before it.
    before: Sheet,
    spacing: f32,
    /// Where the pointer is.
    at: [f32; 3],
}

fn files(stage: &Stage) -> &'static [[f32; 3]] {
    if world::dimensions(stage) == 2 { FILES_2D } else { FILES_3D }
}

fn mouth(at: [f32; 3], file: [f32; 3], spacing: f32) -> Vector<3> {
    Vector::new(at) + Vector::new(file) * spacing
}

/// The time by which the scene's earlier pours near a place are over. One that began sooner would
/// make its bodies on top of theirs.
fn turn(sheet: &Sheet, at: [f32; 3], spacing: f32) -> f64 {
    /// In spacings: the width of a pour, and of the gap to the next.
    const NEAR: f32 = 3.0;
    let end = |emitter: &Value| {
        let number = |key| emitter.get(key)?.as_number();
        let position = emitter.get("position")?.as_list()?;
        let part = |axis: usize| position.get(axis).and_then(Value::as_number).unwrap_or(0.0);
        let apart = Vector::<3>::from_fn(|axis| part(axis) as f32 - at[axis]);
        let is_in_line = Vector::new([apart.x(), apart.z()]).length() < NEAR * spacing;
        let end = number("start").unwrap_or(0.0) + (number("count")? + 1.0) * EVERY;
        (is_in_line && number("every")? == EVERY).then_some(end)
    };
    let ends = sheet.entries("emitter").iter().filter_map(|emitter| end(&emitter.table));
    rounded(ends.fold(0.0, f64::max), 6)
}

fn grain(water: &Water) -> Value {
    let radii = GRAIN.map(|share| rounded(share * water.spacing, 3));
    Value::table([
        ("group", "sand".into()),
        ("mass", rounded(SAND_MASS * water.mass, 3).into()),
        ("radius", Value::table([("between", radii.into_iter().collect())])),
        ("collide", true.into()),
        ("friction", 0.5.into()),
        ("rolling", 0.3.into()),
        ("color", SAND_COLOR.into()),
    ])
}

/// Starts a pour.
fn build(stroke: &Stroke<'_>, draft: &mut Draft<'_>) -> Result<(), Error> {
    let (hints, water) = (&draft.sheet.hints, Water::of(draft.sheet, stroke.stage));
    let is_water = TOOL.kinds[stroke.kind] == "water";
    if !is_water && water.melts_all {
        return Err(Error::new("The fluid force is on every body. Give it an `on` to pour sand."));
    }
    let body = match is_water {
        true => Value::table([("group", water.group.clone()), ("mass", water.mass.into())])
            .with("color", water.color.clone()),
        false => grain(&water),
    };
    let (at, spacing, speed) = (stroke.to.at, water.spacing as f32, water.spacing / EVERY);
    // It waits a moment, so that there is time to see whether its mouth is clear.
    let start = turn(draft.sheet, at, spacing).max(stroke.stage.time() + 2.0 * EVERY);
    for &file in files(stroke.stage) {
        let stream = Value::table([
            ("position", hints.place(mouth(at, file, spacing).into())),
            ("velocity", hints.place([0.0, -speed as f32, 0.0])),
            ("speed", rounded(SCATTER * speed, 2).into()),
            ("every", EVERY.into()),
            ("start", start.into()),
            ("count", MOST.into()),
            ("restitution", 0.0.into()),
        ]);
        draft.push("emitter", merged(stream, &body));
    }
    if is_water && !water.has_force {
        draft.push("force", water.force());
    }
    Ok(())
}

/// Whether something will be at a place when an emitter's next body is due.
fn is_blocked<const D: usize>(world: &World<D>, id: EmitterId, at: Vector<3>, room: f32) -> bool {
    let due = world.describe_emitter(id).and_then(|emitter| emitter.get("start")?.as_number());
    let wait = due.map_or(0.0, |due| (due - world.time()).max(0.0)) as f32;
    world.bodies().any(|body| {
        let at = at.resize() - body.velocity() * wait;
        (at - body.position()).length() < room || body.collides() && body.contains(at)
    })
}

impl Pour {
    /// The path and id of each of its emitters, unless the text has lost them.
    fn emitters(&self, stage: &Stage) -> Option<Vec<(String, EmitterId)>> {
        let first = self.before.entries("emitter").len();
        let emitter = |index: usize| {
            let id = entry_id(stage.scene(), "emitter", index)?;
            Some((format!("emitter[{index}]"), EmitterId::from_number(id)))
        };
        (first..first + files(stage).len()).map(emitter).collect()
    }
}

impl Canvas {
    /// Sets values in the scene's text, within the step of undo that is open.
    fn set_all(&self, mut values: Vec<(String, Value)>, player: &mut Player) {
        values.retain(|(path, value)| {
            player.stage().scene().get(path) != Some(value) && !player.set(path, value)
        });
        if !values.is_empty() {
            let sheet = Sheet::of(player, self.camera);
            let mut draft = Draft::new(&sheet);
            values.into_iter().for_each(|(path, value)| draft.set(path, value));
            // An error that this leaves in the text is shown over the canvas.
            let _ = draft.apply(player);
        }
    }

    /// Starts a pour at a place, or keeps one going there. It gives `false` if there can be none.
    pub(in crate::canvas) fn pour(
        &mut self,
        ctx: &Context,
        at: [f32; 3],
        player: &mut Player,
    ) -> bool {
        let Some(pour) = &mut self.pour else { return self.start_pour(ctx, at, player) };
        pour.at = at;
        let stage = player.stage();
        let Some(emitters) = pour.emitters(stage) else { return self.pour.take().is_none() };
        let mut values = Vec::new();
        for ((path, id), &file) in emitters.into_iter().zip(files(stage)) {
            let (at, room) = (mouth(at, file, pour.spacing), CLEARANCE * pour.spacing);
            values.push((format!("{path}.position"), pour.before.hints.place(at.into())));
            if in_world!(stage.scene().world(), world => is_blocked(world, id, at, room)) {
                values.push((format!("{path}.start"), (stage.time() + 2.0 * EVERY).into()));
            }
        }
        self.set_all(values, player);
        true
    }

    fn start_pour(&mut self, ctx: &Context, at: [f32; 3], player: &mut Player) -> bool {
        let (before, kind) = (Sheet::of(player, self.camera), self.kind);
        let spacing = Water::of(&before, player.stage()).spacing as f32;
        let write = |player: &Player, draft: &mut Draft<'_>| {
            build(&Stroke::at(player.stage(), at, kind), draft)?;
            draft.widen_view(&[at]);
            Ok(())
        };
        if self.begin_change(ctx, player, write).is_none() {
            return false;
        }
        // Nothing could pour in a pause.
        player.pace.is_paused = false;
        self.pour = Some(Pour { before, spacing, at });
        true
    }

    /// Ends any pour, and writes down how much it made.
    pub(in crate::canvas) fn end_pour(&mut self, player: &mut Player) {
        let Some(pour) = self.pour.take() else { return };
        let stage = player.stage();
        let Some(emitters) = pour.emitters(stage) else { return };
        let made = |id: EmitterId| {
            in_world!(stage.scene().world(), world => {
                world.emitters().find(|it| it.id() == id).map_or(0, |it| it.emitted() as i64)
            })
        };
        let is_dry = emitters.iter().all(|(_, id)| made(*id) == 0);
        let is_cupful = is_dry && !player.pace.is_running();
        let start = turn(&pour.before, pour.at, pour.spacing);
        let mut values = Vec::new();
        for (path, id) in &emitters {
            let count = if is_cupful { CUPFUL } else { made(*id) };
            values.push((format!("{path}.count"), count.into()));
            values.push((format!("{path}.start"), start.into()));
        }
        match is_dry && !is_cupful {
            true => player.edit(&pour.before.text),
            false => self.set_all(values, player),
        }
        player.settle();
    }

    /// Takes any pour out of the text again.
    pub(in crate::canvas) fn give_up_pour(&mut self, player: &mut Player) {
        if let Some(pour) = self.pour.take() {
            player.edit(&pour.before.text);
            player.settle();
        }
    }
}
