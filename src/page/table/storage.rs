//! What the served table keeps across a reload. Dropped files are gone after one, so nothing is kept of them.

use crate::page::server;
use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

pub(super) const CHOICES_KEY: &str = "sublane.table";
pub(super) const PROFILE_KEY: &str = "sublane.table.profile";
pub(super) const OFFSET_KEY: &str = "sublane.table.offset";

pub(super) fn load<T: DeserializeOwned>(key: &str) -> Option<T> {
    let json = storage_if_served()?.get_item(key).ok()??;
    serde_json::from_str(&json).ok()
}

pub(super) fn save(key: &str, value: &impl Serialize) {
    if let Some(storage) = storage_if_served()
        && let Ok(json) = serde_json::to_string(value)
    {
        let _ = storage.set_item(key, &json);
    }
}

fn storage_if_served() -> Option<Storage> {
    if server::sessions_url().is_some() { window().session_storage().ok()? } else { None }
}
