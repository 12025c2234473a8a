//! The root element of each public component, and the layout of the parts inside it.

use super::browser::{adopt_style_sheet, pixels, style_sheet};
use super::commands::handle_shortcut;
use super::controls::Button;
use super::first_finding::FirstFinding;
use super::list::OnReachTop;
use super::notices::{Notices, RefusalBanner};
use super::panel::{InheritedFrom, ParentLink, SidePanel};
use super::toolbar::Toolbar;
use super::trajectory::TrajectoryView;
use super::waterfall::WaterfallView;
use crate::state::Screen;
use leptos::context::Provider;
use leptos::html::Div;
use leptos::prelude::*;
use sublane_core::names::name_of;
use sublane_core::phrase::Words;
use sublane_core::present::place::Tab;
use sublane_core::present::scroll::ROW_HEIGHT;

const STYLES: &str = concat!(
    include_str!("../../style/theme.css"),
    include_str!("../../style/frame.css"),
    include_str!("../../style/rows.css"),
    include_str!("../../style/waterfall.css"),
    include_str!("../../style/panel.css"),
    include_str!("../../style/content.css"),
    include_str!("../../style/answers.css"),
);

thread_local! {
    static SHEET: Option<web_sys::CssStyleSheet> = style_sheet(STYLES);
}

/// What a host adds to the frame.
#[derive(Clone, Copy, Default)]
pub struct FrameHooks {
    pub on_need_older: Option<Callback<()>>,
    /// Offers older history, whatever the snapshot says.
    pub has_more: MaybeProp<bool>,
}

/// The frame is empty until it is mounted, so a server has nothing to draw, and hydration nothing to disagree with.
#[component]
pub fn Frame(
    screen: Screen,
    #[prop(optional, into)] theme: MaybeProp<String>,
    #[prop(optional)] hooks: FrameHooks,
) -> impl IntoView {
    let root = NodeRef::<Div>::new();
    let (is_mounted, set_mounted) = signal(false);
    Effect::new(move || {
        let Some(root) = root.get() else { return };
        if let Some(sheet) = SHEET.with(Clone::clone) {
            adopt_style_sheet(&root, sheet);
        }
        set_mounted.set(true);
    });
    view! {
        <div
            class="sublane sl-root"
            node_ref=root
            tabindex="-1"
            style=("--_row", move || is_mounted.get().then(|| pixels(ROW_HEIGHT)))
            lang=move || is_mounted.get().then(|| screen.language.get().tag())
            data-theme=move || theme.get()
            aria-busy=move || screen.view.run.is_loading.get().to_string()
            on:keydown=move |event| handle_shortcut(screen, &event)
        >
            <Show when=move || is_mounted.get()>
                <Provider value=screen>
                    <FrameContents hooks />
                </Provider>
            </Show>
        </div>
    }
    .into_any()
}

#[component]
fn FrameContents(hooks: FrameHooks) -> impl IntoView {
    let screen = Screen::current();
    let offers_older = Memo::new(move |_| {
        if hooks.on_need_older.is_none() {
            return false;
        }
        hooks.has_more.get() == Some(true) || screen.view.run.with(|run| run.snapshot.about.has_more)
    });
    let ask_for_older = move || {
        if let Some(on_need_older) = hooks.on_need_older
            && offers_older.get_untracked()
        {
            on_need_older.run(());
        }
    };
    provide_context(OnReachTop(ask_for_older.into()));
    let tab = Memo::new(move |_| screen.tab());
    let rows = move || {
        if tab.get() == Tab::Trajectory {
            view! { <TrajectoryView /> }.into_any()
        } else {
            view! { <WaterfallView /> }.into_any()
        }
    };
    let has_tabs = screen.only_tab.is_none();
    let tab_button_id = move || has_tabs.then(|| format!("{}-{}", screen.id, name_of(tab.get())));
    view! {
        {has_tabs.then(|| view! { <Toolbar /> <FirstFinding /> })}
        <RefusalBanner />
        <Show when=move || offers_older.get()>
            <div class="sl-older">
                <Button words=Words("Load older", "加载更早的记录") on_press=ask_for_older />
            </div>
        </Show>
        <div class="sl-body">
            <div
                class="sl-main"
                id=screen.id.to_string()
                role=has_tabs.then_some("tabpanel")
                aria-labelledby=tab_button_id
            >
                {has_tabs.then(|| view! { <ParentLink /> <InheritedFrom /> })}
                {rows}
            </div>
            {has_tabs.then(|| view! { <SidePanel /> })}
        </div>
        // Beneath the rows, so that a notice that arrives during a live run does not move them.
        <Notices />
    }
    .into_any()
}
