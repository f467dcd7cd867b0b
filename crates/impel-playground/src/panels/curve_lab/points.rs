//! A curve as it acts, with any points that it has to drag.

use eframe::egui::{Id, Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo};
use egui_plot::{PlotPoint, PlotTransform};
use impel::params::{ParamType, Value};
use impel::{Curve, Ends};

use super::SAMPLES;
use crate::draft::{Change, rounded};
use crate::panels::plots;
use crate::pointing::{self, swipe};
use crate::theme;
use crate::widgets::{figure, heading};

#[derive(Default)]
pub(super) struct PointEditor {
    /// The plot holds still during a drag, or the point would run from the pointer.
    held_bounds: Option<[[f64; 2]; 2]>,
}

impl PointEditor {
    /// Edits the curve that is `written` at `path`, if it is a sound one with points. Its force
    /// may cut it off at a `limit`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        path: &str,
        written: &Value,
        limit: Option<f32>,
        changes: &mut Vec<Change>,
    ) {
        let points = written.get("points").and_then(|all| Vec::<Vec<f64>>::read(all).ok());
        let Some((curve, points)) = Curve::read(written).ok().zip(points) else { return };
        let own = written.get("cutoff").and_then(Value::as_number).map(|cutoff| cutoff as f32);
        let cutoff = own.into_iter().chain(limit).reduce(f32::min);
        let acting = cutoff.map_or_else(|| curve.clone(), |cutoff| curve.clone().cutoff(cutoff));
        let drawn = through(&points);
        // How far `ends = "zero"` lowers all of it.
        let is_lowered = written.get("ends").is_none_or(|ends| ends.as_text() == Some("zero"));
        let lowering = cutoff.filter(|_| is_lowered).map_or(0.0, |cutoff| drawn.at(cutoff));

        heading(ui, "Its curve alone");
        let verb = if pointing::is_touch_screen(ui.ctx()) { "Double-tap" } else { "Double-click" };
        ui.weak(format!("Before strength and weight. Drag the points. {verb} to add one."));
        let extreme = |axis: usize, pick: fn(f64, f64) -> f64| {
            points.iter().map(|point| point[axis]).fold(0.0, pick)
        };
        let bottom = extreme(1, f64::min) - f64::from(lowering.max(0.0));
        let top = extreme(1, f64::max) - f64::from(lowering.min(0.0));
        let pad = (top - bottom).max(1e-6) * 0.25;
        let fitted = [[0.0, bottom - pad], [extreme(0, f64::max).max(1e-6) * 1.15, top + pad]];
        let [low, high] = self.held_bounds.take().unwrap_or(fitted);
        let line = |curve: &Curve| -> Vec<[f64; 2]> {
            let places = (0..=SAMPLES).map(|index| high[0] * index as f64 / SAMPLES as f64);
            places.map(|x| [x, f64::from(curve.at(x as f32))]).collect()
        };
        let (acts, as_drawn) = (line(&acting), line(&drawn));
        let differs = acts != as_drawn;
        let heights = || acts.iter().map(|[_, height]| *height);
        let [least, most] =
            [f64::min, f64::max].map(|pick: fn(f64, f64) -> f64| figure(heights().fold(0.0, pick)));
        let about = format!("The curve that acts: from {least} to {most}");
        let shown = plots::plot("curve", 140.0)
            .sense(Sense::CLICK)
            .show_x(false)
            .show_y(false)
            .show(ui, |plot| {
                plot.set_plot_bounds_x(low[0] - high[0] * 0.03..=high[0]);
                plot.set_plot_bounds_y(low[1]..=high[1]);
                if differs {
                    plot.line(plots::line(1, "drawn", as_drawn));
                }
                plot.line(plots::line(0, "acts", acts));
            });
        shown.response.widget_info(|| WidgetInfo::labeled(Role::Figure, true, &about));
        plots::key(ui, 0, "the curve that acts", String::new());
        if differs {
            plots::key(ui, 1, "the line through the points", String::new());
        }
        if let Some(cutoff) = cutoff.filter(|_| lowering != 0.0) {
            let [by, at] = [lowering, cutoff].map(figure);
            ui.colored_label(
                theme::ACCENT,
                format!("It is lowered by {by}, to end at zero at {at}."),
            );
        }
        let mut edited = None;
        let transform = &shown.transform;
        for (index, point) in points.iter().enumerate() {
            let Some(to) = handle(ui, transform, index, point) else { continue };
            self.held_bounds = Some([low, high]);
            // Distances must keep rising.
            let after = index.checked_sub(1).map(|before| points[before][0]);
            let is_between = after.map_or(to[0] >= 0.0, |x| to[0] > x)
                && points.get(index + 1).is_none_or(|next| to[0] < next[0]);
            let moved = [if is_between { to[0] } else { point[0] }, to[1]];
            changes
                .push(Change::Set(format!("{path}.points[{index}]"), moved.into_iter().collect()));
            edited.get_or_insert_with(|| points.clone())[index] = moved.into();
        }
        if let Some(at) =
            shown.response.interact_pointer_pos().filter(|_| shown.response.double_clicked())
        {
            let mut points = points.clone();
            let new = snapped(transform, at);
            points.insert(points.partition_point(|point| point[0] < new[0]), new.into());
            let list = points.iter().cloned().map(Value::from_iter).collect();
            changes.push(Change::Set(format!("{path}.points"), list));
            edited = Some(points);
        }
        // What is drawn by hand acts as it is drawn, unless the scene asks for other ends.
        let is_off_zero =
            edited.zip(cutoff).is_some_and(|(points, at)| through(&points).at(at) != 0.0);
        if is_off_zero && written.get("ends").is_none() {
            changes.extend(Ends::Raw.write().map(|raw| Change::Set(format!("{path}.ends"), raw)));
        }
    }
}

fn through(points: &[Vec<f64>]) -> Curve {
    Curve::through(points.iter().map(|point| [point[0] as f32, point[1] as f32]))
}

/// Draws a point, and returns where it is being dragged to.
fn handle(ui: &Ui, transform: &PlotTransform, index: usize, point: &[f64]) -> Option<[f64; 2]> {
    let center = transform.position_from_point(&PlotPoint::new(point[0], point[1]));
    // The keyboard reaches the same numbers in the rows below.
    let grip = ui.interact(
        Rect::from_center_size(center, Vec2::splat(ui.spacing().interact_size.y)),
        Id::unique(("handle", index)),
        Sense::DRAG,
    );
    swipe::exempt(ui.ctx(), grip.id);
    grip.widget_info(|| {
        WidgetInfo::labeled(Role::GraphicsSymbol, true, format!("Curve point {index}"))
    });
    let radius = if grip.hovered() || grip.dragged() { 7.0 } else { 5.0 };
    ui.painter().circle(center, radius, theme::ACCENT, (1.5, theme::WELL));
    let at = grip.interact_pointer_pos().filter(|_| grip.dragged())?;
    let has_moved = grip.total_drag_delta().is_some_and(|delta| delta != Vec2::ZERO);
    has_moved.then(|| snapped(transform, transform.frame().clamp(at)))
}

fn snapped(transform: &PlotTransform, at: Pos2) -> [f64; 2] {
    let point = transform.value_from_position(at);
    [point.x.max(0.0), point.y].map(|part| rounded(part, 3))
}
