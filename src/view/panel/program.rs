//! The program beside its lanes, with each line's calls and time in the gutter.

use super::long_text::highlighted_lines;
use super::parts::{Dock, Heading};
use crate::state::Screen;
use crate::state::analysis::use_analysis;
use crate::view::browser::copy_to_clipboard;
use crate::view::controls::{Button, Icon};
use leptos::html::Div;
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::derive::search::Needle;
use sublane_core::json::Text;
use sublane_core::phrase::{Language, count_with_noun, say};
use sublane_core::present::payload::escape_controls;
use sublane_core::present::program::{LineCalls, LineProfile, ProgramSource};
use sublane_core::present::section::SectionKind;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// A line whose top is within this many pixels of the listing's bottom counts as out of view.
const BOTTOM_MARGIN: i32 = 20;

#[component]
pub(super) fn ProgramDock(program: Memo<Option<ProgramSource>>) -> impl IntoView {
    move || program.get().map(|ProgramSource { call, source }| view! { <ProgramListing call source /> })
}

#[component]
fn ProgramListing(call: Key, source: Text) -> impl IntoView {
    let screen = Screen::current();
    let listing = NodeRef::<Div>::new();
    let source = StoredValue::new(source.to_string());
    let profile = use_analysis(
        screen.view.run,
        move || Some(call),
        async |run, call, pace| LineProfile::of(run, *call, pace).await,
    );
    let profile = Memo::new(move |_| profile.get());
    let lit_lines = Memo::new(move |_| lines_of_selected_call(screen, profile.read().as_ref()?));
    Effect::new(move || {
        let first_lit = lit_lines.read().as_ref().and_then(|numbers| numbers.first().copied());
        if let Some(number) = first_lit
            && let Some(listing) = listing.get()
        {
            scroll_line_into_view(&listing, number);
        }
    });
    let lines = move || {
        let profile = profile.get().unwrap_or_default();
        let needle = Needle::new(&screen.view.query.read());
        let code = highlighted_lines(&escape_controls(&source.read_value()), needle.as_ref());
        let mut lines = Vec::new();
        for (number, code) in (1..).zip(code) {
            let calls = profile.lines.get(&number).cloned();
            lines.push(profiled_line(screen, number, code, calls, lit_lines));
        }
        lines
    };
    let caveat = move || {
        let unmatched_calls = profile.read().as_ref().map_or(0, |profile| profile.unmatched);
        let lit_count = lit_lines.read().as_ref().map_or(0, Vec::len);
        inference_caveat(lit_count, unmatched_calls, screen.language.get())
    };
    let copy = move || copy_to_clipboard(screen, &source.read_value());
    view! {
        <Dock name="program">
            <Heading words=SectionKind::Program.label()>
                <Button words=SectionKind::Program.copy_label() icon=Icon::Copy on_press=copy />
            </Heading>
            <div class="sl-dock-body sl-value sl-program" node_ref=listing tabindex="0">{lines}</div>
            <p class="sl-remark">{caveat}</p>
        </Dock>
    }
    .into_any()
}

/// The numbers of the lines that may have made the selected sub-call.
fn lines_of_selected_call(screen: Screen, profile: &LineProfile) -> Option<Vec<u32>> {
    let call = screen.view.selected.get()?;
    Some(profile.lines_of(call))
}

/// A line that is out of view is brought to a third of the way down.
fn scroll_line_into_view(listing: &HtmlElement, number: u32) {
    let Some(line) = listing.children().item(number - 1) else { return };
    let line_top = line.unchecked_into::<HtmlElement>().offset_top();
    let view_top = listing.scroll_top();
    let view_bottom = view_top + listing.client_height() - BOTTOM_MARGIN;
    if !(view_top..view_bottom).contains(&line_top) {
        listing.set_scroll_top(line_top - listing.client_height() / 3);
    }
}

fn profiled_line(
    screen: Screen,
    number: u32,
    code: impl IntoView,
    calls: Option<LineCalls>,
    lit_lines: Memo<Option<Vec<u32>>>,
) -> impl IntoView {
    // A line that made no call is never lit, and so need not follow the selection.
    let has_calls = calls.is_some();
    let is_lit = move || has_calls && lit_lines.read().as_ref().is_some_and(|numbers| numbers.contains(&number));
    view! {
        <div class="sl-profiled" data-line=number data-lit=is_lit>
            {calls.map(|calls| gutter_button(screen, number, calls))}
            {code}
        </div>
    }
}

fn gutter_button(screen: Screen, number: u32, line_calls: LineCalls) -> impl IntoView {
    let LineCalls { calls, figures, share, .. } = line_calls;
    let name = say!(screen.language.get(), "Line {number}: {figures}", "第 {number} 行：{figures}");
    view! {
        <button
            type="button"
            class="sl-gutter"
            aria-label=name
            style=("--_share", format!("{:.1}%", share * 100.0))
            on:click=move |_| screen.go_to_next_in_group(&calls)
        >
            {figures}
        </button>
    }
}

fn inference_caveat(lit_count: usize, unmatched_calls: usize, language: Language) -> String {
    let doubt = if lit_count > 1 {
        say!(language, " Any of {lit_count} may have made this call.", "此调用可能出自 {lit_count} 行中的任意一行。")
    } else if unmatched_calls > 0 {
        let calls = count_with_noun(language, unmatched_calls, "sub-call", "个子调用");
        say!(language, " None fits {calls}.", "{calls}没有对应的行。")
    } else {
        String::new()
    };
    say!(language, "Lines are inferred: the log names none.{doubt}", "行号为推断，日志中并无记录。{doubt}")
}
