//! The prices that the page begins with: those that the user chose in this tab, or else those that the address names.

use super::{address, server};
use leptos::prelude::*;
use leptos::task::spawn_local;
use sublane::state::ViewState;
use sublane::state::sources::UrlSource;
use sublane::view::panel::OnPricesChosen;
use sublane_core::read::source::File;
use web_sys::Storage;

/// Stored for the choice of the list prices.
const NO_TABLE: &str = "";

pub(super) fn use_page_prices(view: ViewState) {
    let named_url = address::parameter("prices").or_else(server::prices_url);
    // A choice was made in place of what was named then, and gives way to an address that names other prices.
    let key = format!("sublane.prices:{}", named_url.as_deref().unwrap_or_default());
    let chosen = storage().and_then(|storage| storage.get_item(&key).ok()?);
    let file = match (chosen, named_url) {
        (Some(table), _) if table == NO_TABLE => None,
        (Some(table), _) => Some(File::in_memory("", table.into_bytes())),
        (None, url) => url.map(|url| File::new(&url, UrlSource::of(&url))),
    };
    if let Some(file) = file {
        spawn_local(async move {
            view.read_prices(file).await;
        });
    }
    provide_context(OnPricesChosen(Callback::new(move |table: Option<Vec<u8>>| {
        if let Some(storage) = storage() {
            let _ = storage.set_item(&key, &String::from_utf8_lossy(table.as_deref().unwrap_or(NO_TABLE.as_bytes())));
        }
    })));
}

fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}
