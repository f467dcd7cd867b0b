//! Everything that a key, a button or a menu can ask for. One table names and binds them all.

use eframe::egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Response, Ui};

use crate::host::IS_BROWSER;

/// A page of the panel beside the canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Page {
    Inspector,
    Forces,
    Curves,
    Plots,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Pause,
    Step,
    StepBack,
    Reset,
    ReduceMotion,
    Slower,
    Faster,
    Mute,
    Fit,
    ZoomIn,
    ZoomOut,
    NextBody,
    PreviousBody,
    Grab,
    Follow,
    Deselect,
    Vectors,
    Gallery,
    NextScene,
    PreviousScene,
    Show(Page),
    /// Opens or closes the panel of pages.
    Pages,
    Legend,
    Erase,
    /// Takes up the tool at this place in the strip.
    Take(usize),
    New,
    Keys,
    Undo,
    Redo,
    Open,
    Save,
    SaveAs,
    SaveMoment,
    SaveReplay,
    ExportPicture,
    ExportGif,
    #[cfg_attr(not(target_arch = "wasm32"), expect(dead_code))]
    Drafts,
    Share,
    Quit,
}

pub(crate) struct Binding {
    pub command: Command,
    pub name: &'static str,
    /// The first is the one that is shown.
    keys: &'static [(Modifiers, Key)],
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

const fn bind(command: Command, name: &'static str, keys: &'static [(Modifiers, Key)]) -> Binding {
    Binding { command, name, keys }
}

/// These keys work in every scene.
pub(crate) const TIME: &[Binding] = &[
    bind(Command::Pause, "Pause", &[(PLAIN, Key::P)]),
    bind(Command::Step, "Step", &[(PLAIN, Key::Period)]),
    bind(Command::StepBack, "Step back", &[(PLAIN, Key::Comma)]),
    bind(Command::Reset, "Reset", &[(PLAIN, Key::R)]),
    bind(Command::ReduceMotion, "Reduce motion", &[(PLAIN, Key::M)]),
    bind(Command::Slower, "Slower", &[(PLAIN, Key::OpenBracket)]),
    bind(Command::Faster, "Faster", &[(PLAIN, Key::CloseBracket)]),
    bind(Command::Mute, "Mute", &[(CTRL_SHIFT, Key::M)]),
];

/// So do these.
pub(crate) const WINDOW: &[Binding] = &[
    bind(Command::Gallery, "Gallery", &[(CTRL, Key::G)]),
    bind(Command::NextScene, "Next scene", &[(PLAIN, Key::PageDown)]),
    bind(Command::PreviousScene, "Previous scene", &[(PLAIN, Key::PageUp)]),
    bind(Command::Show(Page::Inspector), "Inspector", &[(CTRL, Key::Num1)]),
    bind(Command::Show(Page::Forces), "Forces", &[(CTRL, Key::Num2)]),
    bind(Command::Show(Page::Curves), "Curves", &[(CTRL, Key::Num3)]),
    bind(Command::Show(Page::Plots), "Plots", &[(CTRL, Key::Num4)]),
    bind(Command::Show(Page::Text), "Text", &[(CTRL, Key::Num5)]),
    bind(Command::Vectors, "Show forces", &[(PLAIN, Key::V)]),
    bind(Command::Legend, "Legend", &[(PLAIN, Key::L)]),
    bind(Command::Pages, "Tools", &[(CTRL, Key::Num6)]),
    bind(Command::NextBody, "Next body", &[(CTRL, Key::B)]),
    bind(Command::Keys, "Keys", &[(PLAIN, Key::H), (PLAIN, Key::F1), (PLAIN, Key::Questionmark)]),
];

/// The File menu.
pub(crate) const FILE: &[Binding] = &[
    // No page can keep Ctrl+N from opening a window.
    bind(
        Command::New,
        "New",
        if IS_BROWSER { &[(CTRL, Key::J)] } else { &[(CTRL, Key::N), (CTRL, Key::J)] },
    ),
    bind(Command::Open, "Open…", &[(CTRL, Key::O)]),
    bind(Command::Save, "Save", &[(CTRL, Key::S)]),
    bind(Command::SaveAs, "Save as…", &[(CTRL_SHIFT, Key::S)]),
    bind(Command::SaveMoment, "Save this moment…", &[(CTRL_SHIFT, Key::K)]),
    bind(Command::SaveReplay, "Save replay…", &[(CTRL_SHIFT, Key::R)]),
    bind(Command::ExportPicture, "Export picture…", &[(CTRL, Key::E)]),
    bind(Command::ExportGif, "Export GIF…", &[(CTRL_SHIFT, Key::G)]),
    bind(Command::Undo, "Undo", &[(CTRL, Key::Z)]),
    bind(Command::Redo, "Redo", &[(CTRL_SHIFT, Key::Z), (CTRL, Key::Y)]),
    #[cfg(target_arch = "wasm32")]
    bind(Command::Share, "Share", &[(CTRL, Key::K)]),
    #[cfg(target_arch = "wasm32")]
    bind(Command::Drafts, "Drafts…", &[(CTRL, Key::D)]),
    #[cfg(not(target_arch = "wasm32"))]
    bind(Command::Quit, "Quit", &[(CTRL, Key::Q)]),
];

/// These work while the canvas has the keyboard. In a toy, the keys are the toy's.
pub(crate) const CANVAS: &[Binding] = &[
    bind(Command::Fit, "Fit", &[(PLAIN, Key::F), (PLAIN, Key::Home)]),
    bind(Command::ZoomIn, "Zoom in", &[(PLAIN, Key::Plus), (PLAIN, Key::Equals)]),
    bind(Command::ZoomOut, "Zoom out", &[(PLAIN, Key::Minus)]),
    bind(Command::NextBody, "Next body", &[(PLAIN, Key::N)]),
    bind(Command::PreviousBody, "Previous body", &[(SHIFT, Key::N)]),
    bind(Command::Grab, "Grab, let go, or use the tool", &[(PLAIN, Key::Enter)]),
    bind(Command::Erase, "Erase", &[(PLAIN, Key::Delete), (PLAIN, Key::Backspace)]),
    bind(Command::Follow, "Follow the pointer", &[(PLAIN, Key::C)]),
    bind(Command::Deselect, "Deselect", &[(PLAIN, Key::Escape)]),
    bind(Command::Pause, "Pause", &[(PLAIN, Key::Space)]),
];

/// In a toy, whose keys are all plain, these work too.
pub(crate) const TOY: &[Binding] = &[
    bind(Command::Undo, "Undo", &[(PLAIN, Key::Z)]),
    bind(Command::Redo, "Redo", &[(PLAIN, Key::Y), (SHIFT, Key::Z)]),
];

impl Binding {
    /// Its key, as this system writes it.
    pub fn key(&self, ctx: &Context) -> String {
        let (modifiers, key) = self.keys[0];
        match key.symbol_or_name() {
            sign if modifiers.is_none() && sign.chars().count() == 1 => sign.to_owned(),
            _ => ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key)),
        }
    }

    fn matches(&self, held: Modifiers, key: Key) -> bool {
        // Some layouts need Shift for a digit, and AltGr for a sign.
        let is_letter = key.symbol_or_name().starts_with(|first: char| first.is_ascii_alphabetic());
        self.keys.iter().any(|&(needed, bound)| {
            let is_exact = held.shift == needed.shift && !held.alt;
            let is_command = held.command && !held.alt;
            bound == key && is_command == needed.command && (is_exact || !is_letter)
        })
    }
}

