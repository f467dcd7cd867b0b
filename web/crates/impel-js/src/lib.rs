//! The WebAssembly inside the npm package. Its TypeScript, in `web/package/src`, is the public API
//! and holds the documentation; nothing here is stable.

mod convert;
mod edits;
mod entries;
mod error;
mod logic;
mod queries;
mod readout;

use error::Result;
use impel::Snapshot;
use impel::params::Value;
use impel_scene::{Files, Limits, Loader, Scene, Source};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

/// WebAssembly has 4 GiB at most, and running out cannot be caught.
fn loader() -> Loader {
    let limits = Limits::default().bodies(2_000_000).springs(8_000_000).file_bytes(128 << 20);
    Loader::new().limits(limits)
}

/// A running scene.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Engine {
    scene: Scene,
}

#[wasm_bindgen]
impl Engine {
    /// Loads a scene from text or from an object, with the data files that it names.
    #[wasm_bindgen(constructor)]
    pub fn new(
        scene: &JsValue,
        name: &str,
        file_names: Vec<String>,
        file_contents: Vec<Uint8Array>,
    ) -> Result<Engine> {
        let text = match convert::from_js(scene)? {
            Value::Text(text) => text,
            Value::Table(keys) => impel_scene::internal::scene_text(&keys),
            other => return Err(other.mismatch("a scene's text, or an object").into()),
        };
        let files = file_names.into_iter().zip(file_contents);
        let files = files.fold(Files::new(), |all, (name, bytes)| all.with(name, bytes.to_vec()));
        Ok(Self { scene: loader().load(&Source::new(name, text).with_files(files))? })
    }

    /// Loads the bytes of a snapshot.
    pub fn restore(bytes: Vec<u8>, name: &str) -> Result<Engine> {
        // Text would load too, and bytes that are neither would get an error about TOML.
        if !Snapshot::has_signature(&bytes) {
            return Err(
                impel_scene::Error::new(format!("`{name}` is not a snapshot of a world")).into()
            );
        }
        Ok(Self { scene: loader().load(&Source::from_bytes(name, bytes)?)? })
    }

    /// The world as bytes that resume bit for bit.
    pub fn snapshot(&self) -> Result<Vec<u8>> {
        Ok(self.scene.snapshot()?)
    }

    /// A copy that continues bit for bit.
    pub fn copy(&self) -> Engine {
        self.clone()
    }

    /// The world as a scene that resumes bit for bit.
    pub fn save(&self) -> Result<String> {
        Ok(self.scene.save()?)
    }

    /// Takes one step.
    pub fn step(&mut self) -> Result<()> {
        Ok(self.scene.step()?)
    }

    /// Takes the steps that fall due in a frame.
    pub fn advance(&mut self, seconds: f64) -> Result<JsValue> {
        let tick = self.scene.advance(seconds)?;
        let tick = [("steps", (tick.steps as f64).into()), ("skipped", tick.skipped.into())];
        Ok(convert::to_js(&Value::table(tick)))
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.scene.world().dimensions()
    }

    /// How many steps it has taken.
    pub fn steps(&self) -> f64 {
        self.scene.world().steps() as f64
    }

    /// Seconds since it began.
    pub fn time(&self) -> f64 {
        self.scene.world().time()
    }

    /// Steps in a second.
    pub fn rate(&self) -> f64 {
        self.scene.world().rate()
    }

    /// How far the present is from the last step toward the next.
    pub fn fraction(&self) -> f32 {
        self.scene.world().clock().fraction()
    }
}
