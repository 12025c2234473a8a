//! A run, a row or a finding in a few lines of text, to be read in a terminal or pasted elsewhere.

pub mod excerpt;
pub mod row;
pub mod summary;
pub mod writing;
