//! Snapshot to rows, lanes, time account, search hits and geometry. Plain functions, with no browser.

pub(crate) mod account;
pub(crate) mod axis;
pub(crate) mod chain;
mod characters;
pub(crate) mod coverage;
pub(crate) mod details;
pub(crate) mod duration;
pub(crate) mod explain;
mod held;
pub(crate) mod highlight;
mod index;
mod key_table;
pub(crate) mod lane;
mod outline;
pub(crate) mod overview;
pub(crate) mod payload;
pub(crate) mod report;
pub(crate) mod row;
pub(crate) mod row_list;
pub(crate) mod search;
pub(crate) mod tools;

pub(crate) use index::{Index, Run};
pub(crate) use outline::{Key, Shape};
