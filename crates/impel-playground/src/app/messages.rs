//! Errors and news, shown over the canvas so that they never resize it.

use std::fmt::Display;

use eframe::egui::accesskit::Live;
use eframe::egui::{
    self, Align2, Area, Color32, Context, Id, Label, ProgressBar, Rect, RichText, Ui,
};

use super::Playground;
use crate::theme;

/// How long good news stays, in seconds. Bad news stays until it is dismissed.
const BRIEFLY: f64 = 4.0;

pub(super) struct Notice {
    text: String,
    until: Option<f64>,
    edge: Color32,
}

impl Notice {
    pub fn is_refusal(&self) -> bool {
        self.edge == theme::ERROR
    }
}

impl Playground {
    pub(super) fn tell(&mut self, news: impl Display) {
        self.notify(news.to_string(), Some(BRIEFLY), theme::EDGE);
    }

    /// Says why what the user has just done was not taken. Nothing is amiss afterwards, so it passes.
    pub(super) fn refuse(&mut self, why: String) {
        self.notify(why, Some(2.0 * BRIEFLY), theme::ERROR);
    }

    pub(super) fn complain(&mut self, cause: impl Display) {
        self.notify(cause.to_string(), None, theme::ACCENT);
    }

    /// Shows a notice for some seconds, or until it is dismissed.
    fn notify(&mut self, text: String, seconds: Option<f64>, edge: Color32) {
        self.host.announce(&text);
        let until = seconds.map(|seconds| self.host.now() + seconds);
        self.notice = Some(Notice { text, until, edge });
    }

    pub(super) fn show_messages(&mut self, ctx: &Context, canvas: Rect) {
        let (player, stage) = (&self.player, self.player.stage());
        let meanwhile = match player.is_blank() {
            true => "Mend it on the Text page, and the scene will start.",
            false => "The last good scene is still running.",
        };
        let trouble = (player.problem().map(|error| (meanwhile, error))).or(player
            .failure()
            .map(|error| ("The scene has stopped. Undo, edit or reset.", error)));
        if let Some((outcome, error)) = trouble {
            card(ctx, "error", canvas, Align2::CENTER_TOP, theme::ERROR, |ui| {
                announce(
                    ui,
                    RichText::new(format!("error: {error}")).monospace().color(theme::ERROR),
                );
                ui.label(outcome);
            });
        } else if let Some(drift) = stage.drift() {
            card(ctx, "drift", canvas, Align2::CENTER_TOP, theme::ACCENT, |ui| {
                announce(ui, drift.message().into());
            });
        }

        let now = self.host.now();
        self.notice.take_if(|notice| notice.until.is_some_and(|until| now >= until));
        if let Some(gif) = &self.gif {
            let is_cancelled = card(ctx, "gif", canvas, Align2::CENTER_BOTTOM, theme::EDGE, |ui| {
                ui.label("Making the GIF");
                ui.add(ProgressBar::new(gif.progress()).desired_width(160.0).desired_height(6.0));
                ui.button("Cancel").clicked()
            });
            if is_cancelled {
                (self.gif, self.is_closing) = (None, false);
            }
        } else if let Some(&Notice { ref text, ref until, edge }) = self.notice.as_ref() {
            let is_dismissed = card(ctx, "notice", canvas, Align2::CENTER_BOTTOM, edge, |ui| {
                let words = RichText::new(text);
                announce(ui, if text.contains('\n') { words.monospace() } else { words });
                until.is_none() && ui.button("Dismiss").clicked()
            });
            until.iter().for_each(|until| ctx.request_repaint_after_secs((until - now) as f32));
            self.notice.take_if(|_| is_dismissed);
        }
    }
}

/// A label that a screen reader reads out when it appears.
fn announce(ui: &mut Ui, text: RichText) {
    let label = ui.add(Label::new(text).wrap());
    ui.ctx().accesskit_node_builder(label.id, |node| node.set_live(Live::Polite));
}

fn card<R>(
    ctx: &Context,
    name: &str,
    canvas: Rect,
    side: Align2,
    edge: Color32,
    contents: impl FnOnce(&mut Ui) -> R,
) -> R {
    let at = side.pos_in_rect(&canvas.shrink(10.0));
    let area = Area::new(Id::unique(("message", name))).pivot(side).fixed_pos(at);
    let frame = egui::Frame::new().fill(theme::PANEL).stroke((1.5, edge)).corner_radius(6);
    let shown = area.show(ctx, |ui| {
        ui.set_max_width((canvas.width() - 44.0).max(80.0));
        frame.inner_margin(10).show(ui, contents).inner
    });
    shown.inner
}
