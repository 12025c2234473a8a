//! The WebAssembly half of the command's `--export`.

use crate::derive::{Index, Run};
use crate::export::{Export, Viewer};
use crate::phrase::Language;
use crate::read::collection::read_root;
use crate::snapshot::{Body, NodeId};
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
    let snapshot = read_root(bytes)?;
    let run = Run { snapshot: &snapshot, index: &Index::of(&snapshot) };
    let (script, module);
    let export = match request.kind().as_str() {
        "chrome" => Export::Chrome,
        "svg" => Export::Svg {
            turn: request.turn().map(|number| find_turn(run, number)).transpose()?,
            on_clock: run.index.needs_clock(),
            language: if request.language() == "zh" { Language::Chinese } else { Language::English },
        },
        "html" => {
            (script, module) = (request.page_file("sublane-page.js"), request.page_file("sublane-page_bg.wasm"));
            Export::Html { viewer: Viewer { script: &script, module: &module }, with_payloads: request.with_payloads() }
        }
        _ => Export::Snapshot,
    };
    if snapshot.warnings.total > 0 {
        request.on_warnings(snapshot.warnings.total);
    }
    Ok(export.write(run)?)
}

fn find_turn(run: Run, wanted: u32) -> Result<NodeId, JsError> {
    let is_wanted = |id: &NodeId| matches!(run.node(*id).body, Body::Turn { number, .. } if number == wanted);
    run.outline()
        .order()
        .iter()
        .copied()
        .find(is_wanted)
        .ok_or_else(|| JsError::new(&format!("There is no turn {wanted}.")))
}
