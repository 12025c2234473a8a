//! The error that is returned when an input is refused.

use crate::phrase::Phrase;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Why an input was refused. Its text names the cause and, where there is one, the place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    kind: ErrorKind,
    #[doc(hidden)]
    pub message: Phrase,
}

/// What sort of trouble an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input holds nothing.
    Empty,
    /// The input is of no format that Sublane reads.
    Unrecognised,
    /// The input is of a known format, but a field is wrong, or it does not fit the run on show.
    Invalid,
    /// The input is over a limit, or there is no memory for it.
    TooLarge,
    /// The bytes could not be fetched, read or written.
    Unavailable,
    /// The work was cancelled, or another input took its place.
    Stopped,
}

impl Error {
    /// What sort of trouble the error is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Puts the file or address that the error is about before its message.
    #[doc(hidden)]
    pub fn about(&self, location: &str) -> Self {
        self.kind.with_message(self.message.about(location))
    }
}

impl ErrorKind {
    #[doc(hidden)]
    pub fn with_message(self, message: Phrase) -> Error {
        Error { kind: self, message }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message.english)
    }
}

impl std::error::Error for Error {}

/// Makes an [`Error`] from its kind and two format strings.
#[macro_export]
macro_rules! error {
    ($kind:ident, $english:literal, $chinese:literal) => {
        $crate::ErrorKind::$kind.with_message($crate::phrase::phrase!($english, $chinese))
    };
}
pub use error;
