//! The editor for one number: a field to drag or type in and, where there is room, a slider.

use std::ops::RangeInclusive;

use eframe::egui::{Context, DragValue, Key, Slider, SliderClamping, Ui, vec2};
use impel::params::{Interval, Kind, Value};

use super::scalar::Scalar;
use crate::draft::rounded;
use crate::widgets;

/// The width of a field that has a slider beside it.
const FIELD: f32 = 54.0;
/// The width that a digit takes in a field, with its share of the padding.
const DIGIT: f32 = 9.0;
/// A slider reaches about this many times the value that it started at.
const REACH: f64 = 4.0;

impl Scalar<'_> {
    pub(super) fn number(&self, ui: &mut Ui, kind: &Kind, value: &mut Value) {
        let (before, is_whole) = (value.as_number().unwrap_or_default(), *kind == Kind::Integer);
        let mut number = before;
        let has_slider = self.width > 2.0 * FIELD;
        if has_slider {
            self.slider(ui, &mut number, is_whole);
        }
        self.field(ui, &mut number, is_whole, if has_slider { FIELD } else { self.width });
        if number != before && self.param.range.contains(number) {
            // A whole number that was written as one stays one.
            let is_written_whole = matches!(value, Value::Integer(_)) && number.fract() == 0.0;
            *value = match is_whole || (is_written_whole && number.abs() < 1e15) {
                true => Value::Integer(number.round() as i64),
                false => Value::Number(number),
            };
        }
    }

    /// A size that is worth trying for a number that is now 0.
    fn unit(&self, is_whole: bool) -> f64 {
        match self.param.unit.starts_with("length") {
            _ if is_whole => 20.0,
            true => self.hints.length,
            false => 1.0,
        }
    }

    fn legal(&self) -> RangeInclusive<f64> {
        let range = self.param.range;
        range.low().unwrap_or(f64::NEG_INFINITY)..=range.high().unwrap_or(f64::INFINITY)
    }

    /// Most keys have no upper limit, so a slider's end is set by its value. It moves out when the
    /// value is left at it or beyond.
    fn slider(&self, ui: &mut Ui, number: &mut f64, is_whole: bool) {
        let (low, high) = self.legal().into_inner();
        let id = ui.make_persistent_id(("end", &self.hints.scene, self.name));
        let is_dragging =
            ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        let known = ui.data(|data| data.get_temp::<f64>(id));
        let end = known.filter(|end| is_dragging || (0.0..1.0).contains(&(*number / end)));
        let end = end.unwrap_or_else(|| match *number {
            0.0 => REACH * self.unit(is_whole),
            _ => rounded(REACH * *number, 1),
        });
        ui.data_mut(|data| data.insert_temp(id, end));
        let is_narrow = high - low <= 10.0;
        let span = match is_narrow {
            true => low..=high,
            false => end.min(0.0).clamp(low, high)..=end.max(0.0).clamp(low, high),
        };

        ui.spacing_mut().slider_width = self.width - FIELD - ui.spacing().item_spacing.x;
        let mut moved = *number;
        let slider = Slider::new(&mut moved, span).clamping(SliderClamping::Edits);
        let slider = if is_whole { slider.integer() } else { slider };
        ui.add(slider.show_value(false)).accessible_name(format!("{} slider", self.name));
        if moved != *number {
            *number = if is_whole { moved } else { rounded(moved, 3) };
        }
    }

    fn field(&self, ui: &mut Ui, number: &mut f64, is_whole: bool, width: f32) {
        // A drag changes a number in proportion to its size, so that one gesture suits them all.
        let least = match self.unit(is_whole) {
            unit if is_whole || *number == 0.0 => unit,
            _ if self.param.range.excludes_low() => 0.0,
            unit => 0.05 * unit,
        };
        let mut speed = number.abs().max(least) * 0.01;
        let is_typed_in = ui.memory(|memory| memory.has_focus(ui.next_auto_id()));
        if is_whole && is_typed_in {
            speed = speed.ceil();
        }
        let ctx = ui.ctx().clone();
        // A number that is too long for its field is shortened, until it is typed in.
        let fitted = |number: f64| {
            let exact = exactly(number);
            if exact.len() as f32 * DIGIT <= width { exact } else { widgets::figure(number) }
        };
        let untouched = fitted(*number);
        let field = DragValue::new(number)
            .custom_parser(|typed| {
                let is_new = typed != untouched;
                is_new.then(|| self.read(&ctx, typed, self.param.range, is_whole))?
            })
            .speed(speed)
            .range(self.legal())
            .clamp_existing_to_range(false)
            .update_while_editing(false)
            .custom_formatter(
                |number, _| if is_typed_in { exactly(number) } else { fitted(number) },
            )
            .clip_text(true)
            .min_size(vec2(width, ui.spacing().interact_size.y));
        ui.add(field).accessible_name(self.name);
    }

    /// The number that was typed. If it cannot be taken, the user is told why.
    pub(super) fn read(
        &self,
        ctx: &Context,
        typed: &str,
        range: Interval,
        is_whole: bool,
    ) -> Option<f64> {
        // As a scene or a person may write it: 45_000, 45 000, or with a true minus sign.
        let plain = typed.replace([' ', '_'], "").replace('−', "-");
        let wanted = match plain.parse::<f64>() {
            Ok(number) if !number.is_finite() => "a finite number".to_owned(),
            Ok(number) if !range.contains(number) => range.to_string(),
            Ok(number) if is_whole && number.fract() != 0.0 => "a whole number".to_owned(),
            Ok(number) => return Some(number),
            Err(_) if typed.contains(',') => "a number with a point for its decimals".to_owned(),
            Err(_) => "a number".to_owned(),
        };
        if !ctx.input(|input| input.key_pressed(Key::Escape)) {
            widgets::refuse(
                ctx,
                format!("{} must be {wanted}, not “{}”.", self.name, typed.trim()),
            );
        }
        None
    }
}

/// Text that reads back as the same number, so that passing through a field does not round it.
fn exactly(number: f64) -> String {
    match number.abs() {
        0.0 | 1e-4..1e9 => format!("{number}"),
        _ => format!("{number:e}"),
    }
}
