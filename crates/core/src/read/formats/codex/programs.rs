//! The calls inside `exec`, Codex's Code Mode. They name no parent, so their nesting is inferred from order.

use super::calls::{leave_out_approval, note_outcome, purpose};
use super::state::Codex;
use crate::json::{Kind, Value};
use crate::read::fields::{milliseconds, parts};
use crate::read::transcript;
use crate::snapshot::{Background, Body, Bound, Call, Instant, NodeId, Snapshot, Span};

/// How many programs back from a call's start its parent is looked for.
const PROGRAM_REACH: usize = 32;
/// How long after it began a command may be stamped, in nanoseconds.
const STAMP_DELAY: i64 = 250_000_000;

impl Codex {
    pub(super) fn read_completed(&mut self, event: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let item = event.get("item");
        let kind = item.get("type").name();
        let (name, arguments) = match &*kind {
            "CommandExecution" => ("exec_command".into(), item.get("command")),
            "FileChange" => ("apply_patch".into(), item.get("changes")),
            "WebSearch" => ("web_search".into(), item.get("query").or(item.get("action"))),
            "ImageView" => ("view_image".into(), item.get("path")),
            kind if kind.ends_with("ToolCall") => {
                (item.get("tool").name(), item.get("arguments").or(item.get("prompt")))
            }
            "Plan" | "ContextCompaction" | "HookPrompt" | "ImageGeneration" | "EnteredReviewMode" | "Extension"
            | "Sleep" => return,
            kind => return snapshot.warnings.pass_over(kind),
        };
        let start = milliseconds(event.get("started_at_ms")).filter(|_| !snapshot.inheriting);
        let span = Span::between(start, milliseconds(event.get("completed_at_ms")).or(time));
        if let Some(own) = self.calls.find(item.get("id")) {
            if kind == "McpToolCall" && self.calls.open.contains_key(&own) {
                self.calls.stamped.insert(own, span);
            }
            return self.read_outcome(own, item, time, snapshot);
        }
        let program = self.program_at(start.or(time), snapshot).filter(|_| !item.get("source").is("user_shell"));
        if program.is_none() && kind == "WebSearch" {
            // The provider ran it, and it is an item of the reply too.
            return;
        }
        let mut call = transcript::tool(snapshot, &name, item.get("id").text(), arguments.payload());
        call.set_results(parts(
            item.get("aggregated_output").or(item.get("result")).or(item.get("error")).or(item.get("stdout")),
        ));
        if kind == "CollabAgentToolCall" {
            call.purpose = purpose(&name, &call.arguments).0;
        }
        call.details_mut().parent_inferred = program.is_some();
        note_outcome(&mut call, item);
        let parent = program.unwrap_or_else(|| self.transcript.ledger.here(snapshot));
        // They are logged as they end, and listed as they began.
        let earlier = std::iter::successors(snapshot[parent].links.last_child, |id| snapshot[*id].links.previous);
        let began_later =
            |id: &NodeId| program.is_some() && span.start().is_some() && snapshot[*id].span.start() > span.start();
        let before = earlier.take(1000).take_while(began_later).last();
        let node = snapshot.insert(Some(parent), before, span, Body::Call(call));
        leave_out_approval(node, snapshot);
        if item.get("source").only(Kind::String).name().starts_with("unified_exec") {
            // Such a command is timed only after Codex has waited to see if it ends at once.
            snapshot.edit(node).bound = Bound::AtLeast;
        } else if item.get("status").is("declined") || (kind == "FileChange" && self.may_ask) {
            // These have no length of their own that would show a wait.
            snapshot.edit(node).bound = Bound::AtMost;
        }
        self.read_subagent_outcome(node, item, time, snapshot);
        match program {
            Some(program) if snapshot[program].span.is_running() => self.transcript.last = time,
            Some(program) => outlast(program, node, snapshot),
            None => {}
        }
    }

    /// The program that was at work when a call began.
    fn program_at(&self, start: Option<Instant>, snapshot: &Snapshot) -> Option<NodeId> {
        let Some(start) = start else { return self.programs.last().copied() };
        let begun = self.programs.partition_point(|id| snapshot[*id].span.start() <= Some(start));
        let mut recent = self.programs[..begun].iter().rev().copied().take(PROGRAM_REACH);
        let latest = recent.clone().next().filter(|id| {
            let is_cut_short = self.turn.aborted.is_some() && snapshot[*id].span.end().is_none();
            is_cut_short || snapshot[*id].work().end() >= Some(start.shifted(-STAMP_DELAY))
        });
        recent.find(|id| snapshot[*id].work().is_running() || snapshot[*id].work().end() >= Some(start)).or(latest)
    }
}

/// A command that is still running when its program returns is that program's background work.
fn outlast(program: NodeId, command: NodeId, snapshot: &mut Snapshot) {
    let work = snapshot[program].work();
    let end = snapshot[command].span.end();
    let exit_code = snapshot[command].call().and_then(Call::exit_code);
    if work.end().is_some() && end > work.end() && !snapshot[program].inherited {
        let span = work.settled(end);
        snapshot.edit_call(program, |call| {
            let exited = Background { span, outcome: "exited".into(), failed: false };
            call.details_mut().background.get_or_insert(exited).span = span;
            call.set_exit_code(exit_code);
        });
    }
}
