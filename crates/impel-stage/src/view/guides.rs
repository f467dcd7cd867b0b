//! What steers without being solid: targets, paths, regions, rails and emitters.
//!
//! Forces are read through their declared parameters, so a new one gets its guides for nothing.

use impel::params::{Kind, ParamType};
use impel::{AppliedForce, BodyView, Region, Vector, World};
use impel_picture::Mark;

use super::scenery::outline;
use super::{Canvas, lift};

pub(super) fn draw<const D: usize>(world: &World<D>, canvas: &mut Canvas<'_>) {
    const MOST_FORCES: usize = 100;
    const MOST_RAILED: usize = 2000;
    let forces = world.forces().map(|(_, force)| force).filter(|force| force.is_enabled());
    forces.take(MOST_FORCES).for_each(|force| draw_force(force, canvas));

    let mut last: &[Vector<D>] = &[];
    for rail in world.bodies().take(MOST_RAILED).filter_map(BodyView::rail) {
        if std::mem::replace(&mut last, rail) != rail {
            trace(rail.iter().copied(), 1.2, 0.0, canvas);
        }
    }
    for emitter in world.emitters() {
        let Some(at) = canvas.lens.project(lift(emitter.position())) else { continue };
        let (unit, color) = (canvas.unit, canvas.palette.muted);
        // Wider than its bodies, so that one that has just been made does not hide it.
        let radius = emitter.largest_radius() * canvas.lens.scale() + 5.0 * unit;
        canvas.frame.mark(Mark::ring(at, radius.max(8.0 * unit), 1.6 * unit, color));
    }
}

fn draw_force<const D: usize>(force: &AppliedForce<D>, canvas: &mut Canvas<'_>) {
    let (values, palette, unit) = (force.to_value(), canvas.palette, canvas.unit);
    for param in force.declared() {
        let Some(value) = values.get(param.name) else { continue };
        if param.kind == Kind::Target(D)
            && let Ok(point) = Vector::<D>::read(value)
            && let Some(at) = canvas.lens.project(lift(point))
        {
            canvas.frame.mark(Mark::ring(at, 9.0 * unit, 1.5 * unit, palette.accent));
            canvas.frame.mark(Mark::disc(at, 2.0 * unit, palette.accent));
        } else if param.name == "points"
            && let Ok(mut points) = Vec::<Vector<D>>::read(value)
        {
            if values.get("closed") == Some(&true.into()) {
                points.extend(points.first().copied());
            }
            let width = values.get("width").and_then(|width| width.as_number()).unwrap_or(0.0);
            let tint = palette.background.mix(palette.muted, 0.13);
            for ends in points.windows(2).filter(|_| width > 0.0) {
                let pixels = width as f32 * canvas.lens.scale();
                canvas.stroke([lift(ends[0]), lift(ends[1])], pixels / unit, 0.0, tint);
            }
            trace(points.into_iter(), 1.2, 5.0, canvas);
        } else if let Ok(region) = Region::<D>::read(value) {
            outline(&region, 1.0, 5.0, canvas);
        }
    }
}

fn trace<const D: usize>(
    points: impl Iterator<Item = Vector<D>>,
    width: f32,
    dash: f32,
    canvas: &mut Canvas<'_>,
) {
    let color = canvas.palette.muted;
    super::scenery::pairs(points.map(lift), |ends| canvas.stroke(ends, width, dash, color));
}
