//! Work that goes on apart from its call: in the background, or in a child session.

use super::{Background, BackgroundEnding, NamedChild, NoLengthReason, NodeId, Snapshot, Span};
use crate::json::Text;

impl Snapshot {
    /// Notes that a call has returned and its work goes on. Use this before the call is settled.
    pub fn start_background(&mut self, call: NodeId) {
        if self[call].inherited || self[call].background().is_some() {
            return;
        }
        let span = Span::started(self[call].span.start());
        let background = Background { span, outcome: Text::default(), failed: false };
        self.edit_call(call, |call| call.details_mut().background = Some(background));
        self.child_sessions.background_calls.push(call);
    }

    /// Ends a call's background work. Only the first notice counts: returns false for later ones, which repeat it.
    pub fn end_background(&mut self, call: NodeId, ending: BackgroundEnding) -> bool {
        let Some(background) = self[call].background() else { return false };
        let has_ended = background.span.end().is_some() || !background.outcome.is_empty();
        if has_ended {
            return false;
        }
        let BackgroundEnding { time, outcome, failed } = ending;
        let ended = Background { span: background.span.settled(time), outcome, failed };
        self.edit_call(call, |call| call.details_mut().background = Some(ended));
        self.abandon_beneath(call);
        true
    }

    /// Gives up on all background work, since the agent has been started again. A late notice can still measure it.
    pub fn abandon_backgrounds(&mut self) {
        let calls = std::mem::take(&mut self.child_sessions.background_calls);
        for call in calls {
            if !self[call].work_span().is_running() {
                continue;
            }
            self.edit_call(call, |call| {
                if let Some(background) = &mut call.details_mut().background {
                    background.span = background.span.cut_short(NoLengthReason::EndNotLogged);
                }
            });
            self.abandon_beneath(call);
        }
    }

    /// Notes a child that the log names. Name each child once.
    pub fn name_child(&mut self, child: NamedChild) {
        if let Some(call) = child.call {
            self.edit_call(call, |call| call.details_mut().children_named += 1);
        }
        self.child_sessions.named_children.push(child);
    }
}
