//! Work that goes on apart from its call: in the background, or in a child session.

use super::{Background, Instant, Naming, NodeId, Reason, Snapshot, Span};
use crate::json::Text;

impl Snapshot {
    /// Notes that a call has returned and its work goes on. Call it before the call is settled.
    pub fn start_background(&mut self, call: NodeId) {
        if self[call].inherited || self[call].background().is_some() {
            return;
        }
        let span = Span::started(self[call].span.start());
        let background = Background { span, outcome: Text::default(), failed: false };
        self.edit_call(call, |call| call.details_mut().background = Some(background));
        self.offspring.in_background.push(call);
    }

    /// Only the first notice counts: later ones repeat it. False for those.
    pub fn end_background(&mut self, call: NodeId, end: Option<Instant>, outcome: Text, failed: bool) -> bool {
        let open = self[call].background().filter(|known| known.span.end().is_none() && known.outcome.is_empty());
        let Some(span) = open.map(|background| background.span.settled(end)) else { return false };
        self.edit_call(call, |call| call.details_mut().background = Some(Background { span, outcome, failed }));
        self.abandon_beneath(call);
        true
    }

    /// Gives up on all background work, since the agent has been started again. A late notice can still measure it.
    pub fn abandon_backgrounds(&mut self) {
        for call in std::mem::take(&mut self.offspring.in_background) {
            if self[call].work().is_running() {
                self.edit_call(call, |call| {
                    if let Some(background) = &mut call.details_mut().background {
                        background.span = background.span.cut_short(Reason::EndNotLogged);
                    }
                });
                self.abandon_beneath(call);
            }
        }
    }

    /// Notes a child that the log names. Name each child once.
    pub fn name_child(&mut self, naming: Naming) {
        if let Some(call) = naming.call {
            self.edit_call(call, |call| call.details_mut().children_named += 1);
        }
        self.offspring.namings.push(naming);
    }
}
