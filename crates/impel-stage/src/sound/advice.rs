//! Checks a `[sound]` table against its world, and fills in what it leaves out.

use impel::internal::is_known;
use impel::params::Params;
use impel::{BodyKey, Bounds, Event, WallShape, World};
use impel_scene::{Error, Scene};

use super::blame;
use super::score::IMPACT;
use super::settings::{GroupSound, Sound};

/// Refuses names that mean nothing, and a missing `speeds` that leaves nothing to hear.
pub(super) fn review<const D: usize>(
    sound: &Sound,
    world: &World<D>,
    scene: &Scene,
) -> Result<(), Error> {
    let unknown = |path: &str, what: &str, name: &str, names: Vec<&str>| {
        let error = impel::Error::invalid(format!("there is no {what} called `{name}`"));
        blame(scene, path, &error.suggesting(name, names).into())
    };
    for (index, wall) in sound.wall.iter().enumerate() {
        if world.find_wall(&wall.name).is_none() {
            let names = world.walls().filter_map(|wall| wall.name()).collect();
            return Err(unknown(&format!("sound.wall[{index}].name"), "wall", &wall.name, names));
        }
    }
    for (index, wall) in sound.wall.iter().enumerate() {
        if sound.wall[..index].iter().any(|earlier| earlier.name == wall.name) {
            let message = format!("the wall `{}` already has a sound", wall.name);
            return Err(scene.error_at(&format!("sound.wall[{index}].name"), message));
        }
    }
    let pluckers = sound.springs.iter().flat_map(|strings| &strings.plucked_by);
    let pluckers = pluckers.map(|selection| ("sound.springs.plucked_by".to_owned(), selection));
    let groups =
        sound.group.iter().zip(0..).map(|(group, at)| (format!("sound.group[{at}].on"), &group.on));
    for (path, selection) in pluckers.chain(groups) {
        for key in selection.keys() {
            if let BodyKey::Name(name) = key
                && !is_known(world, name)
            {
                return Err(unknown(&path, "group or body", name, world.groups().collect()));
            }
        }
    }
    let tunes = || {
        sound
            .voices()
            .map(|(path, voice)| (path, &voice.tune))
            .chain([("sound".into(), &sound.tune)])
    };
    for (path, tune) in tunes() {
        for (key, formula) in [("pitch", &tune.pitch), ("loudness", &tune.loudness)] {
            let checked = formula
                .iter()
                .try_for_each(|formula| world.evaluator(formula, &[(IMPACT, 0.0)]).map(drop));
            checked.map_err(|error| blame(scene, &format!("{path}.{key}"), &error.into()))?;
        }
    }
    for (drone, at) in sound.drone.iter().zip(0..) {
        for (key, formula) in [
            ("pitch", drone.pitch.as_ref()),
            ("volume", Some(&drone.volume)),
            ("pan", Some(&drone.pan)),
        ] {
            let checked =
                formula.into_iter().try_for_each(|formula| world.evaluate(formula, &[]).map(drop));
            checked.map_err(|error| {
                blame(scene, &format!("sound.drone[{at}].{key}"), &error.into())
            })?;
        }
    }
    let has_other_sound = !sound.drone.is_empty() || tunes().any(|(_, tune)| tune.has_pitch());
    let is_mute = |group: &GroupSound| {
        !group.voice.tune.has_pitch() && !sound.tune.has_pitch() && group.voice.volume > 0.0
    };
    if sound.hits && sound.speeds.is_none() && (!has_other_sound || sound.group.iter().any(is_mute))
    {
        let error =
            scene.error_at("sound", "needs `speeds`, which play the lowest and highest note");
        return Err(error.with_help(suggest_speeds(world)));
    }
    Ok(())
}

/// Runs a copy of the world for a moment, to hear how fast its hits are.
fn suggest_speeds<const D: usize>(world: &World<D>) -> String {
    const SECONDS: f64 = 10.0;
    /// Steps times bodies, so that a large scene is still refused at once.
    const WORK: usize = 300_000;
    let (mut trial, mut speeds, mut work) = (world.clone(), Vec::new(), 0);
    while trial.time() < world.time() + SECONDS {
        work += trial.body_count() + trial.spring_count() + 20;
        if work > WORK || trial.step().is_err() {
            break;
        }
        speeds.extend(trial.events().iter().filter_map(|event| match event {
            Event::Hit(hit) => Some(hit.velocity.length()),
            _ => None,
        }));
    }
    let whose = if speeds.is_empty() { "its bodies" } else { "its first hits" };
    if speeds.is_empty() {
        speeds.extend(trial.bodies().map(|body| body.velocity().length()));
    }
    speeds.sort_by(f32::total_cmp);
    let percentile = |share: usize| speeds.get(speeds.len() * share / 100).copied().unwrap_or(0.0);
    let two_digits = |speed: f32| format!("{speed:.1e}").parse().unwrap_or(speed);
    match (percentile(5), percentile(95)) {
        (_, 0.0) => "add a line such as `speeds = [0, 10]`".into(),
        (low, high) => {
            // Hits that are all alike should land in the middle of the scale.
            let (low, high) = if low > 0.8 * high { (0.5 * low, 1.5 * high) } else { (low, high) };
            let [low, high] = [low, high].map(two_digits);
            format!("`speeds = [{low}, {high}]` would suit {whose}")
        }
    }
}

/// The least and greatest x of the bounds, or else of the walls, or else of the bodies.
pub(super) fn width<const D: usize>(world: &World<D>, scene: &Scene) -> [f32; 2] {
    // A toy may fit the world's bounds to the screen, which must not change what is heard.
    let written = scene.get("bounds").and_then(|bounds| Bounds::<D>::from_value(bounds).ok());
    let corners = written.as_ref().or(world.bounds()).map(|bounds| bounds.region().corners());
    let bounds = corners.into_iter().flat_map(|(min, max)| [min.x(), max.x()]);
    let walls = world.walls().flat_map(|wall| {
        let round = match wall.shape() {
            WallShape::Round { center, radius } => Some([center.x() - radius, center.x() + radius]),
            _ => None,
        };
        wall.paths().flatten().map(|point| point.x()).chain(round.into_iter().flatten())
    });
    let bodies = world.bodies().map(|body| body.position().x());
    // With no width at all, everything is heard in the middle.
    span(bounds).or_else(|| span(walls)).or_else(|| span(bodies)).unwrap_or([-1e30, 1e30])
}

fn span(values: impl Iterator<Item = f32>) -> Option<[f32; 2]> {
    let ends = values.map(|x| [x, x]).reduce(|[low, high], [x, _]| [low.min(x), high.max(x)]);
    ends.filter(|[low, high]| low < high)
}
