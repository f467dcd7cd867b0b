//! `impel curve`: each force against distance, sampled from its own kernel.

mod axis;
mod chart;

use std::io;
use std::path::{Path, PathBuf};

use clap::ValueHint;
use impel::{BodyId, ForceId, Profile, World};
use impel_export::{Failure, Output, STDOUT, refuse_clashes};
use impel_picture::{Raster, write_svg};
use impel_scene::in_world;

use super::render::size;
use crate::messages::warn;
use crate::options::SceneArgs;
use crate::records::Csv;

/// The most forces in one picture.
const MOST_PANELS: usize = 36;

#[derive(clap::Args)]
#[command(
    after_help = "A test body moves along a line out from the force's target, a neighbour or a \
    wall. Forces are shown after their weight and before any cap."
)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Plot only this force, by name
    #[arg(long, value_name = "NAME")]
    force: Vec<String>,
    /// The file to write: .svg, .png or .csv [default: CSV on standard output]
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// Make the test body like this one, by name or id [default: the first that the force moves]
    #[arg(long, value_name = "NAME")]
    body: Option<String>,
    /// The furthest distance [default: a little past where the force stops changing]
    #[arg(long, value_name = "DISTANCE", allow_negative_numbers = true)]
    reach: Option<f32>,
    /// How fast the test body approaches [default: 0, or its top speed if the force needs motion]
    #[arg(long, value_name = "SPEED", allow_negative_numbers = true)]
    speed: Option<f32>,
    /// How many distances to sample
    #[arg(long, value_name = "N", default_value = "400")]
    samples: usize,
    /// The picture's size in pixels, as in 1280x720
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
}

/// One force's name and samples.
struct Curve {
    name: String,
    profile: Profile,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Csv,
    Png,
    Svg,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let path = args.output.as_deref().unwrap_or(Path::new(STDOUT));
    let format = format_of(path)?;
    let stage = args.scene.stage()?;
    refuse_clashes(&[path], None, &args.scene.scene, &stage)?;
    let curves = in_world!(stage.scene().world(), world => sample(world, &args, format))?;
    let mut out = Output::create(path)?;
    if format == Format::Csv {
        return write_csv(&curves, out)?.commit();
    }
    let frame = chart::draw(&curves, args.size, &stage.palette());
    match format {
        Format::Svg => write_svg(&frame, &mut out)?,
        _ => Raster::of(&frame).write_png(&frame.title, &frame.description, &mut out)?,
    }
    out.commit()
}

fn sample<const D: usize>(
    world: &World<D>,
    args: &Args,
    format: Format,
) -> Result<Vec<Curve>, Failure> {
    let chosen = choose_forces(world, &args.force)?;
    if format != Format::Csv && chosen.len() > MOST_PANELS {
        let message =
            format!("a picture holds at most {MOST_PANELS} forces; pick some with --force");
        return Err(Failure::input(message));
    }
    let body = args.body.as_deref().map(|name| find_body(world, name)).transpose()?;
    let (mut curves, mut refusals) = (Vec::new(), Vec::new());
    for (id, name) in chosen {
        let profile = world.probe(id).and_then(|probe| {
            let probe = if let Some(body) = body { probe.like(body)? } else { probe };
            let probe = if let Some(speed) = args.speed { probe.speed(speed) } else { probe };
            probe.profile(args.reach, args.samples)
        });
        match profile {
            Ok(profile) => curves.push(Curve { name: name.to_owned(), profile }),
            Err(error) => refusals.push(format!("cannot plot `{name}`: {error}")),
        }
    }
    // Of all a scene's forces, some may not suit. Those that were asked for must.
    if let Some(refusal) = refusals.first().filter(|_| curves.is_empty() || !args.force.is_empty())
    {
        return Err(Failure::input(refusal));
    }
    refusals.iter().for_each(warn);
    for Curve { name, profile } in &curves {
        for jump in profile.jumps().iter().take(3) {
            let [size, distance] = [jump.size, jump.distance].map(axis::figure);
            warn(format!("`{name}` jumps by {size} at distance {distance}"));
        }
    }
    Ok(curves)
}

fn choose_forces<'a, const D: usize>(
    world: &'a World<D>,
    names: &'a [String],
) -> Result<Vec<(ForceId, &'a str)>, Failure> {
    let all = || world.forces().map(|(id, force)| (id, force.name()));
    if all().len() == 0 {
        return Err(Failure::input("the scene has no force to plot"));
    }
    if names.is_empty() {
        return Ok(all().collect());
    }
    let find = |name: &'a String| {
        let missing = || unknown("force", name, all().map(|(_, name)| name));
        world.find_force(name).map(|id| (id, name.as_str())).ok_or_else(missing)
    };
    names.iter().map(find).collect()
}

fn find_body<const D: usize>(world: &World<D>, name: &str) -> Result<BodyId, Failure> {
    let by_id = || world.body(BodyId::from_number(name.parse().ok()?));
    let names = || world.bodies().take(10_000).filter_map(|body| body.name());
    world
        .body(name)
        .or_else(by_id)
        .map(|body| body.id())
        .ok_or_else(|| unknown("body", name, names()))
}

fn unknown(noun: &str, name: &str, known: impl Iterator<Item = impl AsRef<str>>) -> Failure {
    let error = impel::Error::invalid(format!("no {noun} is called `{name}`"));
    impel_scene::Error::from(error.suggesting(name, known)).into()
}

fn write_csv(curves: &[Curve], out: Output) -> io::Result<Output> {
    let mut csv = Csv::new(out, ["force", "distance", "pull", "sideways", "speed"])?;
    for Curve { name, profile } in curves {
        for (index, &distance) in profile.distances().iter().enumerate() {
            csv.text(name)?;
            let numbers =
                [distance, profile.pull()[index], profile.sideways()[index], profile.speed()];
            numbers.into_iter().try_for_each(|number| csv.number(number))?;
            csv.end_row()?;
        }
    }
    csv.finish()
}

fn format_of(path: &Path) -> Result<Format, Failure> {
    match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
        _ if path == STDOUT => Ok(Format::Csv),
        Some("csv") => Ok(Format::Csv),
        Some("png") => Ok(Format::Png),
        Some("svg") => Ok(Format::Svg),
        _ => {
            let error = format!("cannot tell what to write from the name `{}`", path.display());
            Err(impel_scene::Error::new(error).with_help("end it in .svg, .png or .csv").into())
        }
    }
}
