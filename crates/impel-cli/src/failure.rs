//! How a command ends when it cannot finish, and how warnings are shown.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};

/// Why a command stopped. It decides the exit status.
#[derive(Debug)]
pub enum Failure {
    /// Bad usage or input: status 2.
    Input(String),
    /// The run itself failed: status 1.
    Run(String),
}

impl Failure {
    pub fn input(cause: impl Display) -> Self {
        Self::Input(cause.to_string())
    }

    pub fn run(cause: impl Display) -> Self {
        Self::Run(cause.to_string())
    }

    /// Prints the cause and gives the exit status.
    pub fn report(&self) -> ExitCode {
        let (cause, status) = match self {
            Self::Input(cause) => (cause, 2),
            Self::Run(cause) => (cause, 1),
        };
        say("error", AnsiColor::Red, cause);
        ExitCode::from(status)
    }
}

impl From<impel_scene::Error> for Failure {
    fn from(error: impel_scene::Error) -> Self {
        Self::input(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::run(error)
    }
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
