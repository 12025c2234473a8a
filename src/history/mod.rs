//! Files to sessions, for the page and the command alike: which are logs, which are copies, how they form families, and
//! whose each piece of work is.
//!
//! A [`Finder`] makes a [`History`] from the files' first lines. A [`Survey`] then reads each session for its row.

mod archives;
mod cache;
mod chosen;
mod copies;
pub(crate) mod feed;
mod finder;
mod grouping;
mod head;
pub(crate) mod list;
pub(crate) mod location;
mod opening;
mod sessions;
mod survey;
mod work;

pub(crate) use cache::Cache;
pub(crate) use chosen::Chosen;
pub(crate) use finder::Finder;
pub(crate) use head::Surroundings;
pub(crate) use opening::{Contents, read_bytes, read_first};
pub(crate) use sessions::{History, Query};
pub(crate) use survey::{Survey, Wanted};
