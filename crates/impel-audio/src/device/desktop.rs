//! macOS and Windows, through cpal.

use std::sync::mpsc::sync_channel;
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, OutputCallbackInfo};

use super::Session;
use crate::Player;

pub(super) fn stream(name: Option<&str>, session: &mut Session) -> Result<(), String> {
    let describe = |error: cpal::Error| error.to_string();
    let host = cpal::default_host();
    let device = match name {
        Some(name) => host.output_devices().map_err(describe)?.find(|it| it.to_string() == name),
        None => host.default_output_device(),
    };
    let device = device.ok_or("the system has no such output")?;
    // Both systems mix in 32-bit floats, at a rate and channel count of their own choosing.
    let config = device.default_output_config().map_err(describe)?.config();
    let channels = usize::from(config.channels).max(1);
    let mut player = session.connect(config.sample_rate);

    let (failed, failures) = sync_channel(1);
    let on_error = move |error: cpal::Error| match error.kind() {
        ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied => {}
        _ => drop(failed.try_send(error)),
    };
    let on_data = move |out: &mut [f32], _: &OutputCallbackInfo| fill(&mut player, out, channels);
    let stream = device.build_output_stream(config, on_data, on_error, None).map_err(describe)?;
    stream.play().map_err(describe)?;
    while !session.is_over() {
        if let Ok(error) = failures.try_recv() {
            return Err(describe(error));
        }
        std::thread::park_timeout(Duration::from_millis(100));
    }
    Ok(())
}

fn fill(player: &mut Player, out: &mut [f32], channels: usize) {
    let mut frames = [[0.0; 2]; 256];
    for stretch in out.chunks_mut(frames.len() * channels) {
        let frames = &mut frames[..stretch.len() / channels];
        player.render(frames);
        stretch.fill(0.0);
        for (speakers, &[left, right]) in stretch.chunks_mut(channels).zip(&*frames) {
            match speakers {
                [first, second, ..] => (*first, *second) = (left, right),
                only => only.fill((left + right) / 2.0),
            }
        }
    }
}
