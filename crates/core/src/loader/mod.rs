//! The one writer of the open runs. It takes inputs in order, and knows nothing of the browser.

mod follow;
mod open;
mod replay;
mod workspace;

pub use open::{Files, Host, Loader, Opening};
pub use replay::Cue;
pub use workspace::{Published, Workspace};
