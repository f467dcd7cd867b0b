//! The way in from JavaScript.

use eframe::web_sys::HtmlCanvasElement;
use eframe::web_sys::js_sys::Uint8Array;
use eframe::{WebOptions, WebRunner};
use wasm_bindgen::prelude::*;

use crate::{Kept, Page, Site};

/// A running playground. The page must not call it from inside one of [`Page`]'s methods.
#[wasm_bindgen]
pub struct App(WebRunner);

/// Starts the playground on a canvas.
#[wasm_bindgen]
pub async fn start(
    canvas: HtmlCanvasElement,
    page: Page,
    saved: Option<String>,
    unsaved: Option<String>,
) -> Result<App, JsValue> {
    let (runner, kept) = (WebRunner::new(), Kept { saved, unsaved });
    let site: eframe::AppCreator<'static> =
        Box::new(move |context| Ok(Box::new(Site::new(context, page, &kept)?)));
    let options = WebOptions { wgpu_options: impel_playground::graphics(), ..Default::default() };
    runner.start(canvas, options, site).await?;
    Ok(App(runner))
}

/// Whether a key that is pressed with Ctrl, or Command, is one of the playground's.
#[wasm_bindgen(js_name = hasShortcut)]
pub fn has_shortcut(key: &str, is_shifted: bool) -> bool {
    impel_playground::Playground::has_shortcut(key, is_shifted)
}

#[wasm_bindgen]
impl App {
    /// Opens the link with this fragment.
    pub fn follow(&self, fragment: &str) {
        self.with(|site| site.follow(fragment));
    }

    /// Opens files that were picked or dropped.
    #[wasm_bindgen(js_name = openFiles)]
    pub fn open_files(&self, names: Vec<String>, contents: Vec<Uint8Array>) {
        let files = names.into_iter().zip(contents.iter().map(Uint8Array::to_vec));
        self.with(|site| site.open_files(files.collect()));
    }

    /// Keeps the work at once, with whatever is being typed.
    pub fn keep(&self) {
        self.with(|site| {
            site.playground().commit_text();
            site.keep();
        });
    }

    /// Freezes the scene, or lets it go on.
    #[wasm_bindgen(js_name = reduceMotion)]
    pub fn reduce_motion(&self, is_reduced: bool) {
        self.with(|site| site.playground().reduce_motion(is_reduced));
    }

    /// Pauses the scene.
    pub fn pause(&self) {
        self.with(|site| site.playground().pause());
    }

    /// Shows good news briefly.
    #[wasm_bindgen(js_name = showNews)]
    pub fn show_news(&self, news: &str) {
        self.with(|site| site.playground().show_news(news));
    }

    /// Shows bad news until it is dismissed.
    #[wasm_bindgen(js_name = showProblem)]
    pub fn show_problem(&self, problem: &str) {
        self.with(|site| site.playground().show_problem(problem));
    }

    fn with(&self, act: impl FnOnce(&mut Site)) {
        if let Some(mut site) = self.0.app_mut::<Site>() {
            act(&mut site);
        }
    }
}
