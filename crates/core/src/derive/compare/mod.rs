//! Two runs side by side. Each pair of things is the base's, then the other's.

mod align;
mod alignment;
mod change;
mod digest;
mod tools;

pub use alignment::{Aligned, Alignment, Match};
pub use change::{Amount, Change, Direction};
pub use digest::{Call, Digest, Measure};
pub use tools::ToolChange;
pub(crate) use tools::tool_changes;
