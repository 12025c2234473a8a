//! A comparison of two runs, which takes the whole page.

mod calls;
mod pair;

use crate::page::page_state::{PagePart, PageState};
use leptos::html::Div;
use leptos::prelude::*;
use pair::Pair;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::state::timing::local_zone;
use sublane::view::browser::use_focus_request;
use sublane::view::controls::{Button, Icon};
use sublane::view::panel::Diffs;
use sublane_core::names::name_of;
use sublane_core::phrase::Words;
use sublane_core::present::comparison::Comparison;
use sublane_core::present::comparison::sheet::{CHANGE, Line, SIDES, Sheet};
use sublane_core::present::date;
use sublane_core::read::edits::Edit;

#[component]
pub(super) fn ComparisonPage(arrive: Callback<()>) -> impl IntoView {
    let screen = Screen::current();
    let pair = Pair::new(screen, arrive);
    let scroller = NodeRef::<Div>::new();
    use_focus_request(PageState::current().focus, PagePart::Comparison, scroller);
    let title = move |side: usize| {
        let title = move || {
            let run = pair.comparison.get()?.ok()?.sides[side].clone();
            let date = run.date.map(|date| format!("{} · ", date::minute(date, local_zone)));
            Some(date.unwrap_or_default() + &run.title)
        };
        view! { <p data-side=side><b>{screen.label(SIDES[side])}</b> " " {title}</p> }
    };
    let body = move || match pair.comparison.get() {
        None => view! { <p role="status">{screen.words("Comparing…", "正在比较…")}</p> }.into_any(),
        Some(Err(error)) => {
            view! { <p role="alert">{error.message.say(screen.language.get()).to_string()}</p> }.into_any()
        }
        Some(Ok(comparison)) => {
            (summary(screen, &comparison), view! { <calls::Calls pair comparison scroller /> }).into_any()
        }
    };
    let name = screen.words("Comparison", "比较");
    view! {
        <div class="sl-root sl-comparison">
            <div class="sl-compared-runs">
                <div>{[0, 1].map(title)}</div>
                <Show when=move || pair.own_id().is_some()>
                    <Button words=Words("Swap", "互换") on_press=move || pair.swap() />
                </Show>
                <Button words=Words("Close the comparison", "关闭比较") icon=Icon::Close on_press=move || pair.close() />
            </div>
            <div class="sl-compared" node_ref=scroller role="region" tabindex="0" aria-label=name>{body}</div>
        </div>
    }
    .into_any()
}

fn summary(screen: Screen, comparison: &Arc<Comparison>) -> impl IntoView + use<> {
    let language = screen.language.get();
    let Sheet { tables, differences, remarks } = Sheet::of(comparison, language);
    let line = |Line { name, detail, figures, change, direction }| {
        view! {
            <tr>
                <th scope="row">{name} " " <span class="sl-doubt">{detail}</span></th>
                {figures.map(|figure| view! { <td>{figure}</td> })}
                <td data-direction=name_of(direction)>{change}</td>
            </tr>
        }
    };
    let table = |(name, lines): (&'static str, Vec<Line>)| {
        let heads = [name, SIDES[0].say(language), SIDES[1].say(language), CHANGE.say(language)];
        (!lines.is_empty()).then(|| {
            view! {
                <table aria-label=name>
                    <thead><tr>{heads.map(|head| view! { <th scope="col">{head}</th> })}</tr></thead>
                    <tbody>{lines.into_iter().map(line).collect::<Vec<_>>()}</tbody>
                </table>
            }
        })
    };
    let difference = |((name, [base, other]), (_, [old, new])): ((&'static str, [String; 2]), (_, [&str; 2]))| {
        let is_open = RwSignal::new(false);
        let edit = Edit { old: old.into(), new: new.into(), ..Edit::default() };
        let is_cut = !old.is_empty() && !new.is_empty() && (base != old || other != new);
        view! {
            <div class="sl-given">
                <b>{name}</b>
                <p data-side="0"><span class="sl-unseen">{SIDES[0].say(language)} " "</span><bdi>{base}</bdi></p>
                <p data-side="1"><span class="sl-unseen">{SIDES[1].say(language)} " "</span><bdi>{other}</bdi></p>
                {is_cut.then(|| view! {
                    <Button words=Words("All differences", "全部差异") look="sl-link" pressed=is_open on_press=move || is_open.update(|is| *is = !*is) />
                })}
                <div>{move || is_open.get().then(|| view! { <Diffs edits=vec![edit.clone()] /> })}</div>
            </div>
        }
    };
    view! {
        <div class="sl-compared-sums">{tables.map(table)}</div>
        {differences.into_iter().zip(comparison.differences()).map(difference).collect::<Vec<_>>()}
        <p class="sl-doubt">{remarks.join(" ")}</p>
    }
}
