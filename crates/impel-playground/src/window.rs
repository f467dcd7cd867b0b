//! Opening a window on the desktop.

use std::fmt;

use eframe::egui::{IconData, ViewportBuilder};
use impel_audio::OscOut;
use impel_picture::{Frame, Mark, Palette, Raster};

use crate::{Desktop, Opening, Playground};

/// Why there is no window.
#[derive(Debug)]
pub struct WindowError(String);

impl fmt::Display for WindowError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WindowError {}

/// Opens the playground, and returns when it is closed. Notes are also sent to `osc`.
pub fn run(opening: Opening, osc: Option<OscOut>) -> Result<(), WindowError> {
    if !has_display() {
        return Err(WindowError("there is no display to open a window on".into()));
    }
    let viewport = ViewportBuilder::default().with_title("impel").with_app_id("impel");
    let viewport = viewport.with_inner_size([1280.0, 720.0]).with_icon(icon());
    let options =
        eframe::NativeOptions { viewport, wgpu_options: crate::graphics(), ..Default::default() };
    let start: eframe::AppCreator<'_> = Box::new(|context| {
        let host = Desktop::new(&context.egui_ctx, osc);
        Ok(Box::new(Playground::new(context, Box::new(host), opening)))
    });
    eframe::run_native("impel", options, start).map_err(|error| {
        WindowError(match error {
            eframe::Error::Wgpu(cause) => {
                format!("no graphics driver can draw the window: {cause}")
            }
            // winit's own words are mostly a path in its source code.
            eframe::Error::WinitEventLoop(_) => "the display does not answer".into(),
            other => format!("cannot open a window: {other}"),
        })
    })
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

/// An agent on its way to a ring.
fn icon() -> IconData {
    let palette = Palette::NIGHT;
    let mut frame = Frame::new([64, 64], palette.background);
    frame.mark(Mark::ring([46.0, 18.0], 11.0, 4.0, palette.accent));
    frame.mark(Mark::dart([24.0, 40.0], [1.0, -1.0], 20.0, palette.nth(0)));
    IconData { rgba: Raster::of(&frame).rgba().to_vec(), width: 64, height: 64 }
}
