//! The Leptos components, with a folder for each part of the screen.

mod answer;
pub(crate) mod browser;
pub(crate) mod commands;
mod components;
pub(crate) mod controls;
pub(crate) mod frame;
mod list;
pub(crate) mod notices;
pub(crate) mod panel;
mod props;
mod splitter;
mod toolbar;
mod trajectory;
mod waterfall;

pub use components::{Sublane, Trajectory, Waterfall};
pub use props::{Lang, Theme};
