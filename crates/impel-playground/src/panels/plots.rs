//! The scene's measures, its energy and momentum, and the cost of a step, over time.

use eframe::egui::{FontId, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};
use egui_plot::{AxisHints, GridInput, GridMark, Line, LineStyle, Plot};

use crate::player::{Player, Sample};
use crate::widgets::{figure, heading};
use crate::{theme, world};

/// More would make each frame slow.
const MOST_MEASURES: usize = 24;

/// A line's name, and its value in a sample.
type Series = (&'static str, fn(&Sample) -> Option<f64>);

const ENERGY: &[Series] = &[
    ("total", |sample| sample.totals.map(|totals| totals.kinetic + totals.potential)),
    ("kinetic", |sample| Some(sample.totals?.kinetic)),
    ("potential", |sample| Some(sample.totals?.potential)),
];
const MOMENTUM: &[Series] = &[
    ("x", |sample| Some(sample.totals?.momentum[0])),
    ("y", |sample| Some(sample.totals?.momentum[1])),
    ("z", |sample| Some(sample.totals?.momentum[2])),
];
const STEP_TIME: &[Series] = &[("ms a step", |sample| Some(sample.step_seconds * 1e3))];

pub(crate) fn show(ui: &mut Ui, player: &Player) {
    let (stage, meters) = (player.stage(), &player.meters);
    let past = meters.samples.iter().filter(|sample| sample.time < stage.time());
    let mut samples: Vec<&Sample> = past.collect();
    let (time, step_seconds, measures) =
        (stage.time(), meters.step_seconds, stage.scene().measures());
    let is_last = !player.pace.is_running() || samples.is_empty();
    let now = Sample {
        time,
        totals: is_last.then(|| world::totals(stage)).flatten(),
        measures,
        step_seconds,
    };
    samples.extend(is_last.then_some(&now));
    // Each has a chart of its own, since their sizes may have nothing in common.
    for (name, _) in now.measures.iter().take(MOST_MEASURES) {
        let value =
            |sample: &Sample| Some(sample.measures.iter().find(|measure| measure.0 == *name)?.1);
        chart(ui, name, vec![("now", points(&samples, &value))]);
    }
    let of = |series: &[Series]| {
        series.iter().map(|(name, value)| (*name, points(&samples, value))).collect()
    };
    chart(ui, "Energy", of(ENERGY));
    chart(ui, "Momentum", of(&MOMENTUM[..world::dimensions(stage)]));
    chart(ui, "Step time", of(STEP_TIME));
    let dropped = ui.label(format!("{:.2} s dropped", meters.dropped));
    dropped.on_hover_text(
        "Time that was skipped, since the last reset, because steps could not keep up.",
    );
    ui.weak(format!("{} bodies, {} steps a second", world::body_count(stage), stage.rate()));
    super::histogram::show(ui, stage);
}

fn points(samples: &[&Sample], value: &dyn Fn(&Sample) -> Option<f64>) -> Vec<[f64; 2]> {
    samples
        .iter()
        .filter_map(|sample| Some([sample.time, value(sample).filter(|y| y.is_finite())?]))
        .collect()
}

fn chart(ui: &mut Ui, name: &str, lines: Vec<(&str, Vec<[f64; 2]>)>) {
    heading(ui, name);
    for (index, (name, points)) in lines.iter().enumerate() {
        key(ui, index, name, points.last().map(|[_, y]| figure(*y)).unwrap_or_default());
    }
    let shown = plot(name, 96.0).include_y(0.0).show(ui, |plot| {
        for (index, (name, points)) in lines.into_iter().enumerate() {
            plot.line(line(index, name, points));
        }
    });
    shown
        .response
        .widget_info(|| WidgetInfo::labeled(Role::Figure, true, format!("{name} over time")));
}

/// A plot that fits itself to its lines and stays put.
pub(super) fn plot(name: &str, height: f32) -> Plot<'static> {
    let axis = |hints: AxisHints<'static>| {
        vec![
            hints
                .tick_label_color(theme::MUTED)
                .tick_label_font(FontId::proportional(impel_stage::LEGIBLE)),
        ]
    };
    let tick = |mark: GridMark, _: &_| match mark.value.abs() {
        0.0 | 1e-3..1e5 => format!("{}", mark.value as f32),
        _ => format!("{:e}", mark.value as f32),
    };
    let plot = Plot::new(name).height(height).grid_color(theme::RULE).sense(Sense::hover());
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot = plot
        .x_grid_spacer(|axis| marks(axis, 7.0))
        .y_grid_spacer(move |axis| marks(axis, f64::from(height) / 18.0));
    let y_axis = AxisHints::new_y().formatter(tick).min_thickness(40.0).label_spacing(8.0..=9.0);
    let x_axis = AxisHints::new_x().formatter(tick).label_spacing(20.0..=21.0);
    plot.allow_axis_zoom_drag(false).custom_x_axes(axis(x_axis)).custom_y_axes(axis(y_axis))
}

/// At most about `most` round numbers along an axis.
fn marks(GridInput { bounds: (low, high), .. }: GridInput, most: f64) -> Vec<GridMark> {
    let least = (high - low) / most;
    let decade = libm::exp10(libm::log10(least).floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * decade);
    let Some(step_size) = steps.into_iter().find(|step| step.is_normal() && *step >= least) else {
        return Vec::new();
    };
    let mark = |nth| GridMark {
        value: ((low / step_size).ceil() + f64::from(nth)) * step_size + 0.0,
        step_size,
    };
    (0..=most as u32).map(mark).filter(|mark| mark.value <= high).collect()
}

/// Lines differ in their dashes as well as their colour.
fn dash(index: usize) -> Option<f32> {
    [None, Some(9.0), Some(3.0)][index % 3]
}

pub(super) fn line(index: usize, name: &str, points: Vec<[f64; 2]>) -> Line<'static> {
    let style = dash(index).map_or(LineStyle::Solid, |length| LineStyle::Dashed { length });
    Line::new(name, points).color(theme::series(index)).width(1.8).style(style)
}

/// A row of a legend.
pub(super) fn key(ui: &mut Ui, index: usize, name: &str, value: String) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        ui.horizontal(|ui| {
            let (_, rect) = ui.allocate_space(vec2(28.0, 12.0));
            let (ends, dash) =
                ([rect.left_center(), rect.right_center()], dash(index).unwrap_or(28.0));
            let stroke = Stroke::new(1.8, theme::series(index));
            ui.painter().extend(Shape::dashed_line(&ends, stroke, dash, dash * 0.6));
            ui.label(format!("{name}  {value}").trim_end());
        });
    });
}
