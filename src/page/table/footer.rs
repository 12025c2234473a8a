//! The footer of the table of sessions: the totals of what is listed, and how far reading has come.

use super::profile::ProfileChoices;
use super::source::TableSource;
use leptos::prelude::*;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::view::controls::Button;
use sublane_core::derive::totals::Totals;
use sublane_core::phrase::{Language, Words, count_with_noun, group_digits, say};
use sublane_core::present::table::{self, SessionEntry};
use sublane_core::present::totals::{counted_figure, short_count, tokens_by_kind, why_not_whole};
use sublane_core::present::{duration, money};

#[component]
pub(super) fn TableFooter(
    source: TableSource,
    listed: Memo<Vec<Arc<SessionEntry>>>,
    profile_choices: RwSignal<ProfileChoices>,
) -> impl IntoView {
    let screen = Screen::current();
    let shows_profile = move || profile_choices.get().is_shown;
    let toggle_profile = move || profile_choices.update(|choices| choices.is_shown = !choices.is_shown);
    let session_count = move || {
        let language = screen.language.get();
        let all_count = source.entries.read().len();
        session_count_text(listed.read().len(), all_count, language)
    };
    // Until all are read, a session may still hold work that proves to be another's.
    let has_totals = move || !listed.read().is_empty() && source.has_read_all();
    let totals = move || totals_view(screen, listed);
    let status = move || status_text(source, screen.language.get());
    view! {
        <div class="sl-listing-foot">
            <span class="sl-length" data-total="sessions">{session_count}</span>
            <Show when=has_totals>{totals}</Show>
            <Button words=Words("Profile", "剖析") pressed=shows_profile on_press=toggle_profile />
            <span class="sl-folds" role="status">{status}</span>
        </div>
    }
    .into_any()
}

fn session_count_text(listed_count: usize, all_count: usize, language: Language) -> String {
    let all = count_with_noun(language, all_count, "session", "个会话");
    if listed_count == all_count {
        return all;
    }
    let some = group_digits(listed_count as u64);
    say!(language, "{some} of {all}", "{all}中的 {some} 个")
}

fn totals_view(screen: Screen, listed: Memo<Vec<Arc<SessionEntry>>>) -> impl IntoView {
    let language = screen.language.get();
    let totals = table::totals(&listed.read());
    let why_not_whole = why_not_whole(&totals, language);
    let time = duration::of(totals.time());
    let tokens = short_count(totals.tokens());
    let tokens_hint = tokens_by_kind(&totals, language);
    let cost = money::short_estimate(totals.cost());
    let cost_hint = money::explanation(&totals, &screen.view.prices.read(), language);
    let calls = counted_figure(totals.calls(), "call", "次调用", language);
    let failed_calls = counted_figure(totals.failed_calls(), "failed call", "次失败的调用", language);
    view! {
        <span data-total="time" title=why_not_whole.clone()>{say!(language, "{time} of work", "工作 {time}")}</span>
        <span data-total="tokens" title=tokens_hint>{say!(language, "{tokens} tokens", "{tokens} 个 token")}</span>
        <span data-total="cost" title=cost_hint>{say!(language, "{cost} estimated", "估算 {cost}")}</span>
        <span data-total="calls" title=why_not_whole.clone()>{calls}</span>
        <span data-total="failures" title=why_not_whole>{failed_calls}</span>
        {other_failures_view(&totals, language)}
    }
}

/// The failures that are not those of calls, if there are any.
fn other_failures_view(totals: &Totals, language: Language) -> Option<impl IntoView + use<>> {
    let count = totals.failures().value - totals.failed_calls().value;
    if count == 0 {
        return None;
    }
    let text = counted_figure(totals.count_figure(count), "other failure", "次其他失败", language);
    let hint = language.pick("Of model requests and turns", "模型请求和轮次的失败");
    Some(view! { <span data-total="other-failures" title=hint>{text}</span> })
}

fn status_text(source: TableSource, language: Language) -> String {
    let progress = source.progress.get();
    let mut parts: Vec<String> = Vec::new();
    if let Some(error) = source.server_error() {
        parts.push(error.message.say(language).into());
    }
    if progress.unread > 0 {
        let unread = group_digits(progress.unread as u64);
        parts.push(say!(language, "Reading: {unread} to go", "正在读取，还剩 {unread} 个"));
    }
    if source.is_searching.get() {
        parts.push(language.pick("Searching…", "正在搜索…").into());
    }
    if progress.non_log_files > 0 {
        let files = count_with_noun(language, progress.non_log_files, "file", "个文件");
        parts.push(say!(language, "{files} of no known format left out", "已略过 {files}（格式未知）"));
    }
    parts.join(" · ")
}
