//! The Profile: a flame graph above a table, for a run or for many sessions.

mod explorer;
mod flame;
mod run;
mod shown;
mod table;

pub use explorer::{MeasureSwitch, ProfileExplorer, ProfileRemarks};
pub(super) use run::{ProfileView, lone_profile};
pub use shown::ShownTree;
