//! The report of a run: its rows, lanes, summary and warnings. Times are milliseconds, and one that was not observed is
//! `None`, never 0. Each type is written and read by serde as [`analyze`](crate::analyze) gives it.

use super::json::{compact_number, compact_value, is_default};
pub use crate::derive::account::Part;
pub use crate::derive::cost::PriceSource;
pub use crate::derive::findings::FindingKind;
pub use crate::derive::outcome::Outcome;
pub use crate::derive::profile::FrameKind as ProfileKind;
pub use crate::present::row::CellKind as RowKind;
pub use crate::snapshot::{SetupKind, Stop, Timing};
use serde::{Deserialize, Serialize};

/// Declares a part of the report.
macro_rules! reported {
    ($($item:item)+) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "camelCase")]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[non_exhaustive]
        $item
    )+};
}

reported! {
    /// All that is reported of one run.
    pub struct Report {
        /// The Trajectory's numbered cells.
        #[cfg_attr(test, ts(type = "Row[]"))]
        pub rows: Vec<Row>,
        /// The sub-calls, on the dispatch scale.
        pub lanes: Vec<Lane>,
        /// Each try at a model request, in order.
        #[serde(default)]
        pub requests: Vec<Request>,
        /// The child sessions, in the order of their calls.
        #[serde(default)]
        pub children: Vec<Child>,
        /// The files that its tools wrote or edited. What shell commands changed is not known.
        #[serde(default)]
        pub changes: Vec<Change>,
        /// What made it slow or costly, the largest cause first.
        #[serde(default)]
        pub findings: Vec<Finding>,
        /// Its time, cost and tokens by their causes, with those of its child sessions.
        #[serde(default)]
        pub profile: Profile,
        /// What its own requests' context was made of.
        #[serde(default)]
        pub context: Context,
        /// The totals.
        pub summary: Summary,
        /// What was skipped or is doubtful.
        pub warnings: Vec<Warning>,
    }

    /// A numbered cell of the Trajectory.
    #[cfg_attr(test, ts(rename = "Cell"))]
    pub struct Row {
        /// Counts from 1 with no gap.
        pub index: u32,
        /// What it is.
        pub kind: RowKind,
        /// Its turn's number.
        pub turn: u32,
        /// A message's start, or a call's `name · args`.
        pub text: String,
        /// Copied from another session, and left out of the totals.
        #[serde(default, skip_serializing_if = "is_default")]
        pub inherited: bool,
        /// For a call or a sub-call.
        #[serde(flatten)]
        #[cfg_attr(test, ts(skip))]
        pub call: Option<Call>,
    }

    /// What a row or a lane says of its call.
    pub struct Call {
        /// `None` for a result whose call is not in the log.
        pub name: Option<String>,
        /// Its readable line, such as `Edit  cart/total.ts  +6 −3`.
        #[serde(default)]
        pub label: String,
        /// As logged: it can repeat or be empty.
        pub call_id: String,
        /// What is known of when it ran.
        pub timing: Timing,
        /// `None` unless it was measured.
        #[serde(serialize_with = "compact_number")]
        pub duration_ms: Option<f64>,
        /// The duration is only an upper bound.
        pub at_most: bool,
        /// It failed.
        pub is_error: bool,
        /// Given if it is logged and not 0.
        #[serde(skip_serializing_if = "is_default")]
        #[cfg_attr(test, ts(optional))]
        pub exit_code: Option<i32>,
        /// The duration is only a lower bound.
        #[serde(default, skip_serializing_if = "is_default")]
        pub at_least: bool,
        /// What ended it before it had finished.
        #[serde(skip_serializing_if = "is_default")]
        #[cfg_attr(test, ts(optional))]
        pub stopped: Option<Stop>,
        /// The work that went on after it had returned.
        #[serde(skip_serializing_if = "is_default")]
        #[cfg_attr(test, ts(optional))]
        pub background: Option<Background>,
    }

    /// Work that a call launched, from the launch to its logged end.
    pub struct Background {
        /// What is known of when it ran.
        pub timing: Timing,
        /// `None` unless it was measured.
        #[serde(serialize_with = "compact_number")]
        pub duration_ms: Option<f64>,
        /// The duration is only an upper bound.
        pub at_most: bool,
        /// How it ended, in the log's word.
        pub outcome: Option<String>,
    }

    /// One try at a model request.
    pub struct Request {
        /// Its turn's number.
        pub turn: u32,
        /// Its step's number.
        pub step: Option<u32>,
        /// `None` if it is not logged.
        pub model: Option<String>,
        /// What is known of when it ran.
        pub timing: Timing,
        /// `None` unless it was measured.
        #[serde(serialize_with = "compact_number")]
        pub duration_ms: Option<f64>,
        /// The duration is only an upper bound.
        pub at_most: bool,
        /// From its start to its first token. It is an upper bound if the duration is.
        #[serde(serialize_with = "compact_number")]
        pub first_token_ms: Option<f64>,
        /// It failed.
        pub failed: bool,
        /// `None` unless both its input and its output are logged.
        pub tokens: Option<Tokens>,
        /// An estimate of its cost. `None` if its model has no price.
        pub usd: Option<f64>,
        /// What `usd` rests on. With `standard`, it is a lower bound.
        #[serde(skip_serializing_if = "is_default")]
        #[cfg_attr(test, ts(optional))]
        pub price_source: Option<PriceSource>,
        /// How many tokens the model's context holds, if that is logged.
        #[serde(skip_serializing_if = "is_default")]
        #[cfg_attr(test, ts(optional))]
        pub context_window: Option<u64>,
        /// How many tokens that had been sent before were not read from the cache, if it was missed.
        #[serde(skip_serializing_if = "is_default")]
        #[cfg_attr(test, ts(optional))]
        pub cache_miss_tokens: Option<u64>,
        /// The row of the call that it was made inside.
        #[serde(skip_serializing_if = "is_default")]
        #[cfg_attr(test, ts(optional))]
        pub parent_index: Option<u32>,
    }

    /// One thing that made the run slow or costly.
    pub struct Finding {
        /// What it is about.
        pub kind: FindingKind,
        /// One sentence, in English.
        pub text: String,
        /// The time that it explains. The text says if that is a bound.
        #[serde(serialize_with = "compact_number")]
        pub ms: Option<f64>,
        /// An estimate of the dollars that it explains.
        #[serde(default)]
        pub usd: Option<f64>,
        /// Its rows.
        pub indexes: Vec<u32>,
        /// Its request's place in `requests`.
        #[serde(skip_serializing_if = "is_default")]
        #[cfg_attr(test, ts(optional))]
        pub request: Option<usize>,
        /// The places in `children` that lead to the report which `indexes` and `request` are of.
        #[serde(default, skip_serializing_if = "is_default")]
        pub child: Vec<usize>,
    }

    /// Trees that add up. Each is `None` if its total is unknown.
    #[derive(Default)]
    pub struct Profile {
        /// The wall time, in milliseconds.
        pub time: Option<ProfileNode>,
        /// In US dollars.
        pub cost: Option<ProfileNode>,
        /// Of all kinds.
        pub tokens: Option<ProfileNode>,
        /// The cost by the rate that was paid.
        pub cost_by_rate: Option<CostByRate>,
    }

    /// One cause in a profile.
    pub struct ProfileNode {
        /// What it stands for.
        pub kind: ProfileKind,
        /// A target's command, file, host, tool or description. Any other node is named as its kind.
        pub name: String,
        /// The sum of its children's, if it has any.
        #[serde(serialize_with = "compact_value")]
        pub value: f64,
        /// The value is a share of something that was measured only as a whole.
        pub estimated: bool,
        /// The value is an upper bound.
        #[serde(default, skip_serializing_if = "is_default")]
        pub at_most: bool,
        /// The value is a lower bound.
        #[serde(default, skip_serializing_if = "is_default")]
        pub at_least: bool,
        /// How many calls, requests or messages it stands for. For `more`, how many nodes.
        pub count: u32,
        /// Its first 1,000 rows. What a child session did has the row of the call that started it.
        pub indexes: Vec<u32>,
        /// The largest first.
        pub children: Vec<ProfileNode>,
    }

    /// US dollars by the kind of token. Fees, and logged costs of models with no list price, are in none.
    pub struct CostByRate {
        /// Input that was not cached.
        pub input: f64,
        /// Input that was read from the cache.
        pub cache_read: f64,
        /// Input that was written to the cache.
        pub cache_write: f64,
        /// With the reasoning.
        pub output: f64,
    }

    /// An estimate at list prices, or at those that were given.
    #[derive(Default)]
    pub struct Cost {
        /// In US dollars. `None` if no request has a price.
        pub usd: Option<f64>,
        /// `usd` is a lower bound.
        #[serde(default)]
        pub at_least: bool,
        /// How many requests have no price, or no tokens in the log.
        pub unpriced: usize,
        /// The date of the list prices.
        pub prices_of: String,
    }

    /// What a session's context was made of.
    #[derive(Default)]
    pub struct Context {
        /// The rows that grew it most, the largest first.
        pub growth: Vec<Growth>,
        /// Each version of the system prompt and of the tools' schemas that the log has.
        pub setups: Vec<Setup>,
    }

    /// What a row added to the context.
    pub struct Growth {
        /// The row.
        pub index: u32,
        /// How many tokens.
        pub tokens: u64,
        /// Several rows share the growth between two requests, and this is its share by bytes.
        pub estimated: bool,
    }

    /// What the model was given before the conversation.
    pub struct Setup {
        /// What it is.
        pub kind: SetupKind,
        /// The turn from which it held.
        pub turn: u32,
        /// Its size.
        pub bytes: usize,
    }

    /// A file that was written or edited.
    pub struct Change {
        /// From the working folder, if it lies beneath that.
        pub path: String,
        /// How many lines were added.
        pub added: usize,
        /// How many lines were removed.
        pub removed: usize,
        /// The log lacks a part, such as what was overwritten, so more may have changed.
        #[serde(default, skip_serializing_if = "is_default")]
        pub at_least: bool,
        /// Its last change deleted it.
        #[serde(default, skip_serializing_if = "is_default")]
        pub deleted: bool,
        /// Its path before it was renamed.
        #[serde(skip_serializing_if = "is_default")]
        #[cfg_attr(test, ts(optional))]
        pub renamed_from: Option<String>,
        /// The rows of the calls, in order.
        pub indexes: Vec<u32>,
    }

    /// A session that this one started.
    pub struct Child {
        /// The row of the call that started it. `None` if no call fits.
        pub parent_index: Option<u32>,
        /// Its own id.
        pub session_id: String,
        /// What its parent called the task.
        pub label: Option<String>,
        /// No log names the call: it was matched by prompt, label or time.
        pub inferred: bool,
        /// Its own report. Its warnings are among the root's.
        pub report: Report,
    }

    /// Totals with those of every descendant.
    #[derive(Default)]
    pub struct Family {
        /// The sum of the tokens that were logged.
        pub tokens: TokenTotals,
        /// The tokens are lower bounds.
        #[serde(default)]
        pub tokens_at_least: bool,
        /// How many calls, requests and turns failed.
        pub failures: usize,
        /// `failures` is a lower bound.
        #[serde(default)]
        pub failures_at_least: bool,
        /// An estimate of the cost.
        pub cost: Cost,
        /// How many subagents are in no total, because their logs are not here.
        pub missing_logs: usize,
    }

    /// A sub-call, placed by its share of its parent's dispatch window.
    pub struct Lane {
        /// Its turn's number.
        pub turn: u32,
        /// The sub-call.
        #[serde(flatten)]
        pub call: Call,
        /// Where it starts. `None` if no time was seen.
        pub offset_fraction: Option<f64>,
        /// How long it is. `None` if no time was seen.
        pub width_fraction: Option<f64>,
        /// The lines of its parent's program, from 1, that may have made it. They are inferred.
        #[serde(default, skip_serializing_if = "is_default")]
        pub program_lines: Vec<u32>,
    }

    /// A run's totals, with inherited history left out.
    pub struct Summary {
        /// How its last turn ended. `None` if it has no turn of its own, or the log has no times to tell by.
        #[serde(default)]
        pub outcome: Option<Outcome>,
        /// The ids of the sessions whose work it copied, as far as they are known.
        #[serde(default, skip_serializing_if = "is_default")]
        pub inherited_from: Vec<String>,
        /// How many turns.
        pub turns: usize,
        /// How many steps.
        pub steps: usize,
        /// How many calls the model made.
        pub calls: usize,
        /// How many calls other calls made.
        pub sub_calls: usize,
        /// How many calls, requests and turns failed.
        pub failures: usize,
        /// `failures` is a lower bound, as the four counts above it are.
        #[serde(default)]
        pub failures_at_least: bool,
        /// The sum of the tokens that were logged.
        pub tokens: TokenTotals,
        /// The tokens are lower bounds.
        #[serde(default)]
        pub tokens_at_least: bool,
        /// The largest input of one of its own requests, cached tokens included.
        pub peak_context_tokens: Option<u64>,
        /// An estimate of the cost.
        #[serde(default)]
        pub cost: Cost,
        /// The same with the child sessions.
        #[serde(default)]
        pub family: Family,
        /// Wall time, with idle time left out.
        #[serde(serialize_with = "compact_number")]
        pub wall_ms: Option<f64>,
        /// The wall time is a lower bound.
        pub wall_at_least: bool,
        /// The time between turns.
        #[serde(serialize_with = "compact_number")]
        pub idle_ms: Option<f64>,
        /// The parts of the wall time.
        pub time: Time,
        /// The parts of `time` that may truly be shorter.
        #[serde(default, skip_serializing_if = "is_default")]
        pub time_at_most: Vec<Part>,
        /// The parts of `time` that may truly be longer. One that is in both lists is only about right.
        #[serde(default, skip_serializing_if = "is_default")]
        pub time_at_least: Vec<Part>,
        /// The indexes of the calls that set the length.
        pub critical_chain: Vec<u32>,
        /// Calls by tool, the longest in all first.
        pub tools: Vec<Tally>,
        /// Calls that were made more than once with the same arguments.
        #[cfg_attr(test, ts(type = "(Tally & { arguments: string })[]"))]
        pub repeated: Vec<Tally>,
    }

    /// Wall time in parts that add up to it. Each instant counts under the first that fits.
    pub struct Time {
        /// Approvals and questions.
        #[serde(serialize_with = "compact_number")]
        pub person: Option<f64>,
        /// Failed requests that were tried again, and the waits after them.
        #[serde(serialize_with = "compact_number")]
        pub retry: Option<f64>,
        /// Shrinking the context.
        #[serde(serialize_with = "compact_number")]
        pub compaction: Option<f64>,
        /// Model requests.
        #[serde(serialize_with = "compact_number")]
        pub model: Option<f64>,
        /// With a tool running.
        #[serde(serialize_with = "compact_number")]
        pub tools: Option<f64>,
        /// Where a span of unknown timing may have been running.
        #[serde(serialize_with = "compact_number")]
        pub unattributed: Option<f64>,
        /// Inside a program, with no sub-call open.
        #[serde(serialize_with = "compact_number")]
        pub program: Option<f64>,
        /// None of those.
        #[serde(serialize_with = "compact_number")]
        pub other: Option<f64>,
    }

    /// Counts of tokens.
    #[derive(Default)]
    pub struct Tokens {
        /// Without the cached input.
        pub input: u64,
        /// Input that was read from the cache.
        pub cache_read: u64,
        /// Input that was written to the cache.
        pub cache_write: u64,
        /// With the reasoning.
        pub output: u64,
        /// The part of the output that was reasoning.
        pub reasoning: u64,
    }

    /// Sums of tokens. Each that the log leaves unknown is `None`.
    #[derive(Default)]
    pub struct TokenTotals {
        /// Without the cached input.
        pub input: Option<u64>,
        /// Input that was read from the cache.
        pub cache_read: Option<u64>,
        /// Input that was written to the cache.
        pub cache_write: Option<u64>,
        /// With the reasoning.
        pub output: Option<u64>,
        /// The part of the output that was reasoning.
        pub reasoning: Option<u64>,
    }

    /// The figures of a group of calls.
    pub struct Tally {
        /// The tool.
        pub name: String,
        /// For calls that were made again and again.
        #[serde(skip_serializing_if = "is_default")]
        #[cfg_attr(test, ts(optional))]
        pub arguments: Option<String>,
        /// The first call's row.
        pub first_index: u32,
        /// How many calls.
        pub calls: usize,
        /// How many failed.
        pub failures: usize,
        /// How many durations are bounds.
        pub bounds: usize,
        /// How many calls are running or unknown.
        pub unmeasured: usize,
        /// The sum of the durations.
        #[serde(serialize_with = "compact_number")]
        pub total_ms: Option<f64>,
        /// The median duration.
        #[serde(serialize_with = "compact_number")]
        pub median_ms: Option<f64>,
        /// The longest duration of a call that was not held.
        #[serde(serialize_with = "compact_number")]
        pub slowest_ms: Option<f64>,
        /// That call's row.
        pub slowest_index: Option<u32>,
    }

    /// Something that was skipped or is doubtful.
    pub struct Warning {
        /// In English.
        pub message: String,
        /// Where it is in its file.
        #[serde(skip_serializing_if = "is_default")]
        #[cfg_attr(test, ts(optional))]
        pub line: Option<u32>,
    }
}
