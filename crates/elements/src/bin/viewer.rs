//! The module behind `<sublane-view>`: the whole viewer, with the inputs that need a reader, and the exports.

use js_sys::{Function, Promise};
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use sublane::state::Viewer;
use sublane::state::sources::{BlobSource, UrlSource};
use sublane::view::viewer::whole_viewer;
use sublane_core::loader::{OpenRequest, PendingLoad};
use sublane_core::names::from_name;
use sublane_core::read::EventSide;
use sublane_core::read::source::File;
use sublane_core::secrets::Secrets;
use sublane_elements::{View, ViewProps, promise};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, HtmlElement};

/// See [`View::mount`].
#[wasm_bindgen(js_name = mountViewer)]
pub fn mount_viewer(parent: HtmlElement, on_select: Function, on_need_older: Function) -> View {
    let draw =
        |ViewProps { screen, theme, older }| whole_viewer(screen, Viewer::with_session_list(screen), theme, older);
    View::mount(parent, on_select, on_need_older, None, draw)
}

/// See [`sublane::Session::set_prices`].
#[wasm_bindgen(js_name = setPrices)]
pub fn set_prices(view: &View, json: Option<String>) -> Result<(), JsError> {
    Ok(view.screen.view.set_prices(json.as_deref())?)
}

/// Resolves to whether the events were applied, as opposed to dropped with their run.
#[wasm_bindgen(js_name = addEvents)]
pub fn add_events(view: &View, events: String, are_older: bool) -> Promise {
    let side = if are_older { EventSide::Older } else { EventSide::Newer };
    let added = view.screen.view.run.loader().add_events(side, events.into());
    promise(async {
        let Ok(outcome) = added?.await else { return Ok(false) };
        outcome?;
        Ok(true)
    })
}

/// Resolves to whether the file is now on show.
#[wasm_bindgen(js_name = openFile)]
pub fn open_file(view: &View, blob: Blob, path: String) -> Promise {
    let file = File::new(path, BlobSource::from(blob));
    let opening = OpenRequest { cannot_be_overtaken: true, ..OpenRequest::of(file) };
    let reading = view.screen.view.run.loader().open(opening).reading;
    promise(reading)
}

/// Like [`open_file`]. `on_response` may keep a copy of the response.
#[wasm_bindgen]
pub fn download(view: &View, url: String, on_response: Function) -> Promise {
    let source = UrlSource { on_response: Some(SendWrapper::new(on_response)), ..UrlSource::of(&url) };
    let opening = OpenRequest::of(File::new(url, source));
    let PendingLoad { run, reading } = view.screen.view.run.loader().open(opening);
    view.download.set_value(Some(run));
    promise(reading)
}

/// Resolves to the run as text. The caller has checked `kind`.
#[wasm_bindgen(js_name = exportAs)]
pub fn export_as(view: &View, kind: &str, keeps_secrets: bool) -> Result<Promise, JsError> {
    let screen = view.screen;
    let kind = from_name(kind).ok_or_else(|| JsError::new(kind))?;
    let export = screen.view.export_of(kind, screen.language.get_untracked());
    Ok(promise(screen.view.run.export(export, Secrets::kept_if(keeps_secrets))))
}

fn main() {}
