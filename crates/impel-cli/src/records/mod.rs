//! What `run` writes as it goes: states, events, totals and measures.

mod cells;
mod events;
pub mod json;
mod measures;
mod npy;
mod states;
mod totals;

pub use cells::Csv;
pub use events::Events;
pub use measures::Measures;
pub use states::{Format, States};
pub use totals::Totals;

/// The shortest text that reads back as the same number.
fn shortest(buffer: &mut zmij::Buffer, number: impl zmij::Float) -> &str {
    let text = buffer.format(number);
    text.strip_suffix(".0").unwrap_or(text)
}
