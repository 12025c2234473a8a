//! Reads files of recorded times. People keep them, so what version 1 says never changes.

use crate::json::{JsonKind, Value};
use crate::phrase::phrase;
use crate::read::fields::milliseconds;
use crate::snapshot::{Bound, Instant, Interval, Retiming, Span, Warnings};
use rustc_hash::FxHashMap;

const FORMAT: &str = "sublane-times";
const VERSION: u64 = 1;

#[derive(Clone, Copy)]
pub(super) struct RecordedSpan {
    pub interval: Interval,
    pub bound: Bound,
}

#[derive(Clone, Copy)]
pub(super) struct RecordedCall {
    pub span: RecordedSpan,
    pub retiming: Retiming,
}

/// One try at a request. Ids are hashes.
#[derive(Clone, Copy)]
pub(super) struct RecordedRequest {
    pub span: RecordedSpan,
    pub session_id: u64,
    pub response_id: Option<u64>,
    pub first_token: Option<Instant>,
    pub failed: bool,
}

#[derive(Clone, Copy)]
pub(super) struct RecordedHook {
    pub interval: Interval,
    pub session_id: u64,
}

#[derive(Default)]
pub(crate) struct RecordedTimes {
    /// The sessions that the files name.
    pub session_ids: Vec<String>,
    /// By the hash of the call's id, which may repeat.
    pub(super) calls: FxHashMap<u64, Vec<RecordedCall>>,
    pub(super) approvals: FxHashMap<u64, Vec<RecordedSpan>>,
    /// In the order of their ends.
    pub(super) requests: Vec<RecordedRequest>,
    pub(super) hooks: Vec<RecordedHook>,
    /// The files, by the reader's numbers, whose version is not known.
    newer_files: Vec<usize>,
}

/// The dsh plugin's files have no header, and their lines no type.
pub(crate) fn is_first_record(record: Value) -> bool {
    let record = record.only(JsonKind::Object);
    let is_of_plugin = ["callId", "start", "end"].iter().all(|key| record.get(key).exists());
    record.get("format").is(FORMAT) || (is_of_plugin && record.fields().count() == 3)
}

impl RecordedTimes {
    pub(super) fn is_empty(&self) -> bool {
        self.calls.is_empty() && self.approvals.is_empty() && self.requests.is_empty() && self.hooks.is_empty()
    }

    /// A fault here costs only times, so it leaves the run whole.
    pub fn read(&mut self, record: Value, file: usize, line: u32, warnings: &mut Warnings) {
        let record = record.only(JsonKind::Object);
        if record.get("format").is(FORMAT) {
            if record.get("version").whole() != Some(VERSION) {
                self.newer_files.push(file);
                warnings.skip_without_loss(Some(line), || {
                    phrase!(
                        "These times are of a newer version of Sublane, and are not used.",
                        "这些时间来自更新版本的 Sublane，未被使用。"
                    )
                });
            }
        } else if record.get("type").is("session") {
            self.session_ids.push(record.get("id").text().to_string());
        } else if !self.newer_files.contains(&file) && self.add(record).is_none() {
            Self::warn_of_damage(line, warnings);
        }
    }

    pub fn warn_of_damage(line: u32, warnings: &mut Warnings) {
        warnings.skip_without_loss(Some(line), || {
            phrase!(
                "A recorded time is damaged, so the log's own is shown.",
                "一条记录的时间已损坏，改用日志自身的时间。"
            )
        });
    }

    /// `None` if the record is no time.
    fn add(&mut self, record: Value) -> Option<()> {
        let interval = Span::between(milliseconds(record.get("start")), milliseconds(record.get("end"))).measured()?;
        let bound = if record.get("atMost").flag() { Bound::AtMost } else { Bound::Exact };
        let span = RecordedSpan { interval, bound };
        let call_id = record.get("callId").hash();
        let session_id = record.get("sessionId").hash();
        match &*record.get("type").string() {
            "" => self.calls.entry(call_id).or_default().push(RecordedCall { span, retiming: Retiming::Plugin }),
            "call" => self.calls.entry(call_id).or_default().push(RecordedCall { span, retiming: Retiming::Recorder }),
            "approval" => self.approvals.entry(call_id).or_default().push(span),
            "hook" => self.hooks.push(RecordedHook { interval, session_id }),
            "request" => self.add_request(record, span, session_id),
            _ => return None,
        }
        Some(())
    }

    /// The same file may be found twice: in the state folder, and beside the log.
    fn add_request(&mut self, record: Value, span: RecordedSpan, session_id: u64) {
        let position = self.requests.partition_point(|other| other.span.interval.end() < span.interval.end());
        let is_known = |other: &RecordedRequest| other.span.interval == span.interval && other.session_id == session_id;
        if self.requests.get(position).is_some_and(is_known) {
            return;
        }
        let response_id = record.get("responseId");
        let request = RecordedRequest {
            span,
            session_id,
            response_id: response_id.exists().then(|| response_id.hash()),
            first_token: milliseconds(record.get("firstToken")),
            failed: record.get("failed").flag(),
        };
        self.requests.insert(position, request);
    }
}
