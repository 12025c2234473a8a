//! `--profile` and `--by`, for one log or for many.

use crate::prices::PriceTable;
use crate::wording::Wording;
use crate::zone::utc_offset_seconds;
use sublane_core::derive::Run;
use sublane_core::derive::calendar::{Day, DayRange};
use sublane_core::derive::cost::Prices;
use sublane_core::derive::findings::Diagnosis;
use sublane_core::derive::profile::ProfileMeasure;
use sublane_core::derive::profile::set::{SetProfile, WorkKey};
use sublane_core::export::profile::{tree_of_run, tree_of_set};
use sublane_core::export::work;
use sublane_core::history::filter::{SessionFilter, WantedProject};
use sublane_core::names::from_name;
use sublane_core::pace::run_without_pauses;
use sublane_core::present::profile::digest::ProfileDigest;
use sublane_core::present::profile::work_table::WorkTable;
use sublane_core::secrets::Masker;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The days and the project that are asked for. The command has checked the dates.
    pub type Narrowing;
    #[wasm_bindgen(method, getter)]
    fn since(this: &Narrowing) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn until(this: &Narrowing) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn project(this: &Narrowing) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = projectFolder)]
    fn project_folder(this: &Narrowing) -> Option<String>;
}

impl Narrowing {
    pub(crate) fn filter(&self) -> SessionFilter {
        let [since, until] = [self.since(), self.until()].map(|date| Day::parse(&date?));
        let project = self.project().zip(self.project_folder()).map(|(name, folder)| WantedProject { name, folder });
        SessionFilter { days: DayRange { since, until }, project, zone: utc_offset_seconds }
    }
}

/// Whether a text is a date such as `2026-03-01`.
#[wasm_bindgen(js_name = isDay)]
pub fn is_day(text: &str) -> bool {
    Day::parse(text).is_some()
}

fn measure_named(name: &str) -> Result<ProfileMeasure, JsError> {
    from_name(name).ok_or_else(|| JsError::new(&format!("There is no measure {name}.")))
}

fn written(digest: &ProfileDigest, wording: &Wording) -> String {
    if wording.is_markdown() { digest.markdown() } else { digest.text(wording.terminal()) }
}

pub(crate) fn profile_of_run(run: Run, measure: &str, prices: &Prices, wording: &Wording) -> Result<String, JsError> {
    let measure = measure_named(measure)?;
    let diagnosis = run_without_pauses(async |pace| Diagnosis::of(run, None, prices, pace).await);
    if wording.is_json() {
        return Ok(serde_json::to_string(&tree_of_run(run, &diagnosis.profile, measure))?);
    }
    Ok(written(&ProfileDigest::of_run(run, &diagnosis, measure, prices, wording.language()), wording))
}

/// The work of some sessions on some days.
#[wasm_bindgen]
pub struct ProfiledWork {
    set: SetProfile,
    masker: Masker,
}

impl From<SetProfile> for ProfiledWork {
    fn from(set: SetProfile) -> Self {
        Self { set, masker: Masker::default() }
    }
}

#[wasm_bindgen]
impl ProfiledWork {
    #[wasm_bindgen(js_name = sessionCount)]
    pub fn session_count(&self) -> usize {
        self.set.session_count()
    }

    /// What `--profile` prints.
    pub fn profile(
        &mut self,
        measure: &str,
        keeps_secrets: bool,
        prices: &PriceTable,
        wording: &Wording,
    ) -> Result<String, JsError> {
        let measure = measure_named(measure)?;
        if wording.is_json() {
            let mut root = tree_of_set(&self.set.tree, &self.set.totals, measure);
            if let Some(root) = root.as_mut().filter(|_| !keeps_secrets) {
                root.mask(&mut self.masker);
            }
            return Ok(serde_json::to_string(&root)?);
        }
        let mut digest = ProfileDigest::of_set(&self.set, measure, &prices.0, wording.language());
        if !keeps_secrets {
            digest.mask(&mut self.masker);
        }
        Ok(written(&digest, wording))
    }

    /// How many different secrets have been masked in what was printed.
    #[wasm_bindgen(js_name = maskedCount)]
    pub fn masked_count(&self) -> usize {
        self.masker.secret_count()
    }

    /// What `--by` prints.
    pub fn table(&self, key_names: Vec<String>, is_csv: bool, wording: &Wording) -> Result<String, JsError> {
        let keys: Vec<WorkKey> = key_names.iter().filter_map(|name| from_name(name)).collect();
        if is_csv {
            return Ok(work::csv(&self.set, &keys));
        }
        if wording.is_json() {
            return Ok(work::json(&self.set, &keys)?);
        }
        let table = WorkTable::of(&self.set, &keys, wording.language());
        Ok(if wording.is_markdown() { table.markdown() } else { table.text(wording.terminal()) })
    }
}
