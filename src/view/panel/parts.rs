//! Pieces that several panels are made of.

use crate::state::{Focus, Screen};
use crate::view::controls::{Button, Link};
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::derive::account::Part;
use sublane_core::derive::search::Filters;
use sublane_core::phrase::Words;
use sublane_core::present::place::{Scale, Tab};

/// Its children are its actions.
#[component]
pub(super) fn Heading(words: Words, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    let screen = Screen::current();
    view! {
        <div class="sl-heading">
            <h3>{screen.label(words)}</h3>
            <div class="sl-buttons">{children.map(|children| children())}</div>
        </div>
    }
    .into_any()
}

pub(super) fn remark(text: String) -> impl IntoView {
    view! { <p class="sl-remark">{text}</p> }
}

/// A figure that, when pressed, leaves only its rows in the view.
#[component]
pub(super) fn Figure(#[prop(into)] text: String, filters: Filters) -> impl IntoView {
    let view = Screen::current().view;
    let show = move || {
        let within = view.with_place(|place| place.scope);
        view.update_filters(|old| *old = Filters { within, ..filters.clone() });
        // Requests and waits are rows only on the clock.
        if filters.with_tokens
            || filters.model.is_some()
            || filters.part.is_some_and(|part| !matches!(part, Part::Tools | Part::Program | Part::Other))
        {
            view.set_tab(Tab::Waterfall);
            view.update_place(|place| place.scale = Some(Scale::Clock));
        }
    };
    view! { <Link text on_press=show /> }.into_any()
}

/// The part of the panel that scrolls.
#[derive(Clone, Copy)]
pub(super) struct PanelBody(pub NodeRef<leptos::html::Div>);

/// The button may go when it is pressed, so the panel takes the focus.
#[component]
pub(super) fn ShowMore(limit: RwSignal<usize>, factor: usize) -> impl IntoView {
    let screen = Screen::current();
    let show = move || {
        limit.update(|limit| *limit = limit.saturating_mul(factor).min(1 << 30));
        screen.focus_on(Focus::Panel);
    };
    view! { <Button words=Words("Show more", "显示更多") look="sl-link" on_press=show /> }.into_any()
}

/// A row's name, which leads to it, and its figure.
pub(super) fn entry((text, figure, key): (String, String, Key)) -> impl IntoView {
    let screen = Screen::current();
    view! {
        <div class="sl-part">
            <Link text on_press=move || screen.view.go_to(key) />
            <span class="sl-figure">{figure}</span>
        </div>
    }
}

/// What stays at the foot of a panel while the rest scrolls.
#[component]
pub(super) fn Dock(name: &'static str, children: Children) -> impl IntoView {
    view! { <div class="sl-dock" data-section=name>{children()}</div> }.into_any()
}
