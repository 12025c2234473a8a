//! What the header says of a run: its agent, model, date, length, failures and cost.

use super::payload::{escape_controls, one_line};
use crate::derive::Run;
use crate::derive::account::Account;
use crate::derive::cost::Prices;
use crate::derive::totals::Totals;
use crate::json::Text;
use crate::snapshot::Instant;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

const MODEL_CHARACTERS: usize = 60;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Headline {
    pub agent: String,
    /// The run's own models, the most used first.
    pub models: Vec<String>,
    pub date: Option<Instant>,
    /// The totals of the whole family.
    pub totals: Totals,
}

impl Headline {
    pub fn of(run: Run, account: &Account, prices: &Prices) -> Self {
        let about = &run.snapshot.about;
        let first_stamp = run.members(None).map(|id| run.node(id).span).find_map(|span| span.start().or(span.end()));
        Self {
            agent: if about.format == "snapshot" { String::new() } else { escape_controls(&about.format) },
            models: models_by_use(run),
            date: first_stamp.or(about.created).filter(|date| date.is_date()),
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

struct ModelUse<'a> {
    name: &'a Text,
    requests: usize,
    first_index: usize,
}

/// Of two models that are used as often, the earlier comes first.
fn models_by_use(run: Run) -> Vec<String> {
    let requests = run.members(None).filter_map(|id| run.node(id).request());
    let names = requests.map(|request| &request.model).filter(|name| !name.is_empty());
    let mut by_hash = FxHashMap::default();
    for (index, name) in names.enumerate() {
        let model = by_hash.entry(name.hash()).or_insert(ModelUse { name, requests: 0, first_index: index });
        model.requests += 1;
    }
    let mut models: Vec<ModelUse> = by_hash.into_values().collect();
    models.sort_by_key(|model| (Reverse(model.requests), model.first_index));
    models.iter().map(|model| escape_controls(&one_line(model.name, MODEL_CHARACTERS))).collect()
}
