//! Comparison, for the npm package and its command.

use crate::open_log::OpenLog;
use crate::prices::PriceTable;
use crate::wording::Wording;
use std::sync::Arc;
use sublane_core::derive::{Index, Run};
use sublane_core::export::comparison::json;
use sublane_core::names::from_name;
use sublane_core::pace::run_without_pauses;
use sublane_core::phrase::Language;
use sublane_core::present::comparison::limit::Limit;
use sublane_core::present::comparison::writing::{ComparisonFormat, write};
use sublane_core::present::comparison::{Comparison, ComparisonSide};
use wasm_bindgen::prelude::*;

/// What a comparison keeps of one run.
#[wasm_bindgen]
pub struct ComparedRun(Arc<ComparisonSide>);

impl ComparedRun {
    fn of(run: Run, prices: &PriceTable) -> Self {
        Self(run_without_pauses(async |pace| ComparisonSide::of(run, &prices.0, pace).await))
    }
}

#[wasm_bindgen]
impl ComparedRun {
    #[wasm_bindgen(js_name = ofBytes)]
    pub fn of_bytes(bytes: &[u8], prices: &PriceTable) -> Result<Self, JsError> {
        let snapshot = sublane_core::analyze::read_snapshot(bytes)?;
        let index = Index::of(&snapshot);
        Ok(Self::of(Run { snapshot: &snapshot, index: &index }, prices))
    }

    #[wasm_bindgen(js_name = ofLog)]
    pub fn of_log(log: &OpenLog, prices: &PriceTable) -> Self {
        Self::of(log.run(), prices)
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
        let layout =
            if wording.is_markdown() { ComparisonFormat::Markdown } else { ComparisonFormat::Text(wording.terminal()) };
        write(&self.0, [base_name, other_name], layout, wording.language())
    }

    /// Whether `time`, `tokens`, `cost` or `failures` grew by more than a percentage.
    pub fn judge(&self, measure: &str, percent: f64, language: &str) -> Result<Judgement, JsError> {
        let measure = from_name(measure).ok_or_else(|| JsError::new(&format!("There is no figure {measure}.")))?;
        let limit = Limit { measure, percent };
        let language = Language::from_tag(language).unwrap_or_default();
        let explanation = limit.explanation(&self.0, language);
        Ok(Judgement { status: limit.verdict(&self.0) as u8, explanation })
    }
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
