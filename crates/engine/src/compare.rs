//! Comparison, for the npm package and its command.

use crate::open_log::OpenLog;
use crate::prices::PriceTable;
use crate::wording::Wording;
use std::sync::Arc;
use sublane_core::export::comparison::json;
use sublane_core::names::from_name;
use sublane_core::pace::run_without_pauses;
use sublane_core::present::comparison::limit::{self, Limit};
use sublane_core::present::comparison::writing::write;
use sublane_core::present::comparison::{Comparison, ComparisonSide};
use wasm_bindgen::prelude::*;

/// What a comparison keeps of one run.
#[wasm_bindgen]
pub struct ComparedRun(Arc<ComparisonSide>);

#[wasm_bindgen]
impl ComparedRun {
    #[wasm_bindgen(constructor)]
    pub fn new(log: &OpenLog, prices: &PriceTable) -> Self {
        Self(run_without_pauses(async |pace| ComparisonSide::of(log.run(), &prices.0, pace).await))
    }
}

/// The comparison of two runs.
#[wasm_bindgen]
pub struct Compared(Comparison);

#[wasm_bindgen]
impl Compared {
    #[wasm_bindgen(constructor)]
    pub fn new(base: &ComparedRun, other: &ComparedRun) -> Self {
        let sides = [base.0.clone(), other.0.clone()];
        Self(run_without_pauses(async |pace| Comparison::of(sides, pace).await))
    }

    /// As JSON.
    pub fn data(&self) -> Result<String, JsError> {
        Ok(json(&self.0)?)
    }

    /// As text or Markdown, in which the runs go by these names.
    pub fn text(&self, base_name: String, other_name: String, wording: &Wording) -> String {
        write(&self.0, [base_name, other_name], wording.comparison_format(), wording.language())
    }

    /// Whether `time`, `tokens`, `cost` or `failures` grew by more than a percentage.
    pub fn judge(&self, measure: &str, percent: f64, wording: &Wording) -> Result<Judgement, JsError> {
        Ok(limit_of(measure, percent)?.judge_pair(&self.0, wording.spoken_language()).into())
    }
}

pub(crate) fn limit_of(measure: &str, percent: f64) -> Result<Limit, JsError> {
    let measure = from_name(measure).ok_or_else(|| JsError::new(&format!("There is no figure {measure}.")))?;
    Ok(Limit { measure, percent })
}

/// Whether a comparison is within a limit, and why.
#[wasm_bindgen(getter_with_clone)]
pub struct Judgement {
    /// The command's exit status.
    #[wasm_bindgen(readonly)]
    pub status: u8,
    #[wasm_bindgen(readonly)]
    pub explanation: String,
}

impl From<limit::Judgement> for Judgement {
    fn from(judgement: limit::Judgement) -> Self {
        Self { status: judgement.verdict as u8, explanation: judgement.explanation }
    }
}
