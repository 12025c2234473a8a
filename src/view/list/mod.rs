//! The virtual list under both views: only the rows in view exist.

mod clicks;
mod counts;
mod lane;
mod row;
mod scroller;

pub(super) use clicks::key_of_row;
pub(super) use counts::RunCounts;
pub(super) use lane::{VerticalExtent, summary_paths};
pub(super) use scroller::VirtualList;
