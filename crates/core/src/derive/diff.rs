//! The one way that two sequences are compared. `similar` compiles all its algorithms anew for each type of item, which came to
//! a tenth of the download, so items go by their hashes and only one algorithm is named.

use crate::hash;
use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers};

pub(super) fn of_hashes(old: &[u64], new: &[u64]) -> Vec<DiffOp> {
    let mut operations = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut operations, old, 0..old.len(), new, 0..new.len());
    operations.into_inner().into_inner().into_ops()
}

pub(crate) fn of_texts(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    of_hashes(&hashes(old), &hashes(new))
}

fn hashes(texts: &[&str]) -> Vec<u64> {
    texts.iter().map(|text| hash::of_bytes(text.as_bytes())).collect()
}
