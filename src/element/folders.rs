//! What the command asks about many logs at once: where they are kept, how they belong together, and which hold a text.

use super::files::{DiskFile, alone, with_relatives};
use crate::pace::at_once;
use crate::read::formats::FORMATS;
use crate::read::grouping::group;
use crate::read::sessions::{may_be_log, start_of};
use crate::read::sift;
use crate::read::source::File;
use crate::snapshot::{About, Instant};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

/// Where each agent keeps its logs, as JSON.
#[wasm_bindgen]
pub fn homes() -> Result<String, JsError> {
    Ok(serde_json::to_string(&FORMATS.iter().flat_map(|format| format.homes).collect::<Vec<_>>())?)
}

#[wasm_bindgen(js_name = mayBeLog)]
pub fn may_be_a_log(name: &str) -> bool {
    may_be_log(name)
}

/// The folders, beside a file of this name, that hold attachments and never a session.
#[wasm_bindgen(js_name = attachmentsOf)]
pub fn attachments_of(name: &str) -> Vec<String> {
    FORMATS.iter().flat_map(|format| (format.attachments)(name)).map(|folder| folder.to_string()).collect()
}

/// All that grouping needs to know of a log.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Head {
    id: String,
    parent: String,
    /// It is a subagent's session, or only some of a subagent's lines.
    is_offshoot: bool,
    is_fragment: bool,
    created: Option<Instant>,
}

/// A log's head, as JSON. Nothing if the file is of another kind.
#[wasm_bindgen(js_name = headOf)]
pub fn head_of(log: DiskFile) -> Result<Option<String>, JsError> {
    let about = at_once(async |pace| start_of(&alone(log), pace).await)?;
    let head = |about: About| Head {
        id: about.id.to_string(),
        parent: about.parent_session.to_string(),
        is_offshoot: about.is_subagent || about.is_fragment,
        is_fragment: about.is_fragment,
        created: about.created,
    };
    Ok(about.map(|about| serde_json::to_string(&head(about))).transpose()?)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Grouped<'a> {
    /// Its own, and then its subagents'.
    paths: Vec<&'a str>,
    parent: Option<&'a str>,
    heads_family: bool,
}

/// The sessions among some logs, as JSON. A log with an empty head stands by itself.
#[wasm_bindgen(js_name = groupLogs)]
pub fn group_logs(paths: Vec<String>, heads: Vec<String>) -> Result<String, JsError> {
    let about = |Head { id, parent, is_offshoot, is_fragment, created }| About {
        id: id.as_str().into(),
        parent_session: parent.as_str().into(),
        is_subagent: is_offshoot,
        is_fragment,
        created,
        ..About::default()
    };
    let log = |(path, head): (String, String)| {
        (File::in_memory(path, Vec::new()), serde_json::from_str(&head).map(about).unwrap_or_default())
    };
    let sessions = group(paths.into_iter().zip(heads).map(log).collect());
    let grouped = sessions.iter().map(|session| Grouped {
        paths: session.files.iter().map(|file| &*file.path).collect(),
        parent: session.parent.map(|parent| &*sessions[parent].files[0].path),
        heads_family: session.heads_family(),
    });
    Ok(serde_json::to_string(&grouped.collect::<Vec<_>>())?)
}

#[wasm_bindgen]
pub struct Sieve(sift::Sieve);

#[wasm_bindgen]
impl Sieve {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Self {
        Self(sift::Sieve::new(text))
    }

    /// False only if none of the files holds the text.
    pub fn passes(&self, files: Vec<DiskFile>) -> bool {
        let files: Vec<File> = files.into_iter().map(|file| with_relatives(file, Vec::new())).collect();
        at_once(async |pace| self.0.passes(&files, pace).await)
    }
}
