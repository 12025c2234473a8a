//! The WebAssembly half of the command.

use super::files::{DiskFile, with_relatives};
use super::prices::PriceTable;
use crate::derive::findings::Study;
use crate::derive::{Index, Key, Run};
use crate::export::report::Summary;
use crate::export::summing::summary;
use crate::export::{Export, ExportKind, Viewer};
use crate::names::named;
use crate::pace::at_once;
use crate::phrase::Language;
use crate::present::hits::Hits;
use crate::present::overview::{Overview, listed_title};
use crate::present::table::HITS_LISTED;
use crate::read::sessions::read_first;
use crate::read::source::File;
use crate::snapshot::{Body, Snapshot};
use serde::Serialize;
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

    /// Takes what is written, a piece at a time.
    pub type Sink;
    #[wasm_bindgen(method, catch)]
    fn write(this: &Sink, piece: &[u8]) -> Result<(), JsValue>;

}

/// A log that has been read, with its subagents' files.
#[wasm_bindgen]
pub struct OpenLog {
    snapshot: Snapshot,
    index: Index,
}

impl OpenLog {
    pub(super) fn run(&self) -> Run<'_> {
        Run { snapshot: &self.snapshot, index: &self.index }
    }

    fn write(&self, export: &Export, sink: &Sink) -> Result<(), JsValue> {
        let mut outcome = Ok(());
        at_once(async |pace| {
            export
                .stream(self.run(), &mut |piece| outcome = outcome.clone().and_then(|()| sink.write(piece)), pace)
                .await
        });
        outcome
    }
}

#[wasm_bindgen]
impl OpenLog {
    #[wasm_bindgen(constructor)]
    pub fn new(log: DiskFile, relatives: Vec<DiskFile>) -> Result<Self, JsError> {
        // The command names the file in its messages.
        let file = File { path: String::new(), ..with_relatives(log, relatives) };
        let snapshot = at_once(async |pace| read_first(vec![file], pace).await)?.into_snapshot();
        Ok(Self { index: Index::of(&snapshot), snapshot })
    }

    /// Two lines of JSON: its entry in the `--json` list, and its row in the table of sessions.
    pub fn figures(&self, prices: &PriceTable) -> Result<Vec<String>, JsError> {
        #[derive(Serialize)]
        struct Listed<'a> {
            title: Option<String>,
            agent: &'a str,
            project: Option<String>,
            summary: Summary,
        }
        let (run, about) = (self.run(), &self.snapshot.about);
        let (study, summary) = at_once(async |pace| {
            let study = Study::without_context(run, None, pace).await;
            let summary = summary(run, &study, &prices.0, pace).await;
            (study, summary)
        });
        let project = (!about.folder.is_empty()).then(|| about.folder.to_string());
        let listed = Listed { title: listed_title(run.snapshot), agent: &about.format, project, summary };
        Ok(vec![serde_json::to_string(&listed)?, serde_json::to_string(&Overview::of(run, &study.account, &prices.0))?])
    }

    /// Whether it started a subagent whose log was not given.
    #[wasm_bindgen(js_name = lacksLogs)]
    pub fn lacks_logs(&self) -> bool {
        self.run().family(None).any(|id| self.run().missing_logs(id) > 0)
    }

    /// The rows that hold a text, as JSON: all, or the few that the table lists.
    pub fn hits(&self, text: &str, are_all_wanted: bool, language: &str) -> Result<String, JsError> {
        let (most, language) =
            (if are_all_wanted { usize::MAX } else { HITS_LISTED }, Language::from_tag(language).unwrap_or_default());
        Ok(serde_json::to_string(&at_once(async |pace| Hits::of(self.run(), text, most, language, pace).await))?)
    }

    /// How many warnings reading it gave.
    pub fn warnings(&self) -> usize {
        self.snapshot.warnings.total
    }

    /// Writes the report, as JSON.
    pub fn report(&self, prices: &PriceTable, sink: &Sink) -> Result<(), JsValue> {
        self.write(&Export::Report(prices.0.clone()), sink)
    }

    /// Writes the run out.
    pub fn export(&self, request: &ExportRequest, sink: &Sink) -> Result<(), JsValue> {
        let run = self.run();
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
                Export::Html { viewer, with_payloads: request.with_payloads(), link: String::new() }
            }
        };
        self.write(&export, sink)
    }
}

fn find_turn(run: Run, wanted: u32) -> Result<Key, JsError> {
    let turn = run
        .index
        .turns()
        .iter()
        .find(|id| matches!(run.node(**id).body, Body::Turn { number, .. } if number == wanted));
    turn.map(|id| run.outline()[*id].key).ok_or_else(|| JsError::new(&format!("There is no turn {wanted}.")))
}
