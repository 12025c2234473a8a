//! The WebAssembly half of the command.

use crate::analyze::read;
use crate::derive::{Index, Key, Run};
use crate::export::{Export, ExportKind, Viewer};
use crate::names::named;
use crate::phrase::Language;
use crate::present::overview;
use crate::read::sessions;
use crate::snapshot::Body;
use wasm_bindgen::prelude::*;

/// What the command has checked and asks for.
#[wasm_bindgen]
extern "C" {
    pub type ExportRequest;
    #[wasm_bindgen(method, getter)]
    fn kind(this: &ExportRequest) -> String;
    #[wasm_bindgen(method, getter)]
    fn turn(this: &ExportRequest) -> Option<u32>;
    #[wasm_bindgen(method, getter)]
    fn language(this: &ExportRequest) -> String;
    #[wasm_bindgen(method, getter, js_name = withPayloads)]
    fn with_payloads(this: &ExportRequest) -> bool;
    #[wasm_bindgen(method, js_name = pageFile)]
    fn page_file(this: &ExportRequest, name: &str) -> Vec<u8>;
    #[wasm_bindgen(method, js_name = onWarnings)]
    fn on_warnings(this: &ExportRequest, count: usize);
}

/// Reads a file, and writes its run as text.
#[wasm_bindgen(js_name = exportFile)]
pub fn export_file(bytes: &[u8], request: &ExportRequest) -> Result<String, JsError> {
    let snapshot = read(bytes)?;
    let run = Run { snapshot: &snapshot, index: &Index::of(&snapshot) };
    let export = match named(&request.kind()) {
        Some(ExportKind::Chrome) => Export::Chrome,
        Some(ExportKind::Snapshot) => Export::Snapshot,
        Some(ExportKind::Svg) => Export::Svg {
            turn: request.turn().map(|number| find_turn(run, number)).transpose()?,
            scale: None,
            language: Language::from_tag(&request.language()).unwrap_or_default(),
        },
        None => {
            let viewer = Viewer {
                script: request.page_file("sublane-page.js"),
                module: request.page_file("sublane-page_bg.wasm"),
            };
            Export::Html { viewer, with_payloads: request.with_payloads() }
        }
    };
    if snapshot.warnings.total > 0 {
        request.on_warnings(snapshot.warnings.total);
    }
    Ok(export.write(run)?)
}

fn find_turn(run: Run, wanted: u32) -> Result<Key, JsError> {
    let turn = run
        .index
        .turns()
        .iter()
        .find(|id| matches!(run.node(**id).body, Body::Turn { number, .. } if number == wanted));
    turn.map(|id| run.outline()[*id].key).ok_or_else(|| JsError::new(&format!("There is no turn {wanted}.")))
}

/// A session's title or else its first prompt, from the start of its log.
#[wasm_bindgen(js_name = titleOf)]
pub fn title_of(start: &[u8]) -> Option<String> {
    overview::listed_title(&read(start).ok()?)
}

/// The paths that are not an older version of another.
#[wasm_bindgen(js_name = currentLogs)]
pub fn current_logs(mut paths: Vec<String>) -> Vec<String> {
    sessions::keep_current(&mut paths, String::clone);
    paths
}
