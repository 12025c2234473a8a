//! Progress, refusals and warnings.

use super::controls::{Button, Icon};
use crate::state::Screen;
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use sublane_core::phrase::{Language, Words, counted, say};
use sublane_core::present::explain::unlisted_warnings;
use sublane_core::present::payload::inert;
use sublane_core::snapshot::Snapshot;

/// How many warnings are listed at first. The rest are a click away, and kept out of the DOM until then.
const FIRST_WARNINGS: usize = 100;
const TOAST_MILLISECONDS: u32 = 2000;

#[component]
pub fn Refusal() -> impl IntoView {
    let screen = Screen::current();
    let run = screen.view.run;
    let refusal = screen.view.run.watch(|published| published.refusal.clone());
    move || {
        let message = inert(refusal.get()?.message.say(screen.language.get()));
        Some(view! {
            <div class="sl-refusal">
                <p role="alert">{message}</p>
                <Button words=Words("Dismiss", "关闭") icon=Icon::Close on_press=move || run.loader().set_refusal(None) />
            </div>
        })
    }
}

#[component]
pub(super) fn Notices() -> impl IntoView {
    let screen = Screen::current();
    let run = screen.view.run;
    let waiting = screen.view.run.watch(|published| published.waiting.clone());
    let warnings = run.watch(|published| (published.warnings, published.revision.generation));
    let is_bare = Memo::new(move |_| run.with(|run| run.snapshot.about.without_payloads));
    let waiting = move || {
        let language = screen.language.get();
        let cause = waiting.get()?;
        let cause = inert(cause.message.say(language));
        let message =
            say!(language, "Waiting for the log, and trying again. {cause}", "正在等待日志，并会重试。{cause}");
        Some(view! { <p class="sl-floating sl-waiting-for" role="status">{message}</p> })
    };
    view! {
        <Show when=move || { warnings.get().0 > 0 }>
            <Warnings changes=warnings />
        </Show>
        <Show when=move || is_bare.get()>
            <p class="sl-note">
                {screen.words("Prompts, arguments, results and other text were left out of this report.", "此报告已略去提示、参数、结果等文本。")}
            </p>
        </Show>
        {waiting}
        <Show when=move || run.is_loading.get()>
            <Progress />
        </Show>
        <Toast />
    }
    .into_any()
}

#[component]
fn Toast() -> impl IntoView {
    let screen = Screen::current();
    Effect::new(move |_: Option<Option<Timeout>>| {
        screen.announcement.get().map(|_| Timeout::new(TOAST_MILLISECONDS, move || screen.announcement.set(None)))
    });
    view! { <div class="sl-toast" role="status">{move || screen.announcement.get().map(|words| screen.say(words))}</div> }.into_any()
}

#[component]
fn Progress() -> impl IntoView {
    let screen = Screen::current();
    let run = screen.view.run;
    let label = screen.words("Loading", "正在加载");
    let percent = run.watch(|published| published.loading.flatten().map(|tenths| tenths * 10));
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

fn sentences(snapshot: &Snapshot, language: Language) -> Vec<String> {
    let kept = snapshot.warnings.kept.iter().map(|warning| inert(warning.with_line().say(language)));
    kept.chain(unlisted_warnings(snapshot, language)).collect()
}

#[component]
fn Warnings(changes: Memo<(usize, u64)>) -> impl IntoView {
    let screen = Screen::current();
    let shown = RwSignal::new(FIRST_WARNINGS);
    let warnings = Memo::new(move |_| {
        let language = screen.language.get();
        let (total, _) = changes.get();
        let (skipped, sentences) =
            untrack(|| screen.view.run.with(|run| (run.snapshot.warnings.skipped, sentences(run.snapshot, language))));
        let total = counted(language, total, "warning", "条警告");
        let parts = counted(language, skipped, "part", "处内容");
        (
            if skipped == 0 {
                total
            } else {
                say!(language, "{total}, {parts} skipped", "{total}，跳过了 {parts}")
            },
            sentences,
        )
    });
    let headline = move || {
        warnings.with(|(counts, sentences)| format!("{counts} · {}", sentences.first().map_or("", String::as_str)))
    };
    let items = move || {
        warnings.get().1.into_iter().take(shown.get()).map(|sentence| view! { <li>{sentence}</li> }).collect_view()
    };
    view! {
        <details class="sl-warnings">
            <summary>{headline}</summary>
            <ul tabindex="0">
                {items}
                <Show when=move || { warnings.read().1.len() > shown.get() }>
                    <li><Button words=Words("Show the rest", "显示其余") on_press=move || shown.set(usize::MAX) /></li>
                </Show>
            </ul>
        </details>
    }
    .into_any()
}
