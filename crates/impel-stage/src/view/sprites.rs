//! Bodies as marks.

use impel::{BodyId, BodyView};
use impel_picture::{Blend, Color, Frame, Mark};

use super::haze::Haze;
use super::lens::Seen;
use super::looks::{Look, Looks};
use super::settings::Figure;
use super::{Canvas, Lens, Shot, lift};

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
    looks.each(|body, look| {
        let figure = looks.figure(body, look);
        let at = lift(positions.next().unwrap_or_default());
        let Some(seen) = lens.see(at).filter(|_| figure != Figure::Hidden) else { return };
        let nearer = seen.scale * per_scale;
        let radius = match (look.style.and_then(|style| style.size), figure) {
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
        let is_turned = figure == Figure::Disc && is_roomy && body.angle() != 0.0;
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
    let (lens, shot, frame) = (canvas.lens, canvas.shot, &mut *canvas.frame);
    if D == 2 {
        return each(looks, &lens, &shot, |sprite, _, _| sprite.draw(frame));
    }
    // From the back to the front, by a counting sort into thin slices of depth.
    const SLICES: usize = 1024;
    let slice = |sprite: &Sprite| {
        (((1.0 - sprite.seen.depth) * (SLICES / 2) as f32) as usize).min(SLICES - 1)
    };
    let mut sprites = Vec::with_capacity(looks.world.body_count());
    let mut starts = [0u32; SLICES + 1];
    each(looks, &lens, &shot, |sprite, _, _| {
        starts[slice(&sprite) + 1] += 1;
        sprites.push(sprite);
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
    order.iter().for_each(|&index| sprites[index as usize].draw(frame));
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
    each(looks, lens, shot, |Sprite { id, seen, radius, .. }, _, _| {
        let [x, y] = [seen.pixel[0] - pixel[0], seen.pixel[1] - pixel[1]];
        let apart = (x * x + y * y).sqrt();
        let rank = [(apart - radius).max(0.0), seen.depth, apart];
        if rank[0] <= reach && best.is_none_or(|(best, _)| rank < best) {
            best = Some((rank, id));
        }
    });
    best.map(|(_, id)| id)
}
