//! What the page does for the playground. `web/site/src/page.ts` implements it.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The document round the canvas.
    #[derive(Clone)]
    pub type Page;

    /// Seconds since it was opened.
    #[wasm_bindgen(method)]
    pub(crate) fn now(page: &Page) -> f64;

    /// Whether its main pointer is a finger.
    #[wasm_bindgen(method, js_name = isTouchScreen)]
    pub(crate) fn is_touch_screen(page: &Page) -> bool;

    #[wasm_bindgen(method, js_name = pickFiles)]
    pub(crate) fn pick_files(page: &Page);

    #[wasm_bindgen(method)]
    pub(crate) fn download(page: &Page, name: &str, bytes: &[u8]);

    /// Puts a fragment in the address, and copies the address.
    #[wasm_bindgen(method)]
    pub(crate) fn share(page: &Page, fragment: &str);

    /// Has a screen reader say something once.
    #[wasm_bindgen(method)]
    pub(crate) fn announce(page: &Page, news: &str);

    #[wasm_bindgen(method)]
    pub(crate) fn describe(page: &Page, title: &str, alt_text: &str);

    /// Keeps the work for a reload: the scene or replay as last saved, packed, and any text that
    /// differs from it. One that is too large to pack is `None`.
    #[wasm_bindgen(method)]
    pub(crate) fn keep(page: &Page, title: &str, saved: Option<&str>, unsaved: Option<&str>);

    #[wasm_bindgen(method, js_name = offerDrafts)]
    pub(crate) fn offer_drafts(page: &Page);

    /// The fragment of the address, without its `#`.
    #[wasm_bindgen(method, getter)]
    pub(crate) fn fragment(page: &Page) -> String;

    #[wasm_bindgen(method, js_name = dropFragment)]
    pub(crate) fn drop_fragment(page: &Page);

    #[wasm_bindgen(method, js_name = loadSample)]
    pub(crate) fn load_sample(page: &Page, instrument: u32, samples: &[f32], rate: u32, pitch: f32);

    /// Plays one frame's sound, and says why if it cannot be heard. `notes` and `effects` are the
    /// arguments of the worklet's methods of those names, in order.
    #[wasm_bindgen(method)]
    pub(crate) fn play(
        page: &Page,
        notes: &[f64],
        effects: &[f32],
        time: f64,
        speed: f64,
        has_jumped: bool,
        volume: f32,
    ) -> Option<String>;
}
