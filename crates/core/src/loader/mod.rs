//! The one writer of the open runs. The loader takes inputs in order, and knows nothing of the browser.

mod follow;
mod host;
mod inputs;
mod open;
mod published;
mod queue;
mod replay;
mod subagent_view;
mod target;
mod workspace;

pub use host::LoaderHost;
pub use inputs::Loader;
pub use open::{OpenRequest, PendingLoad, RunSource};
pub use published::{PublishedState, SubagentLineage};
pub use replay::ReplayCommand;
pub use workspace::Workspace;
