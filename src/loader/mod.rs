//! The one writer of the open runs. It takes inputs in order, and knows nothing of the browser.

mod follow;
mod open;
mod replay;
mod workspace;

pub(crate) use open::{Files, Host, Loader, Opening};
pub(crate) use replay::Cue;
pub(crate) use workspace::{Published, Workspace};
