//! The exports behind the npm package.

mod bookmark;
mod chosen;
mod compare;
mod files;
mod folders;
mod open_log;
mod prices;
mod table;
mod view;
mod wording;

use prices::PriceTable;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// The report of [`crate::analyze`], with a refusal as a JavaScript `Error`.
#[wasm_bindgen]
pub fn analyze(bytes: &[u8], prices: &PriceTable) -> Result<String, JsError> {
    Ok(crate::analyze::analyze_at(bytes, prices.0.clone())?)
}
