//! Reads a stored snapshot's header: its version, what it says of the run, and its warnings.

use super::fields::{stamp, text, variant};
use crate::Error;
use crate::error::error;
use crate::json::Value;
use crate::phrase::Phrase;
use crate::snapshot::{About, OriginalSession, STORED_VERSION, Setup, Snapshot, Stamps, Warnings};

const QUOTED_VERSION_BYTES: usize = 20;
const FORMAT_NAME_BYTES: usize = 40;
/// Counts of warnings are capped, so that adding to them cannot overflow.
const MOST_WARNINGS: usize = 1 << 30;

pub(super) fn read_header(header: Value, snapshot: &mut Snapshot) -> Result<(), Error> {
    check_version(header.get("version"))?;
    read_about(header, &mut snapshot.about);
    snapshot.warnings.append(read_warnings(header));
    Ok(())
}

fn check_version(version: Value) -> Result<(), Error> {
    if version.whole().is_some_and(|number| (1..=STORED_VERSION).contains(&number)) {
        return Ok(());
    }
    let version = version.json().start(QUOTED_VERSION_BYTES);
    Err(error!(
        Invalid,
        "This snapshot is of format version {version}, and this Sublane reads up to version {STORED_VERSION}. Open it with a newer Sublane.",
        "此快照的格式版本为 {version}，而当前 Sublane 最高支持版本 {STORED_VERSION}。请使用更新的 Sublane 打开。"
    ))
}

fn read_about(header: Value, about: &mut About) {
    let format = text(header.get("source")).or("snapshot".into());
    about.format = format.quotation(FORMAT_NAME_BYTES);
    about.stamps = variant(header.get("stamps")).unwrap_or(Stamps::TrueSpans);
    about.created = stamp(header.get("created"));
    about.title = text(header.get("title"));
    about.id = text(header.get("id"));
    about.label = text(header.get("label"));
    about.parent_session = text(header.get("parentSession"));
    about.without_payloads = header.get("withoutPayloads").flag();
    about.folder = text(header.get("folder"));
    about.is_subagent = header.get("isSubagent").flag();
    about.is_stored = true;
    for original in header.get("originals").items() {
        let id = original.get("id").string().into();
        let title = original.get("title").string().into();
        about.originals.push(OriginalSession { id, title });
    }
    about.awaits_reply = header.get("awaitsReply").flag();
    about.has_unended_subagent = header.get("hasUnendedSubagent").flag();
    about.lacks_older_history = header.get("lacksOlderHistory").flag();
    for setup in header.get("setups").items() {
        let turn = setup.get("turn").whole_u32().unwrap_or(1);
        let text = text(setup.get("text"));
        if let Some(kind) = variant(setup.get("kind")) {
            about.setups.push(Setup { kind, turn, text });
        }
    }
}

fn read_warnings(header: Value) -> Warnings {
    let mut warnings = Warnings::default();
    for warning in header.get("warnings").items() {
        let line = warning.get("line").whole_u32();
        let is_skipped = warning.get("skipped").flag();
        let message =
            || Phrase { english: warning.get("en").text().to_string(), chinese: warning.get("zh").text().to_string() };
        if is_skipped {
            warnings.skip_lazily(line, message);
        } else {
            warnings.add_doubt_lazily(line, message);
        }
    }
    warnings.total = warnings.total.max(warning_count(header.get("warningCount")));
    warnings.skipped = warnings.skipped.max(warning_count(header.get("skippedCount")));
    // Earlier snapshots do not count losses apart from repeats.
    let losses = header.get("lossCount");
    warnings.losses = if losses.exists() { warning_count(losses) } else { warnings.skipped };
    warnings
}

fn warning_count(value: Value) -> usize {
    let count = value.whole_u32().unwrap_or(0) as usize;
    count.min(MOST_WARNINGS)
}
