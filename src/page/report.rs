//! The report: this page and a run in one HTML file.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures::FutureExt;
use leptos::prelude::*;
use sublane::state::sources::UrlSource;
use sublane::view::panel::FetchPageFiles;
use sublane_core::Error;
use sublane_core::export::{PLACE_ELEMENT, PageFiles, RUN_ELEMENT};
use sublane_core::present::place::Link;
use sublane_core::read::source::{Source, WHOLE};

/// The run that this page carries, if it is a report.
pub(super) fn embedded_run() -> Option<Vec<u8>> {
    embedded_bytes(RUN_ELEMENT)
}

/// Where in the run the report's author was.
pub(super) fn embedded_link() -> Option<Link> {
    let bytes = embedded_bytes(PLACE_ELEMENT)?;
    let text = str::from_utf8(&bytes).ok()?;
    Some(Link::from_text(text))
}

fn embedded_bytes(element_id: &str) -> Option<Vec<u8>> {
    let base64 = document().get_element_by_id(element_id)?.text_content()?;
    Some(STANDARD.decode(base64.trim()).unwrap_or_default())
}

/// Adds reports to the exports, unless this page is one: a report has no files beside it to make another from.
pub(super) fn provide_report_export() {
    let is_report = document().get_element_by_id(RUN_ELEMENT).is_some();
    if !is_report {
        provide_context(FetchPageFiles(|| fetch_page_files().boxed_local()));
    }
}

async fn fetch_page_files() -> Result<PageFiles, Error> {
    let script = fetch_page_file("sublane-page.js").await?;
    let module = fetch_page_file("sublane-page_bg.wasm").await?;
    Ok(PageFiles { script, module })
}

async fn fetch_page_file(name: &str) -> Result<Vec<u8>, Error> {
    let name_the_file = |error: Error| error.about(name);
    let pieces = UrlSource::of(name).open(WHOLE).await.map_err(name_the_file)?;
    pieces.into_bytes().await.map_err(name_the_file)
}
