//! The WebAssembly exports behind `analyze`, `compare` and the command.

mod chosen;
mod compare;
mod files;
mod folders;
mod groups;
mod jobs;
mod open_log;
mod prices;
mod profile;
mod table;
mod wording;
mod zone;

use prices::PriceTable;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// The report of [`sublane_core::analyze`], with a refusal as a JavaScript `Error`.
#[wasm_bindgen]
pub fn analyze(bytes: &[u8], prices: &PriceTable) -> Result<String, JsError> {
    Ok(sublane_core::analyze::analyze_with_prices(bytes, prices.0.clone())?)
}
