//! The scene's text, to read and to edit as it runs.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Context, FontId, Id, Stroke, TextBuffer, TextEdit, TextFormat, Ui};

use crate::player::Player;
use crate::theme;

/// The seconds without typing after which an edit runs.
const IDLE: f64 = 0.4;
/// Laying out more bytes than this would stall the window.
const LONGEST: usize = 200_000;

#[derive(Default)]
pub(crate) struct TextEditor {
    /// Text that has been typed and not yet run, and when.
    typed: Option<(String, f64)>,
}

impl TextEditor {
    pub fn show(&mut self, ui: &mut Ui, player: &Player) {
        if player.text().len() > LONGEST {
            ui.weak("This scene is too long to edit here. Save it, and the window will follow your editor.");
            return;
        }
        let mut text = self.typed.as_ref().map_or(&**player.text(), |(text, _)| text).to_owned();
        let place = player.problem().and_then(|error| error.place());
        let bad_line =
            place.filter(|place| place.file() == player.stage().source().name()).map(|p| p.line());
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = highlight(text.as_str(), bad_line);
            job.wrap.max_width = width;
            ui.painter().layout_job(job)
        };
        let editor = TextEdit::multiline(&mut text).desired_width(ui.available_width());
        if ui
            .add(editor.id(Self::id()).layouter(&mut layouter))
            .accessible_name("Scene text")
            .changed()
        {
            self.typed = Some((text, ui.input(|input| input.time)));
        }
    }

    fn id() -> Id {
        Id::unique("scene text")
    }

    pub fn has_keyboard(&self, ctx: &Context) -> bool {
        ctx.memory(|memory| memory.has_focus(Self::id()))
    }

    pub fn commit_if_idle(&mut self, ctx: &Context, player: &mut Player) {
        let Some((_, time)) = &self.typed else { return };
        if !ctx.text_edit_focused() || ctx.input(|input| input.time) - time >= IDLE {
            self.commit(player);
        }
        ctx.request_repaint_after_secs(IDLE as f32);
    }

    /// Runs what has been typed.
    pub fn commit(&mut self, player: &mut Player) {
        if let Some((text, _)) = self.typed.take() {
            player.edit(&text);
            player.settle();
        }
    }
}

/// Dims comments, picks out headings, and underlines the line that has an error.
fn highlight(text: &str, bad_line: Option<usize>) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        let is_outside_quotes = |&at: &usize| line[..at].matches('"').count() % 2 == 0;
        let hash = line.match_indices('#').map(|(at, _)| at).find(is_outside_quotes);
        let (code, comment) = line.split_at(hash.unwrap_or(line.len()));
        let format = |color| TextFormat::simple(FontId::monospace(12.0), color);
        let code_format = match bad_line == Some(number) {
            true => {
                TextFormat { underline: Stroke::new(1.5, theme::ERROR), ..format(theme::ERROR) }
            }
            false if code.starts_with('[') => format(theme::ACCENT),
            false => format(theme::INK),
        };
        job.append(code, 0.0, code_format);
        job.append(comment, 0.0, format(theme::MUTED));
    }
    if text.is_empty() {
        job.append("", 0.0, TextFormat::default());
    }
    job
}
