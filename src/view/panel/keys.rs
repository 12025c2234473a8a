//! The list of keys.

use crate::state::Screen;
use crate::view::commands::PageCommands;
use leptos::prelude::*;
use sublane_core::present::commands::{BINDINGS, Binding, Command, key_cap};

#[component]
pub(super) fn KeyList() -> impl IntoView {
    let screen = Screen::current();
    let is_in_page = use_context::<PageCommands>().is_some();
    let applies = |binding: &&Binding| is_in_page || !matches!(binding.0, [(_, Command::Page(_)), ..]);
    let line = move |Binding(keys, words): &'static Binding| {
        view! {
            <dt>{keys.iter().map(|(key, _)| view! { <kbd class="sl-kbd">{key_cap(key)}</kbd> }).collect_view()}</dt>
            <dd>{screen.label(*words)}</dd>
        }
    };
    view! { <dl class="sl-facts">{BINDINGS.iter().filter(applies).map(line).collect_view()}</dl> }.into_any()
}
