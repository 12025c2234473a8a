//! The program beside its lanes, with each line's calls and time in the gutter.

use super::parts::{Dock, Heading};
use super::payload::coloured;
use crate::state::Screen;
use crate::view::browser::copy;
use crate::view::controls::{Button, Icon};
use leptos::html::Div;
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::derive::search::Needle;
use sublane_core::json::Text;
use sublane_core::phrase::{counted, say};
use sublane_core::present::payload::inert;
use sublane_core::present::program::LineCalls;
use sublane_core::present::section::SectionKind;
use wasm_bindgen::JsCast;

#[component]
pub(super) fn ProgramDock() -> impl IntoView {
    let studies = Screen::current().studies;
    move || studies.program.get().map(|(call, source)| view! { <Program call source /> })
}

#[component]
fn Program(call: Key, source: Text) -> impl IntoView {
    let screen = Screen::current();
    let body = NodeRef::<Div>::new();
    let source = StoredValue::new(source.to_string());
    let profile = Memo::new(move |_| screen.studies.lines.get().filter(|profile| profile.program == Some(call)));
    let lit = Memo::new(move |_| Some(profile.read().as_ref()?.lines_of(screen.view.selected.get()?)));
    Effect::new(move |_: Option<Option<()>>| {
        let first = lit.read().as_ref()?.first().copied()?;
        let (body, line) = body.get().and_then(|body| Some((body.clone(), body.children().item(first - 1)?)))?;
        let top = line.unchecked_into::<web_sys::HtmlElement>().offset_top();
        let is_in_view = (body.scroll_top()..body.scroll_top() + body.client_height() - 20).contains(&top);
        (!is_in_view).then(|| body.set_scroll_top(top - body.client_height() / 3))
    });

    let gutter = move |number: u32, LineCalls { calls, figures, share, .. }| {
        let name = say!(screen.language.get(), "Line {number}: {figures}", "第 {number} 行：{figures}");
        view! {
            <button type="button" class="sl-gutter" aria-label=name style=("--_share", format!("{:.1}%", share * 100.0)) on:click=move |_| screen.go_through(&calls)>
                {figures}
            </button>
        }
    };
    let lines = move || {
        let profile = profile.get().unwrap_or_default();
        let needle = Needle::new(&screen.view.query.read());
        let line = |(number, code): (u32, _)| {
            let calls = profile.lines.get(&number).cloned();
            let is_lit = calls.as_ref().map(|_| move || lit.read().as_ref().is_some_and(|lit| lit.contains(&number)));
            view! {
                <div class="sl-profiled" data-line=number data-lit=move || is_lit.is_some_and(|is_lit| is_lit())>
                    {calls.map(|calls| gutter(number, calls))}
                    {code}
                </div>
            }
        };
        (1..).zip(coloured(&inert(&source.read_value()), needle.as_ref())).map(line).collect::<Vec<_>>()
    };
    let caveat = move || {
        let language = screen.language.get();
        let unmatched = profile.read().as_ref().map_or(0, |profile| profile.unmatched);
        let candidates = lit.read().as_ref().map_or(0, Vec::len);
        let calls = counted(language, unmatched, "sub-call", "个子调用");
        let doubt = match (candidates, unmatched) {
            (2.., _) => say!(
                language,
                " Any of {candidates} may have made this call.",
                "此调用可能出自 {candidates} 行中的任意一行。"
            ),
            (_, 1..) => say!(language, " None fits {calls}.", "{calls}没有对应的行。"),
            _ => String::new(),
        };
        say!(language, "Lines are inferred: the log names none.{doubt}", "行号为推断，日志中并无记录。{doubt}")
    };
    view! {
        <Dock name="program">
            <Heading words=SectionKind::Program.label()>
                <Button words=SectionKind::Program.copy_label() icon=Icon::Copy on_press=move || copy(screen, &source.read_value()) />
            </Heading>
            <div class="sl-dock-body sl-value sl-program" node_ref=body tabindex="0">{lines}</div>
            <p class="sl-remark">{caveat}</p>
        </Dock>
    }
    .into_any()
}
