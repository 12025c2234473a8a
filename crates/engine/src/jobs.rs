//! Jobs, as they go to the command's workers and are done there.

use crate::files::{DiskFile, files_of};
use crate::prices::PriceTable;
use sublane_core::history::JobRunner;
use sublane_core::history::job::Job;
use sublane_core::pace::run_without_pauses;
use wasm_bindgen::prelude::*;

/// A list of `Job`s as JSON. `null` stands for work that is done already, or that no other thread can do.
pub(crate) fn jobs_json(jobs: &[Option<Job>]) -> Result<String, JsError> {
    Ok(serde_json::to_string(jobs)?)
}

#[wasm_bindgen]
pub struct WorkerEngine(JobRunner);

#[wasm_bindgen]
impl WorkerEngine {
    #[wasm_bindgen(constructor)]
    pub fn new(prices: &PriceTable) -> Self {
        Self(JobRunner::new(prices.figure_maker()))
    }

    pub fn run(&mut self, order: &str, files: Vec<DiskFile>, has_grown: bool) -> Option<Vec<u8>> {
        run_without_pauses(async |pace| self.0.run(order, files_of(files), has_grown, pace).await)
    }
}
