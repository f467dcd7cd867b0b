//! The controls round the canvas.

pub(crate) mod bars;
mod curve_lab;
pub(crate) mod forces;
pub(crate) mod gallery;
pub(crate) mod hints;
mod inspector;
pub(crate) mod keys;
pub(crate) mod plots;
mod text;

pub(crate) use curve_lab::CurveLab;
use eframe::egui::{Align, Context, FocusDirection, Response, RichText, Ui};
pub(crate) use gallery::Gallery;
pub(crate) use inspector::Inspector;
pub(crate) use text::TextEditor;

use crate::theme;

/// The control that has the keyboard, if Tab or an arrow key brought it there.
pub(crate) fn tabbed_to(ctx: &Context) -> Option<Response> {
    let (id, via) = ctx.memory(|memory| memory.focused().zip(memory.focused_via()))?;
    ctx.read_response(id).filter(|_| via != FocusDirection::None)
}

/// Whether an item of a menu was chosen. egui closes a menu after a click, but not after a key.
fn is_chosen(ui: &Ui, item: Response) -> bool {
    if item.clicked() {
        ui.close();
    }
    item.clicked()
}

/// One of a menu's values.
fn choice(ui: &mut Ui, is_current: bool, name: &str) -> bool {
    let item = ui.selectable_label(is_current, name);
    follow_focus(ui);
    is_chosen(ui, item)
}

/// Scrolls to a control in `ui` that Tab has just reached.
pub(crate) fn follow_focus(ui: &Ui) {
    if let Some(control) = tabbed_to(ui.ctx())
        && control.gained_focus()
        && ui.min_rect().contains(control.rect.center())
        && !ui.clip_rect().contains_rect(control.rect)
    {
        ui.scroll_to_rect(control.rect, Some(Align::Center));
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(
        RichText::new(text.to_uppercase()).size(12.0).extra_letter_spacing(0.8).color(theme::MUTED),
    );
}

/// A measurement to three significant figures.
pub(crate) fn figure(number: impl Into<f64>) -> String {
    let number: f64 = number.into();
    match number.abs() {
        0.0 => "0".to_owned(),
        0.001..0.1 => format!("{number:.4}"),
        0.1..1.0 => format!("{number:.3}"),
        1.0..10.0 => format!("{number:.2}"),
        10.0..100.0 => format!("{number:.1}"),
        100.0..1e6 => format!("{number:.0}"),
        _ => format!("{number:.2e}"),
    }
}
