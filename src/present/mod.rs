//! What is drawn, as plain data: rows, lanes, the axis, the scroll window, links and sentences.

pub(crate) mod axis;
pub(crate) mod cell;
pub(crate) mod commands;
pub(crate) mod coverage;
pub(crate) mod date;
pub(crate) mod details;
pub(crate) mod diff;
pub(crate) mod drawing;
pub(crate) mod duration;
pub(crate) mod explain;
pub(crate) mod fit;
pub(crate) mod headline;
pub(crate) mod highlight;
pub(crate) mod label;
pub(crate) mod lane;
mod link;
pub(crate) mod listed;
pub(crate) mod markdown;
pub(crate) mod overview;
pub(crate) mod payload;
pub(crate) mod place;
pub(crate) mod profile;
pub(crate) mod row;
pub(crate) mod row_list;
pub(crate) mod scroll;
pub(crate) mod section;
pub(crate) mod turn;
