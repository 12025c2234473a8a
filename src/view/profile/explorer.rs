//! What the profile of a run and that of many sessions share: the measure, the way back out, the graph and the table.

use super::flame::FlameGraph;
use super::shown::ShownTree;
use super::table::ProfileTable;
use crate::state::Screen;
use crate::view::controls::Button;
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use sublane_core::derive::profile::{FrameId, FrameKey, ProfileMeasure};
use sublane_core::phrase::Words;
use sublane_core::present::money;
use sublane_core::present::profile::{measure_label, nothing_measured, rate_lines};
use sublane_core::present::totals::why_not_whole;

const ABOUT_ESTIMATES: Words = Words(
    "A striped part is a share of something that was measured only as a whole.",
    "带条纹的部分是对整体实测值的估计分摊。",
);

#[component]
pub fn MeasureSwitch(
    #[prop(into)] measure: Signal<ProfileMeasure>,
    #[prop(into)] on_choose: Callback<ProfileMeasure>,
) -> impl IntoView {
    let button = move |choice: ProfileMeasure| {
        view! { <Button words=measure_label(choice) pressed=move || measure.get() == choice on_press=move || on_choose.run(choice) /> }
    };
    view! {
        <div class="sl-segments" role="group" aria-label=Screen::current().words("Measure", "指标")>
            {ProfileMeasure::ALL.map(button)}
        </div>
    }
    .into_any()
}

/// The children stand beside the table.
#[component]
pub fn ProfileExplorer(
    shown: Memo<Option<ShownTree>>,
    #[prop(into)] on_zoom: Callback<FrameKey>,
    children: ChildrenFn,
) -> impl IntoView {
    let screen = Screen::current();
    let empty_measure =
        Memo::new(move |_| shown.read().as_ref().filter(|shown| shown.is_empty()).map(|shown| shown.measure));
    let has_tree = move || shown.read().is_some() && empty_measure.get().is_none();
    let no_tree = move || {
        empty_measure.get().map(|measure| view! { <p class="sl-remark">{screen.say(nothing_measured(measure))}</p> })
    };
    let zoom_out_by_key = move |event: KeyboardEvent| {
        let parent =
            shown.read().as_ref().and_then(|shown| Some(shown.tree.frames[shown.tree.frames[shown.top].parent?].key));
        if let Some(parent) = parent.filter(|_| event.key() == "Backspace") {
            event.prevent_default();
            on_zoom.run(parent);
        }
    };
    let body = NodeRef::<leptos::html::Div>::new();
    // What was pressed is gone after a zoom, so the focus stays on what holds it.
    let zoom = Callback::new(move |key| {
        if let Some(body) = body.get() {
            let options = web_sys::FocusOptions::new();
            options.set_prevent_scroll(true);
            let _ = body.focus_with_options(&options);
        }
        on_zoom.run(key);
    });
    view! {
        <div class="sl-explorer" node_ref=body tabindex="-1" on:keydown=zoom_out_by_key>
            <Show when=has_tree fallback=no_tree>
                <WayBack shown zoom />
                <FlameGraph shown zoom />
                <div class="sl-profile-columns">
                    <ProfileTable shown zoom />
                    <div class="sl-profile-side">{children()}</div>
                </div>
            </Show>
        </div>
    }
    .into_any()
}

/// The frames from the root to the one that is zoomed to.
#[component]
fn WayBack(shown: Memo<Option<ShownTree>>, zoom: Callback<FrameKey>) -> impl IntoView {
    let screen = Screen::current();
    let steps = move || {
        let shown = shown.get()?;
        let step = |frame: FrameId| {
            let key = shown.tree.frames[frame].key;
            view! {
                <button type="button" class="sl-link" aria-current=(frame == shown.top).then_some("location") on:click=move |_| zoom.run(key)>
                    {shown.name_of(frame, screen.language.get())}
                </button>
            }
        };
        let mut steps: Vec<_> = shown.tree.frames.outwards(shown.top).map(step).collect();
        steps.reverse();
        Some(view! { {steps} <span class="sl-figure" aria-live="polite">{shown.top_figure()}</span> })
    };
    view! { <div class="sl-way-back">{steps}</div> }.into_any()
}

/// The split by rate, and what the figures rest on or lack.
#[component]
pub fn ProfileRemarks(shown: Memo<Option<ShownTree>>) -> impl IntoView {
    let screen = Screen::current();
    move || {
        let ShownTree { totals, measure, .. } = shown.get()?;
        let language = screen.language.get();
        let mut remarks = vec![rate_lines(&totals, measure, language).join(" · ")];
        remarks.extend(
            (measure == ProfileMeasure::Cost).then(|| money::basis(&totals, &screen.view.prices.read(), language)),
        );
        remarks.extend(why_not_whole(&totals, language));
        remarks.retain(|remark| !remark.is_empty());
        Some(view! {
            <div class="sl-profile-remarks">
                {remarks.into_iter().map(|remark| view! { <p class="sl-remark">{remark}</p> }).collect_view()}
                <p class="sl-remark sl-about-stripes">{ABOUT_ESTIMATES.say(language)}</p>
            </div>
        })
    }
}
