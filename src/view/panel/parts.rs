//! Pieces that several panels are made of.

use crate::state::{FocusTarget, Screen};
use crate::view::browser::use_focus;
use crate::view::controls::{Button, LinkButton};
use leptos::html::Div;
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::derive::search::Filters;
use sublane_core::phrase::{Words, say};
use sublane_core::present::ranking::RankedRow;

/// A limit stops growing here, so that adding to it cannot overflow.
const LARGEST_LIMIT: usize = 1 << 30;

/// The part of a panel that scrolls.
#[component]
pub(super) fn PanelBody(#[prop(optional)] body: NodeRef<Div>, children: ChildrenFn) -> impl IntoView {
    let screen = Screen::current();
    use_focus(FocusTarget::Panel, body);
    // Some parts of a panel take their words only once.
    let contents = move || {
        screen.language.track();
        untrack(&*children)
    };
    view! { <div class="sl-panel-body" node_ref=body tabindex="0">{contents}</div> }.into_any()
}

/// The children are buttons, which stand beside the words.
#[component]
pub fn Heading(words: Words, #[prop(optional)] children: Option<Children>) -> impl IntoView {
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

/// Says how many items a list leaves out, if any.
pub(crate) fn left_out_remark(screen: Screen, count: usize) -> impl IntoView {
    (count > 0).then(|| remark(say!(screen.language.get(), "And {count} more.", "另有 {count} 项。")))
}

/// A figure or a name that, when pressed, leaves only its rows in the view.
#[component]
pub(super) fn FilterLink(#[prop(into)] text: String, filters: Filters) -> impl IntoView {
    let view = Screen::current().view;
    let apply = move || {
        let within = view.with_place(|place| place.scope);
        view.show_only(Filters { within, ..filters.clone() });
    };
    view! { <LinkButton text on_press=apply /> }.into_any()
}

/// Multiplies `limit` by `factor`.
#[component]
pub(super) fn ShowMore(limit: RwSignal<usize>, factor: usize) -> impl IntoView {
    let screen = Screen::current();
    let show_more = move || {
        limit.update(|limit| *limit = limit.saturating_mul(factor).min(LARGEST_LIMIT));
        // The button may be gone once all is shown, so the panel takes the focus.
        screen.focus_on(FocusTarget::Panel);
    };
    view! { <Button words=Words("Show more", "显示更多") class="sl-link" on_press=show_more /> }.into_any()
}

/// A row's name, which leads to the row, and its figure.
pub(super) fn row_link(text: String, figure: String, key: Key) -> impl IntoView {
    let view = Screen::current().view;
    view! {
        <div class="sl-part">
            <LinkButton text on_press=move || view.go_to(key) />
            <span class="sl-figure">{figure}</span>
        </div>
    }
}

pub(super) fn row_links(rows: Vec<RankedRow>) -> impl IntoView {
    rows.into_iter().map(|row| row_link(row.name, row.figure, row.key)).collect_view()
}

/// What stays at the foot of a panel while the rest scrolls.
#[component]
pub(super) fn Dock(name: &'static str, children: Children) -> impl IntoView {
    view! { <div class="sl-dock" data-section=name>{children()}</div> }.into_any()
}

/// Opens and closes what stands beneath it.
#[component]
pub(super) fn ExpandButton(
    is_open: RwSignal<bool>,
    class: &'static str,
    #[prop(optional)] title: Option<String>,
    children: Children,
) -> impl IntoView {
    view! {
        <button
            type="button"
            class=class
            aria-expanded=move || is_open.get().to_string()
            title=title
            on:click=move |_| toggle(is_open)
        >
            {children()}
        </button>
    }
    .into_any()
}

pub(super) fn toggle(flag: RwSignal<bool>) {
    flag.update(|is_on| *is_on = !*is_on);
}
