//! Drawing the force view over a scene.

use impel_picture::{Color, Frame, Mark, Palette, Text};
use impel_stage::{Lens, Shot};

use super::reading::{BodyForces, Reading};
use super::{AFTER_CAP, BEFORE_CAP, ForceView, length, usual};
use crate::panels::figure;
use crate::player::Player;

/// The length of a usual force's arrow, and of the longest on the selected body, in points.
const USUAL_LENGTH: f32 = 28.0;
const SELECTED_LENGTH: f32 = 96.0;
/// A longer arrow is cut to this many usual lengths.
const LONGEST: f32 = 4.0;

/// How one force's arrows look. No two neighbours in the list differ by colour alone.
#[derive(Clone, Copy)]
struct Pen {
    color: Color,
    head: usize,
    is_dashed: bool,
    width: f32,
}

impl Pen {
    fn of(index: usize, name: &str, palette: &Palette) -> Self {
        let total = Self { color: palette.ink, head: 0, is_dashed: false, width: 2.2 };
        match name {
            AFTER_CAP => total,
            BEFORE_CAP => Self { is_dashed: true, width: 1.4, ..total },
            // The series' first colour is usually the bodies' own.
            _ => Self {
                color: palette.nth(index + 1),
                head: index % 4,
                is_dashed: index % 8 >= 4,
                width: 1.4,
            },
        }
    }

    fn draw(self, frame: &mut Frame, from: [f32; 2], way: [f32; 2], length: f32) {
        if length < 1.5 {
            return;
        }
        let (color, size) = (self.color, (2.0 + 1.7 * self.width).min(length / 2.0));
        let tip = [0, 1].map(|axis| from[axis] + way[axis] * (length - size));
        frame.mark(Mark::dashed(
            from,
            tip,
            self.width,
            if self.is_dashed { 4.0 } else { 0.0 },
            color,
        ));
        frame.mark(match self.head {
            0 => Mark::dart(tip, way, size * 1.15, color),
            1 => Mark::disc(tip, size * 0.65, color),
            2 => Mark::square(tip, way, size * 0.9, color),
            _ => Mark::ring(tip, size * 0.85, 1.3, color),
        });
    }
}

/// Where a unit step along `force` goes in the picture. In 3D it is foreshortened.
pub(super) fn direction(lens: &Lens, at: [f32; 3], force: [f32; 3]) -> Option<[f32; 2]> {
    const PROBE: f32 = 20.0;
    let size = Some(length(force)).filter(|size| size.is_normal())?;
    let ahead = [0, 1, 2].map(|axis| at[axis] + force[axis] / size * PROBE / lens.scale());
    let (from, to) = (lens.project(at)?, lens.project(ahead)?);
    Some([0, 1].map(|axis| (to[axis] - from[axis]) / PROBE))
}

struct Overlay<'a> {
    frame: &'a mut Frame,
    lens: Lens,
    palette: Palette,
    reading: &'a Reading,
    /// How far the picture is behind the world, in the scene's seconds.
    lag: f32,
}

impl ForceView {
    pub fn draw(&mut self, player: &Player, shot: &Shot, frame: &mut Frame) {
        let stage = player.stage();
        let (lens, palette) = (stage.lens(shot), stage.palette());
        let view = Some((lens, shot.size));
        // A running scene is read again in the next frame anyway.
        if std::mem::replace(&mut self.sample.view, view) != view && !player.pace.is_running() {
            self.cache = None;
        }
        if !self.shown.is_empty() && self.stride() > 1 {
            // A crowd steps back, so that the arrows can be told from it.
            let corner = shot.size.map(|side| side as f32);
            frame.mark(Mark::rectangle([0.0, 0.0], corner, palette.background.faded(0.55)));
        }
        if let Some(field) = &mut self.field {
            field.draw(player, self.selected, &lens, palette.muted, frame);
        }
        if self.selected.is_none() && self.shown.is_empty() {
            return;
        }
        let reading = &*self.reading(player);
        let lag = (1.0 - shot.between) / stage.rate() as f32;
        let mut overlay = Overlay { frame, lens, palette, reading, lag };

        let all = 0..reading.names.len();
        let shown: Vec<usize> =
            all.clone().filter(|&at| self.shown.contains(&reading.names[at])).collect();
        let longest =
            |body: &BodyForces| shown.iter().map(|&force| body.size(force)).fold(0.0, f32::max);
        if let Some(now) = usual(reading.bodies.iter().map(longest)) {
            let share = if player.pace.is_running() { 0.05 } else { 1.0 };
            self.usual =
                Some(self.usual.map_or(now, |before| before * libm::powf(now / before, share)));
        }
        let scale =
            self.usual.filter(|_| !shown.is_empty()).map(|usual| USUAL_LENGTH * self.gain / usual);
        for body in reading.bodies.iter().filter(|_| scale.is_some()) {
            overlay.arrows(
                body,
                &shown,
                scale.unwrap_or_default(),
                LONGEST * USUAL_LENGTH * self.gain,
            );
        }
        let acting = overlay.selection(self.gain);
        let listed: Vec<usize> =
            all.filter(|force| shown.contains(force) || acting.contains(force)).collect();
        overlay.legend(&listed, scale);
    }
}

