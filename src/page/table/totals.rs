//! The foot of the table of sessions: the totals of what is listed, and those by tool.

use crate::derive::totals::ToolSum;
use crate::page::listing::Listing;
use crate::phrase::{Words, counted, grouped, say};
use crate::present::payload::inert;
use crate::present::table::{self, Entry, Totals};
use crate::present::{duration, money};
use crate::state::Screen;
use crate::view::controls::Button;
use leptos::prelude::*;
use std::sync::Arc;

const MOST_TOOLS: usize = 100;

#[component]
pub(super) fn Foot(listing: Listing, listed: Memo<Vec<Arc<Entry>>>) -> impl IntoView {
    let (screen, shows_tools) = (Screen::current(), RwSignal::new(false));
    let totals = move || {
        let (language, totals) = (screen.language.get(), Totals::of(&listed.read()));
        let (count, all) = (listed.read().len(), listing.entries.read().len());
        let (sessions, some) = (counted(language, all, "session", "个会话"), grouped(count as u64));
        let ([time, tokens, cost], failures) =
            (table::figures(totals.time, totals.tokens, totals.cost), grouped(totals.failures as u64));
        view! {
            <span class="sl-length" data-total="sessions">{if count == all { sessions } else { say!(language, "{some} of {sessions}", "{sessions}中的 {some} 个") }}</span>
            {(count > 0).then(|| view! {
                <span data-total="time">{say!(language, "{time} of work", "工作 {time}")}</span>
                <span data-total="tokens">{say!(language, "{tokens} tokens", "{tokens} 个 token")}</span>
                <span data-total="cost" title=money::basis(totals.cost, &screen.view.prices.read(), language)>{say!(language, "{cost} estimated", "估算 {cost}")}</span>
                <span data-total="failures">{say!(language, "{failures} failed", "{failures} 个失败")}</span>
            })}
        }
    };
    let status = move || {
        let (language, progress) = (screen.language.get(), listing.progress.get());
        let (unread, files) =
            (grouped(progress.unread as u64), counted(language, progress.strangers, "file", "个文件"));
        let pieces = [
            progress.trouble,
            (progress.unread > 0).then(|| say!(language, "Reading: {unread} to go", "正在读取，还剩 {unread} 个")),
            listing.is_searching.get().then(|| language.pick("Searching…", "正在搜索…").into()),
            (progress.strangers > 0)
                .then(|| say!(language, "{files} of no known format left out", "已略过 {files}（格式未知）")),
        ];
        pieces.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    };
    view! {
        <Show when=move || shows_tools.get()><Tools listed /></Show>
        <div class="sl-listing-foot">
            {totals}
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
    let row = move |tool: &ToolSum| {
        let name = if tool.name.is_empty() {
            screen.say(Words("(not known)", "（未知）")).into()
        } else {
            inert(&tool.name)
        };
        view! {
            <tr>
                <th scope="row">{name}</th>
                <td>{grouped(tool.calls as u64)}</td>
                <td>{grouped(tool.failures as u64)}</td>
                <td>{duration::of(tool.time.figure())}</td>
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
