//! The reactive session handle and the Leptos components. Views hold no arithmetic about time.

mod actions;
pub(crate) mod browser;
pub(crate) mod cell;
pub(crate) mod components;
pub(crate) mod controls;
pub(crate) mod dom;
mod filters;
mod input;
pub(crate) mod keys;
mod library;
mod link;
mod list;
mod listed;
pub(crate) mod load;
mod notices;
pub(crate) mod panel;
pub(crate) mod place;
pub(crate) mod reactive;
pub(crate) mod scroll;
mod session;
pub(crate) mod source;
mod toolbar;
mod trajectory;
mod waterfall;

pub use components::{Sublane, Trajectory, Waterfall};
pub use session::Session;
