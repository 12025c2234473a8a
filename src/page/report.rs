//! The report: this page and a run in one HTML file.

use base64::Engine;
use futures::FutureExt;
use leptos::prelude::*;
use sublane::state::sources::Address;
use sublane::view::panel::ViewerFiles;
use sublane_core::Error;
use sublane_core::export::{PLACE_ELEMENT, RUN_ELEMENT, Viewer};
use sublane_core::present::place::Link;
use sublane_core::read::source::{Source, WHOLE};

/// The run that this page carries, if it is a report.
pub(super) fn embedded_run() -> Option<Vec<u8>> {
    embedded(RUN_ELEMENT)
}

/// Where its sender was.
pub(super) fn embedded_link() -> Option<Link> {
    Some(Link::from_text(str::from_utf8(&embedded(PLACE_ELEMENT)?).ok()?))
}

fn embedded(id: &str) -> Option<Vec<u8>> {
    let text = document().get_element_by_id(id)?.text_content()?;
    Some(base64::engine::general_purpose::STANDARD.decode(text.trim()).unwrap_or_default())
}

async fn own_file(name: &str) -> Result<Vec<u8>, Error> {
    async { Address::of(name).open(WHOLE).await?.into_bytes().await }.await.map_err(|error| error.about(name))
}

async fn own_files() -> Result<Viewer, Error> {
    Ok(Viewer { script: own_file("sublane-page.js").await?, module: own_file("sublane-page_bg.wasm").await? })
}

/// Adds reports to the exports. A report has no files beside it to make another from.
pub(super) fn offer() {
    if document().get_element_by_id(RUN_ELEMENT).is_none() {
        provide_context(ViewerFiles(|| own_files().boxed_local()));
    }
}
