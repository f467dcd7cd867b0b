//! A profile, plotted.

use eframe::egui::{Role, Ui, WidgetInfo};
use egui_plot::VLine;
use impel::Profile;
use impel::params::Value;

use crate::draft::Entry;
use crate::panels::plots;
use crate::theme;
use crate::widgets::figure;

/// What goes into the profile of a force.
pub(super) fn what_it_adds_up(entry: &Entry) -> &'static str {
    match entry.table.get("kind").and_then(Value::as_text) {
        Some("flock") => {
            "Separation, alignment and cohesion from one neighbour, added up and weighted. The curve shapes only separation."
        }
        _ => "What one body feels from it, with its curve, strength and weight all counted.",
    }
}

/// Plots a profile, flags its jumps, and returns the farthest distance in it.
pub(super) fn show(ui: &mut Ui, profile: &Profile, name: &str) -> f64 {
    let line = |forces: &[f32]| -> Vec<[f64; 2]> {
        let points = profile.distances().iter().zip(forces).filter(|(_, force)| force.is_finite());
        points.map(|(distance, force)| [*distance, *force].map(f64::from)).collect()
    };
    let (pull, sideways) = (line(profile.pull()), line(profile.sideways()));
    let has_sideways = sideways.iter().any(|[_, force]| *force != 0.0);
    // A spike at zero distance would flatten the rest.
    let far = pull
        .iter()
        .chain(&sideways)
        .filter(|[x, _]| pull.last().is_some_and(|end| *x >= end[0] / 16.0));
    let limit = far.map(|[_, force]| force.abs()).fold(0.0, f64::max) * 2.0;
    let all = || {
        pull.iter()
            .chain(&sideways)
            .map(|[_, force]| if limit > 0.0 { force.clamp(-limit, limit) } else { *force })
    };
    let (low, high) = (all().fold(0.0, f64::min), all().fold(0.0, f64::max));
    let pad = if high > low { (high - low) * 0.08 } else { 1.0 };
    let reach = pull.last().map_or(1.0, |end| end[0]);

    let shown = plots::plot("profile", 190.0).show(ui, |plot| {
        plot.set_plot_bounds_x(0.0..=reach.max(1e-12));
        plot.set_plot_bounds_y(low - pad..=high + pad);
        for jump in profile.jumps() {
            plot.vline(
                VLine::new("jump", jump.distance)
                    .color(theme::ACCENT)
                    .style(egui_plot::LineStyle::dotted_dense()),
            );
        }
        plot.line(plots::line(0, "pull", pull));
        if has_sideways {
            plot.line(plots::line(1, "sideways", sideways));
        }
    });
    let about = format!(
        "{name} against distance from {}: from {} to {}",
        profile.origin(),
        figure(low),
        figure(high)
    );
    shown.response.widget_info(|| WidgetInfo::labeled(Role::Figure, true, &about));
    ui.vertical_centered(|ui| ui.weak(format!("distance from {}", profile.origin())));
    plots::key(ui, 0, "pull toward it; below zero, push", String::new());
    if has_sideways {
        plots::key(ui, 1, "sideways", String::new());
    }
    if profile.speed() > 0.0 {
        ui.weak(format!("On a body that moves at {}.", figure(profile.speed())));
    }
    for jump in profile.jumps().iter().take(3) {
        let (size, distance) = (figure(jump.size.abs()), figure(jump.distance));
        ui.colored_label(
            theme::ACCENT,
            format!("The force jumps by {size} at distance {distance}."),
        );
    }
    reach
}
