//! Figures: the index, holds, the time account, the critical chain and search. No words, and no pixels.

pub mod account;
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
mod needle;
pub mod outcome;
mod outline;
pub mod program;
pub mod search;
pub mod tool_sums;
pub mod tools;
pub mod totals;
mod waits;

pub use index::{Index, Mark, Run};
pub use outline::{Key, Shape};
