//! Tokens. Newer versions log each request's. Older ones log only running totals, when they shut down.

use super::state::{Copilot, Event};
use crate::json::{Text, Value};
use crate::snapshot::{Body, Length, NoteKind, Snapshot, Span, Usage};

/// Copilot's input includes what was read from the cache and written to it.
fn usage(counts: Value) -> Usage {
    let count = |name: &str| counts.get(name).whole().unwrap_or(0);
    let (cache_read, cache_write) = (count("cacheReadTokens"), count("cacheWriteTokens"));
    Usage {
        input: count("inputTokens").saturating_sub(cache_read).saturating_sub(cache_write),
        cache_read,
        cache_write,
        cache_write_hour: 0,
        output: count("outputTokens"),
        reasoning: count("reasoningTokens"),
    }
}

impl Copilot {
    /// Written as a request ends, with the length that Copilot timed.
    pub(super) fn read_usage(&mut self, event: Event, snapshot: &mut Snapshot) {
        let facts = event.data.get("usage");
        let (model, spent, purpose) = (facts.get("model").text(), usage(facts), facts.get("interactionType"));
        self.spent.entry(model.hash()).or_default().since += spent;
        let of_conversation = ["conversation-agent", "conversation-subagent", "conversation-user"];
        if purpose.exists() && !of_conversation.iter().any(|known| purpose.is(known)) {
            return self.add_tokens(purpose.text(), model, spent, event, snapshot);
        }
        let length = |key: &str| Some(Length::from_fractional_milliseconds(facts.get(key).number()?)?.nanoseconds());
        let start = event.time.zip(length("duration")).map(|(end, length)| end.shifted(-length));
        let agent = &mut self.agents[event.agent];
        agent.model = model.or(agent.model.clone());
        let (request, start) = match (agent.request.filter(|request| snapshot[*request].usage().is_none()), start) {
            (Some(request), _) => (request, None),
            (None, Some(_)) => (self.add_timed_request(Span::between(start, event.time), event, snapshot), start),
            (None, None) => (self.add_request(event, snapshot), None),
        };
        let first_token = start.zip(length("timeToFirstTokenMs")).map(|(start, wait)| start.shifted(wait));
        snapshot.edit_request(request, |request| {
            request.usage = Some(spent).filter(|spent| spent.total() > 0);
            request.first_token = first_token.filter(|first| Some(*first) <= event.time);
            (request.provider, request.window) =
                (facts.get("modelProvider").text(), facts.get("maxPromptTokens").whole());
        });
    }

    pub(super) fn shut_down(&mut self, event: Event, snapshot: &mut Snapshot) {
        let data = event.data;
        if let Some(turn) = self.transcript.ledger.open_turn().filter(|_| data.get("shutdownType").is("error")) {
            let note = Body::note(NoteKind::Ending, "error".into(), vec![data.get("errorReason").payload()]);
            let note = snapshot.add(Some(turn), Span::ended(None), note);
            snapshot.edit_note(note, |note| note.failed = true);
        }
        self.stop(snapshot);
        for metrics in data.get("modelMetrics").fields() {
            let (model, total) = (metrics.key(), usage(metrics.get("usage")));
            let spent = self.spent.entry(model.hash()).or_default();
            let (before, mut counted) =
                (std::mem::replace(&mut spent.at_shutdown, total), std::mem::take(&mut spent.since));
            // Totals go on over a resume. One that has fallen was begun again.
            if before.total() <= total.total() {
                counted += before;
            }
            let rest = Usage {
                input: total.input.saturating_sub(counted.input),
                cache_read: total.cache_read.saturating_sub(counted.cache_read),
                cache_write: total.cache_write.saturating_sub(counted.cache_write),
                cache_write_hour: 0,
                output: total.output.saturating_sub(counted.output),
                reasoning: total.reasoning.saturating_sub(counted.reasoning),
            };
            self.add_tokens(model.clone(), model, rest, event, snapshot);
        }
    }

    fn add_tokens(&mut self, label: Text, model: Text, usage: Usage, event: Event, snapshot: &mut Snapshot) {
        if usage.total() > 0 {
            let place = self.place(event, snapshot);
            let note = snapshot.add(Some(place), Span::ended(None), Body::note(NoteKind::Usage, label, Vec::new()));
            snapshot.edit_note(note, |note| (note.usage, note.model) = (Some(usage), model));
        }
    }
}
