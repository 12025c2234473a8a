//! The virtual list under both views: only the rows in view exist.

mod clicks;
mod counts;
mod lane;
mod row;
mod scroller;

pub(super) use counts::Counts;
pub(super) use lane::summary;
pub(super) use scroller::{List, ReachedTop};
