//! The comparison of two groups of runs, for the command.

use crate::compare::{Judgement, limit_of};
use crate::open_log::OpenLog;
use crate::prices::PriceTable;
use crate::wording::Wording;
use sublane_core::derive::account::Account;
use sublane_core::derive::totals::Totals;
use sublane_core::export::groups::json;
use sublane_core::present::comparison::group_writing::write;
use sublane_core::present::comparison::groups::{GroupComparison, GroupRun};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RunGroup(pub(crate) Vec<GroupRun>);

#[wasm_bindgen]
impl RunGroup {
    #[wasm_bindgen(js_name = ofLog)]
    pub fn of_log(log: &OpenLog, name: String, prices: &PriceTable) -> Self {
        let run = log.run();
        let totals = Totals::of_family(run, None, &Account::of(run, None), &prices.0);
        Self(vec![GroupRun { name, totals }])
    }
}

#[wasm_bindgen]
pub struct ComparedGroups(GroupComparison);

#[wasm_bindgen]
impl ComparedGroups {
    #[wasm_bindgen(constructor)]
    pub fn new(base: RunGroup, other: RunGroup) -> Self {
        Self(GroupComparison::new([base.0, other.0]))
    }

    /// As JSON.
    pub fn data(&self) -> Result<String, JsError> {
        Ok(json(&self.0)?)
    }

    /// As text or Markdown, in which the groups go by these names.
    pub fn text(&self, base_name: String, other_name: String, wording: &Wording) -> String {
        write(&self.0, [base_name, other_name], wording.comparison_format(), wording.language())
    }

    /// Whether the median of `time`, `tokens`, `cost` or `failures` grew by more than a percentage.
    pub fn judge(&self, measure: &str, percent: f64, wording: &Wording) -> Result<Judgement, JsError> {
        Ok(limit_of(measure, percent)?.judge_groups(&self.0, wording.spoken_language()).into())
    }
}
