//! What the selected call or message cost to write, and to carry in the context.

use crate::state::Screen;
use crate::state::analysis::use_analysis;
use leptos::prelude::*;
use sublane_core::derive::profile::Profile;
use sublane_core::phrase::Words;
use sublane_core::present::profile::run::{RowCost, RunProfile};
use sublane_core::snapshot::{Body, Node};

#[component]
pub(super) fn SelectedRowCost() -> impl IntoView {
    let screen = Screen::current();
    let view = screen.view;
    // A request's own figures are among its facts.
    let is_content = Memo::new(move |_| {
        let has_own_cost =
            |node: &Node| matches!(node.body, Body::Call(_) | Body::Message(_) | Body::Note(_)) && !node.asks_model();
        view.run.with_node(view.selected.get(), |run, id| has_own_cost(run.node(id))).unwrap_or(false)
    });
    let profile = use_analysis(
        view.run,
        move || is_content.get().then(|| view.prices.get()),
        async |run, prices, pace| RunProfile::of(run, Profile::of(run, None, prices, pace).await, pace).await,
    );
    let cost = Memo::new(move |_| {
        let row = view.selected.get().filter(|_| is_content.get())?;
        profile.read().as_ref()?.cost_of(row, screen.language.get())
    });
    let fact =
        move |words: Words, value: Option<String>| Some(view! { <dt>{screen.say(words)}</dt> <dd>{value?}</dd> });
    move || {
        let RowCost { to_write, to_carry } = cost.get()?;
        Some(view! {
            <dl class="sl-facts sl-row-cost">
                {fact(Words("Cost to write", "生成费用"), to_write)}
                {fact(Words("Cost to carry", "携带费用"), to_carry)}
            </dl>
        })
    }
}
