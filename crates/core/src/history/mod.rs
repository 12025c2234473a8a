//! Files to sessions, for the page and the command alike: which are logs, which are copies, how they form families, and
//! whose each piece of work is.
//!
//! A [`LogFinder`] makes a [`History`] from the files' first lines. A [`Survey`] then reads each session for its row.

mod archives;
mod cache;
mod copies;
pub mod feed;
mod figures;
pub mod filter;
mod finder;
mod grouping;
mod growing;
mod head;
pub mod job;
mod job_runner;
pub mod list;
pub mod location;
pub mod newest;
mod opening;
mod ordering;
pub mod profiles;
mod selected;
mod session;
mod sessions;
mod surroundings;
mod survey;
mod work;

pub use cache::Cache;
pub use figures::{FigureMaker, SurveyDetail};
pub use finder::LogFinder;
pub use job_runner::JobRunner;
pub use opening::read_first;
pub(crate) use opening::{OpenedFiles, read_bytes};
pub use selected::SelectedSession;
pub use sessions::{History, SearchQuery};
pub use surroundings::Surroundings;
pub use survey::Survey;
