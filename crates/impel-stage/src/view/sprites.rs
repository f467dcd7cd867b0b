//! Bodies as marks.

use impel::{BodyId, BodyView};
use impel_picture::{Blend, Color, Frame, Mark};

use super::forms::Form;
use super::haze::Haze;
use super::lens::Seen;
use super::looks::{Look, Looks};
use super::settings::Figure;
use super::{Canvas, Lens, Shot, lift, liquid, shapes};

/// A body as one picture shows it.
#[derive(Clone, Copy)]
pub(super) struct Sprite {
    pub id: BodyId,
    pub at: [f32; 3],
    pub seen: Seen,
    /// In pixels.
    pub radius: f32,
    pub color: Color,
    pub figure: Figure,
    pub form: Form,
    /// Where it points in the picture, at any length.
    heading: [f32; 2],
    glow: f32,
    pub blend: Blend,
    /// Whether to show more than its figure: a disc's turn, or the disc that a dart collides as.
    detailed: bool,
}

/// A dart covers a quarter of its circle, so it needs a larger one to weigh the same as a dot.
const DART_GROWTH: f32 = 2.0;
/// The radius in pixels from which a mark has room for detail.
const ROOMY: f32 = 5.0;

/// Calls `visit` with each body that is in front of the camera, in order of id.
#[inline(always)]
pub(super) fn each<'a, const D: usize>(
    looks: &Looks<'a, D>,
    lens: &Lens,
    shot: &Shot,
    mut visit: impl FnMut(Sprite, BodyView<'a, D>, &Look<'a>),
) {
    let (world, unit) = (looks.world, shot.unit());
    let crowd = (world.body_count() as f32).sqrt().sqrt();
    let dot = unit * looks.sight.view.dot.unwrap_or((14.0 / crowd).clamp(0.55, 5.0));
    let per_scale = 1.0 / lens.scale();
    let haze = Haze::new(looks.palette.background);
    let mut positions = world.positions(shot.between);
    let mut forms = looks.forms.reader();
    looks.each(|body, look| {
        let figure = looks.figure(body, look);
        let at = lift(positions.next().unwrap_or_default());
        let Some(seen) = lens.see(at).filter(|_| figure != Figure::Hidden) else { return };
        let nearer = seen.scale * per_scale;
        // A style that names a figure gets it, whatever the body is part of.
        let has_own_figure = look.style.is_some_and(|style| style.shape.is_some());
        let (form, spacing) = if has_own_figure { (Form::Mark, 0.0) } else { forms(body) };
        let radius = match (look.style.and_then(|style| style.size), figure) {
            _ if form == Form::Liquid => liquid::DEPTH * spacing * seen.scale,
            (Some(size), _) => size * unit * nearer,
            (None, Figure::Dart) if body.radius() == 0.0 => DART_GROWTH * dot * nearer,
            (None, Figure::Dart) => (body.radius() * seen.scale).max(dot.min(3.0 * unit)),
            (None, Figure::Diamond) if body.radius() == 0.0 => 1.3 * dot.max(3.0 * unit) * nearer,
            (None, _) if body.radius() == 0.0 => dot * nearer,
            (None, _) => (body.radius() * seen.scale).max(dot.min(unit)),
        };
        let shading = looks.shading(Some(look));
        let radius = shading.size.as_ref().map_or(radius, |size| radius * size.of(body) as f32);
        if radius.is_nan() || radius <= 0.0 {
            return;
        }
        let is_roomy = radius >= ROOMY;
        let can_roll = || D == 2 && (body.friction() > 0.0 || body.rolling() > 0.0);
        let is_turned = figure == Figure::Disc && is_roomy && (body.angle() != 0.0 || can_roll());
        let velocity = lift(body.velocity());
        // A heading costs a sine, and on a small mark the velocity looks the same.
        let heading = match figure {
            Figure::Dart if velocity != [0.0; 3] && !(is_roomy && body.faces_velocity()) => {
                velocity
            }
            Figure::Dart | Figure::Square => lift(body.heading()),
            _ if is_turned => lift(body.heading()),
            _ => [1.0, 0.0, 0.0],
        };
        let color = looks.color(body, look);
        let sprite = Sprite {
            id: body.id(),
            at,
            seen,
            radius,
            color: if D > 2 { haze.over(color, seen.depth) } else { color },
            figure,
            form,
            heading: lens.heading(heading),
            glow: look.style.map_or(0.0, |style| style.glow),
            blend: shading.blend,
            detailed: is_turned || (figure == Figure::Dart && is_roomy && body.collides()),
        };
        visit(sprite, body, look);
    });
}

impl Sprite {
    #[inline(always)]
    fn draw(&self, frame: &mut Frame) {
        let Self { radius, color, heading, seen: Seen { pixel, .. }, .. } = *self;
        frame.blend = self.blend;
        if self.glow > 0.0 {
            frame.mark(Mark::glow(pixel, radius * self.glow, color.faded(0.55)));
        }
        if self.detailed && self.figure == Figure::Dart {
            frame.mark(Mark::disc(pixel, radius, color.faded(0.22)));
        }
        frame.mark(match self.figure {
            Figure::Dart => Mark::dart(pixel, heading, radius, color),
            Figure::Ring => Mark::ring(pixel, radius, (0.25 * radius).clamp(1.0, 4.0), color),
            Figure::Square => Mark::square(pixel, heading, radius, color),
            Figure::Diamond => Mark::diamond(pixel, radius, color),
            Figure::Disc | Figure::Hidden => Mark::disc(pixel, radius, color),
        });
        if self.detailed && self.figure == Figure::Disc {
            let out = |share: f32| [0, 1].map(|axis| pixel[axis] + heading[axis] * radius * share);
            let width = (0.16 * radius).clamp(1.0, 4.0);
            frame.mark(Mark::line(out(0.2), out(0.78), width, frame.background));
        }
    }
}

