//! The foot of the table of sessions: the totals of what is listed, and those by tool.

use super::source::TableSource;
use leptos::prelude::*;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::view::controls::Button;
use sublane_core::derive::tool_sums::ToolSum;
use sublane_core::phrase::{Words, counted, grouped, say};
use sublane_core::present::payload::inert;
use sublane_core::present::table::{self, Entry};
use sublane_core::present::totals::{count, counted_figure, short_count, tokens_by_kind, why_not_whole};
use sublane_core::present::{duration, money};

const MOST_TOOLS: usize = 100;

#[component]
pub(super) fn Foot(source: TableSource, listed: Memo<Vec<Arc<Entry>>>) -> impl IntoView {
    let screen = Screen::current();
    let shows_tools = RwSignal::new(false);
    let sessions = move || {
        let language = screen.language.get();
        let all = counted(language, source.entries.read().len(), "session", "个会话");
        if listed.read().len() == source.entries.read().len() {
            return all;
        }
        let some = grouped(listed.read().len() as u64);
        say!(language, "{some} of {all}", "{all}中的 {some} 个")
    };
    let totals = move || {
        let language = screen.language.get();
        let totals = table::totals(&listed.read());
        let why_not_whole = why_not_whole(&totals, language);
        let time = duration::of(totals.time());
        let tokens = short_count(totals.tokens());
        let cost = money::short_estimate(totals.cost());
        let other_failures = totals.failures().value - totals.failed_calls().value;
        let other_failures = (other_failures > 0).then(|| {
            let failures = counted_figure(totals.count_figure(other_failures), "other failure", "次其他失败", language);
            let hint = language.pick("Of model requests and turns", "模型请求和轮次的失败");
            view! { <span data-total="other-failures" title=hint>{failures}</span> }
        });
        view! {
            <span data-total="time" title=why_not_whole.clone()>{say!(language, "{time} of work", "工作 {time}")}</span>
            <span data-total="tokens" title=tokens_by_kind(&totals, language)>{say!(language, "{tokens} tokens", "{tokens} 个 token")}</span>
            <span data-total="cost" title=money::explanation(&totals, &screen.view.prices.read(), language)>{say!(language, "{cost} estimated", "估算 {cost}")}</span>
            <span data-total="calls" title=why_not_whole.clone()>{counted_figure(totals.calls(), "call", "次调用", language)}</span>
            <span data-total="failures" title=why_not_whole>{counted_figure(totals.failed_calls(), "failed call", "次失败的调用", language)}</span>
            {other_failures}
        }
    };
    let status = move || {
        let language = screen.language.get();
        let progress = source.progress.get();
        let unread = grouped(progress.unread as u64);
        let files = counted(language, progress.strangers, "file", "个文件");
        let pieces = [
            source.trouble().map(|cause| cause.message.say(language).into()),
            (progress.unread > 0).then(|| say!(language, "Reading: {unread} to go", "正在读取，还剩 {unread} 个")),
            source.is_searching.get().then(|| language.pick("Searching…", "正在搜索…").into()),
            (progress.strangers > 0)
                .then(|| say!(language, "{files} of no known format left out", "已略过 {files}（格式未知）")),
        ];
        pieces.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    };
    view! {
        <Show when=move || shows_tools.get()><Tools listed /></Show>
        <div class="sl-listing-foot">
            <span class="sl-length" data-total="sessions">{sessions}</span>
            // Until all are read, a session may still hold work that proves to be another's.
            <Show when=move || !listed.read().is_empty() && source.progress.read().unread == 0>{totals}</Show>
            <Button words=Words("By tool", "按工具") pressed=shows_tools on_press=move || shows_tools.update(|shown| *shown = !*shown) />
            <span class="sl-folds" role="status">{status}</span>
        </div>
    }
    .into_any()
}

#[component]
fn Tools(listed: Memo<Vec<Arc<Entry>>>) -> impl IntoView {
    let screen = Screen::current();
    let tools = Memo::new(move |_| table::by_tool(&listed.read()));
    let headers = [Words("Tool", "工具"), Words("Calls", "调用"), Words("Failed", "失败"), Words("Total", "合计")];
    let totals = Memo::new(move |_| table::totals(&listed.read()));
    let row = move |tool: &ToolSum| {
        let totals = totals.get();
        let time = tool.time.figure().map(|time| time.at_least_if(totals.gaps.lacks_work()));
        let name = if tool.name.is_empty() {
            screen.say(Words("(not known)", "（未知）")).into()
        } else {
            inert(&tool.name)
        };
        view! {
            <tr>
                <th scope="row">{name}</th>
                <td>{count(Some(totals.count_figure(tool.calls as u64)))}</td>
                <td>{count(Some(totals.count_figure(tool.failures as u64)))}</td>
                <td>{duration::of(time)}</td>
            </tr>
        }
    };
    let more = move || {
        let more = tools.read().len().checked_sub(MOST_TOOLS).filter(|more| *more > 0)?;
        Some(view! { <p class="sl-remark">{say!(screen.language.get(), "And {more} more.", "另有 {more} 项。")}</p> })
    };
    view! {
        <div class="sl-listing-tools" tabindex="0">
            <table class="sl-figures" aria-label=screen.words("By tool", "按工具")>
                <thead><tr>{headers.map(|words| view! { <th scope="col">{screen.label(words)}</th> })}</tr></thead>
                <tbody>{move || tools.read().iter().take(MOST_TOOLS).map(row).collect_view()}</tbody>
            </table>
            {more}
        </div>
    }
    .into_any()
}
