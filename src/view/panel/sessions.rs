//! The list of sessions, and the links between a subagent's call and its log.

use super::parts::remark;
use crate::phrase::{Words, say};
use crate::present::duration;
use crate::present::overview::Origin;
use crate::state::{Focus, Screen};
use crate::view::controls::{Button, Link};
use leptos::either::Either;
use leptos::prelude::*;

const FIRST_SESSIONS: usize = 100;
const DEEPEST_INDENT: usize = 6;

#[component]
pub(super) fn SessionList() -> impl IntoView {
    let (screen, shown) = (Screen::current(), RwSignal::new(FIRST_SESSIONS));
    let show_more = move || {
        *shown.write() += FIRST_SESSIONS;
        screen.focus_on(Focus::Panel);
    };
    view! {
        <div class="sl-sessions">
            <For each=move || 0..screen.catalogue.len().min(shown.get()) key=|place| *place let:place>
                <Entry place />
            </For>
            <Show when=move || { screen.catalogue.len() > shown.get() }>
                <Button words=Words("Show more", "显示更多") look="sl-link" on_press=show_more />
            </Show>
        </div>
    }
}

#[component]
fn Entry(place: usize) -> impl IntoView {
    let screen = Screen::current();
    let catalogue = screen.catalogue;
    let depth = move || {
        std::iter::successors(catalogue.parent(place), |place| catalogue.parent(*place)).take(DEEPEST_INDENT).count()
    };
    let figures = move || match catalogue.learnt(place).overview {
        Some(Ok(overview)) => {
            let date =
                overview.date.map_or(duration::DASH.into(), |date| date.to_rfc_3339()[..16].replace('T', " ") + " UTC");
            let at_least = if overview.is_partial { "≥" } else { "" };
            let failures = overview.failures;
            Either::Left(view! {
                <div class="sl-part">
                    <span class="sl-doubt">{date}</span>
                    <span class="sl-figure sl-failures">{(failures > 0).then(|| say!(screen.language.get(), "{failures} failed", "{failures} 个失败"))}</span>
                    <span class="sl-aside">{overview.wall.map_or(duration::DASH.into(), |wall| format!("{at_least}{}", duration::brief(wall)))}</span>
                </div>
            })
        }
        Some(Err(error)) => Either::Right(remark(error.message.say(screen.language.get()).into())),
        None => Either::Right(remark("…".into())),
    };
    view! {
        <div class="sl-session" style=("--_depth", move || depth().to_string())>
            <button
                type="button"
                class="sl-link"
                aria-pressed=move || (catalogue.current.get() == place).to_string()
                on:click=move |_| catalogue.show(place)
            >
                {move || catalogue.title(place)}
            </button>
            {figures}
        </div>
    }
}

fn evidence(origin: Option<Origin>) -> Words {
    match origin {
        Some(Origin { is_inferred: false, .. }) => Words("The log names this link.", "日志中记录了这一关联。"),
        Some(_) => Words("This link is inferred from the label or the time.", "这一关联是根据标签或时间推断的。"),
        None => Words("The call that started it is not known.", "无法确定是哪个调用启动了它。"),
    }
}

/// For the inspector: the logs of the sessions that the selected call started.
#[component]
pub(super) fn ChildLinks() -> impl IntoView {
    let screen = Screen::current();
    let catalogue = screen.catalogue;
    let link = move |child: usize| {
        let title = catalogue.title(child).unwrap_or_default();
        let open = move || {
            catalogue.show(child);
            screen.focus_rows();
        };
        view! {
            <div class="sl-session">
                <Link text=say!(screen.language.get(), "Open its log: {title}", "打开其日志：{title}") on_press=open />
                {remark(screen.say(evidence(catalogue.learnt(child).origin)).into())}
            </div>
        }
    };
    move || {
        screen
            .view
            .selected
            .get()
            .map(|call| catalogue.children_of(call).into_iter().take(FIRST_SESSIONS).map(link).collect_view())
    }
}

/// Above a child session: the way back.
#[component]
pub(crate) fn ParentLink() -> impl IntoView {
    let screen = Screen::current();
    let catalogue = screen.catalogue;
    let go_back = move || {
        catalogue.show_parent();
        screen.focus_rows();
    };
    move || {
        let title = catalogue.title(catalogue.parent(catalogue.current.get())?)?;
        Some(view! {
            <div class="sl-origin">
                <Link text=say!(screen.language.get(), "← Started by {title}", "← 由 {title} 启动") on_press=go_back />
                <span class="sl-doubt">{screen.say(evidence(catalogue.learnt(catalogue.current.get()).origin))}</span>
            </div>
        })
    }
}
