//! Comparison, for the npm package and its command.

use super::command::OpenLog;
use super::prices::PriceTable;
use crate::derive::{Index, Run};
use crate::export::comparison::json;
use crate::pace::at_once;
use crate::phrase::Language;
use crate::present::comparison::sheet::{CallLine, Sheet};
use crate::present::comparison::{Comparison, Side};
use serde::Serialize;
use std::sync::Arc;
use wasm_bindgen::prelude::*;

/// Of more calls than this, only so many that diverge are worded, with those that are marked.
const CALLS_WORDED: usize = 100;

/// What a comparison keeps of one run.
#[wasm_bindgen]
pub struct ComparedRun(Arc<Side>);

impl ComparedRun {
    fn of(run: Run, prices: &PriceTable) -> Self {
        Self(at_once(async |pace| Side::of(run, &prices.0, pace).await))
    }
}

#[wasm_bindgen]
impl ComparedRun {
    #[wasm_bindgen(js_name = ofBytes)]
    pub fn of_bytes(bytes: &[u8], prices: &PriceTable) -> Result<Self, JsError> {
        let snapshot = crate::analyze::read(bytes)?;
        Ok(Self::of(Run { snapshot: &snapshot, index: &Index::of(&snapshot) }, prices))
    }

    #[wasm_bindgen(js_name = ofLog)]
    pub fn of_log(log: &OpenLog, prices: &PriceTable) -> Self {
        Self::of(log.run(), prices)
    }
}

#[wasm_bindgen]
pub struct Compared(Comparison);

#[wasm_bindgen]
impl Compared {
    #[wasm_bindgen(constructor)]
    pub fn new(base: &ComparedRun, other: &ComparedRun) -> Self {
        Self(at_once(async |pace| Comparison::of([base.0.clone(), other.0.clone()], pace).await))
    }

    /// As JSON.
    pub fn data(&self, with_calls: bool) -> Result<String, JsError> {
        Ok(json(&self.0, with_calls)?)
    }

    /// In words, as JSON for the command to lay out.
    pub fn words(&self, language: &str) -> Result<String, JsError> {
        #[derive(Serialize)]
        struct Worded {
            sheet: Sheet,
            calls: Vec<CallLine>,
            unlisted: usize,
        }
        let (language, alignment) = (Language::from_tag(language).unwrap_or_default(), &self.0.alignment);
        let is_listed = |place: &usize| alignment.len() <= CALLS_WORDED || self.0.row(*place).diverges();
        let mut places: Vec<usize> = (0..alignment.len()).filter(is_listed).take(CALLS_WORDED).collect();
        places.extend(&alignment.largest);
        places.sort_unstable();
        places.dedup();
        let calls = places.iter().map(|place| CallLine::of(&self.0, *place, language)).collect();
        let unlisted = alignment.len() - places.len();
        Ok(serde_json::to_string(&Worded { sheet: Sheet::of(&self.0, language), calls, unlisted })?)
    }
}
