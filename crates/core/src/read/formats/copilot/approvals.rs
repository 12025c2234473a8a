//! Requests for permission to run a call, and their answers.

use super::state::{Copilot, CopilotEvent, UndecidedApproval};
use crate::json::Text;
use crate::read::fields::parts;
use crate::snapshot::{Body, NoteKind, Snapshot, Span};

/// The fields that say what permission is asked for.
const SUBJECT_KEYS: [&str; 7] = ["fullCommandText", "fileName", "path", "url", "toolName", "intention", "kind"];

impl Copilot {
    pub(super) fn ask_approval(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        let request = event.data.get("permissionRequest");
        let call = self.open_calls.get(&request.get("toolCallId").hash()).copied();
        let agent = call.map_or(event.agent, |call| call.agent);
        let request_id = event.data.get("requestId").hash();
        if event.data.get("resolvedByHook").flag() {
            self.approvals.insert(request_id, UndecidedApproval { note: None, agent });
            self.set_work_start(agent, event.time);
            return;
        }
        self.set_work_start(agent, None);
        let texts = SUBJECT_KEYS.iter().flat_map(|key| parts(request.get(key))).collect();
        let body = Body::note(NoteKind::Approval, Text::default(), texts);
        let note = self.add_node(Span::started(event.time), body, CopilotEvent { agent, ..event }, snapshot);
        snapshot.edit_note(note, |note| note.about = call.map(|call| call.node));
        self.approvals.insert(request_id, UndecidedApproval { note: Some(note), agent });
    }

    pub(super) fn decide_approval(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        let request_id = event.data.get("requestId").hash();
        let Some(approval) = self.approvals.remove(&request_id) else { return };
        self.set_work_start(approval.agent, event.time);
        if let Some(note) = approval.note {
            snapshot.settle(note, event.time);
            let decision = event.data.get("result").get("kind").text();
            snapshot.edit_note(note, |note| note.label = decision);
        }
    }
}
