//! The frame that each component stands in.

use super::first_finding::Answer;
use super::browser::{adopt, pixels, style_sheet};
use super::commands::on_key;
use super::controls::Button;
use super::list::ReachedTop;
use super::notices::{Notices, Refusal};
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
pub struct Hooks {
    pub on_need_older: Option<Callback<()>>,
    /// Offers older history, whatever the snapshot says.
    pub has_more: MaybeProp<bool>,
}

/// It is empty until it is mounted, so a server has nothing to draw, and hydration nothing to disagree with.
#[component]
pub fn Frame(
    screen: Screen,
    #[prop(optional, into)] theme: MaybeProp<String>,
    #[prop(optional)] hooks: Hooks,
) -> impl IntoView {
    let root = NodeRef::<Div>::new();
    let (is_mounted, set_mounted) = signal(false);
    Effect::new(move || {
        if let Some(root) = root.get() {
            if let Some(sheet) = SHEET.with(Clone::clone) {
                adopt(&root, sheet);
            }
            set_mounted.set(true);
        }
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
            on:keydown=move |event| on_key(screen, &event)
        >
            <Show when=move || is_mounted.get()>
                <Provider value=screen>
                    <Contents hooks />
                </Provider>
            </Show>
        </div>
    }
    .into_any()
}

#[component]
fn Contents(hooks: Hooks) -> impl IntoView {
    let screen = Screen::current();
    let has_more = Memo::new(move |_| {
        hooks.on_need_older.is_some()
            && (hooks.has_more.get() == Some(true) || screen.view.run.with(|run| run.snapshot.about.has_more))
    });
    let ask_for_older = move || {
        if let Some(on_need_older) = hooks.on_need_older.filter(|_| has_more.get_untracked()) {
            on_need_older.run(());
        }
    };
    provide_context(ReachedTop(ask_for_older.into()));
    let tab = Memo::new(move |_| screen.tab());
    let rows = move || {
        if tab.get() == Tab::Trajectory {
            view! { <TrajectoryView /> }.into_any()
        } else {
            view! { <WaterfallView /> }.into_any()
        }
    };
    let has_tabs = screen.alone.is_none();
    view! {
        {has_tabs.then(|| view! { <Toolbar /> <Answer /> })}
        <Refusal />
        <Show when=move || has_more.get()>
            <div class="sl-older">
                <Button words=Words("Load older", "加载更早的记录") on_press=ask_for_older />
            </div>
        </Show>
        <div class="sl-body">
            <div
                class="sl-main"
                id=screen.id.to_string()
                role=has_tabs.then_some("tabpanel")
                aria-labelledby=move || has_tabs.then(|| format!("{}-{}", screen.id, name_of(tab.get())))
            >
                {has_tabs.then(|| view! { <ParentLink /> <InheritedFrom /> })}
                {rows}
            </div>
            {has_tabs.then(|| view! { <SidePanel /> })}
        </div>
        // Beneath the rows, so that one that comes while following moves nothing.
        <Notices />
    }
    .into_any()
}
