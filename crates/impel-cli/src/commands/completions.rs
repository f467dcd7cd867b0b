//! `impel completions`

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;
use impel_export::{Failure, Output};

#[derive(clap::Args)]
#[command(after_help = "For bash, add this to ~/.bashrc: source <(impel completions bash)")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args) -> Result<(), Failure> {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "impel", &mut script);
    let mut out = Output::stdout();
    out.write_all(&script)?;
    out.commit()
}
