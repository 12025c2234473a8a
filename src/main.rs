//! The stand-alone page.

#![recursion_limit = "256"]

mod page;

fn main() {
    // A worker starts this module only to unpack.
    if web_sys::window().is_none() {
        return;
    }
    sublane_core::read::unpack_ahead::unpack_ahead_with(page::start_unpack_worker);
    leptos::mount::mount_to_body(page::App);
}
