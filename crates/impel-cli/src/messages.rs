//! Errors and warnings, on standard error.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use impel_export::Failure;

/// Prints the cause of a failure, and gives its exit status.
pub fn report(failure: &Failure) -> ExitCode {
    say("error", AnsiColor::Red, failure);
    ExitCode::from(if matches!(failure, Failure::Input(_)) { 2 } else { 1 })
}

/// Prints a warning on standard error.
pub fn warn(warning: impl Display) {
    say("warning", AnsiColor::Yellow, warning);
}

fn say(label: &str, color: AnsiColor, text: impl Display) {
    let style = Style::new().bold().fg_color(Some(color.into()));
    // If standard error is closed there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}: {text}");
}
