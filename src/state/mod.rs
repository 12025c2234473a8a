//! Signals and memos over the workspace. `Session` is their public face.

mod actions;
pub(crate) mod analysis;
mod open_run;
mod per_run;
mod screen;
mod session;
mod sessions;
pub(crate) mod sources;
mod studies;
pub(crate) mod timing;
mod view_state;
mod viewport;
mod zoom;

pub(crate) use open_run::OpenRun;
pub(crate) use screen::{Focus, Screen, ScreenId, ShownRow};
pub use session::Session;
pub(crate) use view_state::Layout;
