//! The Leptos components, with a folder for each part of the screen.

pub mod browser;
pub mod commands;
mod components;
pub mod controls;
mod frame;
mod inspector;
mod list;
pub mod lone_view;
mod markdown_copy;
pub mod notices;
pub mod older;
pub mod page_commands;
pub mod panel;
pub mod profile;
mod props;
mod splitter;
mod styles;
mod toolbar;
mod trajectory;
pub mod viewer;
pub mod virtual_scroll;
mod waterfall;

pub use components::{Inspector, Profile, Sublane, Trajectory, Waterfall};
pub use props::{Lang, Theme};
