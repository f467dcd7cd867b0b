//! A scene as text: parsing it, naming places in it, and editing it.

pub(crate) mod change;
mod document;
mod locate;
mod parts;
pub(crate) mod path;
pub(crate) mod sections;
mod source;
pub(crate) mod tables;
pub(crate) mod tree;

pub use document::Document;
pub(crate) use locate::Locator;
pub use source::Source;
