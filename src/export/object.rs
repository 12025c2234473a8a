//! Writes a JSON object a field at a time. Fields that say nothing are left out.

use crate::json::quote;

#[derive(Default)]
pub(super) struct Object(String);

impl Object {
    /// `json` is written as it is.
    pub fn raw(&mut self, name: &str, json: &str) -> &mut Self {
        if !json.is_empty() {
            self.0.extend([if self.0.is_empty() { "\"" } else { ",\"" }, name, "\":", json]);
        }
        self
    }

    pub fn string(&mut self, name: &str, text: &str) -> &mut Self {
        if text.is_empty() { self } else { self.raw(name, &quote(text)) }
    }

    pub fn number(&mut self, name: &str, number: Option<u64>) -> &mut Self {
        self.raw(name, &number.map(|number| number.to_string()).unwrap_or_default())
    }

    pub fn flag(&mut self, name: &str, is_set: bool) -> &mut Self {
        self.raw(name, if is_set { "true" } else { "" })
    }

    pub fn fields(&self) -> &str {
        &self.0
    }

    pub fn finish(&self) -> String {
        format!("{{{}}}", self.0)
    }
}

/// A list of values that are JSON already, or nothing if there are none.
pub(super) fn list(items: &[String]) -> String {
    if items.is_empty() { String::new() } else { format!("[{}]", items.join(",")) }
}