impl Overlay<'_> {
    fn place(&self, body: &BodyForces) -> [f32; 3] {
        [0, 1, 2].map(|axis| body.position[axis] - body.velocity[axis] * self.lag)
    }

    fn pen(&self, force: usize) -> Pen {
        Pen::of(force, &self.reading.names[force], &self.palette)
    }

    /// `scale` is in points for each unit of force.
    fn arrows(&mut self, body: &BodyForces, forces: &[usize], scale: f32, longest: f32) {
        let place = self.place(body);
        let Some(from) = self.lens.project(place) else { return };
        // The totals go underneath, since one force alone lies along them.
        for &force in forces.iter().rev() {
            let Some([x, y]) = direction(&self.lens, place, body.forces[force]) else { continue };
            let seen = length([x, y, 0.0]).max(1e-6);
            let points = (body.size(force) * scale * seen).min(longest);
            self.pen(force).draw(self.frame, from, [x / seen, y / seen], points);
        }
    }

    /// Draws the selected body's neighbours and all its forces, and returns which those are.
    fn selection(&mut self, gain: f32) -> Vec<usize> {
        let Some((body, around)) = &self.reading.selected else { return Vec::new() };
        let place = self.place(body);
        let Some(center) = self.lens.project(place) else { return Vec::new() };
        let Palette { accent, ink, muted, .. } = self.palette;
        for radius in &around.radii {
            self.frame.mark(Mark::ring(center, radius * self.lens.scale(), 1.2, muted));
        }
        for offset in &around.offsets {
            let Some(other) = self.lens.project([0, 1, 2].map(|axis| place[axis] + offset[axis]))
            else {
                continue;
            };
            self.frame.mark(Mark::line(center, other, 0.7, muted));
            self.frame.mark(Mark::disc(other, 1.8, ink));
        }
        self.frame.mark(Mark::ring(
            center,
            (body.radius * self.lens.scale()).max(5.0) + 5.0,
            2.0,
            accent,
        ));
        let acting: Vec<usize> =
            (0..body.forces.len()).filter(|&force| body.size(force) > 0.0).collect();
        let longest = acting.iter().map(|&force| body.size(force)).fold(0.0, f32::max);
        self.arrows(body, &acting, SELECTED_LENGTH * gain / longest, f32::INFINITY);
        acting
    }

    fn legend(&mut self, forces: &[usize], scale: Option<f32>) {
        const ROW: f32 = 18.0;
        const MOST_ROWS: usize = 14;
        let ink = self.palette.ink;
        let mut rows: Vec<_> =
            forces.iter().map(|&at| (Some(self.pen(at)), self.reading.names[at].clone())).collect();
        rows.truncate(MOST_ROWS);
        rows.extend(
            scale.map(|scale| (None, format!("a force of {}", figure(USUAL_LENGTH / scale)))),
        );
        let middle = |row: usize| 20.0 + ROW * row as f32;
        let text =
            |row: usize| Text::new(&rows[row].1, [24.0 + USUAL_LENGTH, middle(row)], 13.0, ink);
        let Some(widest) = (0..rows.len()).map(|row| text(row).width()).reduce(f32::max) else {
            return;
        };
        let corner = [widest + USUAL_LENGTH + 32.0, middle(rows.len()) - 5.0];
        self.frame.mark(Mark::rectangle([8.0, 8.0], corner, self.palette.background.faded(0.92)));
        for (row, (pen, _)) in rows.iter().enumerate() {
            let from = [16.0, middle(row)];
            match pen {
                Some(pen) => pen.draw(self.frame, from, [1.0, 0.0], USUAL_LENGTH),
                None => self.frame.mark(Mark::band(
                    from,
                    [16.0 + USUAL_LENGTH, from[1]],
                    3.0,
                    self.palette.muted,
                )),
            }
        }
        (0..rows.len()).for_each(|row| self.frame.text(text(row)));
    }
}
