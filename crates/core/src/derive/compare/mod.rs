//! Two runs, or two groups of runs, side by side. Each pair of things is the base's, then the other's.

mod align;
mod alignment;
mod change;
mod digest;
mod groups;
mod rank_test;
mod tools;

pub use alignment::{Alignment, CallPair, Match};
pub use change::{AmountChange, ComparedAmount, Direction, PossibleValues};
pub use digest::{DigestCall, Measure, RunDigest};
pub use groups::{GroupAmounts, GroupChange, Noise};
pub use tools::ToolChange;
pub(crate) use tools::tool_changes;
