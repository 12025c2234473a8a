//! The figures that one component shows beside its rows. Each is worked out only while it is on show.

use super::analysis::use_analysis;
use super::view_state::ViewState;
use leptos::prelude::*;
use sublane_core::derive::account::Account;
use sublane_core::derive::cost::Prices;
use sublane_core::derive::findings::ScopeAnalysis;
use sublane_core::derive::search::Filters;
use sublane_core::derive::{Key, Run};
use sublane_core::pace::Pace;
use sublane_core::phrase::Language;
use sublane_core::present::context::{Chart, conversation_at};
use sublane_core::present::diff::FileLine;
use sublane_core::present::findings::FindingLine;
use sublane_core::present::headline::Headline;
use sublane_core::present::place::Panel;
use sublane_core::present::profile::TimeProfile;
use sublane_core::present::program::{LineProfile, ProgramSource, program_at};
use sublane_core::present::ranking::Ranking;

#[derive(Clone, Copy)]
pub struct ScreenFigures {
    pub headline: Memo<Option<Headline>>,
    /// The findings of the whole session.
    pub findings: Memo<Option<Vec<FindingLine>>>,
    pub profile: ReadSignal<Option<TimeProfile>>,
    /// Ranks the rows that the filters keep.
    pub ranking: ReadSignal<Option<Ranking>>,
    pub token_chart: ReadSignal<Option<Chart>>,
    pub file_changes: ReadSignal<Option<Vec<FileLine>>>,
    /// The program that the selected row is, or is a sub-call of.
    pub program: Memo<Option<ProgramSource>>,
    /// The profile of `program`, line by line.
    pub line_profile: ReadSignal<Option<LineProfile>>,
}

impl ScreenFigures {
    pub(super) fn new(inputs: FigureInputs) -> Self {
        let program = Memo::new(move |_| inputs.inspected_program());
        let whole_run = inputs.use_whole_run_figures();
        Self {
            headline: Memo::new(move |_| whole_run.read().as_ref().map(|figures| figures.headline.clone())),
            findings: Memo::new(move |_| whole_run.read().as_ref().and_then(|figures| figures.findings.clone())),
            profile: inputs.use_profile(),
            ranking: inputs.use_ranking(),
            token_chart: inputs.use_token_chart(),
            file_changes: inputs.use_file_changes(),
            program,
            line_profile: inputs.use_line_profile(program),
        }
    }
}

/// The headline and the findings are worked out together, because they rest on one time account.
struct WholeRunFigures {
    headline: Headline,
    findings: Option<Vec<FindingLine>>,
}

#[derive(Clone, PartialEq)]
struct WholeRunQuestion {
    prices: Prices,
    /// `None` if no findings are wanted.
    findings_language: Option<Language>,
}

impl WholeRunFigures {
    async fn of(run: Run<'_>, question: &WholeRunQuestion, pace: &Pace<'_>) -> Self {
        let Some(language) = question.findings_language else {
            let account = Account::paced(run, None, pace).await;
            return Self { headline: Headline::of(run, &account, &question.prices), findings: None };
        };
        let study = ScopeAnalysis::of(run, None, pace).await;
        let findings = FindingLine::all_of(run, &study, language, pace).await;
        pace.pause_if_due().await;
        Self { headline: Headline::of(run, &study.account, &question.prices), findings: Some(findings) }
    }
}

#[derive(Clone, PartialEq)]
struct ScopedQuestion {
    /// The turn, call or conversation that the figures are of. `None` is the run itself.
    scope: Option<Key>,
    prices: Prices,
    language: Language,
}

#[derive(Clone, PartialEq)]
struct RankingQuestion {
    filters: Filters,
    language: Language,
}

/// What decides which figures a component needs.
#[derive(Clone, Copy)]
pub(super) struct FigureInputs {
    pub view: ViewState,
    pub language: Memo<Language>,
    pub has_panels: bool,
}

impl FigureInputs {
    fn is_open(self, panel: Panel) -> bool {
        self.has_panels && self.view.panel.get() == Some(panel)
    }

    fn inspected_program(self) -> Option<ProgramSource> {
        let selected = self.view.selected.get();
        let inspected = if selected.is_some() && self.is_open(Panel::Inspector) { selected } else { None };
        self.view.run.with_node(inspected, program_at).flatten()
    }

    fn selected_conversation(self) -> Option<Key> {
        self.view.run.with_node(self.view.selected.get(), |run, id| {
            let conversation = conversation_at(run, id)?;
            Some(run.outline()[conversation].key)
        })?
    }

    fn question_about(self, scope: Option<Key>) -> ScopedQuestion {
        ScopedQuestion { scope, prices: self.view.prices.get(), language: self.language.get() }
    }

    fn use_whole_run_figures(self) -> ReadSignal<Option<WholeRunFigures>> {
        let question = move || {
            let prices = self.view.prices.get();
            let findings_language = self.has_panels.then(|| self.language.get());
            Some(WholeRunQuestion { prices, findings_language })
        };
        use_analysis(self.view.run, question, async |run, question, pace| {
            WholeRunFigures::of(run, question, pace).await
        })
    }

    fn use_profile(self) -> ReadSignal<Option<TimeProfile>> {
        let question = move || {
            let is_needed = self.is_open(Panel::Time) || (self.has_panels && self.view.filters.read().on_chain);
            if !is_needed {
                return None;
            }
            let scope = self.view.with_place(|place| place.scope);
            Some(self.question_about(scope))
        };
        use_analysis(self.view.run, question, async |run, question, pace| {
            TimeProfile::of(run, question.scope, &question.prices, question.language, pace).await
        })
    }

    fn use_ranking(self) -> ReadSignal<Option<Ranking>> {
        let question = move || {
            let is_needed = self.is_open(Panel::Time) && self.view.is_filtering.get();
            is_needed.then(|| RankingQuestion { filters: self.view.filters.get(), language: self.language.get() })
        };
        use_analysis(self.view.run, question, async |run, question, pace| {
            Ranking::of(run, &question.filters, question.language, pace).await
        })
    }

    fn use_token_chart(self) -> ReadSignal<Option<Chart>> {
        let question = move || self.is_open(Panel::Tokens).then(|| self.question_about(self.selected_conversation()));
        use_analysis(self.view.run, question, async |run, question, pace| {
            Chart::of(run, question.scope, &question.prices, question.language, pace).await
        })
    }

    fn use_file_changes(self) -> ReadSignal<Option<Vec<FileLine>>> {
        let question = move || self.is_open(Panel::Changes).then_some(());
        use_analysis(self.view.run, question, async |run, (), pace| FileLine::all_of(run, pace).await)
    }

    fn use_line_profile(self, program: Memo<Option<ProgramSource>>) -> ReadSignal<Option<LineProfile>> {
        let program_call = move || program.read().as_ref().map(|program| program.call);
        use_analysis(self.view.run, program_call, async |run, call, pace| LineProfile::of(run, *call, pace).await)
    }
}
