//! The flame graph. It is for the eye and the pointer: the table has the same for the keyboard and for screen readers.

use super::shown::ShownTree;
use crate::state::Screen;
use crate::view::browser::percent;
use leptos::prelude::*;
use sublane_core::derive::profile::FrameKey;
use sublane_core::names::name_of;
use sublane_core::present::profile::flame::{FlameBox, flame_boxes};

#[component]
pub(super) fn FlameGraph(shown: Memo<Option<ShownTree>>, zoom: Callback<FrameKey>) -> impl IntoView {
    let language = Screen::current().language;
    let graph = move || {
        let ShownTree { tree, top, measure, .. } = shown.get()?;
        let boxes = flame_boxes(&tree, top, measure, language.get());
        let levels = boxes.iter().map(|flame_box| flame_box.level + 1).max()?;
        Some(view! {
            <div class="sl-flame" aria-hidden="true" style=("--_levels", levels.to_string())>
                {boxes.into_iter().map(|flame_box| box_view(flame_box, zoom)).collect_view()}
            </div>
        })
    };
    graph.into_any()
}

fn box_view(flame_box: FlameBox, zoom: Callback<FrameKey>) -> impl IntoView {
    let FlameBox { key, level, left, width, name, amount, title, colour, is_estimate } = flame_box;
    view! {
        <div
            data-cause=name_of(colour)
            data-estimated=is_estimate
            title=title
            style:left=percent(left)
            style:width=percent(width)
            style=("--_level", level.to_string())
            on:click=move |_| zoom.run(key)
        >
            <span>{name}</span>
            <span class="sl-doubt">{amount}</span>
        </div>
    }
}
