//! Signals and memos over the workspace. `Session` is their public face.

mod actions;
pub mod analysis;
mod open_run;
mod per_run;
mod screen;
mod session;
mod sessions;
pub mod sources;
mod studies;
pub mod timing;
mod view_state;
mod viewport;
mod zoom;

pub use open_run::OpenRun;
pub use screen::{Focus, Screen, ScreenId, ShownRow};
pub use session::Session;
pub use view_state::{Layout, ViewState};
