//! The built-in scenes, each with a picture that is made by running it.

use std::sync::mpsc::{Receiver, Sender, channel};

use eframe::egui::style::ScrollStyle;
use eframe::egui::{
    Align2, FontId, Image, Rect, Response, Role, ScrollArea, Sense, StrokeKind, TextureHandle, Ui,
    WidgetInfo, vec2,
};
use impel_picture::{Frame, Layer, Raster};
use impel_stage::{SUBJECTS, Shot, Stage, gallery};

use crate::{Host, Job, paint, theme, world};

const PICTURE: [u32; 2] = [256, 144];
/// How long a scene runs before its picture is taken: in its own seconds, and in bodies times steps.
const WARM_UP: (f64, u64) = (4.0, 400_000);
/// The bodies times steps in one slice of that. A page stands still during a slice, and can lose a click.
const SLICE: u64 = 25_000;
const NARROWEST_CARD: f32 = 140.0;
const CAPTION: f32 = 22.0;
/// The width of a card in the strip: half a picture's, which shrinks cleanly.
const CARD: f32 = PICTURE[0] as f32 / 2.0;
/// The strip's height, with its scroll bar.
pub(crate) const STRIP: f32 = PICTURE[1] as f32 / 2.0 + CAPTION + 8.0;

/// The card that starts an empty scene. It comes first.
pub(crate) const NEW: &str = "new scene";

#[derive(Default)]
pub(crate) struct Gallery {
    /// In the order of [`gallery`], as far as they have been made.
    cards: Vec<Option<Card>>,
    portraits: Option<Receiver<Option<Portrait>>>,
    /// The scene that was last scrolled into view.
    revealed: Option<&'static str>,
}

struct Card {
    about: String,
    picture: TextureHandle,
}

struct Portrait {
    about: String,
    pixels: Raster,
}

/// Makes each scene's portrait in turn, and sends `None` for one that fails.
fn portray_all(sender: Sender<Option<Portrait>>) -> Job {
    let (mut names, mut sitting) = (gallery(), None);
    Box::new(move || {
        if sitting.is_none() {
            let Some(name) = names.next() else { return false };
            sitting = Sitter::new(name);
        }
        match sitting.take().and_then(Sitter::run_slice) {
            Some(sitter) if !sitter.is_ready() => {
                sitting = Some(sitter);
                true
            }
            sitter => sender.send(sitter.map(|sitter| portray(&sitter.stage))).is_ok(),
        }
    })
}

/// A scene that is running up to the moment of its portrait.
struct Sitter {
    stage: Stage,
    /// Bodies times steps, so far.
    work: u64,
}

impl Sitter {
    fn new(name: &str) -> Option<Self> {
        let mut stage = Stage::new(&impel_stage::builtin(name)?).ok()?;
        stage.watch();
        Some(Self { stage, work: 0 })
    }

    fn is_ready(&self) -> bool {
        self.stage.time() >= WARM_UP.0 || self.work >= WARM_UP.1
    }

    fn run_slice(mut self) -> Option<Self> {
        let end = self.work + SLICE;
        while !self.is_ready() && self.work < end {
            self.stage.step().ok()?;
            self.work += world::body_count(&self.stage) as u64;
        }
        Some(self)
    }
}

fn portray(stage: &Stage) -> Portrait {
    let mut frame = Frame::default();
    stage.draw(&Shot { caption: false, ..Shot::new(PICTURE) }, &mut frame);
    let about = [stage.scene().title(), stage.scene().description()]
        .map(Option::unwrap_or_default)
        .join("\n");
    Portrait { about, pixels: Raster::of(&wordless(&frame)) }
}

/// Lettering is only a smudge on a card.
fn wordless(frame: &Frame) -> Frame {
    let mut shapes = Frame::new(frame.size, frame.background);
    for layer in frame.layers() {
        match layer {
            Layer::Marks(marks) => marks.iter().for_each(|mark| shapes.mark(*mark)),
            Layer::Polygon(polygon) => shapes.fill(polygon.clone()),
            Layer::Image(image) => shapes.image(image.clone()),
            Layer::Text(_) => {}
        }
    }
    shapes
}

