//! Reads and writes the page's address, and the state that the browser keeps with it.

use leptos::prelude::{location, window};
use serde::{Deserialize, Serialize};
use sublane::state::FoldedRows;
use sublane_core::present::place::Link;
use wasm_bindgen::JsValue;
use web_sys::{Url, UrlSearchParams};

/// The step of the browser's history that an address is written to.
#[derive(Clone, Copy)]
pub(super) enum HistoryStep {
    Current,
    New,
}

/// What the browser keeps with a step of its history, beside the address.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct StepState {
    /// The id of the input, if that is a local file, which an address cannot name.
    pub local_file: Option<u64>,
    /// There can be too many of these for a link.
    pub folded: FoldedRows,
}

/// A parameter before the `#`. An empty one counts as absent.
pub(super) fn parameter(name: &str) -> Option<String> {
    let query = location().search().ok()?;
    let parameters = UrlSearchParams::new_with_str(&query).ok()?;
    parameters.get(name).filter(|value| !value.is_empty())
}

/// Sets or removes a parameter before the `#`.
pub(super) fn set_parameter(name: &str, value: Option<&str>) {
    write(HistoryStep::Current, &step_state(), |url| set_parameter_in(url, name, value));
}

/// A URL whose parameter has this value already is left as it is.
pub(super) fn set_parameter_in(url: &Url, name: &str, value: Option<&str>) {
    let parameters = url.search_params();
    if parameters.get(name).as_deref() == value {
        return;
    }
    match value {
        Some(value) => parameters.set(name, value),
        None => parameters.delete(name),
    }
}

/// What the address says after its `#`.
pub(super) fn link() -> Link {
    Link::from_text(&location().hash().unwrap_or_default())
}

/// What was kept with the current step of the browser's history.
pub(super) fn step_state() -> StepState {
    read_step_state().unwrap_or_default()
}

fn read_step_state() -> Option<StepState> {
    let history = window().history().ok()?;
    let json = history.state().ok()?.as_string()?;
    serde_json::from_str(&json).ok()
}

pub(super) fn write(step: HistoryStep, state: &StepState, change: impl FnOnce(&Url)) {
    // A browser may refuse, as some do for a file on disk. The page works all the same.
    let _ = try_write(step, state, change);
}

fn try_write(step: HistoryStep, state: &StepState, change: impl FnOnce(&Url)) -> Result<(), JsValue> {
    let url = Url::new(&location().href()?)?;
    change(&url);
    let history = window().history()?;
    let state = serde_json::to_string(state).map_or(JsValue::NULL, JsValue::from);
    match step {
        HistoryStep::Current => history.replace_state_with_url(&state, "", Some(&url.href())),
        HistoryStep::New => history.push_state_with_url(&state, "", Some(&url.href())),
    }
}
