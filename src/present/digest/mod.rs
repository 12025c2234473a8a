//! A run, a row or a finding in a few lines of text, to be read in a terminal or pasted elsewhere.

pub(crate) mod excerpt;
pub(crate) mod summary;
pub(crate) mod writing;
