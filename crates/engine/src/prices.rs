//! Prices that JavaScript holds, so that a table is read once however many logs it is for.

use crate::zone::utc_offset_seconds;
use sublane_core::derive::cost::Prices;
use sublane_core::history::FigureMaker;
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

impl PriceTable {
    pub(crate) fn figure_maker(&self) -> FigureMaker {
        FigureMaker::new(self.0.clone(), utc_offset_seconds)
    }
}
