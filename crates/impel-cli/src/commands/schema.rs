//! `impel schema`

use std::io::Write;

use impel_export::{Failure, Output};
use impel_scene::internal::reference;

#[derive(clap::Args)]
pub struct Args {
    /// Print the reference page, for people to read
    #[arg(long)]
    markdown: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let loader = impel_stage::loader();
    let text = if args.markdown { reference(&loader) } else { loader.schema() };
    let mut out = Output::stdout();
    out.write_all(text.as_bytes())?;
    out.commit()
}
