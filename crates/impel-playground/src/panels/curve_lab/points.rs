//! A curve's points, to drag.

use eframe::egui::{Id, Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo};
use egui_plot::{PlotPoint, PlotTransform};
use impel::Curve;
use impel::params::{ParamType, Value};

use super::SAMPLES;
use crate::panels::inspector::{Change, rounded};
use crate::panels::plots;
use crate::theme;

#[derive(Default)]
pub(super) struct PointEditor {
    /// The plot holds still during a drag, or the point would run from the pointer.
    held_bounds: Option<[[f64; 2]; 2]>,
}

impl PointEditor {
    /// Edits the curve that is `written` at `path`, if it is a sound one with points.
    pub fn show(&mut self, ui: &mut Ui, path: &str, written: &Value, changes: &mut Vec<Change>) {
        let points = written.get("points").and_then(|all| Vec::<Vec<f64>>::read(all).ok());
        let Some((curve, points)) = Curve::read(written).ok().zip(points) else { return };
        ui.weak("Drag the points. Double-click to add one.");
        let extreme = |axis: usize, pick: fn(f64, f64) -> f64| {
            points.iter().map(|point| point[axis]).fold(0.0, pick)
        };
        let pad = (extreme(1, f64::max) - extreme(1, f64::min)).max(1e-6) * 0.25;
        let fitted = [
            [0.0, extreme(1, f64::min) - pad],
            [extreme(0, f64::max).max(1e-6) * 1.15, extreme(1, f64::max) + pad],
        ];
        let [low, high] = self.held_bounds.take().unwrap_or(fitted);
        let sample = |index| {
            let x = high[0] * index as f64 / SAMPLES as f64;
            [x, f64::from(curve.at(x as f32))]
        };
        let shown = plots::plot("curve", 140.0)
            .sense(Sense::CLICK)
            .show_x(false)
            .show_y(false)
            .show(ui, |plot| {
                plot.set_plot_bounds_x(low[0] - high[0] * 0.03..=high[0]);
                plot.set_plot_bounds_y(low[1]..=high[1]);
                plot.line(plots::line(0, "curve", (0..=SAMPLES).map(sample).collect()));
            });
        shown
            .response
            .widget_info(|| WidgetInfo::labeled(Role::Figure, true, "The curve's points"));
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
        }
        if let Some(at) =
            shown.response.interact_pointer_pos().filter(|_| shown.response.double_clicked())
        {
            let mut points = points.clone();
            let new = snapped(transform, at);
            points.insert(points.partition_point(|point| point[0] < new[0]), new.into());
            changes.push(Change::Set(
                format!("{path}.points"),
                points.into_iter().map(Value::from_iter).collect(),
            ));
        }
    }
}

/// Draws a point, and returns where it is being dragged to.
fn handle(ui: &Ui, transform: &PlotTransform, index: usize, point: &[f64]) -> Option<[f64; 2]> {
    let center = transform.position_from_point(&PlotPoint::new(point[0], point[1]));
    // The keyboard reaches the same numbers in the rows below.
    let grip = ui.interact(
        Rect::from_center_size(center, Vec2::splat(20.0)),
        Id::unique(("handle", index)),
        Sense::DRAG,
    );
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
