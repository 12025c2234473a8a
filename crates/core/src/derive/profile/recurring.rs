//! What comes back in session after session: commands, files, approvals and errors.

use super::frames::{FrameKind, Frames};
use super::naming::{CallName, one_line_start};
use super::tree::{AddedAmount, Amount, ProfileMeasure};
use crate::derive::arguments::{command, parsed_arguments};
use crate::derive::calendar::{Calendar, Day, stamp_of_node};
use crate::derive::run::tool_name;
use crate::derive::{Run, failure};
use crate::hash::{mix, of_bytes};
use crate::pace::Pace;
use crate::snapshot::{Call, NodeId};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// How many different errors of one session are kept.
const MOST_ERRORS: usize = 200;
const LISTED_OF_A_KIND: usize = 3;
/// A smaller share of the time or the spending is not listed.
const SMALLEST_SHARE: f64 = 0.005;

/// The calls of one tool that failed for one reason on one day.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ToolError {
    pub day: Option<Day>,
    tool: String,
    reason: String,
    count: u32,
    /// What the next call of the tool that worked ran, or worked on.
    next_working: Option<String>,
}

pub(super) async fn tool_errors(run: Run<'_>, calendar: &mut Calendar, pace: &Pace<'_>) -> Vec<ToolError> {
    let mut errors: Vec<ToolError> = Vec::new();
    let mut unmended_by_tool: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for id in run.family(None) {
        let Some(call) = run.node(id).call() else { continue };
        let tool = tool_name(call);
        if !call.is_error && call.exit_code().is_none() {
            for index in unmended_by_tool.remove(tool).unwrap_or_default() {
                errors[index].next_working = Some(what_it_ran(run, id, call));
            }
        } else if let Some(reason) = failure::own_reason(run, id) {
            let reason = one_line_start(&reason.as_str().into());
            let day = stamp_of_node(run, id).and_then(|stamp| calendar.day_of(stamp));
            let known =
                errors.iter().position(|error| error.reason == reason && error.tool == tool && error.day == day);
            if let Some(index) = known {
                errors[index].count += 1;
            } else if errors.len() < MOST_ERRORS {
                unmended_by_tool.entry(tool).or_default().push(errors.len());
                errors.push(ToolError { day, tool: tool.into(), reason, count: 1, next_working: None });
            }
        }
        pace.tick().await;
    }
    errors
}

fn what_it_ran(run: Run, id: NodeId, call: &Call) -> String {
    let script = parsed_arguments(call).and_then(|arguments| command(arguments.root()));
    if let Some(script) = script {
        return one_line_start(&script);
    }
    let tool = tool_name(call);
    let target = CallName::of(run, id, call).target;
    if target == tool { target } else { format!("{tool} {target}") }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RecurringKind {
    Command,
    File,
    Approval,
    Error,
}

/// One thing, summed over the sessions that have it.
#[derive(Clone, Debug, PartialEq)]
pub struct Recurrence {
    pub kind: RecurringKind,
    /// The command, the file or the tool.
    pub name: String,
    /// A file's project, or an error's reason.
    pub detail: String,
    pub next_working: Option<String>,
    /// By measure.
    pub amounts: [Amount; ProfileMeasure::ALL.len()],
    pub calls: u32,
    pub sessions: u32,
    last_session: Option<usize>,
}

impl Recurrence {
    /// What the thing is ranked by. `spending` is the measure that files go by.
    pub fn measure(&self, spending: ProfileMeasure) -> ProfileMeasure {
        if self.kind == RecurringKind::File { spending } else { ProfileMeasure::Time }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Recurrences {
    by_hash: FxHashMap<u64, Recurrence>,
}

impl Recurrences {
    /// `identity` is the part of `detail` that tells two things of one name apart.
    fn entry(
        &mut self,
        session: usize,
        kind: RecurringKind,
        name: &str,
        detail: &str,
        identity: &str,
    ) -> &mut Recurrence {
        let hash = mix(mix(kind as u64, of_bytes(name.as_bytes())), of_bytes(identity.as_bytes()));
        let recurrence = self.by_hash.entry(hash).or_insert_with(|| Recurrence {
            kind,
            name: name.into(),
            detail: detail.into(),
            next_working: None,
            amounts: Default::default(),
            calls: 0,
            sessions: 0,
            last_session: None,
        });
        if recurrence.last_session.replace(session) != Some(session) {
            recurrence.sessions += 1;
        }
        recurrence
    }

    pub fn add_amount(&mut self, session: usize, project: &str, frames: &Frames, added: &AddedAmount) {
        let frame = &frames[added.frame];
        let is_of_calls = frames.is_of_calls(added.frame);
        let (kind, detail) = match frames.group_kind(added.frame) {
            FrameKind::Approval => (RecurringKind::Approval, ""),
            FrameKind::Command if is_of_calls => (RecurringKind::Command, ""),
            FrameKind::Read | FrameKind::Edit if is_of_calls => (RecurringKind::File, project),
            _ => return,
        };
        let recurrence = self.entry(session, kind, &frame.name, detail, detail);
        recurrence.amounts[added.measure as usize] += added.amount;
        if added.measure == ProfileMeasure::Time {
            recurrence.calls += added.count;
        }
    }

    pub fn add_error(&mut self, session: usize, error: &ToolError) {
        // The same error often comes with other line numbers or sizes.
        let wording = error.reason.replace(char::is_numeric, "");
        let recurrence = self.entry(session, RecurringKind::Error, &error.tool, &error.reason, &wording);
        recurrence.calls += error.count;
        if recurrence.next_working.is_none() {
            recurrence.next_working = error.next_working.clone();
        }
    }

    /// The largest few of each kind that are in several sessions. `totals` are the set's, by measure.
    pub fn largest(&self, spending: ProfileMeasure, totals: [f64; ProfileMeasure::ALL.len()]) -> Vec<&Recurrence> {
        let size = |recurrence: &Recurrence| {
            let measure = recurrence.measure(spending) as usize;
            match recurrence.kind {
                RecurringKind::Error => f64::from(recurrence.sessions),
                _ => recurrence.amounts[measure].value / totals[measure].max(f64::MIN_POSITIVE),
            }
        };
        let is_listed = |recurrence: &&Recurrence| recurrence.sessions > 1 && size(recurrence) >= SMALLEST_SHARE;
        let mut recurring: Vec<&Recurrence> = self.by_hash.values().filter(is_listed).collect();
        recurring.sort_by(|first, second| {
            size(second).total_cmp(&size(first)).then(second.calls.cmp(&first.calls)).then(first.name.cmp(&second.name))
        });
        let kinds = [RecurringKind::Command, RecurringKind::File, RecurringKind::Approval, RecurringKind::Error];
        let largest_of =
            |kind| recurring.iter().copied().filter(move |found| found.kind == kind).take(LISTED_OF_A_KIND);
        kinds.into_iter().flat_map(largest_of).collect()
    }
}
