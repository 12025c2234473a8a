//! The top of a comparison: its tables of totals, and what the two runs were not given alike.

use super::runs::{BASE_SIDE, OTHER_SIDE};
use leptos::prelude::*;
use sublane::view::controls::Button;
use sublane::view::panel::Diffs;
use sublane_core::names::name_of;
use sublane_core::phrase::{Language, Words};
use sublane_core::present::comparison::Comparison;
use sublane_core::present::comparison::sheet::{CHANGE, ComparisonLine, ComparisonText, SIDES};
use sublane_core::read::edits::Edit;

pub(super) fn summary_view(comparison: &Comparison, language: Language) -> impl IntoView + use<> {
    let sheet = ComparisonText::of(comparison, language);
    let tables = sheet.tables.map(|table| totals_table(table.heading, table.lines, language));
    let mut differences = Vec::new();
    for (difference, (_, full_texts)) in sheet.differences.into_iter().zip(comparison.differences()) {
        differences.push(difference_view(difference.name, difference.excerpts, full_texts, language));
    }
    view! {
        <div class="sl-compared-sums">{tables}</div>
        {differences}
        <p class="sl-doubt">{sheet.remarks.join(" ")}</p>
    }
}

/// `None` if there are no lines.
fn totals_table(name: &'static str, lines: Vec<ComparisonLine>, language: Language) -> Option<impl IntoView + use<>> {
    if lines.is_empty() {
        return None;
    }
    let headings = [name, SIDES[BASE_SIDE].say(language), SIDES[OTHER_SIDE].say(language), CHANGE.say(language)];
    let headings = headings.map(|heading| view! { <th scope="col">{heading}</th> });
    Some(view! {
        <table aria-label=name>
            <thead><tr>{headings}</tr></thead>
            <tbody>{lines.into_iter().map(totals_row).collect_view()}</tbody>
        </table>
    })
}

fn totals_row(line: ComparisonLine) -> impl IntoView {
    let ComparisonLine { name, detail, figures, change, direction } = line;
    view! {
        <tr>
            <th scope="row">{name} " " <span class="sl-doubt">{detail}</span></th>
            {figures.map(|figure| view! { <td>{figure}</td> })}
            <td data-direction=name_of(direction)>{change}</td>
        </tr>
    }
}

/// Each run's excerpt of something that differs, such as the prompt. If either is cut short, a button shows the diff.
fn difference_view(
    name: &'static str,
    excerpts: [String; 2],
    full_texts: [&str; 2],
    language: Language,
) -> impl IntoView + use<> {
    let [base_excerpt, other_excerpt] = excerpts;
    let [base_text, other_text] = full_texts;
    let has_both_texts = !base_text.is_empty() && !other_text.is_empty();
    let is_cut_short = base_excerpt != base_text || other_excerpt != other_text;

    let is_open = RwSignal::new(false);
    let toggle = move || is_open.update(|is_open| *is_open = !*is_open);
    let button = (has_both_texts && is_cut_short).then(|| {
        view! { <Button words=Words("All differences", "全部差异") class="sl-link" pressed=is_open on_press=toggle /> }
    });
    let edit = Edit { old: base_text.into(), new: other_text.into(), ..Edit::default() };
    let diff = move || is_open.get().then(|| view! { <Diffs edits=vec![edit.clone()] /> });
    view! {
        <div class="sl-given">
            <b>{name}</b>
            <p data-side="0">
                <span class="sl-unseen">{SIDES[BASE_SIDE].say(language)} " "</span>
                <bdi>{base_excerpt}</bdi>
            </p>
            <p data-side="1">
                <span class="sl-unseen">{SIDES[OTHER_SIDE].say(language)} " "</span>
                <bdi>{other_excerpt}</bdi>
            </p>
            {button}
            <div>{diff}</div>
        </div>
    }
}
