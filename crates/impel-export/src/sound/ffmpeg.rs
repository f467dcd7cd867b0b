//! The `ffmpeg` program, fed with pictures through a pipe.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};

use impel_scene::Error;

use crate::{Failure, Runner};

/// Video encoders and their settings, best first. Some systems leave out the first two.
const ENCODERS: [(&str, [&str; 2]); 3] =
    [("libx264", ["-crf", "18"]), ("libopenh264", ["-b:v", "8M"]), (LAST_RESORT, ["-q:v", "2"])];
/// Players want even sides and 4:2:0 colour, and guess the colour space unless they are told.
/// The frames are tagged too, since the encoder's flags alone can be lost.
const FILTERS: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
                       setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709";
/// The one of [`ENCODERS`] that does not make H.264.
const LAST_RESORT: &str = "mpeg4";

pub struct Ffmpeg {
    encoder: (&'static str, [&'static str; 2]),
}

pub struct Job<'a> {
    pub size: [u32; 2],
    pub fps: f64,
    pub title: &'a str,
    /// A WAV file that starts with the first picture.
    pub sound: Option<&'a Path>,
    pub output: &'a Path,
}

/// A running ffmpeg, which is stopped if this is dropped early.
pub struct Encoder {
    child: Child,
    complaints: Option<JoinHandle<String>>,
}

impl Ffmpeg {
    pub fn find(runner: &mut dyn Runner) -> Result<Self, Failure> {
        let mut command = Command::new("ffmpeg");
        let listing = command.args(["-hide_banner", "-encoders"]).output().map_err(cannot_run)?;
        let listing = String::from_utf8_lossy(&listing.stdout);
        let has = |name| listing.split_whitespace().any(|word| word == name);
        let encoder = ENCODERS.into_iter().find(|(name, _)| has(*name));
        let none =
            "`ffmpeg -encoders` lists no video encoder for MP4: libx264, libopenh264 or mpeg4";
        let encoder = encoder.ok_or_else(|| Failure::run(none))?;
        if encoder.0 == LAST_RESORT {
            let outcome = "this ffmpeg cannot make H.264, so the film is MPEG-4 part 2, which browsers do not play";
            runner.warn(
                &Error::new(outcome).with_help("install an ffmpeg that has libx264 or libopenh264"),
            );
        }
        Ok(Self { encoder })
    }

    /// Reads a film back, since some versions meet a full disk and still exit with 0.
    pub fn check_whole(&self, film: &Path) -> Result<(), Failure> {
        let mut command = Command::new("ffmpeg");
        command.args(["-nostdin", "-xerror", "-f", "mp4", "-i"]).arg(file(film));
        let read = command.args(["-c", "copy", "-f", "null", "-"]).output().map_err(cannot_run)?;
        let fault = "ffmpeg cannot read back the film that it wrote; the disk may be full";
        read.status.success().then_some(()).ok_or_else(|| Failure::run(fault))
    }

    pub fn start(&self, job: &Job<'_>) -> Result<Encoder, Failure> {
        let mut command = Command::new("ffmpeg");
        command.args(["-hide_banner", "-loglevel", "error", "-y"]);
        command.args(["-f", "rawvideo", "-pixel_format", "rgba"]);
        command.args(["-video_size", &format!("{}x{}", job.size[0], job.size[1])]);
        command.args(["-framerate", &job.fps.to_string(), "-i", "pipe:0"]);
        if let Some(sound) = job.sound {
            command
                .args(["-f", "wav", "-i"])
                .arg(file(sound))
                .args(["-c:a", "aac", "-b:a", "192k"]);
        }
        command.args(["-vf", FILTERS, "-c:v", self.encoder.0]).args(self.encoder.1);
        command.args(["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"]);
        let title: String = job.title.chars().filter(|c| !c.is_control()).take(250).collect();
        command.args(["-metadata", &format!("title={title}")]);
        command.args(["-movflags", "+faststart+write_colr", "-f", "mp4"]).arg(file(job.output));
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());

        let mut child = command.spawn().map_err(cannot_run)?;
        // Read as they come, or ffmpeg could wait on its complaints while we wait on its input.
        let complaints = child.stderr.take().map(|mut pipe| {
            thread::spawn(move || {
                let mut bytes = Vec::new();
                let _ = pipe.read_to_end(&mut bytes);
                String::from_utf8_lossy(&bytes).into_owned()
            })
        });
        Ok(Encoder { child, complaints })
    }
}

impl Encoder {
    pub fn write(&mut self, rgba: &[u8]) -> Result<(), Failure> {
        match self.child.stdin.as_mut().map(|pipe| pipe.write_all(rgba)) {
            Some(Ok(())) => Ok(()),
            _ => self.wait().and(Err(Failure::run("ffmpeg stopped before the last picture"))),
        }
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        self.wait()
    }

    fn wait(&mut self) -> Result<(), Failure> {
        let status = self.child.wait().map_err(cannot_run)?;
        let said = self.complaints.take().and_then(|thread| thread.join().ok()).unwrap_or_default();
        if status.success() {
            return Ok(());
        }
        let first_lines: Vec<&str> = said.lines().take(5).collect();
        Err(Failure::run(
            format!("ffmpeg failed ({status})\n{}", first_lines.join("\n")).trim_end(),
        ))
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        // Neither does anything to a child that has ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A path that ffmpeg cannot take for an option or a network address.
fn file(path: &Path) -> OsString {
    ["file:".as_ref(), path.as_os_str()].into_iter().collect()
}

fn cannot_run(error: io::Error) -> Failure {
    if error.kind() != io::ErrorKind::NotFound {
        return Failure::run(format!("cannot run ffmpeg: {error}"));
    }
    let error = Error::new("an MP4 needs the program `ffmpeg`, which is not on the PATH");
    Failure::run(error.with_help("install ffmpeg, or render a .gif and a .wav, which need nothing"))
}
