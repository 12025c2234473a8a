//! Prices that JavaScript holds, so that a table is read once however many logs it is for.

use sublane_core::derive::cost::Prices;
use wasm_bindgen::prelude::*;

/// The prices of a given table, if there is one, and otherwise the list prices.
#[wasm_bindgen]
pub struct PriceTable(pub(crate) Prices);

#[wasm_bindgen]
impl PriceTable {
    #[wasm_bindgen(constructor)]
    pub fn new(json: Option<Vec<u8>>) -> Result<Self, JsError> {
        Ok(Self(Prices::with_users_table(json.as_deref())?))
    }
}
