//! The figures that the viewer shows beside its rows. Each is worked out only while it is on show.

use super::analysis::use_analysis;
use super::screen::Screen;
use leptos::prelude::*;
use sublane_core::derive::cost::Prices;
use sublane_core::derive::findings::Diagnosis;
use sublane_core::derive::{Key, Run};
use sublane_core::pace::Pace;
use sublane_core::phrase::Language;
use sublane_core::present::findings::FindingLine;
use sublane_core::present::headline::Headline;
use sublane_core::present::place::Panel;
use sublane_core::present::time_figures::TimeFigures;

/// The figures that several parts of the viewer share. A panel works out its own.
#[derive(Clone, Copy)]
pub struct ViewerFigures {
    pub headline: Memo<Option<Headline>>,
    /// The findings of the whole session.
    pub findings: Memo<Option<Vec<FindingLine>>>,
    pub time: ReadSignal<Option<TimeFigures>>,
}

impl ViewerFigures {
    pub(super) fn new(screen: Screen) -> Self {
        let question = move || Some(ScopedQuestion::about(None, screen));
        let whole_run = use_analysis(screen.view.run, question, async |run, question, pace| {
            WholeRunFigures::of(run, question, pace).await
        });
        let time = use_time_figures(screen);
        Effect::new(move || {
            let chain = time.read().as_ref().filter(|time| time.has_overlap).map(|time| time.chain.clone());
            screen.chain.set(chain.unwrap_or_default());
        });
        Self {
            headline: Memo::new(move |_| whole_run.read().as_ref().map(|figures| figures.headline.clone())),
            findings: Memo::new(move |_| whole_run.read().as_ref().map(|figures| figures.findings.clone())),
            time,
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct ScopedQuestion {
    /// The turn, call or conversation that the figures are of. `None` is the run itself.
    pub scope: Option<Key>,
    pub prices: Prices,
    pub language: Language,
}

impl ScopedQuestion {
    pub fn about(scope: Option<Key>, screen: Screen) -> Self {
        Self { scope, prices: screen.view.prices.get(), language: screen.language.get() }
    }
}

/// The headline and the findings are worked out together, because they rest on one time account.
struct WholeRunFigures {
    headline: Headline,
    findings: Vec<FindingLine>,
}

impl WholeRunFigures {
    async fn of(run: Run<'_>, question: &ScopedQuestion, pace: &Pace<'_>) -> Self {
        let diagnosis = Diagnosis::of(run, None, &question.prices, pace).await;
        let findings = FindingLine::all_of(run, &diagnosis, question.language);
        pace.pause_if_due().await;
        Self { headline: Headline::of(run, &diagnosis.profile.account, &question.prices), findings }
    }
}

fn use_time_figures(screen: Screen) -> ReadSignal<Option<TimeFigures>> {
    let view = screen.view;
    let question = move || {
        let is_needed = view.panel.get() == Some(Panel::Time) || view.filters.read().on_chain;
        if !is_needed {
            return None;
        }
        let scope = view.with_place(|place| place.scope);
        Some(ScopedQuestion::about(scope, screen))
    };
    use_analysis(view.run, question, async |run, question, pace| {
        TimeFigures::of(run, question.scope, &question.prices, question.language, pace).await
    })
}
