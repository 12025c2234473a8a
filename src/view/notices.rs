//! Progress, refusals and warnings, above the view.

use super::Session;
use super::cell::span;
use super::controls::{all, button, dynamic, group, icon, when};
use super::dom::element;
use super::reactive::{Derived, State};
use crate::derive::payload::inert;
use crate::json::hundredths;
use crate::phrase::{Language, counted, say};
use crate::snapshot::Warnings;
use gloo_timers::callback::Timeout;
use leptos::prelude::*;

/// How many warnings are listed at first. The rest are a click away, and kept out of the DOM until then.
const FIRST_WARNINGS: usize = 100;

pub(super) fn notices(session: Session) -> AnyView {
    let refusal = move || {
        let message = inert(session.refusal.get()?.0.say(session.language()));
        let dismiss = button(session, "Dismiss", "关闭").icon(icon::CLOSE).on(move || session.refusal.set(None));
        Some(group("sl-refusal", vec![element("p", "").set("role", "alert").child(message).into_any(), dismiss]))
    };
    let loading = when(move || session.progress.read().is_some(), move || progress(session));
    all![
        dynamic(refusal),
        when(move || session.snapshot.read().warnings.total > 0, move || warnings(session)),
        loading,
        toast(session),
    ]
}

fn toast(session: Session) -> AnyView {
    Effect::new(move |_: Option<Option<Timeout>>| {
        session.announcement.get().map(|_| Timeout::new(2000, move || session.announcement.set(None)))
    });
    let text = move || session.announcement.get().map(|(english, chinese)| session.pick(english, chinese));
    element("div", "sl-toast").set("role", "status").text(text).into_any()
}

fn progress(session: Session) -> AnyView {
    let percent = Derived::new(move |_| {
        session.progress.get().and_then(|progress| Some((progress.read * 10).checked_div(progress.size?)?.min(10) * 10))
    });
    let label = move || session.pick("Loading", "正在加载");
    element("div", "sl-loading")
        .child(element("span", "").text(label))
        .child(
            element("div", "")
                .set("role", "progressbar")
                .bind("aria-label", label)
                .bind("aria-valuenow", move || percent.get().map(|percent| percent.to_string()))
                .child(
                    element("div", "")
                        .bind("style:width", move || hundredths(percent.get().unwrap_or(100) as f64) + "%"),
                ),
        )
        .child(button(session, "Cancel", "取消").on(move || session.cancel_loading()))
        .into_any()
}

fn headline(warnings: &Warnings, language: Language) -> String {
    let (total, skipped) =
        (counted(language, warnings.total, "warning", "条警告"), counted(language, warnings.skipped, "part", "处内容"));
    let total = if warnings.skipped == 0 {
        total
    } else {
        say!(language, "{total}, {skipped} skipped", "{total}，跳过了 {skipped}")
    };
    warnings.kept.first().map_or_else(String::new, |first| {
        format!("{total} · {}", sentence(first.line, first.message.say(language), language))
    })
}

fn sentence(line: Option<u32>, message: &str, language: Language) -> String {
    inert(
        &line
            .map_or_else(|| message.into(), |line| say!(language, "Line {line}: {message}", "第 {line} 行：{message}")),
    )
}

fn warnings(session: Session) -> AnyView {
    let shown = State::new(FIRST_WARNINGS);
    let warnings = Derived::new(move |_| {
        session.snapshot.with(|snapshot| (snapshot.warnings.total, snapshot.revision().generation))
    });
    let items = move || {
        let (language, (total, _), snapshot) = (session.language(), warnings.get(), session.snapshot.read_untracked());
        let kept = &snapshot.warnings.kept;
        let item = |text: String| element("li", "").child(text).into_any();
        let mut items: Vec<AnyView> = kept
            .iter()
            .take(shown.get())
            .map(|warning| item(sentence(warning.line, warning.message.say(language), language)))
            .collect();
        let (more, limit) = (total - kept.len(), Warnings::LIMIT);
        if kept.len() > shown.get() {
            items.push(
                element("li", "")
                    .child(button(session, "Show the rest", "显示其余").on(move || shown.set(usize::MAX)))
                    .into_any(),
            );
        } else if more > 0 {
            items.push(item(say!(
                language,
                "{more} more are over the limit of {limit} warnings kept.",
                "另有 {more} 条超出 {limit} 条的保留上限。"
            )));
        }
        Some(items.into_any())
    };
    let headline = move || {
        warnings.with(|_| Some(span("", headline(&session.snapshot.read_untracked().warnings, session.language()))))
    };
    element("details", "sl-warnings")
        .child(element("summary", "").child(dynamic(headline)))
        .child(element("ul", "").set("tabindex", "0").child(dynamic(items)))
        .into_any()
}
