//! The clock scale: one time axis for the whole session, with the idle time between turns folded.

mod positions;
mod view;

pub use positions::Axis;
pub use view::{AxisTick, AxisView, IdleFold};
