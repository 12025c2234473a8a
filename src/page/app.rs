//! The page's root component, which joins its state, its commands and its content.

use super::browser_history::use_browser_history;
use super::comparison::ComparisonPage;
use super::content::{PageContent, toggle_table, use_page_content};
use super::file_inputs::{ChooserMode, DropTarget, FileChooser};
use super::header::PageHeader;
use super::opener::Opener;
use super::page_state::PageState;
use super::prices::use_page_prices;
use super::replay::{ReplayControls, ReplayPlayer};
use super::report::provide_report_export;
use super::settings::Settings;
use super::table::SessionTable;
use leptos::ev;
use leptos::prelude::*;
use leptos_use_event_listener::use_event_listener;
use sublane::state::{Screen, Session, Viewer};
use sublane::view::browser::{adopt_style_sheet, style_sheet};
use sublane::view::notices::RefusalBanner;
use sublane::view::older::OlderHistory;
use sublane::view::page_commands::PageCommands;
use sublane::view::viewer::{viewer_commands, whole_viewer};
use sublane_core::derive::Index;
use sublane_core::present::commands::PageCommand;
use sublane_core::present::place::Scale;

const PAGE_STYLES: &str = concat!(
    include_str!("../../style/page.css"),
    include_str!("../../style/listing.css"),
    include_str!("../../style/comparison.css")
);

#[component]
pub(crate) fn App() -> impl IntoView {
    if let Some(sheet) = style_sheet(PAGE_STYLES) {
        adopt_style_sheet(&document(), sheet);
    }
    let settings = Settings::new();
    let view = Session::with_first_scale(first_scale).view();
    let screen = Screen::new(view, settings.language(), view.tab.into());
    let viewer = Viewer::new(screen);
    // The header and the table stand outside the viewer, and use its state and its commands too.
    provide_context(screen);
    provide_context(viewer);
    provide_context(viewer_commands(screen, viewer));
    let page = PageState::new(view, viewer.sessions);
    let opener = Opener::new(screen);
    let player = ReplayPlayer::new(screen);
    let chooser = FileChooser::new(opener);
    let perform = command_handler(screen, settings, opener, player, chooser);
    provide_context(PageCommands { perform, has_table: page.has_table.into() });
    provide_context(page);
    provide_report_export();
    let go_to_address = use_browser_history(screen, viewer, opener);
    let content = use_page_content(screen, opener);
    use_page_prices(view);
    listen_for_keys(screen, content);

    let shows_introduction = move || opener.shows_sample() && content.get() == PageContent::Run;
    let hides_run = move || content.get() != PageContent::Run;
    let shows_table = Memo::new(move |_| content.get() == PageContent::Sessions);
    let run_viewer = whole_viewer(screen, viewer, MaybeProp::default(), OlderHistory::default());
    view! {
        <PageHeader opener player content>{chooser.hidden_input()}</PageHeader>
        <main>
            <Show when=shows_introduction>
                <Introduction />
            </Show>
            <Show when=hides_run>
                <div class="sl-root sl-above"><RefusalBanner /></div>
            </Show>
            <div class="sl-stage" hidden=hides_run>{run_viewer}</div>
            <SessionTable go_to_address is_shown=shows_table />
            <Show when=move || content.get() == PageContent::Comparison>
                <ComparisonPage go_to_address />
            </Show>
        </main>
        <Show when=move || player.is_on()>
            <ReplayControls player />
        </Show>
        <DropTarget opener />
    }
    .into_any()
}

/// In the page, a run whose sub-calls are its subagents' opens on the clock too.
fn first_scale(index: &Index) -> Scale {
    if index.needs_clock() || index.is_mostly_subagents() { Scale::Clock } else { Scale::Dispatch }
}

/// The callback performs a command, and returns false if the command does not apply now.
fn command_handler(
    screen: Screen,
    settings: Settings,
    opener: Opener,
    player: ReplayPlayer,
    chooser: FileChooser,
) -> Callback<PageCommand, bool> {
    Callback::new(move |command| {
        match command {
            PageCommand::OpenFiles => chooser.open(ChooserMode::Files),
            PageCommand::OpenFolder => chooser.open(ChooserMode::Folder),
            PageCommand::ToggleTable => toggle_table(screen),
            PageCommand::Follow => opener.toggle_following(),
            PageCommand::Theme => settings.switch_theme(),
            PageCommand::Language => settings.switch_language(),
            PageCommand::Replay => player.toggle(),
            PageCommand::Play | PageCommand::Step(_) | PageCommand::Speed(_) if !player.is_on() => return false,
            PageCommand::Play => player.play_or_pause(),
            PageCommand::Step(way) => player.step(way),
            PageCommand::Speed(way) => player.change_speed(way),
        }
        true
    })
}

/// The page has one component, so keys go to it wherever the focus is.
fn listen_for_keys(screen: Screen, content: Memo<PageContent>) {
    let owner = Owner::current().unwrap_or_default();
    let _ = use_event_listener(document(), ev::keydown, move |event| {
        owner.with(|| content.get_untracked().handle_key(screen, &event));
    });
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
