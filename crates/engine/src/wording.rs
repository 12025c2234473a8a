//! How the command wants its results written.

use sublane_core::phrase::Language;
use sublane_core::present::comparison::writing::ComparisonFormat;
use sublane_core::present::terminal::Terminal;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type Wording;
    #[wasm_bindgen(method, getter, js_name = language)]
    fn language_tag(this: &Wording) -> String;
    #[wasm_bindgen(method, getter, js_name = hasColour)]
    fn has_colour(this: &Wording) -> bool;
    #[wasm_bindgen(method, getter, js_name = isMarkdown)]
    pub(crate) fn is_markdown(this: &Wording) -> bool;
    #[wasm_bindgen(method, getter, js_name = isJson)]
    pub(crate) fn is_json(this: &Wording) -> bool;
}

impl Wording {
    /// JSON is always in English.
    pub(crate) fn language(&self) -> Language {
        if self.is_json() { Language::English } else { self.spoken_language() }
    }

    /// The language of messages to the person.
    pub(crate) fn spoken_language(&self) -> Language {
        Language::from_tag(&self.language_tag()).unwrap_or_default()
    }

    pub(crate) fn comparison_format(&self) -> ComparisonFormat {
        if self.is_markdown() { ComparisonFormat::Markdown } else { ComparisonFormat::Text(self.terminal()) }
    }

    pub(crate) fn terminal(&self) -> Terminal {
        Terminal { has_colour: self.has_colour() }
    }
}
