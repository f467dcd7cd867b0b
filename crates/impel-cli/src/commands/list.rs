//! `impel list`

use std::io::Write;

use impel_export::{Failure, Output};
use impel_scene::Document;
use impel_stage::{SUBJECTS, builtin, gallery};

pub fn run() -> Result<(), Failure> {
    let name_width = gallery().map(str::len).max().unwrap_or(0);
    let subject_width = SUBJECTS.iter().map(|(subject, _)| subject.len()).max().unwrap_or(0);
    let mut out = Output::stdout();
    for (subject, names) in SUBJECTS {
        for source in names.iter().filter_map(|name| builtin(name)) {
            let (name, document) = (source.name(), Document::parse(source.text())?);
            let title = document.get("title").and_then(|title| title.as_text()).unwrap_or("");
            writeln!(out, "{name:name_width$}  {subject:subject_width$}  {title}")?;
        }
    }
    out.commit()
}
