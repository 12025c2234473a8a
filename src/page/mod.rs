//! The stand-alone page: open, drop, paste, the sample, replay and the address bar.

mod address;
mod app;
mod comparison;
mod folders;
mod history;
mod inputs;
mod open_session;
mod opener;
mod page_state;
mod replay;
mod report;
mod settings;
mod stage;
mod table;
mod virtual_rows;

pub(crate) use app::App;
