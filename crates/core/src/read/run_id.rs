//! The name of an open run.

/// Names a run for as long as it is open. The user's selection, folds, search and zoom are kept under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RunId(u32);

impl RunId {
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}
