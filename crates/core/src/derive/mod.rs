//! Figures: the index, holds, the time account, the critical chain and search. No words, and no pixels.

pub mod account;
pub(crate) mod arguments;
pub mod calendar;
pub mod chain;
pub mod changes;
pub mod compare;
pub mod context;
pub mod cost;
pub mod diff;
pub mod failure;
pub mod figure;
pub mod findings;
pub mod gaps;
mod held;
mod index;
pub mod models;
pub mod outcome;
mod outline;
pub mod profile;
pub mod program;
mod run;
pub mod search;
mod siblings;
pub mod tool_sums;
pub mod tools;
pub mod totals;
mod waits;
pub(crate) mod written;

pub use index::{Index, IndexCheckpoint};
pub use outline::{Key, Shape};
pub use run::Run;
