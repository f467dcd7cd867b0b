//! How many bodies a world has room for.

use impel::params::{ParamType, Params};
use impel::{Error, ErrorKind, Result, Settings};

pub(crate) fn max_bodies(settings: &Settings) -> usize {
    settings.get("max_bodies").and_then(|most| usize::read(&most).ok()).unwrap_or(0)
}

pub(crate) fn admit(bodies: u64, most: usize) -> Result<()> {
    if bodies <= most as u64 {
        return Ok(());
    }
    let message = format!("this makes {bodies} bodies, and `max_bodies` is {most}");
    Err(Error::new(ErrorKind::Limit, message))
}
