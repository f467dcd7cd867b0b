//! Why a command could not finish.

use std::fmt::{self, Display};
use std::io;

/// Why a command stopped. It decides the command line's exit status.
#[derive(Debug)]
pub enum Failure {
    /// Bad usage or input.
    Input(String),
    /// The run itself failed.
    Run(String),
}

impl Failure {
    /// A failure of [`Input`](Self::Input).
    pub fn input(cause: impl Display) -> Self {
        Self::Input(cause.to_string())
    }

    /// A failure of the [`Run`](Self::Run).
    pub fn run(cause: impl Display) -> Self {
        Self::Run(cause.to_string())
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Input(cause) | Self::Run(cause)) = self;
        f.write_str(cause)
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
