//! A log that the command has read, and what it prints of one.

use crate::prices::PriceTable;
use crate::profile::{Narrowing, ProfiledWork, profile_of_run};
use crate::wording::Wording;
use crate::zone::utc_offset_seconds;
use sublane_core::analyze::read_snapshot;
use sublane_core::derive::{Index, Key, Run, Shape};
use sublane_core::export::{Export, PageFiles, row};
use sublane_core::history::profiles;
use sublane_core::names::from_name;
use sublane_core::pace::run_without_pauses;
use sublane_core::phrase::Language;
use sublane_core::present::digest::row::{RowDigest, RowLimits, row_numbered};
use sublane_core::present::digest::summary::RunSummary;
use sublane_core::present::hits::Hits;
use sublane_core::secrets::Secrets;
use sublane_core::snapshot::{Body, Snapshot};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The export that the command asks for. The command has checked its values.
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

    /// Takes what is written, a piece at a time.
    pub type Sink;
    #[wasm_bindgen(method, catch)]
    pub(crate) fn write(this: &Sink, piece: &[u8]) -> Result<(), JsValue>;
}

/// A log that has been read, with its subagents' files.
#[wasm_bindgen]
pub struct OpenLog {
    snapshot: Snapshot,
    index: Index,
}

#[wasm_bindgen(getter_with_clone)]
pub struct PrintedRow {
    #[wasm_bindgen(readonly)]
    pub text: String,
    #[wasm_bindgen(readonly, js_name = isCut)]
    pub is_cut: bool,
}

impl OpenLog {
    pub(crate) fn of(snapshot: Snapshot) -> Self {
        Self { index: Index::of(&snapshot), snapshot }
    }

    pub(crate) fn run(&self) -> Run<'_> {
        Run { snapshot: &self.snapshot, index: &self.index }
    }

    /// Once the sink has failed, no more is written to it.
    fn write(&self, export: &Export, sink: &Sink) -> Result<(), JsValue> {
        let mut outcome = Ok(());
        let mut write_piece = |piece: &[u8]| {
            if outcome.is_ok() {
                outcome = sink.write(piece);
            }
        };
        run_without_pauses(async |pace| export.stream(self.run(), &mut write_piece, pace).await);
        outcome
    }
}

#[wasm_bindgen]
impl OpenLog {
    #[wasm_bindgen(js_name = ofBytes)]
    pub fn of_bytes(bytes: &[u8]) -> Result<Self, JsError> {
        Ok(Self::of(read_snapshot(bytes)?))
    }

    /// Masks the log for all that is made of it from here on. Returns how many different secrets it held.
    #[wasm_bindgen(js_name = maskSecrets)]
    pub fn mask_secrets(&mut self) -> usize {
        run_without_pauses(async |pace| Secrets::Masked.apply(&mut self.snapshot, pace).await)
    }

    /// What `--row` prints. Nothing if there is no such row.
    pub fn row(&self, number: &str, is_whole: bool, wording: &Wording) -> Result<Option<PrintedRow>, JsError> {
        let run = self.run();
        let Some(id) = row_numbered(run, number) else { return Ok(None) };
        let limits = if is_whole { RowLimits::NONE } else { RowLimits::PRINTED };
        let digest = RowDigest::of(run, id, limits, wording.language());
        let text = if wording.is_json() {
            row::json(run, id, &digest)?
        } else if wording.is_markdown() {
            digest.markdown(run)
        } else {
            digest.text(run, wording.terminal())
        };
        Ok(Some(PrintedRow { text, is_cut: digest.is_cut() }))
    }

    /// How many numbered rows the session has, without its subagents' sessions.
    #[wasm_bindgen(js_name = rowCount)]
    pub fn row_count(&self) -> usize {
        let outline = self.run().outline();
        let own_rows = outline.order().iter().map(|id| &outline[*id]).filter(|entry| entry.session.is_none());
        own_rows.filter(|entry| entry.shape.has(Shape::NUMBERED)).count()
    }

    /// What `--summary` prints.
    pub fn summary(&self, prices: &PriceTable, wording: &Wording) -> String {
        let digest = run_without_pauses(async |pace| {
            RunSummary::of(self.run(), &prices.0, utc_offset_seconds, wording.language(), pace).await
        });
        if wording.is_markdown() { digest.markdown() } else { digest.text(wording.terminal()) }
    }

    /// What `--profile` prints of the whole run.
    pub fn profile(&self, measure: &str, prices: &PriceTable, wording: &Wording) -> Result<String, JsError> {
        profile_of_run(self.run(), measure, &prices.0, wording)
    }

    pub fn work(&self, narrowing: &Narrowing, prices: &PriceTable) -> ProfiledWork {
        let filter = narrowing.filter();
        run_without_pauses(async |pace| profiles::set_of_one(self.run(), &filter, &prices.0, pace).await).into()
    }

    /// What `--search` prints of the log, if it holds the text.
    pub fn search(&self, text: &str, path: &str, wording: &Wording) -> Result<Option<String>, JsError> {
        let hits =
            run_without_pauses(async |pace| Hits::of(self.run(), text, usize::MAX, wording.language(), pace).await);
        format_hits(&hits, text, path, wording)
    }

    /// How many warnings reading the log gave.
    pub fn warnings(&self) -> usize {
        self.snapshot.warnings.total
    }

    /// Writes the report, as JSON.
    pub fn report(&self, prices: &PriceTable, sink: &Sink) -> Result<(), JsValue> {
        self.write(&Export::Report(prices.0.clone()), sink)
    }

    /// Writes the run out.
    pub fn export(&self, request: &ExportRequest, sink: &Sink) -> Result<(), JsValue> {
        let export = requested_export(self.run(), request)?;
        self.write(&export, sink)
    }
}

fn requested_export(run: Run, request: &ExportRequest) -> Result<Export, JsError> {
    // HTML is the one export that is not an `ExportKind`.
    let Some(kind) = from_name(&request.kind()) else {
        let page_files = PageFiles {
            script: request.page_file("sublane-page.js"),
            module: request.page_file("sublane-page_bg.wasm"),
        };
        return Ok(Export::Html { page_files, with_payloads: request.with_payloads(), link: String::new() });
    };
    let turn = match request.turn() {
        Some(number) => Some(find_turn(run, number)?),
        None => None,
    };
    let language = Language::from_tag(&request.language()).unwrap_or_default();
    Ok(Export::of_kind(kind, turn, None, language))
}

fn find_turn(run: Run, wanted: u32) -> Result<Key, JsError> {
    for turn in run.index.turns() {
        if matches!(run.node(*turn).body, Body::Turn { number, .. } if number == wanted) {
            return Ok(run.outline()[*turn].key);
        }
    }
    Err(JsError::new(&format!("There is no turn {wanted}.")))
}

/// `None` if there is no hit.
pub(crate) fn format_hits(hits: &Hits, text: &str, path: &str, wording: &Wording) -> Result<Option<String>, JsError> {
    if hits.count == 0 {
        return Ok(None);
    }
    let output = if wording.is_json() { hits.json(path)? } else { hits.text(path, text, wording.terminal()) };
    Ok(Some(output))
}
