//! The step that is being read. A step's stamps take in its calls, so its request ends where the last call begins.

use crate::json::Text;
use crate::snapshot::{Body, Instant, NodeId, Snapshot, Span};

pub(super) struct OpenCodeStep {
    pub node: NodeId,
    /// `None` for a command that a person ran.
    pub request: Option<NodeId>,
    /// The last stamp of what the model wrote.
    last_written: Option<Instant>,
    /// The request is taken to end where its last call begins. In OpenCode 2 the model may write on after that.
    pub request_ends_at_calls: bool,
    has_text: bool,
    pub has_calls: bool,
    /// A person turned one of the step's calls down.
    pub was_refused: bool,
}

impl OpenCodeStep {
    pub fn new(node: NodeId, request: Option<NodeId>) -> Self {
        Self {
            node,
            request,
            last_written: None,
            request_ends_at_calls: true,
            has_text: false,
            has_calls: false,
            was_refused: false,
        }
    }

    pub fn add_text(&mut self, text: Text, time: Option<Instant>, snapshot: &mut Snapshot) {
        if text.is_empty() {
            return;
        }
        // Only a reply's first message shows its request.
        let request = if self.has_text { None } else { self.request };
        self.has_text = true;
        snapshot.add(Some(self.node), Span::ended(time), Body::reply(vec![text], request));
    }

    pub fn add_reasoning(&self, text: Text, snapshot: &mut Snapshot) {
        if let Some(request) = self.request
            && !text.is_empty()
        {
            snapshot.edit_request(request, |request| add_paragraph(&mut request.reasoning, text));
        }
    }

    /// Notes that the model wrote a part at this time, which may move the request's end.
    pub fn mark_written(&mut self, time: Instant, snapshot: &mut Snapshot) {
        self.last_written = self.last_written.max(Some(time));
        if let Some(request) = self.request
            && self.request_ends_at_calls
            && self.has_calls
        {
            snapshot.settle(request, self.last_written);
        }
    }
}

fn add_paragraph(whole: &mut Text, paragraph: Text) {
    if whole.is_empty() {
        *whole = paragraph;
    } else {
        whole.extend(&"\n\n".into());
        whole.extend(&paragraph);
    }
}
