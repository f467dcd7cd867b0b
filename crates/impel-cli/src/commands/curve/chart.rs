//! Draws a panel for each force.

use impel::Profile;
use impel_picture::{Align, Color, Frame, Mark, Palette, Text};

use super::Curve;
use super::axis::{Axis, figure};

/// A panel's size in pixels, when there are several. Lettering is sized for it.
const PANEL: [f32; 2] = [400.0, 260.0];
/// Left, top, right and bottom of the plot, within its panel.
const INSET: [f32; 4] = [58.0, 50.0, 18.0, 48.0];

pub fn draw(curves: &[Curve], size: Option<[u32; 2]>, palette: &Palette) -> Frame {
    let columns = if curves.len() <= 3 { curves.len() } else { (curves.len() - 1).isqrt() + 1 };
    let grid = [columns, curves.len().div_ceil(columns)].map(|count| count as f32);
    let natural = match curves.len() {
        1 => [640, 400],
        _ => [0, 1].map(|axis| (grid[axis] * PANEL[axis]) as u32),
    };
    let mut frame = Frame::new(size.unwrap_or(natural), palette.background);
    let cell = [0, 1].map(|axis| frame.size[axis] as f32 / grid[axis]);
    let fit = (cell[0] / PANEL[0]).min(cell[1] / PANEL[1]);
    let scale = if fit > 1.0 { fit.sqrt() } else { fit };
    for (index, curve) in curves.iter().enumerate() {
        let corner = [(index % columns) as f32 * cell[0], (index / columns) as f32 * cell[1]];
        let inset = INSET.map(|side| side * scale);
        let profile = &curve.profile;
        let x = Axis {
            values: [0.0, reach(profile).into()],
            pixels: [corner[0] + inset[0], corner[0] + cell[0] - inset[2]],
        };
        let y = Axis {
            values: force_range(profile),
            pixels: [corner[1] + cell[1] - inset[3], corner[1] + inset[1]],
        };
        Panel { frame: &mut frame, palette, scale, x, y }.draw(curve);
    }
    frame.title = "Force against distance".to_owned();
    frame.description = curves.iter().map(describe).collect::<Vec<_>>().join(" ");
    frame
}

struct Panel<'a> {
    frame: &'a mut Frame,
    palette: &'a Palette,
    scale: f32,
    x: Axis,
    y: Axis,
}

impl Panel<'_> {
    fn draw(&mut self, Curve { name, profile }: &Curve) {
        let ([left, right], [bottom, top]) = (self.x.pixels, self.y.pixels);
        let (palette, scale) = (self.palette, self.scale);
        self.draw_axes();
        self.write(name, [left, top - 32.0 * scale], 15.0, palette.ink, Align::Left);
        let key = top - 13.0 * scale;
        self.write("pull; below 0, push", [left, key], 11.0, palette.nth(0), Align::Left);
        let caption = match profile.speed() {
            0.0 => format!("distance from {}", profile.origin()),
            speed => format!("distance from {}, closing at {}", profile.origin(), figure(speed)),
        };
        let below = [0.5 * (left + right), bottom + 31.0 * scale];
        self.write(&caption, below, 12.0, palette.ink, Align::Center);

        if profile.sideways().iter().any(|force| *force != 0.0) {
            self.write("sideways (thin)", [right, key], 11.0, palette.nth(1), Align::Right);
            self.trace(profile, profile.sideways(), 1.2, palette.nth(1));
        }
        self.trace(profile, profile.pull(), 2.2, palette.nth(0));
        for (index, jump) in profile.jumps().iter().enumerate() {
            let at = self.x.pixel(jump.distance);
            self.frame.mark(Mark::line([at, top], [at, bottom], scale, palette.accent));
            let (shift, align) =
                if at > 0.5 * (left + right) { (-5.0, Align::Right) } else { (5.0, Align::Left) };
            if index < 3 {
                let place = [at + shift * scale, top + (10.0 + 14.0 * index as f32) * scale];
                self.write(
                    &format!("jumps by {}", figure(jump.size)),
                    place,
                    11.0,
                    palette.accent,
                    align,
                );
            }
        }
    }

    fn draw_axes(&mut self) {
        let ([left, right], [bottom, top]) = (self.x.pixels, self.y.pixels);
        let (muted, scale) = (self.palette.muted, self.scale);
        let color = |value: f64| if value == 0.0 { muted } else { muted.faded(0.2) };
        for value in self.x.ticks(45.0 * scale).collect::<Vec<_>>() {
            let at = self.x.pixel(value);
            self.frame.mark(Mark::line([at, top], [at, bottom], scale, color(value)));
            self.write(&figure(value), [at, bottom + 12.0 * scale], 11.0, muted, Align::Center);
        }
        for value in self.y.ticks(24.0 * scale).collect::<Vec<_>>() {
            let at = self.y.pixel(value);
            self.frame.mark(Mark::line([left, at], [right, at], scale, color(value)));
            self.write(&figure(value), [left - 7.0 * scale, at], 11.0, muted, Align::Right);
        }
    }

    /// The line breaks where the force is off the chart, or is not a number.
    fn trace(&mut self, profile: &Profile, forces: &[f32], width: f32, color: Color) {
        let [low, high] = self.y.values;
        let shows = |force: &f32| (low..=high).contains(&f64::from(*force));
        for (distances, forces) in profile.distances().windows(2).zip(forces.windows(2)) {
            if forces.iter().any(shows) && forces.iter().all(|force| force.is_finite()) {
                let [from, to] =
                    [0, 1].map(|end| [self.x.pixel(distances[end]), self.y.pixel(forces[end])]);
                self.frame.mark(Mark::line(from, to, width * self.scale, color));
            }
        }
    }

    fn write(&mut self, words: &str, place: [f32; 2], size: f32, color: Color, align: Align) {
        let text = Text::new(words, place, size * self.scale, color).aligned(align);
        self.frame.text(text.fitted(self.x.pixels[1] - self.x.pixels[0]));
    }
}

fn reach(profile: &Profile) -> f32 {
    profile.distances().last().copied().unwrap_or(1.0)
}

/// The least and most of some forces, leaving out any that are not finite.
fn extremes<'a>(forces: impl IntoIterator<Item = &'a f32>) -> [f64; 2] {
    let finite =
        forces.into_iter().filter(|force| force.is_finite()).map(|&force| f64::from(force));
    finite.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], force| {
        [low.min(force), high.max(force)]
    })
}

/// It includes zero. A spike at zero distance is cut off, or it would flatten the rest.
fn force_range(profile: &Profile) -> [f64; 2] {
    let from = |first: usize| {
        extremes(profile.pull()[first..].iter().chain(&profile.sideways()[first..]).chain(&[0.0]))
    };
    let ([low, high], outer) = (from(0), from(profile.pull().len() / 20));
    let most = Some(3.0 * outer[1].max(-outer[0])).filter(|most| *most > 0.0).unwrap_or(f64::MAX);
    let (low, high) = (low.max(-most), high.min(most));
    let pad = if high > low { 0.05 * (high - low) } else { 1.0 };
    [low - pad, high + pad]
}

fn describe(Curve { name, profile }: &Curve) -> String {
    let ([low, high], reach) = (extremes(profile.pull()).map(figure), figure(reach(profile)));
    let jumps = match profile.jumps().first() {
        Some(jump) => format!("It jumps at distance {}.", figure(jump.distance)),
        None => "It has no jump.".to_owned(),
    };
    let origin = profile.origin();
    format!("Within {reach} of {origin}, the pull of {name} lies between {low} and {high}. {jumps}")
}
