//! The files that the run wrote or edited, each of which opens to its diffs.

use super::diff::Diffs;
use super::parts::{ExpandButton, PanelBody, ShowMore, remark};
use crate::state::analysis::use_analysis;
use crate::state::{Screen, Viewer};
use crate::view::controls::{LinkButton, line_counts};
use leptos::ev;
use leptos::html::Div;
use leptos::prelude::*;
use leptos_use_event_listener::use_event_listener;
use sublane_core::derive::changes::{LONGEST_PATH_BYTES, edits, relative_path};
use sublane_core::derive::{Key, Run};
use sublane_core::phrase::{Words, count_with_noun, say};
use sublane_core::present::details::short_name;
use sublane_core::present::diff::FileLine;
use sublane_core::present::payload::escape_controls;
use sublane_core::read::edits::Edit;
use sublane_core::snapshot::NodeId;
use web_sys::Element;

const FIRST_FILES: usize = 100;
const FIRST_CALLS: usize = 10;

/// What the user has opened, and how far they have scrolled, is kept while the panel is closed.
#[component]
pub(super) fn ChangesBody() -> impl IntoView {
    let run = Screen::current().view.run;
    let files = use_analysis(run, || Some(()), async |run, (), pace| FileLine::all_of(run, pace).await);
    let files = Memo::new(move |_| files.get());
    let is_ready = Memo::new(move |_| files.read().is_some());
    let body = NodeRef::<Div>::new();
    view! {
        <PanelBody body>
            <Show when=move || is_ready.get()>
                <ChangedFileList files body />
            </Show>
        </PanelBody>
    }
    .into_any()
}

fn keep_scroll_position(body: NodeRef<Div>, kept_top: RwSignal<i32>) {
    Effect::new(move || {
        if let Some(body) = body.get() {
            body.set_scroll_top(kept_top.get_untracked());
        }
    });
    let _ =
        use_event_listener(body, ev::scroll, move |event| kept_top.set(event_target::<Element>(&event).scroll_top()));
}

#[component]
fn ChangedFileList(files: Memo<Option<Vec<FileLine>>>, body: NodeRef<Div>) -> impl IntoView {
    let screen = Screen::current();
    let memory = Viewer::current().panel_memory;
    let limit = memory.signal("changes".into(), FIRST_FILES);
    keep_scroll_position(body, memory.signal("changes/top".into(), 0));
    let total = move || {
        let files = files.get()?;
        let language = screen.language.get();
        let all_lines = files.iter().map(|file| file.counts).sum();
        Some(view! {
            <div class="sl-subject">
                <span class="sl-name">{count_with_noun(language, files.len(), "file", "个文件")}</span>
                {(!files.is_empty()).then(|| line_counts(all_lines))}
            </div>
        })
    };
    let caveat = Words("Changes made by shell commands are not known.", "通过 shell 命令所做的更改无法得知。");
    let listed_files = move || files.get().unwrap_or_default().into_iter().take(limit.get());
    let has_more = move || files.read().as_ref().is_some_and(|files| files.len() > limit.get());
    view! {
        {total}
        {move || remark(screen.say(caveat).into())}
        <For each=listed_files key=Clone::clone let:file>
            <ChangedFileItem file />
        </For>
        <Show when=has_more>
            <ShowMore limit factor=4 />
        </Show>
    }
    .into_any()
}

#[component]
fn ChangedFileItem(file: FileLine) -> impl IntoView {
    let screen = Screen::current();
    let memory = Viewer::current().panel_memory;
    let is_open = memory.signal(format!("changes/open/{}", file.path), false);
    let limit = memory.signal(format!("changes/calls/{}", file.path), FIRST_CALLS);
    let note = deletion_or_renaming(screen, &file);
    let counts = file.counts;
    // A file that was only deleted or renamed has no lines to count.
    let has_counts = note.is_none() || counts.added + counts.removed > 0;
    let path = escape_controls(&file.path);
    let last_separator = path.rfind(['/', '\\']).unwrap_or(0);
    let folders = path[..last_separator].to_string();
    let name = path[last_separator..].to_string();
    let file = StoredValue::new(file);
    let listed_calls = move || file.read_value().calls.iter().copied().take(limit.get()).collect::<Vec<Key>>();
    let has_more = move || file.read_value().calls.len() > limit.get();
    view! {
        <ExpandButton is_open class="sl-changed-file" title=path>
            <span class="sl-text">
                <span class="sl-folders">{folders}</span>
                <span class="sl-file">{name}</span>
            </span>
            {note.map(|note| view! { <span class="sl-aside">{note}</span> })}
            {has_counts.then(|| line_counts(counts))}
        </ExpandButton>
        <Show when=move || is_open.get()>
            <For each=listed_calls key=|call| *call let:call>
                {call_with_diffs(screen, call, &file.read_value().path)}
            </For>
            <Show when=has_more>
                <ShowMore limit factor=4 />
            </Show>
        </Show>
    }
    .into_any()
}

fn deletion_or_renaming(screen: Screen, file: &FileLine) -> Option<String> {
    if file.is_deleted {
        return Some(screen.say(Words("deleted", "已删除")).to_string());
    }
    let old_path = escape_controls(file.renamed_from.as_deref()?);
    Some(say!(screen.language.get(), "was {old_path}", "原为 {old_path}"))
}

/// A link to a call, and what the call did to one file.
fn call_with_diffs(screen: Screen, call: Key, path: &str) -> Option<impl IntoView + use<>> {
    let describe = |run: Run, id: NodeId| {
        let name = short_name(run, id, screen.language.get());
        (name, edits_to_file(run, id, path))
    };
    let (name, edits) = untrack(|| screen.view.run.with_node(Some(call), describe))?;
    Some(view! {
        <LinkButton text=name on_press=move || screen.view.go_to(call) />
        <Diffs edits kept_as=format!("changes/diffs/{call}/{path}") />
    })
}

fn edits_to_file(run: Run, call: NodeId, path: &str) -> Vec<Edit> {
    let is_to_file = |edit: &Edit| relative_path(run, &edit.path.start(LONGEST_PATH_BYTES)) == path;
    edits(run, call).into_iter().filter(is_to_file).collect()
}
