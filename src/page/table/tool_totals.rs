//! The totals of the listed sessions, tool by tool.

use leptos::prelude::*;
use std::sync::Arc;
use sublane::state::Screen;
use sublane_core::derive::tool_sums::ToolSum;
use sublane_core::derive::totals::Totals;
use sublane_core::phrase::{Words, say};
use sublane_core::present::duration;
use sublane_core::present::payload::escape_controls;
use sublane_core::present::table::{self, SessionEntry};
use sublane_core::present::totals::count;

const MAX_TOOLS: usize = 100;
const HEADINGS: [Words; 4] =
    [Words("Tool", "工具"), Words("Calls", "调用"), Words("Failed", "失败"), Words("Total", "合计")];

#[component]
pub(super) fn ToolTotalsTable(listed: Memo<Vec<Arc<SessionEntry>>>) -> impl IntoView {
    let screen = Screen::current();
    let tools = Memo::new(move |_| table::by_tool(&listed.read()));
    let totals = Memo::new(move |_| table::totals(&listed.read()));
    let headings = HEADINGS.map(|words| view! { <th scope="col">{screen.label(words)}</th> });
    let rows = move || {
        let tools = tools.read();
        tools.iter().take(MAX_TOOLS).map(|tool| tool_row(screen, tool, &totals.get())).collect_view()
    };
    let unlisted_remark = move || {
        let unlisted = tools.read().len().saturating_sub(MAX_TOOLS);
        if unlisted == 0 {
            return None;
        }
        let text = say!(screen.language.get(), "And {unlisted} more.", "另有 {unlisted} 项。");
        Some(view! { <p class="sl-remark">{text}</p> })
    };
    view! {
        <div class="sl-listing-tools" tabindex="0">
            <table class="sl-figures" aria-label=screen.words("By tool", "按工具")>
                <thead><tr>{headings}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
            {unlisted_remark}
        </div>
    }
    .into_any()
}

/// `totals` says whether the tool's figures are exact or only bounds.
fn tool_row(screen: Screen, tool: &ToolSum, totals: &Totals) -> impl IntoView + use<> {
    let name = if tool.name.is_empty() {
        screen.say(Words("(not known)", "（未知）")).into()
    } else {
        escape_controls(&tool.name)
    };
    let calls = totals.count_figure(tool.calls as u64);
    let failures = totals.count_figure(tool.failures as u64);
    let time = tool.time.figure().map(|time| time.at_least_if(totals.gaps.lacks_work()));
    view! {
        <tr>
            <th scope="row">{name}</th>
            <td>{count(Some(calls))}</td>
            <td>{count(Some(failures))}</td>
            <td>{duration::of(time)}</td>
        </tr>
    }
}
