//! The WebAssembly half of `--summary`.

use super::command::OpenLog;
use super::prices::PriceTable;
use crate::pace::at_once;
use crate::phrase::Language;
use crate::present::digest::summary::Digest;
use crate::state::timing::local_zone;
use wasm_bindgen::prelude::*;

impl OpenLog {
    fn digest(&self, prices: &PriceTable, language: &str) -> Digest {
        let language = Language::from_tag(language).unwrap_or_default();
        at_once(async |pace| Digest::of(self.run(), &prices.0, local_zone, language, pace).await)
    }
}

#[wasm_bindgen]
impl OpenLog {
    /// The summary for a terminal, as JSON: each line's text and style.
    #[wasm_bindgen(js_name = summaryLines)]
    pub fn summary_lines(&self, prices: &PriceTable, language: &str) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.digest(prices, language).lines())?)
    }

    /// The summary as Markdown.
    #[wasm_bindgen(js_name = summaryMarkdown)]
    pub fn summary_markdown(&self, prices: &PriceTable, language: &str) -> String {
        self.digest(prices, language).markdown()
    }
}
