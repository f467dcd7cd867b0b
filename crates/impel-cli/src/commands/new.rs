//! `impel new`

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use impel_export::{Failure, Output};
use impel_stage::no_such_scene;

const STARTER: &str = include_str!("starter.toml");

#[derive(clap::Args)]
pub struct Args {
    /// The file to write; it must not exist yet
    file: PathBuf,
    /// Copy this built-in scene
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let copy = |name: &str| {
        impel_stage::builtin(name).ok_or_else(|| no_such_scene(name, "built-in scene"))
    };
    let copied = args.from.as_deref().map(copy).transpose()?;
    let text = copied.as_ref().map_or(STARTER, |source| source.text());

    let name = args.file.display();
    let mut file = File::create_new(&args.file).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            Failure::input(format!("`{name}` exists already; choose another name"))
        }
        _ => Failure::input(format!("cannot write `{name}`: {error}")),
    })?;
    if let Err(error) = file.write_all(text.as_bytes()) {
        drop(file);
        let _ = fs::remove_file(&args.file);
        return Err(Failure::run(format!("cannot write `{name}`: {error}")));
    }
    let mut out = Output::stdout();
    writeln!(out, "Wrote {name}. See it with `impel play` or `impel render`.")?;
    out.commit()
}
