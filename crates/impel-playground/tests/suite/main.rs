//! The playground, driven through its accessibility tree, pointer and keys. No test needs a GPU.

mod access;
mod adding;
mod building;
mod canvas;
mod curves;
mod data;
mod exports;
mod files;
mod forces;
mod gallery;
mod inspector;
mod logic;
mod matter;
mod rig;
mod time;
mod touch;
mod toys;
