//! Sound is judged by measuring it: onsets, spectra, envelopes, and files read back by hand.

mod arcade;
mod drones;
mod effects;
mod files;
mod instruments;
mod listen;
mod midi;
mod samples;
mod scales;
mod storm;
mod timing;
