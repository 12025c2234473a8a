//! The stand-alone page.

#![recursion_limit = "256"]

mod page;

fn main() {
    leptos::mount::mount_to_body(page::App);
}
