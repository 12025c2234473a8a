//! Values that dsh's log and its clients' snapshots write alike.

use crate::json::{Kind, Text, Value, unescape};
use crate::read::fields::{parts, sole_text};
use crate::snapshot::{Call, Instant, Purpose, Reason, Snapshot, Span, Stop, Usage};
use memchr::memmem::Finder;
use std::sync::LazyLock;

pub fn usage(usage: Value) -> Option<Usage> {
    let count = |name: &str| usage.get(name).whole().unwrap_or(0);
    usage.exists().then(|| Usage {
        input: count("inputTokens"),
        cache_read: count("cacheReadTokens"),
        cache_write: count("cacheWriteTokens"),
        output: count("outputTokens"),
        reasoning: count("reasoningTokens"),
        ..Usage::default()
    })
}

pub(crate) fn purpose(name: &str) -> Purpose {
    match name {
        "run_code" => Purpose::Program,
        "ask_user_question" | "exit_plan_mode" => Purpose::Question,
        "subagent" | "subagent_fork" | "workflow" | "ralph" => Purpose::Subagent,
        "job_output" => Purpose::Wait,
        _ => Purpose::Tool,
    }
}

pub(super) fn new_call(id: Value, name: Value, arguments: Text, snapshot: &mut Snapshot) -> Call {
    let name = name.name();
    Call { name: snapshot.name(&name), purpose: purpose(&name), id: id.text(), arguments, ..Call::default() }
}

/// The span of a call whose result has this `error`.
pub(crate) fn settled_span(start: Option<Instant>, end: Option<Instant>, error: Value) -> Span {
    if !error.exists() {
        return Span::between(start, end);
    }
    match &*error.only(Kind::Object).get("code").only(Kind::String).name() {
        "ABORTED_BEFORE_DISPATCH" => {
            Span::Unknown { reason: Reason::NeverRan, start: None, end: Span::ended(end).end() }
        }
        "TOOL_NOT_STARTED" => Span::unknown(Reason::NeverRan),
        "TOOL_OUTCOME_UNKNOWN" => Span::started(start).cut_short(Reason::Repaired),
        _ => Span::between(start, end),
    }
}

pub(crate) fn write_result(call: &mut Call, content: Value, is_error: Value, error: Value) {
    match sole_text(content) {
        Some(text) => call.result = text,
        None => call.set_results(parts(content)),
    }
    call.is_error = is_error.flag() || (error.exists() && !is_error.exists());
    Ending::of(last_result(call)).mark(call);
    if was_saved_aside(last_result(call)) {
        call.details_mut().settles_late = true;
    }
    if error.exists() {
        let details = call.details_mut();
        let fields = error.only(Kind::Object);
        details.error_name = fields.get("name").or(error.only(Kind::String)).payload();
        details.error_code = fields.get("code").payload();
        details.error_reason = fields.get("reason").payload();
    }
}

pub(super) fn last_result(call: &Call) -> &Text {
    call.details.as_ref().and_then(|details| details.more_results.last()).unwrap_or(&call.result)
}

/// What the bracketed lines at the end of a command's or a job's output say.
#[derive(Default)]
pub(super) struct Ending {
    pub exit_code: Option<i32>,
    pub stopped: Option<Stop>,
    pub status: Option<String>,
    /// The job that a slow command became.
    pub moved_to: Option<String>,
}

impl Ending {
    #[inline]
    pub fn of(result: &Text) -> Self {
        let raw = result.raw();
        if raw.strip_suffix(b"\\n").unwrap_or(raw).ends_with(b"]") {
            Self::of_tail(tail(raw, 300))
        } else {
            Self::default()
        }
    }

    fn of_tail(tail: &[u8]) -> Self {
        let mut ending = Self::default();
        let tail = unescape(tail, usize::MAX);
        let tail = String::from_utf8_lossy(&tail);
        let markers =
            tail.lines().rev().map_while(|line| line.strip_suffix(']')?.rsplit_once('[')).map(|(_, marker)| marker);
        for fact in markers.flat_map(|marker| marker.split([',', ';'])).map(str::trim) {
            if let Some(code) = fact.strip_prefix("exit code: ") {
                ending.exit_code = ending.exit_code.or(code.parse().ok());
            } else if let Some(status) = fact.strip_prefix("status: ") {
                ending.status = Some(status.into());
            } else if let Some(job) = fact.strip_prefix("moved to background job ") {
                ending.moved_to = Some(job.into());
            } else if fact.starts_with("timed out after ") {
                ending.stopped = Some(Stop::Timeout);
            } else if ["killed by signal: ", "signal: ", "stopped: "].iter().any(|words| fact.starts_with(words)) {
                ending.stopped = ending.stopped.or(Some(Stop::Signal));
            }
        }
        ending
    }

    pub fn mark(&self, call: &mut Call) {
        call.set_exit_code(self.exit_code);
        if self.stopped.is_some() {
            call.details_mut().stopped = self.stopped;
        }
    }
}

fn tail(raw: &[u8], length: usize) -> &[u8] {
    &raw[raw.len().saturating_sub(length)..]
}

/// Whether dsh first saved the result to a file, as it does with one over 50,000 bytes.
fn was_saved_aside(result: &Text) -> bool {
    static NOTICE: LazyLock<Finder> = LazyLock::new(|| Finder::new("formatted result stored at:"));
    let raw = result.raw();
    raw.len() > 50_000 || (raw.len() > 200 && NOTICE.find(tail(raw, 1000)).is_some())
}
