//! The list of keys.

use crate::state::Screen;
use crate::view::page_commands::PageCommands;
use leptos::prelude::*;
use sublane_core::present::commands::{BINDINGS, Binding, Command, key_cap};

#[component]
pub(super) fn KeyList() -> impl IntoView {
    let screen = Screen::current();
    let is_in_page = use_context::<PageCommands>().is_some();
    let available = BINDINGS.iter().filter(|binding| is_in_page || !is_for_page(binding));
    let lines = available.map(|binding| binding_line(screen, binding)).collect_view();
    view! { <dl class="sl-facts">{lines}</dl> }.into_any()
}

fn is_for_page(binding: &Binding) -> bool {
    matches!(binding.keys.first(), Some((_, Command::Page(_))))
}

fn binding_line(screen: Screen, binding: &'static Binding) -> impl IntoView {
    let key_caps =
        binding.keys.iter().map(|(key, _)| view! { <kbd class="sl-kbd">{key_cap(key)}</kbd> }).collect_view();
    view! {
        <dt>{key_caps}</dt>
        <dd>{screen.label(binding.description)}</dd>
    }
}
