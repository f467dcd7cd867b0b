use std::time::{Duration, Instant};

use impel_sound::{SAMPLE_RATE, pcm16};

use super::Session;
use super::alsa::Pcm;

/// Frames in one write.
const PERIOD: usize = 256;
/// The device's buffer: as short as a thread without real-time priority can keep filled.
const BUFFER: Duration = Duration::from_millis(30);
/// The most sound that a device may take in one burst.
const BURST: Duration = Duration::from_millis(250);

pub(super) fn stream(name: Option<&str>, session: &mut Session) -> Result<(), String> {
    let mut pcm = Pcm::open(name.unwrap_or("default"), SAMPLE_RATE, BUFFER)?;
    let mut player = session.connect(SAMPLE_RATE);
    let mut frames = [[0.0; 2]; PERIOD];
    // A card sets the pace by blocking. A null or file device never blocks and would have this
    // loop spin, so it is also held to a shade over the speed of any real card's clock.
    let shortest = Duration::from_secs_f64(0.998 * PERIOD as f64 / f64::from(SAMPLE_RATE));
    let mut played_until = Instant::now();
    while !session.is_over() {
        player.render(&mut frames);
        pcm.write(&frames.map(|frame| frame.map(pcm16)))?;
        let now = Instant::now();
        played_until = played_until.max(now) + shortest;
        if played_until > now + BURST {
            std::thread::sleep(played_until - now - BURST);
        }
    }
    Ok(())
}
