//! Files to sessions, for the page and the command alike: which are logs, which are copies, how they form families, and
//! whose each piece of work is.
//!
//! A [`Finder`] makes a [`History`] from the files' first lines. A [`Survey`] then reads each session for its row.

mod archives;
mod cache;
mod selected;
mod copies;
pub mod feed;
mod finder;
mod grouping;
mod head;
pub mod list;
pub mod location;
mod opening;
mod sessions;
mod survey;
mod work;

pub use cache::Cache;
pub use selected::Chosen;
pub use finder::Finder;
pub use head::Surroundings;
pub(crate) use opening::read_bytes;
pub use opening::{Contents, read_first};
pub use sessions::{History, Query};
pub use survey::{Survey, Wanted};
