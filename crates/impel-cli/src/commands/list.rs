//! `impel list`

use std::io::Write;

use impel_export::{Failure, Output};
use impel_scene::Document;

pub fn run() -> Result<(), Failure> {
    let width = impel_stage::gallery().map(str::len).max().unwrap_or(0);
    let mut out = Output::stdout();
    for name in impel_stage::gallery() {
        let Some(source) = impel_stage::builtin(name) else { continue };
        let document = Document::parse(source.text())?;
        let title = document.get("title").and_then(|title| title.as_text());
        writeln!(out, "{name:width$}  {}", title.unwrap_or(""))?;
    }
    out.commit()
}
