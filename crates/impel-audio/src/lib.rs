//! Plays a scene's notes as it runs: through the sound device ([`Speaker`]), or to another
//! program ([`OscOut`]).
//!
//! A host steps a scene in bursts, once a frame. Both outputs hold each burst's notes back by a
//! small fixed time, which lets them keep the spacing that the notes had in the scene.
//!
//! ```no_run
//! use impel_audio::Speaker;
//! use impel_sound::{Instrument, Note};
//!
//! let mut speaker = Speaker::open();
//! // Once a frame: the notes of its steps, the scene's time after them, and the playing speed.
//! speaker.play(&[Note::new(0.01, 69.0, Instrument::Bell)], 1.0 / 60.0, 1.0);
//! ```
//!
//! [`link`] is the part that knows no device or thread. A new kind of device, such as Web Audio,
//! only has to call [`Player::render`].

mod conductor;
mod device;
mod osc;
mod player;
mod speaker;
mod timeline;

pub use conductor::{Conductor, link};
pub use osc::OscOut;
pub use player::Player;
pub use speaker::Speaker;
pub use timeline::LATENCY;
