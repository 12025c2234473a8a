//! What the header says of a run: its agent, model, date, length, failures and cost.

use super::payload::{inert, one_line};
use crate::derive::Run;
use crate::derive::account::Account;
use crate::derive::cost::Prices;
use crate::derive::totals::Totals;
use crate::snapshot::Instant;
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Headline {
    pub agent: String,
    /// Its own models, the most used first.
    pub models: Vec<String>,
    pub date: Option<Instant>,
    /// The family's.
    pub totals: Totals,
}

impl Headline {
    pub fn of(run: Run, account: &Account, prices: &Prices) -> Self {
        let mut uses = FxHashMap::default();
        let models =
            run.members(None).filter_map(|id| Some(&run.node(id).request()?.model)).filter(|model| !model.is_empty());
        for (place, model) in models.enumerate() {
            uses.entry(model.hash()).or_insert((0, place, model)).0 += 1;
        }
        let mut uses: Vec<_> = uses.into_values().collect();
        uses.sort_by_key(|(count, first, _)| (std::cmp::Reverse(*count), *first));
        let first_stamp = || run.members(None).find_map(|id| run.node(id).span.start().or(run.node(id).span.end()));
        Self {
            agent: Some(inert(&run.snapshot.about.format)).filter(|format| format != "snapshot").unwrap_or_default(),
            models: uses.into_iter().map(|(_, _, model)| inert(&one_line(model, 60))).collect(),
            date: first_stamp().or(run.snapshot.about.created).filter(|date| date.is_date()),
            totals: Totals::of_family(run, None, account, prices),
        }
    }

    /// `model-a`, or `model-a +2`.
    pub fn model(&self) -> String {
        match &self.models[..] {
            [] => String::new(),
            [only] => only.clone(),
            [first, rest @ ..] => format!("{first} +{}", rest.len()),
        }
    }
}