pub(super) fn draw<const D: usize>(looks: &Looks<'_, D>, canvas: &mut Canvas<'_>) {
    let (lens, shot) = (canvas.lens, canvas.shot);
    if looks.forms.liquid.len() == looks.world.body_count() && looks.sight.view.style.is_empty() {
        return;
    }
    if D == 2 {
        return each(looks, &lens, &shot, |sprite, body, _| match sprite.form {
            Form::Mark => sprite.draw(canvas.frame),
            Form::Shape => shapes::draw(body, sprite.color, looks.world, canvas),
            Form::Liquid | Form::Jelly => {}
        });
    }
    // From the back to the front, by a counting sort into thin slices of depth.
    const SLICES: usize = 1024;
    let slice = |sprite: &Sprite| {
        (((1.0 - sprite.seen.depth) * (SLICES / 2) as f32) as usize).min(SLICES - 1)
    };
    let mut sprites = Vec::with_capacity(looks.world.body_count());
    let mut starts = [0u32; SLICES + 1];
    each(looks, &lens, &shot, |sprite, _, _| {
        if sprite.form == Form::Mark {
            starts[slice(&sprite) + 1] += 1;
            sprites.push(sprite);
        }
    });
    for index in 0..SLICES {
        starts[index + 1] += starts[index];
    }
    let mut order = vec![0u32; sprites.len()];
    for (index, sprite) in sprites.iter().enumerate() {
        let place = &mut starts[slice(sprite)];
        order[*place as usize] = index as u32;
        *place += 1;
    }
    order.iter().for_each(|&index| sprites[index as usize].draw(canvas.frame));
}

pub(super) fn draw_trails<const D: usize>(looks: &Looks<'_, D>, canvas: &mut Canvas<'_>) {
    let (lens, shot, world) = (canvas.lens, canvas.shot, looks.world);
    let now = world.time() - f64::from(1.0 - shot.between) / world.rate();
    for trails in looks.sight.trails() {
        let mut pen = trails.pen(now);
        each(looks, &lens, &shot, |sprite, body, look| {
            if look.trails == trails.seconds {
                canvas.frame.blend = sprite.blend;
                pen.draw(&sprite, body.velocity().length(), canvas);
            }
        });
    }
}

/// An arrow from each moving body along its velocity; in a crowd, from some of them.
pub(super) fn draw_headings<const D: usize>(looks: &Looks<'_, D>, canvas: &mut Canvas<'_>) {
    const MOST: usize = 300;
    let (lens, shot) = (canvas.lens, canvas.shot);
    let every = looks.world.body_count().div_ceil(MOST).max(1) as u64;
    let mut moving = Vec::new();
    each(looks, &lens, &shot, |sprite, body, _| {
        if sprite.id.number() % every == 0 {
            moving.push((sprite, lens.heading(lift(body.velocity()))));
        }
    });
    let speed = |[x, y]: [f32; 2]| libm::hypotf(x, y);
    let fastest = moving.iter().map(|(_, velocity)| speed(*velocity)).fold(0.0, f32::max);
    for (sprite, velocity) in moving {
        // Under a pixel a second is as good as parked.
        if speed(velocity) * sprite.seen.scale >= 1.0 {
            let length = canvas.unit * (9.0 + 21.0 * speed(velocity) / fastest);
            canvas.heading_arrow(sprite.seen.pixel, velocity, sprite.radius, length);
        }
    }
}

/// The body under a pixel, or failing that the nearest one within reach of it.
pub(super) fn pick<const D: usize>(
    looks: &Looks<'_, D>,
    lens: &Lens,
    shot: &Shot,
    pixel: [f32; 2],
    reach: f32,
) -> Option<BodyId> {
    let mut best: Option<([f32; 3], BodyId)> = None;
    let (world, moment) = (looks.world, (lens, shot.between));
    let jellies = looks.forms.jellies.iter();
    let jelly_gaps: Vec<f32> = jellies.map(|it| it.gap(world, moment, pixel.into())).collect();
    each(looks, lens, shot, |Sprite { id, seen, radius, form, .. }, body, _| {
        let [x, y] = [seen.pixel[0] - pixel[0], seen.pixel[1] - pixel[1]];
        let apart = (x * x + y * y).sqrt();
        let gap = match form {
            Form::Mark => (apart - radius).max(0.0),
            Form::Shape => shapes::gap(body, world, moment, pixel.into()),
            // What is in a liquid is drawn over it, and so comes first.
            Form::Liquid => (apart - radius).max(reach),
            Form::Jelly => looks.forms.jelly_of(id).map_or(apart, |jelly| jelly_gaps[jelly]),
        };
        let rank = [gap, seen.depth, apart];
        if rank[0] <= reach && best.is_none_or(|(best, _)| rank < best) {
            best = Some((rank, id));
        }
    });
    best.map(|(_, id)| id)
}
