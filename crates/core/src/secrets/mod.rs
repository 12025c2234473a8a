//! Masks the secrets in a run that is to be sent on. Only known shapes are found.
//!
//! The run is masked before anything is made of it, so that no label or excerpt can hold a part of a secret.

mod assignments;
mod commands;
mod finder;
mod found;
mod logins;
mod masker;
mod names;
mod private_keys;
mod run_texts;
mod signs;
mod tokens;
mod unescaped;
mod values;

pub use masker::{Masker, count_masks};

use crate::pace::Pace;
use crate::snapshot::Snapshot;

/// What becomes of the secrets in what is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Secrets {
    #[default]
    Masked,
    Kept,
}

impl Secrets {
    pub fn kept_if(is_kept: bool) -> Self {
        if is_kept { Self::Kept } else { Self::Masked }
    }

    /// Returns how many different secrets were masked.
    pub async fn apply(self, snapshot: &mut Snapshot, pace: &Pace<'_>) -> usize {
        match self {
            Self::Masked => run_texts::mask(snapshot, pace).await,
            Self::Kept => 0,
        }
    }
}
