//! The window's colours and type.

use eframe::egui::{self, Color32, FontFamily, FontId, Stroke, TextStyle, vec2};
use impel_picture::{Color, Palette};

pub(crate) const PANEL: Color32 = hex(0x161c2c);
/// Text fields, plots and code.
pub(crate) const WELL: Color32 = hex(0x0d1220);
const CONTROL: Color32 = hex(0x283149);
const HOVERED: Color32 = hex(0x343f5e);
const SELECTED: Color32 = hex(0x7fe0e8);
pub(crate) const INK: Color32 = hex(0xeef1f8);
pub(crate) const MUTED: Color32 = hex(0xaab4cb);
pub(crate) const ACCENT: Color32 = hex(0xffd166);
pub(crate) const ERROR: Color32 = hex(0xff9d9d);
/// The outline that tells a control from its panel.
pub(crate) const EDGE: Color32 = hex(0x66728f);
/// Rules and grid lines, which carry no meaning.
pub(crate) const RULE: Color32 = hex(0x2c3550);

const fn hex(rgb: u32) -> Color32 {
    let [_, r, g, b] = rgb.to_be_bytes();
    Color32::from_rgb(r, g, b)
}

pub(crate) fn color32(color: Color) -> Color32 {
    Color32::from_rgba_unmultiplied(color.r, color.g, color.b, color.a)
}

/// The colour of a plot's line.
pub(crate) fn series(index: usize) -> Color32 {
    color32(Palette::NIGHT.nth(index))
}

pub(crate) fn install(ctx: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    // The proportional font has no arrows and little Greek.
    fonts.families.entry(FontFamily::Proportional).or_default().push("Hack".to_owned());
    ctx.set_fonts(fonts);
    ctx.set_theme(egui::Theme::Dark);
    ctx.set_global_style(style());
}

/// The least width and height of anything to tap, in points.
pub(crate) const FINGER: f32 = 40.0;

/// Makes every control large enough for a finger.
pub(crate) fn suit_fingers(ctx: &egui::Context) {
    ctx.global_style_mut(|style| {
        style.spacing.interact_size = vec2(FINGER, FINGER);
        style.spacing.icon_width = 22.0;
        style.spacing.item_spacing = vec2(4.0, 4.0);
    });
}

fn style() -> egui::Style {
    let mut style = egui::Style { visuals: visuals(), animation_time: 0.0, ..Default::default() };
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Body, FontId::proportional(14.0)),
        (TextStyle::Button, FontId::proportional(14.0)),
        (TextStyle::Heading, FontId::proportional(19.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    style.scroll_animation = egui::style::ScrollAnimation::none();
    style.interaction.selectable_labels = false;
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(7.0, 3.0);
    style.spacing.interact_size = vec2(40.0, 22.0);
    style.spacing.icon_width = 16.0;
    style.spacing.indent = 14.0;
    style.spacing.menu_margin = 10.into();
    style.spacing.tooltip_width = 320.0;
    style.spacing.slider_rail_height = 5.0;
    style.spacing.scroll = egui::style::ScrollStyle::thin();
    style
}

fn visuals() -> egui::Visuals {
    let mut visuals = egui::Visuals::dark();
    let widgets = &mut visuals.widgets;
    for (widget, fill, outline) in [
        (&mut widgets.noninteractive, PANEL, Stroke::new(1.0, RULE)),
        (&mut widgets.inactive, CONTROL, Stroke::new(1.0, EDGE)),
        (&mut widgets.hovered, HOVERED, Stroke::new(1.0, MUTED)),
        (&mut widgets.open, HOVERED, Stroke::new(1.0, MUTED)),
        // Also the look of the control that has the keyboard.
        (&mut widgets.active, HOVERED, Stroke::new(2.0, ACCENT)),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, outline);
        widget.fg_stroke = Stroke::new(1.4, INK);
        widget.corner_radius = 4.into();
        widget.expansion = 0.0;
    }
    visuals.selection.bg_fill = SELECTED;
    visuals.selection.stroke = Stroke::new(1.0, WELL);
    (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (WELL, CONTROL);
    visuals.window_stroke = Stroke::new(1.0, EDGE);
    visuals.weak_text_color = Some(MUTED);
    (visuals.warn_fg_color, visuals.error_fg_color) = (ACCENT, ERROR);
    visuals.text_cursor.blink = false;
    visuals.slider_trailing_fill = true;
    visuals.indent_has_left_vline = false;
    visuals
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contrast(front: Color32, back: Color32) -> f32 {
        Color::from(front.to_array()).contrast(back.to_array().into())
    }

    #[test]
    fn all_text_meets_wcag_aa_on_every_background() {
        let visuals = visuals();
        let egui::style::Widgets { noninteractive, inactive, hovered, active, open } =
            visuals.widgets;
        let widgets = [noninteractive, inactive, hovered, active, open];
        let mut backgrounds = vec![visuals.panel_fill, visuals.window_fill];
        backgrounds.extend([visuals.extreme_bg_color, visuals.faint_bg_color]);
        backgrounds.extend(widgets.iter().flat_map(|widget| [widget.bg_fill, widget.weak_bg_fill]));
        let mut inks =
            vec![visuals.weak_text_color(), visuals.warn_fg_color, visuals.error_fg_color];
        inks.extend(widgets.map(|widget| widget.text_color()));
        for (ink, back) in inks.iter().flat_map(|ink| backgrounds.iter().map(move |b| (ink, b))) {
            assert!(contrast(*ink, *back) >= 4.5, "{ink:?} on {back:?}");
        }
        assert!(contrast(visuals.selection.stroke.color, visuals.selection.bg_fill) >= 4.5);
    }

    #[test]
    fn outlines_and_plot_lines_meet_wcag_aa() {
        for front in (0..8).map(series).chain([EDGE, SELECTED, ACCENT]) {
            for back in [PANEL, WELL] {
                assert!(contrast(front, back) >= 3.0, "{front:?} on {back:?}");
            }
        }
    }
}
