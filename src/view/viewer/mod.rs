//! The whole viewer: the two views and the profile under tabs, with the toolbar, the run's figures and the panels.

mod commands;
mod first_finding;
mod run_facts;

pub use commands::viewer_commands;

use super::frame::Frame;
use super::notices::{Notices, RefusalBanner};
use super::older::{LoadOlder, OlderHistory};
use super::panel::{InheritedFrom, ParentLink, SidePanel};
use super::profile::ProfileView;
use super::styles::adopt_all_styles;
use super::toolbar::Toolbar;
use super::trajectory::TrajectoryView;
use super::waterfall::WaterfallView;
use crate::state::{Screen, Viewer};
use first_finding::FirstFinding;
use leptos::context::Provider;
use leptos::prelude::*;
use run_facts::RunFacts;
use sublane_core::names::name_of;
use sublane_core::present::place::Tab;

pub fn whole_viewer(screen: Screen, viewer: Viewer, theme: MaybeProp<String>, older: OlderHistory) -> AnyView {
    let frame = move || {
        provide_context(viewer);
        provide_context(older);
        provide_context(viewer_commands(screen, viewer));
        view! {
            <Frame theme adopt_styles=adopt_all_styles>
                <ViewerLayout />
            </Frame>
        }
    };
    view! { <Provider value=screen>{frame()}</Provider> }.into_any()
}

#[component]
fn ViewerLayout() -> impl IntoView {
    let screen = Screen::current();
    let tab = screen.view.tab;
    let rows = move || match tab.get() {
        Tab::Waterfall => view! { <WaterfallView facts=RunFacts /> }.into_any(),
        Tab::Profile => view! { <ProfileView facts=RunFacts /> }.into_any(),
        _ => view! { <TrajectoryView facts=RunFacts /> }.into_any(),
    };
    let tab_button_id = move || format!("{}-{}", screen.id, name_of(tab.get()));
    view! {
        <Toolbar />
        <FirstFinding />
        <RefusalBanner />
        <LoadOlder />
        <div class="sl-body">
            <div class="sl-main" id=screen.id.to_string() role="tabpanel" aria-labelledby=tab_button_id>
                <ParentLink />
                <InheritedFrom />
                {rows}
            </div>
            <SidePanel />
        </div>
        <Notices />
    }
    .into_any()
}
