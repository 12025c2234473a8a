//! A comparison of two runs, with what each was given.

pub mod group_writing;
pub mod groups;
pub mod limit;
mod lines;
pub mod sheet;
pub mod writing;

use super::label::Label;
use super::overview::listed_title;
use super::payload::escape_controls;
use crate::derive::Run;
use crate::derive::compare::{Alignment, AmountChange, CallPair, ComparedAmount, Measure, RunDigest};
use crate::derive::cost::Prices;
use crate::derive::models::by_model;
use crate::json::Text;
use crate::pace::Pace;
use crate::snapshot::{Body, Instant, Role, SetupKind};
use serde::Serialize;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Given {
    Agent,
    Model,
    Prompt,
    SystemPrompt,
}

impl Given {
    const ALL: [Self; 4] = [Self::Agent, Self::Model, Self::Prompt, Self::SystemPrompt];

    /// Empty if the log does not say.
    fn text(self, run: Run) -> String {
        let about = &run.snapshot.about;
        match self {
            Self::Agent if about.format == "snapshot" => String::new(),
            Self::Agent => about.format.clone(),
            Self::Model => model_names(run),
            Self::Prompt => prompts(run),
            Self::SystemPrompt => {
                let first = about.setups.iter().find(|setup| setup.kind == SetupKind::System);
                first.map(|setup| setup.text.to_string()).unwrap_or_default()
            }
        }
    }
}

fn model_names(run: Run) -> String {
    let mut names: Vec<_> = by_model(run, None).into_iter().map(|model| model.tally.name).collect();
    names.retain(|name| !name.is_empty());
    names.sort();
    names.join(", ")
}

fn prompts(run: Run) -> String {
    let mut parts = Vec::new();
    for id in run.members(None) {
        if let Body::Message(message) = &run.node(id).body
            && message.role == Role::User
        {
            parts.extend(message.parts.iter().map(Text::to_string));
        }
    }
    parts.join("\n")
}

/// One of the two runs.
pub struct ComparisonSide {
    pub title: String,
    /// Tells apart two runs of one task, which have the same title.
    pub date: Option<Instant>,
    pub digest: RunDigest,
    /// What the run was given, in the order of [`Given::ALL`].
    given_texts: [String; 4],
}

impl ComparisonSide {
    pub async fn of(run: Run<'_>, prices: &Prices, pace: &Pace<'_>) -> Arc<Self> {
        // An edit's counts of lines are left out, so that two edits of one file are the same call.
        let label = |id| Label { changed: None, ..Label::of(run, id) }.line_after("");
        let first_start = run.members(None).find_map(|id| run.node(id).span.start());
        Arc::new(Self {
            title: escape_controls(&listed_title(run.snapshot).unwrap_or_default()),
            date: first_start.filter(|start| start.is_date()),
            digest: RunDigest::of(run, prices, label, pace).await,
            given_texts: Given::ALL.map(|given| given.text(run)),
        })
    }
}

pub struct Comparison {
    /// The base, then the other.
    pub sides: [Arc<ComparisonSide>; 2],
    pub alignment: Alignment,
}

impl Comparison {
    pub async fn of(sides: [Arc<ComparisonSide>; 2], pace: &Pace<'_>) -> Self {
        let [base, other] = &sides;
        let alignment = Alignment::of([&base.digest, &other.digest], pace).await;
        Self { sides, alignment }
    }

    pub fn digests(&self) -> [&RunDigest; 2] {
        self.sides.each_ref().map(|side| &side.digest)
    }

    pub fn change(&self, figure: impl Fn(&RunDigest) -> Option<ComparedAmount>) -> AmountChange {
        AmountChange(self.digests().map(figure))
    }

    pub fn total(&self, measure: Measure) -> AmountChange {
        self.change(|run| measure.of(&run.totals))
    }

    pub fn row(&self, index: usize) -> CallPair<'_> {
        self.alignment.row(self.digests(), index)
    }

    /// Each thing that the runs were given differently, with both texts.
    pub fn differences(&self) -> impl Iterator<Item = (Given, [&str; 2])> {
        Given::ALL.into_iter().filter_map(|given| {
            let [base, other] = self.sides.each_ref().map(|side| side.given_texts[given as usize].as_str());
            (base != other).then_some((given, [base, other]))
        })
    }

    /// The longest call of either run in nanoseconds, which every bar is measured against.
    pub fn longest_call(&self) -> f64 {
        let times = self.digests().into_iter().flat_map(|digest| &digest.calls).filter_map(|call| call.time);
        times.map(|time| time.value.nanoseconds()).fold(1, i64::max) as f64
    }
}
