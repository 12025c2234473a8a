//! The files that the run wrote or edited, each of which opens to its diffs.

use super::diff::Diffs;
use super::parts::{ShowMore, remark};
use crate::state::Screen;
use crate::view::controls::{Link, line_counts};
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::derive::changes::{edits, relative};
use sublane_core::phrase::{Words, counted, say};
use sublane_core::present::details::short_name;
use sublane_core::present::diff::FileLine;
use sublane_core::present::payload::inert;

const FIRST_FILES: usize = 100;
const FIRST_CALLS: usize = 10;

#[component]
pub(super) fn Changes() -> impl IntoView {
    let screen = Screen::current();
    let limit = RwSignal::new(FIRST_FILES);
    let files = Memo::new(move |_| screen.studies.changes.get());
    let total = move || {
        let files = files.get()?;
        let language = screen.language.get();
        Some(view! {
            <div class="sl-subject">
                <span class="sl-name">{counted(language, files.len(), "file", "个文件")}</span>
                {(!files.is_empty()).then(|| line_counts(files.iter().map(|file| file.counts).sum()))}
            </div>
        })
    };
    let unknown = Words("Changes made by shell commands are not known.", "通过 shell 命令所做的更改无法得知。");
    view! {
        {total}
        {move || remark(screen.say(unknown).into())}
        <For each=move || files.get().into_iter().flatten().take(limit.get()) key=Clone::clone let:file>
            <File file />
        </For>
        <Show when=move || files.read().as_ref().is_some_and(|files| files.len() > limit.get())><ShowMore limit factor=4 /></Show>
    }
    .into_any()
}

#[component]
fn File(file: FileLine) -> impl IntoView {
    let screen = Screen::current();
    let is_open = RwSignal::new(false);
    let limit = RwSignal::new(FIRST_CALLS);
    let fate = match &file.renamed_from {
        _ if file.is_deleted => Some(screen.say(Words("deleted", "已删除")).to_string()),
        old => old.as_deref().map(inert).map(|old| say!(screen.language.get(), "was {old}", "原为 {old}")),
    };
    // A file that was only deleted or renamed has no lines to count.
    let has_counts = fate.is_none() || file.counts.added + file.counts.removed > 0;
    let shown = inert(&file.path);
    let counts = file.counts;
    let file = StoredValue::new(file);
    let (folders, name) = shown.split_at(shown.rfind(['/', '\\']).unwrap_or(0));
    let call = move |key: Key| {
        let (text, edits) = untrack(|| {
            screen.view.run.with_node(Some(key), |run, id| {
                let own = edits(run, id)
                    .into_iter()
                    .filter(|edit| relative(run, &edit.path.start(4096)) == file.read_value().path);
                (short_name(run, id, screen.language.get()), own.collect::<Vec<_>>())
            })
        })?;
        Some(view! { <Link text on_press=move || screen.view.go_to(key) /> <Diffs edits /> })
    };
    view! {
        <button type="button" class="sl-changed-file" aria-expanded=move || is_open.get().to_string() title=shown.clone() on:click=move |_| is_open.update(|open| *open = !*open)>
            <span class="sl-text"><span class="sl-folders">{folders.to_string()}</span><span class="sl-file">{name.to_string()}</span></span>
            {fate.map(|fate| view! { <span class="sl-aside">{fate}</span> })}
            {has_counts.then(|| line_counts(counts))}
        </button>
        <Show when=move || is_open.get()>
            {move || file.get_value().calls.into_iter().take(limit.get()).map(call).collect_view()}
            <Show when=move || { file.read_value().calls.len() > limit.get() }><ShowMore limit factor=4 /></Show>
        </Show>
    }
    .into_any()
}
