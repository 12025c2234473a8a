//! What the served table keeps across a reload. Dropped files are gone after one, so nothing is kept of them.

use crate::page::address::offered;
use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

pub(super) const CHOICES: &str = "sublane.table";
pub(super) const OFFSET: &str = "sublane.table.offset";

fn storage() -> Option<Storage> {
    offered("sessions")?;
    window().session_storage().ok()?
}

pub(super) fn recall<T: DeserializeOwned>(name: &str) -> Option<T> {
    serde_json::from_str(&storage()?.get_item(name).ok()??).ok()
}

pub(super) fn remember(name: &str, value: &impl Serialize) {
    if let (Some(storage), Ok(json)) = (storage(), serde_json::to_string(value)) {
        let _ = storage.set_item(name, &json);
    }
}