impl Gallery {
    /// Shows the cards in a strip or a grid, and returns the scene that was chosen.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        playing: Option<&str>,
        is_strip: bool,
        host: &mut dyn Host,
    ) -> Option<&'static str> {
        let portraits = self.portraits.get_or_insert_with(|| {
            let (sender, portraits) = channel();
            host.spawn(portray_all(sender));
            portraits
        });
        self.cards.extend(portraits.try_iter().map(|portrait| {
            let Portrait { about, pixels } = portrait?;
            Some(Card { about, picture: paint::texture(ui.ctx(), "scene", &pixels) })
        }));

        let mut cards = self.cards.iter().map(Option::as_ref);
        let mut scenes = vec![("", NEW, None)];
        for (subject, names) in SUBJECTS {
            scenes.extend(names.iter().map(|&name| (subject, name, cards.next().flatten())));
        }
        let (room, gap) = (ui.available_width() - 8.0, ui.spacing().item_spacing.x);
        let across = ((room + gap) / (NARROWEST_CARD + gap)).floor().clamp(1.0, 5.0);
        let (columns, width) = match is_strip {
            true => (usize::MAX, CARD),
            false => (across as usize, ((room + gap) / across - gap).floor().max(1.0)),
        };
        let mut chosen = None;
        ui.visuals_mut().widgets.inactive.fg_stroke.color = theme::EDGE;
        ui.style_mut().always_scroll_the_only_direction = true;
        ui.spacing_mut().scroll = ScrollStyle {
            bar_inner_margin: 0.0,
            bar_width: 5.0,
            foreground_color: true,
            ..ScrollStyle::solid()
        };
        ScrollArea::new([is_strip, !is_strip]).auto_shrink(false).show(ui, |ui| {
            for row in scenes.chunks(columns) {
                ui.horizontal(|ui| {
                    for &(subject, name, known) in row {
                        let is_playing = playing == Some(name);
                        let card = card(ui, (subject, name), known, width, is_playing);
                        // In the grid that would hide the first card.
                        if is_strip && is_playing && self.revealed.replace(name) != Some(name) {
                            card.scroll_to_me(None);
                        }
                        chosen = chosen.or(card.clicked().then_some(name));
                    }
                });
            }
            crate::widgets::follow_focus(ui);
        });
        chosen
    }
}

fn card(
    ui: &mut Ui,
    (subject, name): (&str, &str),
    card: Option<&Card>,
    width: f32,
    is_playing: bool,
) -> Response {
    let size = vec2(width, (width * PICTURE[1] as f32 / PICTURE[0] as f32).round());
    let (rect, mut response) = ui.allocate_exact_size(size + vec2(0.0, CAPTION), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_playing, name));
    let picture = Rect::from_min_size(rect.min, size);
    ui.painter().rect_filled(picture, 5, theme::WELL);
    if name == NEW {
        let plus = FontId::proportional(32.0);
        ui.painter().text(picture.center(), Align2::CENTER_CENTER, "+", plus, theme::MUTED);
    }
    if let Some(card) = card {
        Image::new(&card.picture).corner_radius(5).paint_at(ui, picture);
        ui.ctx()
            .accesskit_node_builder(response.id, |node| node.set_description(card.about.as_str()));
        response = response.on_hover_text(&card.about);
    }
    let outline = match (response.has_focus(), response.hovered(), is_playing) {
        (true, ..) => (3.0, theme::ACCENT),
        (_, _, true) => (2.0, ui.visuals().selection.bg_fill),
        (_, true, _) => (2.0, theme::MUTED),
        _ => (1.0, theme::RULE),
    };
    ui.painter().rect_stroke(picture, 5, outline, StrokeKind::Inside);
    let caption = if is_playing { format!("▸ {name}") } else { name.to_owned() };
    let at = picture.left_bottom() + vec2(2.0, 2.0);
    let painter = ui.painter_at(rect);
    painter.text(at, Align2::LEFT_TOP, caption, FontId::proportional(13.0), theme::INK);
    let corner = picture.right_bottom() + vec2(-2.0, 4.0);
    painter.text(corner, Align2::RIGHT_TOP, subject, FontId::proportional(11.0), theme::MUTED);
    response
}
