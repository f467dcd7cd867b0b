//! An X server of the test's own, with one `impel` window on it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::Folder;

/// A process that ends with the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Asked politely, Xvfb removes its socket.
        if matches!(self.0.try_wait(), Ok(None)) {
            let _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
        }
        let _ = self.0.wait();
    }
}

pub struct Screen<'a> {
    impel: Process,
    _server: Process,
    display: String,
    folder: &'a Folder,
}

/// Tries until it is done. The limit only turns a hang into a failure.
#[track_caller]
pub fn until(what: &str, mut is_done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_done() {
        assert!(started.elapsed() < Duration::from_secs(120), "still waiting for {what}");
        std::thread::sleep(Duration::from_millis(200));
    }
}

impl<'a> Screen<'a> {
    /// Runs `impel ARGUMENTS` in a window at the screen's corner. Its sound goes to `sound.raw`.
    pub fn open(folder: &'a Folder, arguments: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args("-displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset -nocursor".split(' '));
        server.arg("-fbdir").arg(folder.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb starts").unwrap());

        let card = "pcm.!default { type file; slave.pcm null; file sound.raw; format raw }";
        folder.write("alsa.conf", format!("pcm.null {{ type null }}\n{card}\n"));
        let mut impel = folder.command(arguments);
        impel.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1");
        impel.env_remove("WAYLAND_DISPLAY").env("ALSA_CONFIG_PATH", folder.path("alsa.conf"));
        impel.env("XDG_RUNTIME_DIR", folder.path(""));
        let impel = Process(impel.spawn().unwrap());
        let screen = Self { impel, _server: server, display, folder };
        until("the window", || screen.title().contains("– impel"));
        screen.act("search --onlyvisible --class impel windowfocus --sync");
        screen
    }

    /// Runs xdotool, and returns what it printed.
    pub fn act(&self, actions: &str) -> String {
        let mut xdotool = Command::new("xdotool");
        xdotool.args(actions.split(' ')).env("DISPLAY", &self.display);
        String::from_utf8_lossy(&xdotool.output().expect("xdotool is installed").stdout).into()
    }

    pub fn title(&self) -> String {
        self.act("search --onlyvisible --class impel getwindowname")
    }

    /// Presses keys that ask for a file's name, and accepts the one that is offered.
    pub fn export(&self, keys: &str, offered: &str) {
        self.act(&format!("key {keys}"));
        until(offered, || {
            self.folder.path(offered).exists() || !self.act("key Return sleep 0.5").is_empty()
        });
    }

    /// The screen's rows of pixels, each as red, green and blue.
    pub fn pixels(&self) -> Vec<Vec<[u8; 3]>> {
        let dump = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let rows = dump[dump.len() - 1280 * 720 * 4..].chunks(1280 * 4);
        rows.map(|row| row.chunks(4).map(|bgr| [bgr[2], bgr[1], bgr[0]]).collect()).collect()
    }

    /// Quits by key, which must end well.
    pub fn quit(mut self) {
        self.act("key ctrl+q");
        until("the window to close", || self.impel.0.try_wait().unwrap().is_some());
        assert!(self.impel.0.wait().unwrap().success());
    }
}
