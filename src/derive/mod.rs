//! Figures: the index, holds, the time account, the critical chain and search. No words, and no pixels.

pub(crate) mod account;
pub(crate) mod chain;
pub(crate) mod changes;
pub(crate) mod cost;
mod held;
mod index;
mod outline;
pub(crate) mod program;
pub(crate) mod search;
pub(crate) mod tools;

pub(crate) use index::{Index, Mark, Run};
pub(crate) use outline::{Key, Shape};
