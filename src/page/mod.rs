//! The stand-alone page: open, drop, paste, the sample, replay and the address bar.

mod address;
mod app;
mod browser_history;
mod comparison;
mod content;
mod file_inputs;
mod folders;
mod header;
mod link_change;
mod open_session;
mod opener;
mod page_state;
mod prices;
mod replay;
mod report;
mod server;
mod settings;
mod table;
mod virtual_rows;

pub(crate) use app::App;
