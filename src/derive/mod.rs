//! Figures: the index, holds, the time account, the critical chain and search. No words, and no pixels.

pub(crate) mod account;
pub(crate) mod chain;
pub(crate) mod changes;
pub(crate) mod compare;
pub(crate) mod context;
pub(crate) mod cost;
pub(crate) mod diff;
pub(crate) mod failure;
pub(crate) mod figure;
pub(crate) mod findings;
pub(crate) mod gaps;
mod held;
mod index;
pub(crate) mod models;
mod needle;
pub(crate) mod outcome;
mod outline;
pub(crate) mod program;
pub(crate) mod search;
pub(crate) mod tool_sums;
pub(crate) mod tools;
pub(crate) mod totals;
mod waits;

pub(crate) use index::{Index, Mark, Run};
pub(crate) use outline::{Key, Shape};
