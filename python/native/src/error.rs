//! Rust's errors as Python's.

use pyo3::prelude::*;

pyo3::import_exception!(impel._errors, ImpelError);

pub type Result<T> = std::result::Result<T, Failure>;

/// What is raised.
pub enum Failure {
    /// As an `ImpelError`.
    Refused(impel_scene::Error),
    /// As it is.
    Raised(PyErr),
}

/// An `ImpelError` with a message that is already whole.
pub fn refusal(message: impl ToString) -> Failure {
    Failure::Raised(ImpelError::new_err(message.to_string()))
}

impl From<impel_scene::Error> for Failure {
    fn from(error: impel_scene::Error) -> Self {
        Self::Refused(error)
    }
}

impl From<impel::Error> for Failure {
    fn from(error: impel::Error) -> Self {
        Self::Refused(error.into())
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Raised(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let error = match failure {
            Failure::Refused(error) => error,
            Failure::Raised(error) => return error,
        };
        let help = error.help().map(str::to_owned);
        let path = error.path().map(str::to_owned);
        let place = error.place().map(|at| (at.file().to_owned(), at.line(), at.column()));
        ImpelError::new_err((error.to_string(), help, path, place))
    }
}
