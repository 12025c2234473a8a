//! The page's header, its keys, and the component beneath them.

use super::address::{offered, parameter};
use super::comparison::ComparisonPage;
use super::history::follow_address;
use super::inputs::{Chooser, DropTarget};
use super::opener::{Opened, Opener};
use super::page_state::PageState;
use super::replay::{Replay, ReplayControls};
use super::report;
use super::settings::Settings;
use super::stage::{Stage, toggle_table};
use super::table::SessionTable;
use leptos::ev;
use leptos::prelude::*;
use leptos_use_event_listener::use_event_listener;
use sublane::state::sources::Address;
use sublane::state::{Screen, Session};
use sublane::view::browser::{adopt, style_sheet};
use sublane::view::commands::PageCommands;
use sublane::view::controls::{Button, Icon};
use sublane::view::frame::Frame;
use sublane::view::notices::Refusal;
use sublane_core::derive::Index;
use sublane_core::phrase::Words;
use sublane_core::present::commands::{Command, PageCommand};
use sublane_core::present::overview::listed_title;
use sublane_core::present::payload::{inert, one_line};
use sublane_core::present::place::{Panel, Scale};
use sublane_core::read::source::File;

#[component]
pub(crate) fn App() -> impl IntoView {
    if let Some(sheet) = style_sheet(concat!(
        include_str!("../../style/page.css"),
        include_str!("../../style/listing.css"),
        include_str!("../../style/comparison.css")
    )) {
        adopt(&document(), sheet);
    }
    let settings = Settings::new();
    let screen = Session::with_first_scale(first_scale).screen(settings.language(), None);
    let page = PageState::new(screen);
    let opener = Opener::new(screen);
    let replay = Replay::new(screen.view.run);
    let chooser = Chooser::new(opener);
    let perform = move |command| {
        match command {
            PageCommand::OpenFiles => chooser.open(false),
            PageCommand::OpenFolder => chooser.open(true),
            PageCommand::ToggleTable => toggle_table(screen),
            PageCommand::Follow => opener.toggle_following(),
            PageCommand::Theme => settings.switch_theme(),
            PageCommand::Language => settings.switch_language(),
            PageCommand::Replay => replay.toggle(),
            _ if !replay.is_on() => return false,
            PageCommand::Play => replay.play_or_pause(),
            PageCommand::Step(way) => replay.step(way),
            PageCommand::Speed(way) => replay.change_speed(way),
        }
        true
    };
    provide_context(screen);
    provide_context(PageCommands { perform: Callback::new(perform), has_table: page.has_table.into() });
    provide_context(page);
    report::offer();
    let arrive = follow_address(screen, opener);
    let stage = Stage::follow(screen, opener);
    if let Some(url) = parameter("prices").or_else(|| offered("prices")) {
        screen.view.read_prices(File::new(&url, Address::of(&url)));
    }
    // The page has one component, so keys go to it wherever the focus is.
    let owner = Owner::current().unwrap_or_default();
    let _ = use_event_listener(document(), ev::keydown, move |event| {
        owner.with(|| stage.get_untracked().on_key(screen, &event))
    });
    view! {
        <Header opener replay stage>{chooser.input()}</Header>
        <main>
            <Show when=move || opener.opened() == Some(Opened::Sample) && stage.get() == Stage::Run>
                <Introduction />
            </Show>
            <Show when=move || stage.get() != Stage::Run><div class="sl-root sl-above"><Refusal /></div></Show>
            <div class="sl-stage" hidden=move || stage.get() != Stage::Run><Frame screen /></div>
            <SessionTable arrive is_shown=Memo::new(move |_| stage.get() == Stage::Sessions) />
            <Show when=move || stage.get() == Stage::Comparison><ComparisonPage arrive /></Show>
        </main>
        <Show when=move || replay.is_on()>
            <ReplayControls replay />
        </Show>
        <DropTarget opener />
    }
    .into_any()
}

