//! The `impel` command, run as a user would run it.

mod commands;
mod compatibility;
mod curve;
mod failures;
mod logic;
mod manual;
mod outputs;
mod recipes;
mod render;
mod rustdoc;
mod sound;
#[cfg(all(feature = "playground", target_os = "linux"))]
mod window;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// An empty folder to work in.
struct Folder(TempDir);

struct Printed {
    out: String,
    errors: String,
}

impl Folder {
    /// A folder that holds `scene.toml`.
    fn with_scene(text: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("scene.toml", text);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn copy_from(&self, folder: &Path) {
        for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), self.0.path().join(file.file_name())).unwrap();
        }
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn listing(&self) -> Vec<String> {
        let name = |entry: std::io::Result<fs::DirEntry>| {
            entry.unwrap().file_name().into_string().unwrap()
        };
        let mut names: Vec<_> = fs::read_dir(&self.0).unwrap().map(name).collect();
        names.sort();
        names
    }

    /// `arguments` are divided by spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_impel"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    /// A script, in which `$0` is impel.
    #[cfg(target_os = "linux")]
    fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_impel")]).current_dir(&self.0);
        shell
    }

    #[track_caller]
    fn exits(&self, status: i32, arguments: &str) -> Printed {
        let done = self.command(arguments).output().unwrap();
        let [out, errors] =
            [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(done.status.code(), Some(status), "impel {arguments}\n{errors}");
        Printed { out, errors }
    }

    #[track_caller]
    fn impel(&self, arguments: &str) -> String {
        self.exits(0, arguments).out
    }

    /// The hash of the last state of `impel run ARGUMENTS`.
    #[track_caller]
    fn hash(&self, arguments: &str) -> String {
        self.impel(&format!("run {arguments} -o last.npy --summary summary.json"));
        json(&self.read("summary.json"))["hash"].as_str().unwrap().to_owned()
    }
}

#[track_caller]
fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}
