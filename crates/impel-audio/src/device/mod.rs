//! A thread that keeps the sound device playing, and finds it again when it goes.
//!
//! Each platform supplies `stream`, which opens a device, takes a [`Player`] from its
//! [`Session`], and returns when the session is over or the device fails.

#[cfg(target_os = "linux")]
mod alsa;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
use linux::stream;

#[cfg(any(target_os = "macos", target_os = "windows"))]
mod desktop;
#[cfg(any(target_os = "macos", target_os = "windows"))]
use desktop::stream;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, Thread};
use std::time::Duration;

use crate::{Conductor, Player, link};

const RETRY: Duration = Duration::from_secs(2);

pub(crate) enum Report {
    Connected(Conductor),
    Problem(String),
}

/// The handle on the thread, which ends when this is dropped.
pub(crate) struct Connection {
    reports: Receiver<Report>,
    is_over: Arc<AtomicBool>,
    thread: Thread,
}

/// The thread's side of a [`Connection`].
struct Session {
    reports: Sender<Report>,
    is_over: Arc<AtomicBool>,
    has_connected: bool,
}

impl Connection {
    pub fn start(name: Option<String>) -> std::io::Result<Self> {
        let (sender, reports) = channel();
        let is_over = Arc::new(AtomicBool::new(false));
        let session = Session { reports: sender, is_over: is_over.clone(), has_connected: false };
        let builder = thread::Builder::new().name("impel-audio".into());
        let thread = builder.spawn(move || session.run(name.as_deref()))?.thread().clone();
        Ok(Self { reports, is_over, thread })
    }

    pub fn reports(&self) -> impl Iterator<Item = Report> {
        self.reports.try_iter()
    }
}

impl Drop for Connection {
    // The thread is not joined: a stuck driver must not hang the program.
    fn drop(&mut self) {
        self.is_over.store(true, Relaxed);
        self.thread.unpark();
    }
}

impl Session {
    fn run(mut self, name: Option<&str>) {
        while !self.is_over() {
            if let Err(cause) = stream(name, &mut self) {
                let what = if self.has_connected { "went away" } else { "was not found" };
                self.report(Report::Problem(format!("No sound: the device {what} ({cause})")));
                thread::park_timeout(RETRY);
            }
        }
    }

    fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }

    /// Tells the speaker that a device is open, and gives what feeds it.
    #[cfg_attr(
        not(any(target_os = "linux", target_os = "macos", target_os = "windows")),
        expect(dead_code)
    )]
    fn connect(&mut self, sample_rate: u32) -> Player {
        let (conductor, player) = link(sample_rate);
        self.report(Report::Connected(conductor));
        self.has_connected = true;
        player
    }

    fn report(&self, report: Report) {
        // This fails only once the speaker is gone, and then the session is over.
        let _ = self.reports.send(report);
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos", target_os = "windows")))]
fn stream(_: Option<&str>, _: &mut Session) -> Result<(), String> {
    Err("this platform has no sound output yet".into())
}
