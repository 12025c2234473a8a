//! JSON as a tree that folds. Each level is parsed when it is opened, so depth costs nothing until then.

use super::long_text::LongText;
use super::parts::{ExpandButton, ShowMore};
use crate::state::Screen;
use leptos::prelude::*;
use sublane_core::derive::search::Needle;
use sublane_core::json::{JsonKind, Skim, Text, Value};
use sublane_core::phrase::count_with_noun;
use sublane_core::present::payload::escape_controls;

const FIRST_MEMBERS: usize = 40;
/// For a name or a string inside JSON.
const FIRST_MEMBER_BYTES: usize = 240;
/// A branch of the top level starts open if its JSON is shorter than this.
const SHORT_BRANCH_BYTES: usize = 200;
/// A search opens the branches that hold its text, down to this many levels.
const LEVELS_OPENED_BY_SEARCH: usize = 16;

/// An object's fields or a list's items. Any other value has none.
pub(super) fn members_of(value: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let fields = value.only(JsonKind::Object).fields();
    let items = value.only(JsonKind::List).items();
    fields.chain(items)
}

#[component]
pub(super) fn JsonMembers(json: Text, depth: usize) -> impl IntoView {
    let limit = RwSignal::new(FIRST_MEMBERS);
    let members = move || {
        let skim = Skim::of(&json)?;
        let is_list = skim.root().kind() == JsonKind::List;
        let mut lines = Vec::new();
        for (index, value) in members_of(skim.root()).enumerate().take(limit.get()) {
            let name =
                if is_list { index.to_string() } else { escape_controls(&value.key().start(FIRST_MEMBER_BYTES)) };
            lines.push(member_view(name + ": ", value, depth));
        }
        let has_more = members_of(skim.root()).nth(limit.get()).is_some();
        let show_more = has_more.then(|| view! { <ShowMore limit factor=4 /> });
        Some((lines, show_more))
    };
    members.into_any()
}

fn member_view(name: String, value: Value, depth: usize) -> AnyView {
    let member_count = members_of(value).count();
    if member_count > 0 {
        let is_list = value.kind() == JsonKind::List;
        return view! { <JsonBranch name json=value.json() member_count is_list depth /> }.into_any();
    }
    let is_string = value.kind() == JsonKind::String;
    // An empty string keeps its quotes, or nothing of it would be seen.
    let text = if is_string && value.raw().len() > "\"\"".len() { value.text() } else { value.json() };
    let class = if is_string { "sl-string" } else { "sl-literal" };
    view! {
        <div class="sl-member">
            <span class="sl-key">{name}</span>
            <span class=class><LongText text first_bytes=FIRST_MEMBER_BYTES /></span>
        </div>
    }
    .into_any()
}

/// A member that has members of its own, and opens to them.
#[component]
fn JsonBranch(name: String, json: Text, member_count: usize, is_list: bool, depth: usize) -> impl IntoView {
    let screen = Screen::current();
    let is_open = RwSignal::new(depth == 0 && json.raw().len() < SHORT_BRANCH_BYTES);
    let searched_json = json.clone();
    Effect::new(move || {
        let Some(needle) = Needle::new(&screen.view.query.read()) else { return };
        if depth < LEVELS_OPENED_BY_SEARCH && needle.is_in_text(&searched_json) {
            is_open.set(true);
        }
    });
    let size = move || {
        let language = screen.language.get();
        if is_list {
            format!("[{}]", count_with_noun(language, member_count, "item", "项"))
        } else {
            format!("{{{}}}", count_with_noun(language, member_count, "field", "个字段"))
        }
    };
    view! {
        <ExpandButton is_open class="sl-branch">
            <span class="sl-key">{name}</span>
            {size}
        </ExpandButton>
        <Show when=move || is_open.get()>
            <div class="sl-nested"><JsonMembers json=json.clone() depth=depth + 1 /></div>
        </Show>
    }
    .into_any()
}
