//! The scenes that are timed.

use std::path::PathBuf;
use std::sync::OnceLock;

use impel::{World, World2};
use impel_scene::{Loader, Source};

use crate::{Result, best_of, time_steps};

static FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// A scene, and how long it is run.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    /// Its file's name, without `.toml`.
    pub name: &'static str,
    /// The steps that are timed.
    pub steps: usize,
}

/// 100,000 boids.
pub const FLOCK: Workload = Workload { name: "flock", steps: 20 };
/// 130,560 springs.
pub const CLOTH: Workload = Workload { name: "cloth", steps: 60 };
/// Every pair of 10,000 stars.
pub const STARS_EXACT: Workload = Workload { name: "stars-exact", steps: 10 };
/// 100,000 stars by the tree.
pub const STARS_TREE: Workload = Workload { name: "stars-tree", steps: 5 };
/// 10,000 balls among 200 segments.
pub const BALLS: Workload = Workload { name: "balls", steps: 120 };
/// 10,000 discs in contact.
pub const PILE: Workload = Workload { name: "pile", steps: 400 };
/// 10,000 discs in contact, with friction.
pub const SAND: Workload = Workload { name: "sand", steps: 400 };
/// 20,000 particles of a fluid.
pub const WATER: Workload = Workload { name: "water", steps: 90 };
/// 100,000 walkers who avoid each other.
pub const CROWD: Workload = Workload { name: "crowd", steps: 30 };

const ALL: [Workload; 9] = [FLOCK, CLOTH, STARS_EXACT, STARS_TREE, BALLS, PILE, SAND, WATER, CROWD];

impl Workload {
    /// Its world, at the start.
    pub fn load(self) -> Result<World2> {
        load(&self.text()?)
    }

    pub(crate) fn text(self) -> Result<String> {
        let folder =
            FOLDER.get_or_init(|| PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("scenes"));
        let path = folder.join(self.name).with_extension("toml");
        let text = std::fs::read_to_string(&path);
        Ok(text.map_err(|error| format!("cannot read {}: {error}", path.display()))?)
    }
}

pub(crate) fn read_from(folder: PathBuf) {
    FOLDER.get_or_init(|| folder);
}

pub(crate) fn load<const D: usize>(text: &str) -> Result<World<D>> {
    Ok(Loader::new().load(&Source::new("benchmark.toml", text))?.into_world()?)
}

/// The flock's scene at another size, with the same 20 neighbours for each boid.
pub(crate) fn flock_text(count: usize, dimensions: usize) -> String {
    let ball = std::f64::consts::PI * if dimensions == 2 { 100.0 } else { 4000.0 / 3.0 };
    let side = libm::pow(count as f64 * ball / 20.0, 1.0 / dimensions as f64);
    let corners = format!("min = {:?}, max = {:?}", vec![0; dimensions], vec![side; dimensions]);
    format!(
        r#"
        world = {{ dimensions = {dimensions} }}
        bounds = {{ kind = "wrap", {corners} }}
        force = [{{ kind = "flock", radius = 10, separation = 400, alignment = 4, cohesion = 20 }}]

        [[spawn]]
        kind = "scatter"
        name = "boids"
        count = {count}
        region = {{ {corners} }}
        speed = 42
        max_speed = 42
        max_force = 400
        "#
    )
}

fn report(workload: Workload) -> Result<()> {
    let (world, steps) = (workload.load()?, workload.steps);
    let [time] = best_of(3, || Ok([time_steps(&world, steps)? / steps as f64]))?;
    let each = time * 1e9 / world.body_count() as f64;
    println!("  {:12} {:7.2} ms a step, {each:5.0} ns a body", workload.name, time * 1e3);
    Ok(())
}

pub(crate) fn time_only(name: &str) -> Result<()> {
    let workload = ALL.into_iter().find(|workload| workload.name == name);
    report(workload.ok_or_else(|| format!("there is no workload called `{name}`"))?)
}

pub(crate) fn run() -> Result<()> {
    ALL.into_iter().try_for_each(report)
}
