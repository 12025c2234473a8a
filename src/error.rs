use crate::phrase::Phrase;
use std::fmt;

/// Why an input was refused. Its text names the cause and, where there is one, the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) Phrase);

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.english)
    }
}

impl std::error::Error for Error {}

impl From<Phrase> for Error {
    fn from(phrase: Phrase) -> Self {
        Self(phrase)
    }
}
