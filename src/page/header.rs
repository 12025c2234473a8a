//! The page's header: the title of what is on show, and the page's own buttons.

use super::content::PageContent;
use super::opener::{InputKind, Opener};
use super::page_state::PageState;
use super::replay::ReplayPlayer;
use super::{address, server};
use leptos::prelude::*;
use sublane::state::{Screen, Viewer};
use sublane::view::controls::{Button, Icon};
use sublane_core::derive::Run;
use sublane_core::phrase::Words;
use sublane_core::present::commands::{Command, PageCommand};
use sublane_core::present::overview::{listed_title, title_or_prompt};
use sublane_core::present::payload::{escape_controls, one_line};
use sublane_core::present::place::Panel;

const MAX_TITLE_CHARACTERS: usize = 120;

/// The children go after the buttons.
#[component]
pub(super) fn PageHeader(
    opener: Opener,
    player: ReplayPlayer,
    content: Memo<PageContent>,
    children: Children,
) -> impl IntoView {
    let screen = Screen::current();
    let title = Memo::new(move |_| page_title(screen, opener, content.get()));
    Effect::new(move || set_document_title(&title.get()));
    let has_table = PageState::current().has_table;
    view! {
        <header class="sl-root sl-page-header">
            <h1>
                <svg viewBox="0 0 16 16" aria-hidden="true"><path d="M2 3h12M4 8h5M8 13h5" /></svg>
                <span>"Sublane"</span>
            </h1>
            <Show when=move || has_table.get() && content.get() != PageContent::Sessions>
                <Button words=Words("← Sessions", "← 会话列表") command=Command::Toggle(Panel::Sessions) />
            </Show>
            <div class="sl-title">
                <Show when=move || opener.shows_sample()>
                    <span class="sl-badge">{screen.words("Sample", "示例")}</span>
                </Show>
                <span class="sl-title-text">{title}</span>
            </div>
            <div class="sl-buttons">
                <RunButtons opener player content />
                <PageButtons />
                {children()}
            </div>
        </header>
    }
    .into_any()
}

/// The buttons that only some runs have.
#[component]
fn RunButtons(opener: Opener, player: ReplayPlayer, content: Memo<PageContent>) -> impl IntoView {
    let run = Screen::current().view.run;
    let is_followed = run.published_memo(|published| published.is_followed);
    view! {
        <Show when=move || opener.can_follow() && content.get() == PageContent::Run>
            <Button words=Words("Follow", "跟随") command=Command::Page(PageCommand::Follow) pressed=is_followed />
        </Show>
        <Show when=move || run.can_replay() && content.get() == PageContent::Run>
            <Button
                words=Words("Replay", "回放")
                command=Command::Page(PageCommand::Replay)
                pressed=move || player.is_on()
            />
        </Show>
    }
    .into_any()
}

#[component]
fn PageButtons() -> impl IntoView {
    view! {
        <Button words=Words("中文", "English") icon=Icon::Globe command=Command::Page(PageCommand::Language) />
        <Button
            words=Words("Switch between light and dark", "切换浅色与深色")
            icon=Icon::Theme
            command=Command::Page(PageCommand::Theme)
        />
        <Button
            words=Words("Open a folder", "打开文件夹")
            icon=Icon::Folder
            class="sl-button sl-wide-only"
            command=Command::Page(PageCommand::OpenFolder)
        />
        <Button words=Words("Open", "打开") class="sl-button sl-primary" command=Command::Page(PageCommand::OpenFiles) />
    }
    .into_any()
}

fn page_title(screen: Screen, opener: Opener, content: PageContent) -> String {
    if content == PageContent::Sessions {
        return screen.say(Words("Sessions", "会话列表")).into();
    }
    let Viewer { sessions, subagent, .. } = Viewer::current();
    if subagent.get().is_some() {
        return screen.view.run.with(|run| title_or_prompt(run.snapshot));
    }
    // Among several sessions, the name of the first file would say nothing of the one on show.
    if let Some(title) = sessions.title(sessions.current_index.get()) {
        return title;
    }
    let run_title = screen.view.run.with(run_title);
    let title = match opener.input_kind() {
        Some(InputKind::LocalFile { name }) if run_title.is_empty() => name,
        Some(InputKind::Url(url)) if run_title.is_empty() => address::parameter("name").unwrap_or(url),
        _ => run_title,
    };
    escape_controls(&title)
}

/// Empty if the run has no title.
fn run_title(run: Run) -> String {
    let title = one_line(&run.snapshot.about.title, MAX_TITLE_CHARACTERS);
    // The command's URL for a log says nothing of the log, so the table's title stands in.
    if title.is_empty() && server::is_command() { listed_title(run.snapshot).unwrap_or_default() } else { title }
}

fn set_document_title(title: &str) {
    let full_title = format!("{title} · Sublane");
    document().set_title(full_title.trim_start_matches(" · "));
}
