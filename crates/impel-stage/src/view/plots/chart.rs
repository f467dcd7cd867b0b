//! Drawing a plot.

use impel::World;
use impel_picture::{Align, Color, Mark, Text};

use super::{Histogram, Past, Plot, VALUE, rounded_out};
use crate::view::legend::text_size;
use crate::view::shading::Span;
use crate::view::{Canvas, View, figure, paint};

/// The space round a plot that has no `at`, as a share of the picture's height.
const MARGIN: f32 = 0.025;

/// The part of a plot that its data is drawn in.
struct Chart<'a, 'b> {
    canvas: &'a mut Canvas<'b>,
    /// In pixels.
    left: f32,
    right: f32,
    top: f32,
    bottom: f32,
    text_size: f32,
}

impl Plot {
    /// Draws a view's plots. `pasts` has one for each.
    pub fn draw_all<const D: usize>(
        view: &View,
        pasts: &[Past],
        world: &World<D>,
        canvas: &mut Canvas<'_>,
    ) {
        let [width, height] = canvas.frame.size.map(|side| side as f32);
        let mut next_top = MARGIN * height;
        for (plot, past) in view.plot.iter().zip(pasts) {
            let size = [plot.size.x() * width, plot.size.y() * height];
            let corner = plot.at.map(|at| [at.x() * width, at.y() * height]).unwrap_or_else(|| {
                let top = next_top;
                next_top += size[1] + MARGIN * height;
                [width - MARGIN * height - size[0], top]
            });
            let mut chart = Chart::new(corner, size, canvas);
            let color = |number: usize, name: &str| {
                let styled = || view.style.iter().rfind(|style| style.on == name)?.color;
                plot.colors
                    .get(number)
                    .copied()
                    .or_else(styled)
                    .map_or(view.palette().nth(number), paint)
            };
            match &plot.histogram {
                Some(formula) => {
                    let range = plot.range.map(|range| range.0);
                    let Ok(histogram) =
                        Histogram::of(world, formula, plot.on.as_ref(), plot.bins, range)
                    else {
                        continue;
                    };
                    chart.heading(&[(formula.to_string(), chart.canvas.palette.ink)]);
                    plot.draw_bars(&histogram, color(0, ""), world, &mut chart);
                }
                None => plot.draw_lines(past, &color, world, &mut chart),
            }
        }
    }

    fn draw_lines<const D: usize>(
        &self,
        past: &Past,
        color: &dyn Fn(usize, &str) -> Color,
        world: &World<D>,
        chart: &mut Chart<'_, '_>,
    ) {
        let now = past.now(world);
        let points = || past.points.iter().chain([&now]);
        let start = points().next().map_or(now.0, |first| first.0);
        let times = Span([start, now.0.max(start + self.seconds.unwrap_or(1.0))]);
        let values = points().flat_map(|point| point.1.iter().copied());
        let span = self.range.unwrap_or_else(|| rounded_out(Span::of(values.chain([0.0]))));
        let keys = self.lines.iter().enumerate().map(|(number, line)| {
            (format!("{line} {}", figure(now.1[number])), color(number, &line.to_string()))
        });
        let keys = Vec::from_iter(keys);
        chart.heading(&keys);
        chart.label_values(span);
        for (number, &(_, color)) in keys.iter().enumerate() {
            chart.line(
                &mut points()
                    .map(|(time, values)| [times.share(*time), span.share(values[number])]),
                color,
            );
        }
        chart.label_across(times.0.map(|time| format!("{time:.0} s")));
    }

