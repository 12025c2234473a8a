//! The Leptos components, with a folder for each part of the screen.

pub mod browser;
pub mod commands;
mod components;
pub mod controls;
mod first_finding;
pub mod frame;
mod list;
pub mod notices;
pub mod panel;
mod props;
mod splitter;
mod toolbar;
mod trajectory;
pub mod virtual_scroll;
mod waterfall;

pub use components::{Sublane, Trajectory, Waterfall};
pub use props::{Lang, Theme};
