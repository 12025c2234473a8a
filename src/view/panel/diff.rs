//! A call's edits, as diffs.

use super::parts::{ShowMore, remark};
use super::payload::PayloadView;
use crate::state::{Screen, Viewer};
use crate::view::controls::marked_text;
use leptos::either::Either;
use leptos::prelude::*;
use sublane_core::derive::search::Needle;
use sublane_core::names::name_of;
use sublane_core::phrase::Words;
use sublane_core::present::cell::MarkedText;
use sublane_core::present::diff::{DiffLine, lines, remarks};
use sublane_core::present::label::edited_path;
use sublane_core::present::payload::escape_controls;
use sublane_core::read::edits::Edit;

const FIRST_LINES: usize = 120;
const FIRST_EDITS: usize = 12;
const TOO_LARGE_TO_COMPARE: Words = Words(
    "This is too large to compare, so the old and the new text are shown plain.",
    "内容过大，无法比较，以纯文本显示新旧内容。",
);

/// Files are named only if there are several.
#[component]
pub fn Diffs(
    edits: Vec<Edit>,
    /// The name under which the viewer keeps how much is shown.
    #[prop(optional)]
    kept_as: Option<String>,
) -> impl IntoView {
    let screen = Screen::current();
    let limit = limit_signal(kept_as.clone(), FIRST_EDITS);
    let count = edits.len();
    let has_several_files = edits.windows(2).any(|pair| pair[0].path != pair[1].path);
    let diff_at = move |index: usize| {
        let edit = &edits[index];
        let is_named = has_several_files && (index == 0 || edits[index - 1].path != edit.path);
        let line_limit = limit_signal(kept_as.as_ref().map(|name| format!("{name}/{index}")), FIRST_LINES);
        view! {
            {is_named.then(|| file_name(screen, edit))}
            <EditDiff edit=edit.clone() limit=line_limit />
        }
    };
    let has_more = move || count > limit.get();
    view! {
        <For each=move || 0..count.min(limit.get()) key=|index| *index children=diff_at />
        <Show when=has_more>
            <ShowMore limit factor=4 />
        </Show>
    }
    .into_any()
}

fn limit_signal(kept_as: Option<String>, first: usize) -> RwSignal<usize> {
    match kept_as {
        Some(name) => Viewer::current().panel_memory.signal(name, first),
        None => RwSignal::new(first),
    }
}

fn file_name(screen: Screen, edit: &Edit) -> impl IntoView + use<> {
    let path = untrack(|| screen.view.run.with(|run| edited_path(run, edit)));
    view! { <p class="sl-diff-name">{escape_controls(&path)}</p> }
}

#[component]
fn EditDiff(edit: Edit, limit: RwSignal<usize>) -> impl IntoView {
    let screen = Screen::current();
    let Some(all_lines) = lines(&edit) else {
        return Either::Left(old_and_new_text(screen, edit));
    };
    let line_count = all_lines.len();
    let listed_lines = move || {
        let needle = Needle::new(&screen.view.query.read());
        let listed = all_lines.iter().take(limit.get());
        listed.map(|line| line_view(line, needle.as_ref())).collect_view()
    };
    let has_more = move || line_count > limit.get();
    Either::Right(view! {
        {(line_count > 0).then(|| view! { <div class="sl-value sl-diff">{listed_lines}</div> })}
        <Show when=has_more>
            <ShowMore limit factor=8 />
        </Show>
        {remarks(&edit).into_iter().map(|words| remark(screen.say(words).into())).collect_view()}
    })
}

fn old_and_new_text(screen: Screen, edit: Edit) -> impl IntoView {
    let sides = [edit.old, edit.new].into_iter().filter(|side| !side.is_empty());
    view! {
        {remark(screen.say(TOO_LARGE_TO_COMPARE).into())}
        {sides.map(|text| view! { <PayloadView text is_raw=true /> }).collect_view()}
    }
}

fn line_view(line: &DiffLine, needle: Option<&Needle>) -> impl IntoView + use<> {
    let spans = line.pieces.iter().map(|piece| {
        let text = marked_text(MarkedText::new(&piece.text, needle));
        view! { <span class:sl-changed=piece.is_changed>{text}</span> }
    });
    view! { <div data-change=name_of(line.kind)>{spans.collect_view()}</div> }
}
