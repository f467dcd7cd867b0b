//! Live sound: against a pretend device, through ALSA, and over loopback.

#[cfg(target_os = "linux")]
mod alsa;
mod link;
mod osc;
