//! The stage, driven as a host drives it.

mod contrast;
mod formula_pictures;
mod formula_sound;
mod gallery;
mod hand;
mod instrument;
mod links;
mod logic;
mod matter;
mod pictures;
mod pong;
mod replay;
mod scenery;
mod sound;
mod soundrop;
mod structures;
mod support;
