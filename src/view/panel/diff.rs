//! A call's edits, as diffs.

use super::parts::{ShowMore, remark};
use super::payload::Payload;
use crate::state::Screen;
use crate::view::controls::marked;
use leptos::either::Either;
use leptos::prelude::*;
use sublane_core::derive::search::Needle;
use sublane_core::names::name_of;
use sublane_core::phrase::Words;
use sublane_core::present::cell::Marked;
use sublane_core::present::diff::{Line, lines, remarks};
use sublane_core::present::label::edited_path;
use sublane_core::present::payload::inert;
use sublane_core::read::edits::Edit;

const FIRST_LINES: usize = 120;
const FIRST_EDITS: usize = 12;

/// Files are named only if there are several.
#[component]
pub fn Diffs(edits: Vec<Edit>) -> impl IntoView {
    let screen = Screen::current();
    let limit = RwSignal::new(FIRST_EDITS);
    let has_several = edits.windows(2).any(|pair| pair[0].path != pair[1].path);
    move || {
        let diff = |(place, edit): (usize, &Edit)| {
            let is_named = has_several && (place == 0 || edits[place - 1].path != edit.path);
            let name = is_named.then(|| untrack(|| screen.view.run.with(|run| inert(&edited_path(run, edit)))));
            view! { {name.map(|name| view! { <p class="sl-diff-name">{name}</p> })} <Diff edit=edit.clone() /> }
        };
        let more = (edits.len() > limit.get()).then(|| view! { <ShowMore limit factor=4 /> });
        (edits.iter().enumerate().take(limit.get()).map(diff).collect::<Vec<_>>(), more)
    }
}

#[component]
fn Diff(edit: Edit) -> impl IntoView {
    let screen = Screen::current();
    let limit = RwSignal::new(FIRST_LINES);
    let remarks = remarks(&edit);
    let Some(all) = lines(&edit) else {
        let why = Words(
            "This is too large to compare, so the old and the new text are shown plain.",
            "内容过大，无法比较，以纯文本显示新旧内容。",
        );
        let sides = [edit.old, edit.new].into_iter().filter(|side| !side.is_empty());
        return Either::Left(
            view! { {remark(screen.say(why).into())} {sides.map(|text| view! { <Payload text is_raw=true /> }).collect_view()} },
        );
    };
    let length = all.len();
    let needle = move || Needle::new(&screen.view.query.read());
    let shown = move || {
        let needle = needle();
        all.iter().take(limit.get()).map(|changed| line(changed, needle.as_ref())).collect::<Vec<_>>()
    };
    Either::Right(view! {
        {(length > 0).then(|| view! { <div class="sl-value sl-diff">{shown}</div> })}
        <Show when=move || { length > limit.get() }><ShowMore limit factor=8 /></Show>
        {remarks.into_iter().map(|words| remark(screen.say(words).into())).collect_view()}
    })
}

fn line(Line(change, pieces): &Line, needle: Option<&Needle>) -> impl IntoView + use<> {
    let piece = |(text, is_changed): &(String, bool)| view! { <span class:sl-changed=*is_changed>{marked(Marked::new(text, needle))}</span> };
    view! { <div data-change=name_of(*change)>{pieces.iter().map(piece).collect::<Vec<_>>()}</div> }
}