/// What a first visitor reads, above the sample.
#[component]
fn Introduction() -> impl IntoView {
    let screen = Screen::current();
    let purpose =
        screen.words("See what an AI agent did, and where the time went.", "查看 AI 智能体做了什么，时间花在哪里。");
    let invitation = screen.words(
        "Drop or paste a log anywhere. Nothing leaves your browser.",
        "可将日志拖入或粘贴到任意位置。数据不会离开浏览器。",
    );
    view! {
        <div class="sl-root sl-above">
            <p class="sl-introduction"><b>{purpose}</b> " " <span class="sl-invitation">{invitation}</span></p>
        </div>
    }
    .into_any()
}

/// In the page, a run whose sub-calls are its subagents' opens on the clock too.
fn first_scale(index: &Index) -> Scale {
    if index.needs_clock() || index.is_delegated() { Scale::Clock } else { Scale::Dispatch }
}

#[component]
fn Header(opener: Opener, replay: Replay, stage: Memo<Stage>, children: Children) -> impl IntoView {
    let screen = Screen::current();
    let run = screen.view.run;
    let sessions = screen.sessions;
    let title = Memo::new(move |_| {
        if stage.get() == Stage::Sessions {
            return screen.say(Words("Sessions", "会话列表")).into();
        }
        // Among several sessions, the name of the first file would say nothing of the one on show.
        sessions.title(sessions.current.get()).unwrap_or_else(|| {
            // A server's address for a log says nothing of it.
            let is_served = offered("command").is_some();
            let title = run
                .with(|run| {
                    Some(one_line(&run.snapshot.about.title, 120))
                        .filter(|title| !title.is_empty() || !is_served)
                        .or_else(|| listed_title(run.snapshot))
                })
                .unwrap_or_default();
            inert(&match opener.opened() {
                Some(Opened::File(name)) if title.is_empty() => name,
                Some(Opened::Address(url)) if title.is_empty() => parameter("name").unwrap_or(url),
                _ => title,
            })
        })
    });
    Effect::new(move || document().set_title(format!("{} · Sublane", title.get()).trim_start_matches(" · ")));
    let is_sample = move || opener.opened() == Some(Opened::Sample);
    let is_followed = run.watch(|published| published.is_followed);
    let has_table = PageState::current().has_table;
    let page = Command::Page;
    view! {
        <header class="sl-root sl-page-header">
            <h1>
                <svg viewBox="0 0 16 16" aria-hidden="true"><path d="M2 3h12M4 8h5M8 13h5" /></svg>
                <span>"Sublane"</span>
            </h1>
            <Show when=move || has_table.get() && stage.get() != Stage::Sessions>
                <Button words=Words("← Sessions", "← 会话列表") command=Command::Toggle(Panel::Sessions) />
            </Show>
            <div class="sl-title">
                <Show when=is_sample><span class="sl-badge">{screen.words("Sample", "示例")}</span></Show>
                <span class="sl-title-text">{title}</span>
            </div>
            <div class="sl-buttons">
                <Show when=move || opener.can_follow() && stage.get() == Stage::Run>
                    <Button words=Words("Follow", "跟随") command=page(PageCommand::Follow) pressed=is_followed />
                </Show>
                <Show when=move || run.can_replay() && stage.get() == Stage::Run>
                    <Button words=Words("Replay", "回放") command=page(PageCommand::Replay) pressed=move || replay.is_on() />
                </Show>
                <Button words=Words("中文", "English") icon=Icon::Globe command=page(PageCommand::Language) />
                <Button words=Words("Switch between light and dark", "切换浅色与深色") icon=Icon::Theme command=page(PageCommand::Theme) />
                <Button words=Words("Open a folder", "打开文件夹") icon=Icon::Folder look="sl-button sl-wide-only" command=page(PageCommand::OpenFolder) />
                <Button words=Words("Open", "打开") look="sl-button sl-primary" command=page(PageCommand::OpenFiles) />
                {children()}
            </div>
        </header>
    }
    .into_any()
}
