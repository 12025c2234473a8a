//! The calls inside `exec`, Codex's Code Mode. Such a call names no parent, so its nesting is inferred from order.

use super::calls::CallIntent;
use super::outcomes::{leave_out_approval, write_outcome};
use super::state::Codex;
use crate::json::{JsonKind, Value};
use crate::read::fields::{milliseconds, parts};
use crate::read::transcript;
use crate::snapshot::{Background, Body, Bound, Call, Instant, NodeId, Snapshot, Span};
use std::borrow::Cow;

/// How many programs back from a call's start its parent is looked for.
const PROGRAMS_SEARCHED: usize = 32;
/// How many of a program's latest calls a new one may be listed ahead of.
const SIBLINGS_SEARCHED: usize = 1000;
/// How long after it began a command may be stamped.
const STAMP_DELAY_NANOSECONDS: i64 = 250_000_000;

/// The tool that an `item_completed` event stands for, and what that tool was given.
struct CompletedToolUse<'a> {
    name: Cow<'a, str>,
    arguments: Value<'a>,
}

impl<'a> CompletedToolUse<'a> {
    fn from_item(kind: &str, item: Value<'a>) -> Option<Self> {
        let new = |name: &'static str, arguments| Some(Self { name: name.into(), arguments });
        match kind {
            "CommandExecution" => new("exec_command", item.get("command")),
            "FileChange" => new("apply_patch", item.get("changes")),
            "WebSearch" => new("web_search", item.get("query").or(item.get("action"))),
            "ImageView" => new("view_image", item.get("path")),
            _ if kind.ends_with("ToolCall") => {
                Some(Self { name: item.get("tool").string(), arguments: item.get("arguments").or(item.get("prompt")) })
            }
            _ => None,
        }
    }

    fn to_call(&self, kind: &str, item: Value, snapshot: &mut Snapshot) -> Call {
        let mut call = transcript::tool_call(snapshot, &self.name, item.get("id").text(), self.arguments.payload());
        let result = item.get("aggregated_output").or(item.get("result")).or(item.get("error")).or(item.get("stdout"));
        call.set_results(parts(result));
        if kind == "CollabAgentToolCall" {
            call.purpose = CallIntent::of(&self.name, &call.arguments).purpose;
        }
        write_outcome(&mut call, item);
        call
    }
}

impl Codex {
    /// Reads an `item_completed` event, which is about one of the model's own calls or else is a call of its own.
    pub(super) fn read_completed_call(
        &mut self,
        kind: &str,
        event: Value,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        let item = event.get("item");
        let Some(tool_use) = CompletedToolUse::from_item(kind, item) else {
            snapshot.warnings.count_unknown_type(kind);
            return;
        };
        let logged_start = milliseconds(event.get("started_at_ms"));
        let start = if snapshot.inheriting { None } else { logged_start };
        let end = milliseconds(event.get("completed_at_ms")).or(time);
        let span = Span::between(start, end);

        if let Some(model_call) = self.calls.find(item.get("id")) {
            if kind == "McpToolCall" && self.calls.open.contains_key(&model_call) {
                self.calls.item_spans.insert(model_call, span);
            }
            self.read_outcome(model_call, item, time, snapshot);
            return;
        }

        let program =
            if item.get("source").is("user_shell") { None } else { self.program_at(start.or(time), snapshot) };
        if program.is_none() && kind == "WebSearch" {
            // The provider ran the search, which is an item of the reply too.
            return;
        }
        let call = tool_use.to_call(kind, item, snapshot);
        let node = self.add_completed_call(call, span, program, snapshot);
        leave_out_approval(node, snapshot);
        if let Some(bound) = self.bound_of_item(kind, item) {
            snapshot.edit(node).bound = bound;
        }
        self.read_subagent_outcome(node, item, time, snapshot);
        if let Some(program) = program {
            if snapshot[program].span.is_running() {
                self.transcript.last_stamp = time;
            } else {
                extend_background_work(program, node, snapshot);
            }
        }
    }

    fn add_completed_call(
        &mut self,
        mut call: Call,
        span: Span,
        program: Option<NodeId>,
        snapshot: &mut Snapshot,
    ) -> NodeId {
        call.details_mut().parent_inferred = program.is_some();
        let Some(program) = program else { return self.add_node(span, Body::Call(call), snapshot) };
        // A program's calls are logged as they end, and listed as they began.
        let before = span.start().and_then(|start| first_child_begun_after(start, program, snapshot));
        snapshot.insert(Some(program), before, span, Body::Call(call))
    }

    /// `None` if the item's stamps need no bound.
    fn bound_of_item(&self, kind: &str, item: Value) -> Option<Bound> {
        if item.get("source").only(JsonKind::String).string().starts_with("unified_exec") {
            // Such a command is timed only after Codex has waited to see if it ends at once.
            Some(Bound::AtLeast)
        } else if item.get("status").is("declined") || (kind == "FileChange" && self.may_ask_approval) {
            // Such an item has no length of its own that would show a wait for approval.
            Some(Bound::AtMost)
        } else {
            None
        }
    }

    /// The program that was running when a call began.
    fn program_at(&self, start: Option<Instant>, snapshot: &Snapshot) -> Option<NodeId> {
        let Some(start) = start else { return self.programs.last().copied() };
        let begun_count = self.programs.partition_point(|id| snapshot[*id].span.start() <= Some(start));
        let begun = &self.programs[..begun_count];
        for &program in begun.iter().rev().take(PROGRAMS_SEARCHED) {
            let work = snapshot[program].work_span();
            if work.is_running() || work.end() >= Some(start) {
                return Some(program);
            }
        }
        let latest = *begun.last()?;
        let was_aborted = self.turn.aborted.is_some() && snapshot[latest].span.end().is_none();
        let has_just_ended = snapshot[latest].work_span().end() >= Some(start.shifted(-STAMP_DELAY_NANOSECONDS));
        (was_aborted || has_just_ended).then_some(latest)
    }
}

fn first_child_begun_after(start: Instant, parent: NodeId, snapshot: &Snapshot) -> Option<NodeId> {
    let last_to_first = std::iter::successors(snapshot[parent].links.last_child, |id| snapshot[*id].links.previous);
    last_to_first.take(SIBLINGS_SEARCHED).take_while(|id| snapshot[*id].span.start() > Some(start)).last()
}

/// A command that is still running when its program returns is that program's background work.
fn extend_background_work(program: NodeId, command: NodeId, snapshot: &mut Snapshot) {
    let work = snapshot[program].work_span();
    let command_end = snapshot[command].span.end();
    let outlasts_program = work.end().is_some() && command_end > work.end();
    if !outlasts_program || snapshot[program].inherited {
        return;
    }
    let span = work.settled(command_end);
    let exit_code = snapshot[command].call().and_then(Call::exit_code);
    snapshot.edit_call(program, |call| {
        let exited = Background { span, outcome: "exited".into(), failed: false };
        let background = call.details_mut().background.get_or_insert(exited);
        background.span = span;
        call.set_exit_code(exit_code);
    });
}