impl Command {
    /// What a key asks for among `bindings`.
    pub fn of(bindings: &[&[Binding]], held: Modifiers, key: Key) -> Option<Self> {
        let mut all = bindings.iter().copied().flatten();
        all.find(|binding| binding.matches(held, key)).map(|binding| binding.command)
    }

    pub fn binding(self) -> &'static Binding {
        let mut all = [TIME, WINDOW, FILE, CANVAS].into_iter().flatten();
        all.find(|binding| binding.command == self)
            .expect("every command with a button of its own is in a table")
    }

    /// Whether holding its key down asks again.
    pub fn repeats(self) -> bool {
        use Command::*;
        matches!(self, Step | StepBack | ZoomIn | ZoomOut | NextBody | PreviousBody | Undo | Redo)
    }
}

/// The commands that this pass's buttons have asked for.
#[derive(Default)]
pub(crate) struct Commands(pub Vec<Command>);

fn named(ui: &Ui, command: Command) -> Button<'static> {
    Button::new(command.binding().name).min_size(ui.spacing().interact_size)
}

impl Commands {
    /// A button with the command's name, and its key in a tooltip.
    pub fn button(&mut self, ui: &mut Ui, command: Command) -> Response {
        self.add(ui, command, named(ui, command))
    }

    /// The same, for a command that switches something on and off.
    pub fn toggle(&mut self, ui: &mut Ui, command: Command, is_on: bool) -> Response {
        self.add(ui, command, named(ui, command).selected(is_on))
    }

    pub fn add(&mut self, ui: &mut Ui, command: Command, button: Button<'_>) -> Response {
        let (binding, response) = (command.binding(), ui.add(button));
        self.0.extend(response.clicked().then_some(command));
        response.on_hover_ui(|ui| {
            ui.label(format!("{} ({})", binding.name, binding.key(ui.ctx())));
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_hides_another() {
        let tables = [TIME, WINDOW, FILE, CANVAS, TOY];
        for binding in tables.into_iter().flatten() {
            for &(held, key) in binding.keys {
                assert_eq!(Command::of(&tables, held, key), Some(binding.command));
            }
        }
    }
}
