//! The stand-alone page: open, drop, paste, the sample, replay and the address bar.

mod address;
mod app;
mod comparison;
mod folders;
mod history;
mod inputs;
mod open_session;
mod opener;
mod replay;
mod report;
mod settings;
mod stage;
mod table;

/// Mounts the page on the document's body.
pub fn run() {
    leptos::mount::mount_to_body(app::App);
}
