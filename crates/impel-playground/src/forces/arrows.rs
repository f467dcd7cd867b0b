//! Drawing the force view over a scene.

use impel_picture::{Frame, Mark, Palette};
use impel_stage::{Lens, Shot};

use super::reading::{BodyForces, Reading};
use super::{ForceView, Pen, length, usual};
use crate::player::Player;
use crate::widgets::figure;

/// The length of a usual force's arrow, and of the longest on the selected body, in points.
pub(super) const USUAL_LENGTH: f32 = 28.0;
const SELECTED_LENGTH: f32 = 96.0;
/// A longer arrow is cut to this many usual lengths.
const LONGEST: f32 = 4.0;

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
    /// The legend leaves room for a button of size `closer`.
    pub fn draw(&mut self, player: &Player, shot: &Shot, closer: f32, frame: &mut Frame) {
        self.legend.forget();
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
        let has_one_total = listed.iter().filter(|&&at| at >= reading.forces().len()).count() == 1;
        let is_plain_total =
            |at: usize| has_one_total && at >= reading.forces().len() && !shown.contains(&at);
        let name = |at: usize| {
            if is_plain_total(at) { "total".to_owned() } else { reading.names[at].clone() }
        };
        let mut rows: Vec<_> = listed.iter().map(|&at| (Some(overlay.pen(at)), name(at))).collect();
        rows.extend(
            scale.map(|scale| (None, format!("a force of {}", figure(USUAL_LENGTH / scale)))),
        );
        let selected = reading.selected.as_ref().and_then(|(body, _)| {
            Some((lens.project(overlay.place(body))?, body.radius * lens.scale()))
        });
        self.legend.draw(&rows, selected, closer, &palette, frame);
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

    /// Draws the selected body's route, its neighbours and all its forces, and returns which those are.
    fn selection(&mut self, gain: f32) -> Vec<usize> {
        let Some((body, around)) = &self.reading.selected else { return Vec::new() };
        let place = self.place(body);
        let Some(center) = self.lens.project(place) else { return Vec::new() };
        let Palette { accent, ink, muted, .. } = self.palette;
        let mut last = center;
        for point in self.reading.route.iter().skip(1).filter_map(|&point| self.lens.project(point))
        {
            self.frame.mark(Mark::line(std::mem::replace(&mut last, point), point, 2.0, accent));
        }
        if !self.reading.route.is_empty() {
            self.frame.mark(Mark::ring(last, 5.0, 2.0, accent));
        }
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
        let after_cap = body.forces.len() - 1;
        let mut acting: Vec<usize> =
            (0..=after_cap).filter(|&force| body.size(force) > 0.0).collect();
        // A total that only repeats the arrow before it is left out.
        let is_total = |force: usize| force + 1 >= after_cap;
        acting.dedup_by(|next, last| is_total(*next) && body.forces[*next] == body.forces[*last]);
        let longest = acting.iter().map(|&force| body.size(force)).fold(0.0, f32::max);
        self.arrows(body, &acting, SELECTED_LENGTH * gain / longest, f32::INFINITY);
        acting
    }
}
