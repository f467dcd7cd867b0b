//! The controls round the canvas.

pub(crate) mod bars;
mod curve_lab;
pub(crate) mod forces;
pub(crate) mod gallery;
pub(crate) mod hints;
mod histogram;
mod inspector;
pub(crate) mod keys;
pub(crate) mod phone;
pub(crate) mod plots;
pub(crate) mod strip;
mod text;

pub(crate) use curve_lab::CurveLab;
pub(crate) use gallery::Gallery;
pub(crate) use inspector::Inspector;
pub(crate) use text::TextEditor;
