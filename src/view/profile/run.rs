//! The profile of the run on show, or of one of its turns.

use super::explorer::{MeasureSwitch, ProfileExplorer, ProfileRemarks};
use super::shown::ShownTree;
use crate::state::analysis::use_analysis;
use crate::state::figures::ScopedQuestion;
use crate::state::{FocusTarget, Screen, ViewState};
use crate::view::browser::use_focus;
use crate::view::controls::{Button, Icon, LinkButton};
use crate::view::frame::Frame;
use crate::view::list::RunCounts;
use crate::view::notices::Toast;
use crate::view::panel::{Heading, finding_list, left_out_remark};
use crate::view::styles::adopt_all_styles;
use leptos::context::Provider;
use leptos::ev::Event;
use leptos::html::Div;
use leptos::prelude::*;
use sublane_core::derive::findings::Diagnosis;
use sublane_core::derive::profile::FrameId;
use sublane_core::derive::{Key, Run};
use sublane_core::pace::Pace;
use sublane_core::phrase::{Language, Words};
use sublane_core::present::details::short_name;
use sublane_core::present::findings::FindingLine;
use sublane_core::present::place::Tab;
use sublane_core::present::profile::run::RunProfile;
use sublane_core::present::ranking::RankedRow;

/// Of more turns than this, the last are offered, with the chosen one and the selected row's.
const MOST_TURNS_OFFERED: usize = 200;

struct ProfileAnswer {
    profile: RunProfile,
    findings: Vec<FindingLine>,
}

impl ProfileAnswer {
    async fn of(run: Run<'_>, question: &ScopedQuestion, pace: &Pace<'_>) -> Self {
        let turn = question.scope.and_then(|key| run.outline().find(key));
        let diagnosis = Diagnosis::of(run, turn, &question.prices, pace).await;
        let findings = FindingLine::all_of(run, &diagnosis, question.language);
        Self { profile: RunProfile::of(run, diagnosis.profile, pace).await, findings }
    }
}

pub(crate) fn lone_profile(screen: Screen, theme: MaybeProp<String>) -> AnyView {
    view! {
        <Provider value=screen>
            <Frame theme adopt_styles=adopt_all_styles>
                <div class="sl-main"><ProfileView /></div>
                <Toast />
            </Frame>
        </Provider>
    }
    .into_any()
}

#[component]
pub(crate) fn ProfileView(#[prop(optional, into)] facts: ViewFn) -> impl IntoView {
    let screen = Screen::current();
    let view = screen.view;
    let place = Memo::new(move |_| view.with_place(|place| place.profile));
    let question = move || Some(ScopedQuestion::about(place.get().turn, screen));
    let answer =
        use_analysis(view.run, question, async |run, question, pace| ProfileAnswer::of(run, question, pace).await);
    let shown = Memo::new(move |_| {
        let answer = answer.read();
        let RunProfile { tree, totals, .. } = &answer.as_ref()?.profile;
        Some(ShownTree::new(tree.clone(), *totals, place.get().measure, place.get().frame))
    });
    let is_zoomed = Memo::new(move |_| shown.read().as_ref().is_some_and(|shown| shown.top != FrameId::ROOT));
    let findings = Memo::new(move |_| answer.read().as_ref().map(|answer| answer.findings.clone()));
    let findings_view = move || {
        view! {
            <Heading words=Words("Findings", "发现") />
            {move || findings.get().map(|findings| finding_list(screen, findings, place.get().turn))}
        }
    };
    let body = NodeRef::<Div>::new();
    use_focus(FocusTarget::Rows(Tab::Profile), body);
    view! {
        <div class="sl-view sl-profile">
            <div class="sl-view-header">
                <RunCounts facts />
                <TurnSelect />
                <MeasureSwitch
                    measure=move || place.get().measure
                    on_choose=move |measure| view.update_place(|place| place.profile.measure = measure)
                />
            </div>
            <div
                class="sl-profile-body"
                node_ref=body
                tabindex="0"
                role="group"
                aria-label=screen.words("Profile", "剖析")
                aria-busy=move || answer.read().is_none().to_string()
            >
                <ProfileExplorer shown on_zoom=move |frame| view.update_place(|place| place.profile.frame = frame)>
                    <Show when=move || is_zoomed.get() fallback=findings_view>
                        <FrameRows answer shown />
                    </Show>
                    <ProfileRemarks shown />
                </ProfileExplorer>
            </div>
        </div>
    }
    .into_any()
}

