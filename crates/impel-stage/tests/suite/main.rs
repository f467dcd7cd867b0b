//! The stage, driven as a host drives it.

mod contrast;
mod gallery;
mod hand;
mod instrument;
mod links;
mod pictures;
mod pong;
mod replay;
mod scenery;
mod sound;
mod soundrop;
mod structures;
mod support;
