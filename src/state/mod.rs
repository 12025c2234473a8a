//! Signals and memos over the workspace. `Session` is their public face.

mod actions;
pub mod analysis;
pub mod figures;
mod host_selection;
pub mod memos;
mod navigation;
mod open_run;
mod panel_memory;
mod per_run;
mod screen;
mod search;
mod session;
mod sessions;
pub mod sources;
mod store;
pub mod timing;
mod view_state;
mod viewer;
mod viewport;
mod zoom;

pub use open_run::OpenRun;
pub use screen::{FocusTarget, RowPlacement, Screen, ScreenId, ShownRow};
pub use session::Session;
pub use sessions::OpenSessions;
pub use view_state::{FoldedRows, SavedPlace, ViewState};
pub use viewer::Viewer;
