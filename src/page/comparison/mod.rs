//! A comparison of two runs, which takes the whole page.

mod calls;
mod runs;
mod summary;

use crate::page::page_state::{ComparisonOffset, PagePart, PageState};
use calls::ComparedCalls;
use leptos::html::Div;
use leptos::prelude::*;
use runs::{BASE_SIDE, ComparedRuns, OTHER_SIDE};
use sublane::state::Screen;
use sublane::state::timing::local_zone;
use sublane::view::browser::use_focus_request;
use sublane::view::controls::{Button, Icon};
use sublane_core::phrase::Words;
use sublane_core::present::comparison::ComparisonSide;
use sublane_core::present::comparison::sheet::SIDES;
use sublane_core::present::date;
use summary::summary_view;

#[component]
pub(super) fn ComparisonPage(go_to_address: Callback<()>) -> impl IntoView {
    let screen = Screen::current();
    let runs = ComparedRuns::new(screen, go_to_address);
    let scroller = NodeRef::<Div>::new();
    use_focus_request(PageState::current().focus, PagePart::Comparison, scroller);
    let offset = use_kept_offset(runs);
    let body = move || match runs.comparison.get() {
        None => view! { <p role="status">{screen.words("Comparing…", "正在比较…")}</p> }.into_any(),
        Some(Err(error)) => {
            let message = error.message.say(screen.language.get()).to_string();
            view! { <p role="alert">{message}</p> }.into_any()
        }
        Some(Ok(comparison)) => {
            let summary = summary_view(&comparison, screen.language.get());
            let calls = view! { <ComparedCalls runs comparison scroller offset /> };
            (summary, calls).into_any()
        }
    };
    let name = screen.words("Comparison", "比较");
    view! {
        <div class="sl-root sl-comparison">
            <div class="sl-compared-runs">
                <div>
                    <RunTitle runs side=BASE_SIDE />
                    <RunTitle runs side=OTHER_SIDE />
                </div>
                <Show when=move || runs.shown_run_id().is_some()>
                    <Button words=Words("Swap", "互换") on_press=move || runs.swap() />
                </Show>
                <Button words=Words("Close the comparison", "关闭比较") icon=Icon::Close on_press=move || runs.close() />
            </div>
            <div class="sl-compared" node_ref=scroller role="region" tabindex="0" aria-label=name>{body}</div>
        </div>
    }
    .into_any()
}

/// How far the comparison is scrolled. It outlasts a new language, a run that grows, and a visit to one of the calls.
fn use_kept_offset(runs: ComparedRuns) -> RwSignal<f64> {
    let kept = PageState::current().comparison_offset;
    let offset = RwSignal::new(0.0);
    let has_rows = Memo::new(move |_| runs.comparison.read().is_some());
    let run_ids = Memo::new(move |_| runs.ids());
    Effect::new(move || {
        let ids = run_ids.get();
        let is_drawn = has_rows.get();
        let kept_offset = kept.get_value().filter(|kept| is_drawn && kept.run_ids == ids);
        offset.set(kept_offset.map_or(0.0, |kept| kept.offset));
    });
    let keep = move |offset: &f64, _: Option<&f64>, _| {
        if has_rows.get_untracked() {
            kept.set_value(Some(ComparisonOffset { run_ids: run_ids.get_untracked(), offset: *offset }));
        }
    };
    Effect::watch(move || offset.get(), keep, false);
    offset
}

#[component]
fn RunTitle(runs: ComparedRuns, side: usize) -> impl IntoView {
    let screen = Screen::current();
    let title = move || {
        let comparison = runs.comparison.get()?.ok()?;
        Some(dated_title(&comparison.sides[side]))
    };
    view! { <p data-side=side><b>{screen.label(SIDES[side])}</b> " " {title}</p> }.into_any()
}

fn dated_title(run: &ComparisonSide) -> String {
    match run.date {
        Some(began) => format!("{} · {}", date::minute(began, local_zone), run.title),
        None => run.title.clone(),
    }
}
