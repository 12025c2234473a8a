//! A comparison of two runs, with what each was given.

pub mod limit;
pub mod sheet;
pub mod writing;

use super::label::Label;
use super::overview::listed_title;
use super::payload::inert;
use crate::derive::Run;
use crate::derive::compare::{Aligned, Alignment, Amount, Change, Digest, Measure};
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
            Self::Model => {
                let mut names: Vec<_> = by_model(run, None).into_iter().map(|model| model.tally.name).collect();
                names.retain(|name| !name.is_empty());
                names.sort();
                names.join(", ")
            }
            Self::Prompt => {
                let prompts = run.members(None).filter_map(|id| match &run.node(id).body {
                    Body::Message(message) if message.role == Role::User => Some(&message.parts),
                    _ => None,
                });
                prompts.flatten().map(Text::to_string).collect::<Vec<_>>().join("\n")
            }
            Self::SystemPrompt => {
                let first = about.setups.iter().find(|setup| setup.kind == SetupKind::System);
                first.map(|setup| setup.text.to_string()).unwrap_or_default()
            }
        }
    }
}

/// One of the two runs.
pub struct Side {
    pub title: String,
    /// Two runs of one task have the same title.
    pub date: Option<Instant>,
    pub digest: Digest,
    /// In the order of [`Given::ALL`].
    given: [String; 4],
}

impl Side {
    pub async fn of(run: Run<'_>, prices: &Prices, pace: &Pace<'_>) -> Arc<Self> {
        // Without an edit's counts of lines: two edits of one file are the same call.
        let label = |id| Label { changed: None, ..Label::of(run, id) }.after("");
        Arc::new(Self {
            title: inert(&listed_title(run.snapshot).unwrap_or_default()),
            date: run.members(None).find_map(|id| run.node(id).span.start()).filter(|start| start.is_date()),
            digest: Digest::of(run, prices, label, pace).await,
            given: Given::ALL.map(|given| given.text(run)),
        })
    }
}

pub struct Comparison {
    /// The base, then the other.
    pub sides: [Arc<Side>; 2],
    pub alignment: Alignment,
}

impl Comparison {
    pub async fn of(sides: [Arc<Side>; 2], pace: &Pace<'_>) -> Self {
        let alignment = Alignment::of([&sides[0].digest, &sides[1].digest], pace).await;
        Self { sides, alignment }
    }

    pub fn digests(&self) -> [&Digest; 2] {
        self.sides.each_ref().map(|side| &side.digest)
    }

    pub fn change(&self, figure: impl Fn(&Digest) -> Option<Amount>) -> Change {
        Change(self.digests().map(figure))
    }

    pub fn total(&self, measure: Measure) -> Change {
        self.change(|run| measure.of(&run.totals))
    }

    pub fn row(&self, place: usize) -> Aligned<'_> {
        self.alignment.row(self.digests(), place)
    }

    /// What the runs were not given alike.
    pub fn differences(&self) -> impl Iterator<Item = (Given, [&str; 2])> {
        let texts = |given| (given, self.sides.each_ref().map(|side| &side.given[given as usize][..]));
        Given::ALL.into_iter().map(texts).filter(|(_, [base, other])| base != other)
    }

    /// The longest call of either run in nanoseconds, which every bar is measured against.
    pub fn scale(&self) -> f64 {
        let times = self.digests().into_iter().flat_map(|digest| &digest.calls).filter_map(|call| call.time);
        times.map(|time| time.value.nanoseconds()).fold(1, i64::max) as f64
    }
}
