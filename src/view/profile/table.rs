//! The table of a profile's frames, which opens and sorts.

use super::shown::ShownTree;
use crate::state::Screen;
use crate::view::browser::{closest, percent};
use crate::view::controls::Button;
use leptos::either::Either;
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use sublane_core::derive::profile::{FrameId, FrameKey, FrameKind, ProfileMeasure};
use sublane_core::names::name_of;
use sublane_core::phrase::{Language, Words, say};
use sublane_core::present::profile::measure_label;
use sublane_core::present::profile::table::{ProfileColumn, ProfileLine, TableLayout};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

/// What each line is drawn with.
#[derive(Clone, Copy)]
struct LineContext {
    layout: RwSignal<TableLayout>,
    zoom: Callback<FrameKey>,
    measure: ProfileMeasure,
    language: Language,
}

#[component]
pub(super) fn ProfileTable(shown: Memo<Option<ShownTree>>, zoom: Callback<FrameKey>) -> impl IntoView {
    let screen = Screen::current();
    let layout = RwSignal::<TableLayout>::default();
    let measure = Memo::new(move |_| shown.read().as_ref().map(|shown| shown.measure).unwrap_or_default());
    let lines = Memo::new(move |_| match shown.get() {
        Some(ShownTree { tree, top, measure, .. }) => layout.read().lines(&tree, top, measure, screen.language.get()),
        None => Vec::new(),
    });
    let rows = move || {
        let context = LineContext { layout, zoom, measure: measure.get(), language: screen.language.get() };
        lines.get().into_iter().map(|line| line_view(line, context)).collect_view()
    };
    let is_unknown =
        move |measure| shown.read().as_ref().is_none_or(|shown| shown.tree.total(FrameId::ROOT, measure).value == 0.0);
    let amount_heading =
        move |of: ProfileMeasure| heading(ProfileColumn::Amount(of), measure_label(of), layout, measure);
    view! {
        <table
            class="sl-figures sl-frames"
            aria-label=screen.words("Profile", "剖析")
            hidden=move || lines.read().is_empty()
            data-no-cost=move || is_unknown(ProfileMeasure::Cost)
            data-no-tokens=move || is_unknown(ProfileMeasure::Tokens)
            on:keydown=|event| move_by_arrow(&event)
        >
            <thead>
                <tr>
                    {heading(ProfileColumn::Name, Words("Cause", "成因"), layout, measure)}
                    {heading(ProfileColumn::Count, Words("Count", "数量"), layout, measure)}
                    {ProfileMeasure::ALL.map(amount_heading)}
                    <th scope="col" data-column="share">{screen.words("Share", "占比")}</th>
                </tr>
            </thead>
            <tbody>{rows}</tbody>
        </table>
    }
    .into_any()
}

fn heading(
    column: ProfileColumn,
    words: Words,
    layout: RwSignal<TableLayout>,
    measure: Memo<ProfileMeasure>,
) -> AnyView {
    let aria_sort = move || {
        let layout = layout.read();
        let direction = if layout.is_rising { "ascending" } else { "descending" };
        (layout.sorted_column(measure.get()) == column).then_some(direction)
    };
    let name = match column {
        ProfileColumn::Name => "name",
        ProfileColumn::Count => "count",
        ProfileColumn::Amount(of) => name_of(of),
    };
    let sort = move || layout.update(|layout| layout.sort_by(column, measure.get()));
    view! {
        <th scope="col" data-column=name data-shown=move || column == ProfileColumn::Amount(measure.get()) aria-sort=aria_sort>
            <Button words class="sl-sort" on_press=sort />
        </th>
    }
    .into_any()
}

fn line_view(line: ProfileLine, context: LineContext) -> impl IntoView {
    let amount_cell = |of: ProfileMeasure| {
        view! { <td data-column=name_of(of) data-shown=of == context.measure>{line.amounts[of as usize].clone()}</td> }
    };
    view! {
        <tr data-cause=name_of(line.colour) data-frame=name_of(line.kind)>
            <th scope="row">
                <div style=("--_level", line.level.to_string())>
                    {fold_button(&line, context)}
                    {name_view(&line, context)}
                </div>
            </th>
            <td data-column="count">{line.count.clone()}</td>
            {ProfileMeasure::ALL.map(amount_cell)}
            <td data-column="share" style=("--_share", percent(line.share))>{line.percent.clone()}</td>
        </tr>
    }
}

/// The arrow keys fold from the line's name, so this takes no focus by Tab.
fn fold_button(line: &ProfileLine, context: LineContext) -> Option<impl IntoView + use<>> {
    let is_open = line.is_open?;
    let ProfileLine { key, name, .. } = line;
    let key = *key;
    Some(view! {
        <button
            type="button"
            class="sl-frame-fold"
            tabindex="-1"
            aria-label=say!(context.language, "What is in {name}", "{name} 的构成")
            aria-expanded=is_open.to_string()
            on:click=move |_| context.layout.update(|layout| layout.set_open(key, !is_open))
        >
            <span class="sl-twisty" />
        </button>
    })
}

/// A frame's name zooms to it, and "12 more" lists more.
fn name_view(line: &ProfileLine, context: LineContext) -> impl IntoView + use<> {
    let ProfileLine { key, parent, kind, is_open, .. } = *line;
    let name = line.name.clone();
    if kind == FrameKind::Own {
        return Either::Left(view! { <span class="sl-doubt">{name}</span> });
    }
    let press = move |_| {
        if kind == FrameKind::More {
            context.layout.update(|layout| layout.list_more(parent));
        } else {
            context.zoom.run(key);
        }
    };
    let fold_by_arrow = move |event: KeyboardEvent| {
        if is_open.is_some() && matches!(event.key().as_str(), "ArrowLeft" | "ArrowRight") {
            event.prevent_default();
            context.layout.update(|layout| layout.set_open(key, event.key() == "ArrowRight"));
        }
    };
    let level = line.level + 1;
    Either::Right(view! {
        <button
            type="button"
            class="sl-link sl-frame-name"
            title=name.clone()
            aria-description=say!(context.language, "level {level}", "第 {level} 层")
            on:click=press
            on:keydown=fold_by_arrow
        >
            {line.short_name.clone()}
        </button>
    })
}

/// The up and down arrows go from name to name.
fn move_by_arrow(event: &KeyboardEvent) {
    let neighbour_of = match event.key().as_str() {
        "ArrowUp" => Element::previous_element_sibling,
        "ArrowDown" => Element::next_element_sibling,
        _ => return,
    };
    let mut rows = std::iter::successors(closest(event, "tbody tr"), neighbour_of).skip(1);
    if let Some(name) = rows.find_map(|row| row.query_selector(".sl-frame-name").ok()?) {
        event.prevent_default();
        let _ = name.unchecked_ref::<HtmlElement>().focus();
    }
}