    fn draw_bars<const D: usize>(
        &self,
        histogram: &Histogram,
        color: Color,
        world: &World<D>,
        chart: &mut Chart<'_, '_>,
    ) {
        const CURVE_POINTS: u8 = 80;
        let ([low, high], bins) = (histogram.range, histogram.counts.len());
        // The count that the density would give a bar at each of some shares of the way along.
        let expected = |share: f32| {
            let density = world
                .evaluate(self.curve.as_ref()?, &[(VALUE, low + f64::from(share) * (high - low))])
                .ok()?;
            Some((share, density * histogram.total as f64 * (high - low) / bins as f64))
        };
        let curve = Vec::from_iter(
            (0..=CURVE_POINTS)
                .filter_map(|point| expected(f32::from(point) / f32::from(CURVE_POINTS))),
        );
        let counts = histogram.counts.iter().map(|&count| f64::from(count));
        let span = rounded_out(Span::of(counts.clone().chain([0.0])));
        for (count, bin) in counts.zip(0_u16..) {
            let [from, to] = [bin, bin + 1].map(|edge| f32::from(edge) / bins as f32);
            let [mut foot, head] =
                [[from, 0.0], [to, span.share(count)]].map(|corner| chart.pixel(corner));
            foot[0] += 0.12 * (head[0] - foot[0]);
            chart.canvas.frame.mark(Mark::rectangle(
                foot,
                head,
                color.faded(f32::from(count > 0.0)),
            ));
        }
        chart.line(
            &mut curve.into_iter().map(|(share, count)| [share, span.share(count)]),
            chart.canvas.palette.accent,
        );
        chart.label_across(histogram.range.map(figure));
    }
}

impl<'a, 'b> Chart<'a, 'b> {
    /// Draws the patch that a plot stands on.
    fn new([left, top]: [f32; 2], [width, height]: [f32; 2], canvas: &'a mut Canvas<'b>) -> Self {
        let (text_size, palette) = (text_size(canvas), canvas.palette);
        let patch = Mark::rectangle(
            [left, top],
            [left + width, top + height],
            palette.background.faded(0.88),
        );
        canvas.frame.mark(patch);
        canvas.frame.mark(Mark { color: palette.muted.faded(0.5), ..patch }.outlined(1.0));
        let (side, end) = (0.8 * text_size, 2.0 * text_size);
        Self {
            canvas,
            left: left + side,
            right: left + width - side,
            top: top + 1.15 * end,
            bottom: top + height - 0.9 * end,
            text_size,
        }
    }

    /// From shares of the way across and up.
    fn pixel(&self, [across, up]: [f32; 2]) -> [f32; 2] {
        [
            self.left + across * (self.right - self.left),
            self.bottom + up.clamp(0.0, 1.0) * (self.top - self.bottom),
        ]
    }

    /// A point that is not a number leaves a gap.
    fn line(&mut self, shares: &mut dyn Iterator<Item = [f32; 2]>, color: Color) {
        let pixels = Vec::from_iter(shares.map(|share| self.pixel(share)));
        self.canvas.frame.polyline(&pixels, 1.8 * self.canvas.unit, color);
    }

    fn heading(&mut self, words: &[(String, Color)]) {
        let room = (self.right - self.left) / words.len() as f32;
        for ((word, color), number) in words.iter().zip(0_u8..) {
            let at = [self.left + room * f32::from(number), self.top - 1.2 * self.text_size];
            self.canvas.frame.text(
                Text::new(word, at, self.text_size, *color).fitted(room - 0.4 * self.text_size),
            );
        }
    }

    /// Labels the ends of the upright axis, and moves the left edge to make room.
    fn label_values(&mut self, Span([low, high]): Span) {
        let (size, muted) = (self.text_size, self.canvas.palette.muted);
        let labels = [(low, self.bottom - 0.4 * size), (high, self.top + 0.4 * size)]
            .map(|(value, height)| Text::new(figure(value), [self.left, height], size, muted));
        let room = labels[0].width().max(labels[1].width());
        for mut label in labels {
            label.position[0] += room;
            self.canvas.frame.text(label.aligned(Align::Right));
        }
        self.left += room + 0.5 * size;
    }

    fn label_across(&mut self, [first, last]: [String; 2]) {
        let (size, muted) = (self.text_size, self.canvas.palette.muted);
        self.canvas.frame.mark(Mark::line(
            [self.left, self.bottom],
            [self.right, self.bottom],
            1.0,
            muted,
        ));
        let below = self.bottom + 0.9 * size;
        self.canvas.frame.text(Text::new(first, [self.left, below], size, muted));
        self.canvas
            .frame
            .text(Text::new(last, [self.right, below], size, muted).aligned(Align::Right));
    }
}
