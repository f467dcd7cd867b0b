//! How a formula that the user types is spread over the bodies.

use eframe::egui::{Id, Role, TextEdit, Ui, WidgetInfo};
use egui_plot::{Bar, BarChart};
use impel_stage::Stage;

use super::plots::plot;
use crate::theme;
use crate::widgets::heading;

const BINS: usize = 24;

pub(super) fn show(ui: &mut Ui, stage: &Stage) {
    heading(ui, "Histogram");
    let id = Id::unique("histogram");
    let [mut formula, mut group] =
        ui.data(|data| data.get_temp(id)).unwrap_or(["speed".to_owned(), String::new()]);
    ui.horizontal(|ui| {
        let width = 0.45 * ui.available_width();
        ui.add(TextEdit::singleline(&mut formula).desired_width(width))
            .accessible_name("Formula of the histogram");
        ui.add(TextEdit::singleline(&mut group).desired_width(width).hint_text("all bodies"))
            .accessible_name("Group of the histogram");
    });
    match stage.histogram(&formula, Some(group.trim()).filter(|group| !group.is_empty()), BINS) {
        Ok(histogram) => {
            let [low, high] = histogram.range;
            let width = (high - low) / BINS as f64;
            let bar = |(bin, &count): (usize, &u32)| {
                Bar::new(low + width * (bin as f64 + 0.5), count.into())
                    .width(0.85 * width)
                    .fill(theme::series(0))
            };
            let bars =
                BarChart::new("bodies", histogram.counts.iter().enumerate().map(bar).collect());
            let shown =
                plot("histogram", 96.0).include_y(0.0).show(ui, |plot| plot.bar_chart(bars));
            let label = format!(
                "Histogram of {formula} over {} bodies, from {low} to {high}",
                histogram.total
            );
            shown.response.widget_info(|| WidgetInfo::labeled(Role::Figure, true, &label));
        }
        Err(error) => drop(ui.colored_label(theme::ACCENT, error.to_string().replace('`', ""))),
    }
    ui.data_mut(|data| data.insert_temp(id, [formula, group]));
}
