//! Rust's errors as JavaScript's.

use impel::params::Value;
use wasm_bindgen::prelude::*;

use crate::convert;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

#[wasm_bindgen(raw_module = "../error.js")]
extern "C" {
    type ImpelError;

    #[wasm_bindgen(constructor)]
    fn new(message: &str, details: JsValue) -> ImpelError;
}

/// What is thrown, as an `ImpelError`.
pub struct Failure(impel_scene::Error);

impl From<impel_scene::Error> for Failure {
    fn from(error: impel_scene::Error) -> Self {
        Self(error)
    }
}

impl From<impel::Error> for Failure {
    fn from(error: impel::Error) -> Self {
        Self(error.into())
    }
}

impl From<Failure> for JsValue {
    fn from(Failure(error): Failure) -> Self {
        let place = error.place().map(|place| {
            Value::table([
                ("file", place.file().into()),
                ("line", (place.line() as i64).into()),
                ("column", (place.column() as i64).into()),
            ])
        });
        let details = Value::table([])
            .with("help", error.help().map(Value::from))
            .with("path", error.path().map(Value::from))
            .with("place", place);
        ImpelError::new(&error.to_string(), convert::to_js(&details)).into()
    }
}
