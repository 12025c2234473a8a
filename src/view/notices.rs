//! Progress, refusals and warnings.

use super::controls::{Button, Icon};
use crate::state::Screen;
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use sublane_core::phrase::{Language, Words, count_with_noun, say};
use sublane_core::present::explain::unlisted_warnings;
use sublane_core::present::payload::escape_controls;
use sublane_core::snapshot::Snapshot;

/// How many warnings are listed at first. The rest are a click away, and kept out of the DOM until then.
const FIRST_WARNINGS: usize = 100;
const TOAST_MILLISECONDS: u32 = 2000;

/// Says why the last input was refused, until the user dismisses it.
#[component]
pub fn RefusalBanner() -> impl IntoView {
    let screen = Screen::current();
    let run = screen.view.run;
    let refusal = run.published_memo(|published| published.refusal.clone());
    let dismiss = move || run.loader().set_refusal(None);
    move || {
        let refusal = refusal.get()?;
        let message = escape_controls(refusal.message.say(screen.language.get()));
        Some(view! {
            <div class="sl-refusal">
                <p role="alert">{message}</p>
                <Button words=Words("Dismiss", "关闭") icon=Icon::Close on_press=dismiss />
            </div>
        })
    }
}

/// Changes whenever the snapshot's warnings may have, so that they need not be compared.
#[derive(Clone, Copy, PartialEq)]
struct WarningsVersion {
    count: usize,
    generation: u64,
}

/// These stand beneath the rows, so that one which arrives during a live run does not move them.
#[component]
pub(super) fn Notices() -> impl IntoView {
    let screen = Screen::current();
    let run = screen.view.run;
    let retry_cause = run.published_memo(|published| published.waiting_cause.clone());
    let warnings = run.published_memo(|published| WarningsVersion {
        count: published.warning_count,
        generation: published.revision.generation,
    });
    let has_warnings = move || warnings.get().count > 0;
    let is_without_payloads = Memo::new(move |_| run.with(|run| run.snapshot.about.without_payloads));
    let payloads_left_out = Words(
        "Prompts, arguments, results and other text were left out of this report.",
        "此报告已略去提示、参数、结果等文本。",
    );
    let retry_notice = move || {
        let language = screen.language.get();
        let cause = retry_cause.get()?;
        let cause = escape_controls(cause.message.say(language));
        let message =
            say!(language, "Waiting for the log, and trying again. {cause}", "正在等待日志，并会重试。{cause}");
        Some(view! { <p class="sl-floating sl-waiting-for" role="status">{message}</p> })
    };
    view! {
        <Show when=has_warnings>
            <WarningList version=warnings />
        </Show>
        <Show when=move || is_without_payloads.get()>
            <p class="sl-note">{screen.label(payloads_left_out)}</p>
        </Show>
        {retry_notice}
        <Show when=move || run.is_loading.get()>
            <LoadingBar />
        </Show>
        <Toast />
    }
    .into_any()
}

#[component]
pub(super) fn Toast() -> impl IntoView {
    let screen = Screen::current();
    let announcement = screen.announcement;
    // The timer is the effect's value, so a new announcement cancels the timer of the last.
    Effect::new(move |_: Option<Option<Timeout>>| {
        let is_shown = announcement.get().is_some();
        is_shown.then(|| Timeout::new(TOAST_MILLISECONDS, move || announcement.set(None)))
    });
    let message = move || announcement.get().map(|message| message.say(screen.language.get()).to_string());
    view! { <div class="sl-toast" role="status">{message}</div> }.into_any()
}

#[component]
fn LoadingBar() -> impl IntoView {
    let screen = Screen::current();
    let run = screen.view.run;
    let label = screen.words("Loading", "正在加载");
    let percent = run.published_memo(|published| published.loading?.tenths_read.map(|tenths| tenths * 10));
    view! {
        <div class="sl-floating sl-loading">
            <span>{label}</span>
            <div role="progressbar" aria-label=label aria-valuenow=move || percent.get()>
                <div style:width=move || format!("{}%", percent.get().unwrap_or(100)) />
            </div>
            <Button words=Words("Cancel", "取消") on_press=move || run.loader().cancel_latest() />
        </div>
    }
    .into_any()
}

#[derive(Clone, PartialEq)]
struct WarningsText {
    /// Such as "3 warnings, 1 part skipped".
    counts: String,
    sentences: Vec<String>,
}

impl WarningsText {
    fn new(snapshot: &Snapshot, warning_count: usize, language: Language) -> Self {
        let total = count_with_noun(language, warning_count, "warning", "条警告");
        let counts = if snapshot.warnings.skipped == 0 {
            total
        } else {
            let parts = count_with_noun(language, snapshot.warnings.skipped, "part", "处内容");
            say!(language, "{total}, {parts} skipped", "{total}，跳过了 {parts}")
        };
        let kept =
            snapshot.warnings.kept.iter().map(|warning| escape_controls(warning.message_with_line().say(language)));
        let sentences = kept.chain(unlisted_warnings(snapshot, language)).collect();
        Self { counts, sentences }
    }

    fn headline(&self) -> String {
        let first = self.sentences.first().map_or("", String::as_str);
        format!("{} · {first}", self.counts)
    }
}

#[component]
fn WarningList(version: Memo<WarningsVersion>) -> impl IntoView {
    let screen = Screen::current();
    let limit = RwSignal::new(FIRST_WARNINGS);
    let text = Memo::new(move |_| {
        let language = screen.language.get();
        let count = version.get().count;
        untrack(|| screen.view.run.with(|run| WarningsText::new(run.snapshot, count, language)))
    });
    let items = move || {
        let sentences = text.get().sentences.into_iter().take(limit.get());
        sentences.map(|sentence| view! { <li>{sentence}</li> }).collect_view()
    };
    let has_more = move || text.read().sentences.len() > limit.get();
    view! {
        <details class="sl-warnings">
            <summary>{move || text.read().headline()}</summary>
            <ul tabindex="0">
                {items}
                <Show when=has_more>
                    <li><Button words=Words("Show the rest", "显示其余") on_press=move || limit.set(usize::MAX) /></li>
                </Show>
            </ul>
        </details>
    }
    .into_any()
}
