//! Small pieces of interface that the canvas and the panels share.

use eframe::egui::containers::menu::MenuButton;
use eframe::egui::{
    Align, Atom, Button, Context, FocusDirection, Id, Response, RichText, ScrollArea, TextWrapMode,
    Ui, Vec2,
};

use crate::theme;

/// The control that has the keyboard, if Tab or an arrow key brought it there.
pub(crate) fn tabbed_to(ctx: &Context) -> Option<Response> {
    let (id, via) = ctx.memory(|memory| memory.focused().zip(memory.focused_via()))?;
    ctx.read_response(id).filter(|_| via != FocusDirection::None)
}

/// Whether an item of a menu was chosen. egui closes a menu after a click, but not after a key.
pub(crate) fn is_chosen(ui: &Ui, item: Response) -> bool {
    if item.clicked() {
        ui.close();
    }
    item.clicked()
}

/// One of a menu's values.
pub(crate) fn choice(ui: &mut Ui, is_current: bool, name: &str) -> bool {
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

pub(crate) fn heading(ui: &mut Ui, text: &str) {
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

/// A button with a sign on it, and a `name` that says what it does.
pub(crate) fn small_button(ui: &mut Ui, sign: &str, name: String) -> Response {
    let size = Vec2::splat(ui.spacing().interact_size.y);
    let button = Button::new((Atom::grow(), sign, Atom::grow()))
        .gap(0.0)
        .frame_when_inactive(false)
        .min_size(size);
    ui.add(button).on_hover_text(&name).accessible_name(name)
}

/// A button that opens a menu, which scrolls if the window is too low for it.
pub(crate) fn menu(ui: &mut Ui, label: &str, items: impl FnOnce(&mut Ui)) -> Response {
    let height = 0.75 * ui.ctx().content_rect().height();
    let button = Button::new(label).min_size(Vec2::splat(ui.spacing().interact_size.y));
    let (button, _) = MenuButton::from_button(button).ui(ui, |ui| {
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
            items(ui);
            follow_focus(ui);
        })
    });
    button
}

/// Tells the user why what they have just done was not taken.
pub(crate) fn refuse(ctx: &Context, why: impl ToString) {
    ctx.data_mut(|data| data.insert_temp(Id::unique("refusal"), why.to_string()));
    ctx.request_repaint();
}

pub(crate) fn take_refusal(ctx: &Context) -> Option<String> {
    ctx.data_mut(|data| data.remove_temp(Id::unique("refusal")))
}
