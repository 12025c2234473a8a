//! What the loader needs from the program around it.

use super::workspace::Workspace;
use crate::pace::Clock;

/// Keeps the workspace, and gives the loader its time.
pub trait LoaderHost: Clock + Clone + 'static {
    /// `None` once the workspace is gone.
    fn write<T>(&self, change: impl FnOnce(&mut Workspace) -> T) -> Option<T>;

    /// Waits until what has been published is on the screen.
    async fn wait_until_drawn(&self);
}
