//! The figures that one component shows beside its rows. Each is worked out only while it is on show.

use super::analysis::analysed;
use super::view_state::ViewState;
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::derive::account::Account;
use sublane_core::derive::findings::Study;
use sublane_core::json::Text;
use sublane_core::phrase::Language;
use sublane_core::present::context::{Chart, conversation_at};
use sublane_core::present::diff::FileLine;
use sublane_core::present::findings::FindingLine;
use sublane_core::present::headline::Headline;
use sublane_core::present::place::Panel;
use sublane_core::present::profile::Profile;
use sublane_core::present::program::{LineProfile, program_at};
use sublane_core::present::ranking::Ranking;

#[derive(Clone, Copy)]
pub struct Studies {
    pub headline: Memo<Option<Headline>>,
    /// The whole session's.
    pub findings: Memo<Option<Vec<FindingLine>>>,
    pub profile: ReadSignal<Option<Profile>>,
    /// The rows that the filters keep.
    pub ranking: ReadSignal<Option<Ranking>>,
    pub chart: ReadSignal<Option<Chart>>,
    pub changes: ReadSignal<Option<Vec<FileLine>>>,
    /// The program that the selected row is, or is a sub-call of.
    pub program: Memo<Option<(Key, Text)>>,
    pub lines: ReadSignal<Option<LineProfile>>,
}

impl Studies {
    pub(super) fn new(view: ViewState, language: Memo<Language>, has_panels: bool) -> Self {
        let run = view.run;
        let is_open = move |panel| has_panels && view.panel.get() == Some(panel);
        let program =
            Memo::new(move |_| run.with_node(view.selected.get().filter(|_| is_open(Panel::Inspector)), program_at)?);
        let speaker =
            move || run.with_node(view.selected.get(), |run, id| Some(run.outline()[conversation_at(run, id)?].key))?;
        // The headline and the findings rest on one time account.
        let whole = analysed(
            run,
            move || Some((view.prices.get(), has_panels.then(|| language.get()))),
            async |run, (prices, language), pace| {
                let Some(language) = language else {
                    return (Headline::of(run, &Account::paced(run, None, pace).await, prices), None);
                };
                let study = Study::of(run, None, pace).await;
                let findings = FindingLine::all_of(run, &study, *language, pace).await;
                pace.breathe().await;
                (Headline::of(run, &study.account, prices), Some(findings))
            },
        );
        Self {
            headline: Memo::new(move |_| Some(whole.read().as_ref()?.0.clone())),
            findings: Memo::new(move |_| whole.read().as_ref()?.1.clone()),
            profile: analysed(
                run,
                move || {
                    let is_wanted = is_open(Panel::Time) || (has_panels && view.filters.read().on_chain);
                    is_wanted.then(|| (view.with_place(|place| place.scope), view.prices.get(), language.get()))
                },
                async |run, (scope, prices, language), pace| Profile::of(run, *scope, prices, *language, pace).await,
            ),
            ranking: analysed(
                run,
                move || (is_open(Panel::Time) && view.is_filtering.get()).then(|| (view.filters.get(), language.get())),
                async |run, (filters, language), pace| Ranking::of(run, filters, *language, pace).await,
            ),
            chart: analysed(
                run,
                move || is_open(Panel::Tokens).then(|| (speaker(), view.prices.get(), language.get())),
                async |run, (speaker, prices, language), pace| Chart::of(run, *speaker, prices, *language, pace).await,
            ),
            changes: analysed(
                run,
                move || is_open(Panel::Changes).then_some(()),
                async |run, (), pace| FileLine::all_of(run, pace).await,
            ),
            program,
            lines: analysed(
                run,
                move || Some(program.read().as_ref()?.0),
                async |run, key, pace| LineProfile::of(run, *key, pace).await,
            ),
        }
    }
}