/// The largest rows of the frame that is zoomed to.
#[component]
fn FrameRows(answer: ReadSignal<Option<ProfileAnswer>>, shown: Memo<Option<ShownTree>>) -> impl IntoView {
    let screen = Screen::current();
    let ranking = Memo::new(move |_| {
        let ShownTree { top, measure, .. } = shown.get()?;
        let answer = answer.read();
        let profile = &answer.as_ref()?.profile;
        Some(untrack(|| screen.view.run.with(|run| profile.largest_rows(run, top, measure, screen.language.get()))))
    });
    let rows = move || {
        let ranking = ranking.get().filter(|ranking| !ranking.rows.is_empty())?;
        Some(view! {
            <Heading words=Words("Its rows, largest first", "相关的行，从大到小") />
            <div class="sl-parts">{ranking.rows.into_iter().map(|row| row_links(screen, row)).collect_view()}</div>
            {left_out_remark(screen, ranking.unlisted)}
        })
    };
    rows.into_any()
}

fn row_links(screen: Screen, RankedRow { name, figure, key }: RankedRow) -> impl IntoView {
    let show_in = move |tab| {
        screen.view.set_tab(tab);
        screen.view.go_to(key);
        screen.focus_rows();
    };
    view! {
        <div class="sl-part">
            <LinkButton text=name on_press=move || show_in(Tab::Trajectory) />
            <span class="sl-figure">{figure}</span>
            <Button words=Words("Show in the Waterfall", "在瀑布图中显示") icon=Icon::FitRows on_press=move || show_in(Tab::Waterfall) />
        </div>
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct TurnChoice {
    key: Key,
    name: String,
}

#[component]
fn TurnSelect() -> impl IntoView {
    let screen = Screen::current();
    let view = screen.view;
    let chosen = Memo::new(move |_| view.with_place(|place| place.profile.turn));
    let turns = Memo::new(move |_| turn_choices(view, chosen.get(), screen.language.get()));
    let choose = move |event: Event| {
        let turn = Key::from_text(&event_target_value(&event));
        view.update_place(|place| place.profile.turn = turn);
    };
    let option = move |TurnChoice { key, name }| {
        view! { <option value=key.to_string() prop:selected=move || chosen.get() == Some(key)>{name}</option> }
    };
    view! {
        <select aria-label=screen.words("Turn", "轮次") hidden=move || turns.read().len() < 2 on:change=choose>
            <option value="" prop:selected=move || chosen.get().is_none()>{screen.words("Whole run", "整次运行")}</option>
            <For each=move || turns.get() key=Clone::clone children=option />
        </select>
    }
    .into_any()
}

fn turn_choices(view: ViewState, chosen: Option<Key>, language: Language) -> Vec<TurnChoice> {
    let nearby = [chosen, view.selected.get()];
    view.run.with(|run| {
        let outline = run.outline();
        let mut turns: Vec<_> = run.index.turns().iter().rev().take(MOST_TURNS_OFFERED).copied().collect();
        turns.extend(nearby.into_iter().filter_map(|key| Some(outline[outline.find(key?)?].turn)));
        turns.sort_by_key(|turn| outline[*turn].position);
        turns.dedup();
        turns
            .into_iter()
            .map(|turn| TurnChoice { key: outline[turn].key, name: short_name(run, turn, language) })
            .collect()
    })
}
