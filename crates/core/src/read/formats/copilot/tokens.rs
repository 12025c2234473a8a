//! Tokens. Newer versions log each request's. Older ones log a reply's output, and running totals when they shut down.

use super::state::{Copilot, Event, MAIN};
use crate::json::{Text, Value};
use crate::read::fields;
use crate::snapshot::{Billing, Body, Length, NodeId, NoteKind, Snapshot, Span, Usage};

/// The provider of the requests that Copilot serves itself.
const COPILOT: &str = "github-copilot";

/// Copilot's input includes what was read from the cache and written to it.
fn usage(counts: Value) -> Usage {
    let count = |name: &str| counts.get(name).whole().unwrap_or(0);
    let cache_read = count("cacheReadTokens");
    let cache_write = count("cacheWriteTokens");
    Usage {
        input: count("inputTokens").saturating_sub(cache_read).saturating_sub(cache_write),
        cache_read,
        cache_write,
        cache_write_hour: if count("cacheTtlSeconds") >= 3600 { cache_write } else { 0 },
        output: count("outputTokens"),
        reasoning: count("reasoningTokens"),
    }
}

/// A compaction's own `cacheWriteTokens` is 0 even if it wrote to the cache. What it was billed for tells.
fn compaction_usage(counts: Value) -> Usage {
    let mut billed = counts.get("copilotUsage").get("tokenDetails").items();
    let written =
        billed.find(|item| item.get("tokenType").is("cache_write")).and_then(|item| item.get("tokenCount").whole());
    let logged = usage(counts);
    match written {
        Some(cache_write) if logged.cache_write == 0 => {
            Usage { input: logged.input.saturating_sub(cache_write), cache_write, ..logged }
        }
        _ => logged,
    }
}

fn billing(counts: Value) -> Billing {
    const NANO_CREDITS_IN_A_DOLLAR: f64 = 1e11;
    let credits = counts.get("copilotUsage").get("totalNanoAiu").number();
    Billing::logged(credits.map(|credits| credits / NANO_CREDITS_IN_A_DOLLAR))
}

impl Copilot {
    /// For a reply whose output is all that is logged of its tokens. Each message of the reply repeats the count.
    pub(super) fn count_output(&mut self, request: NodeId, count: Value, snapshot: &mut Snapshot) {
        let Some(facts) = snapshot[request].request() else { return };
        let known = facts.usage.unwrap_or_default();
        if let Some(output) = count.whole().filter(|output| *output > known.output && !known.has_input()) {
            let usage = Usage { output, ..Usage::default() };
            self.spent.entry(facts.model.hash()).or_default().since += usage.less(known);
            snapshot.edit_request(request, |request| request.usage = Some(usage));
        }
    }

    pub(super) fn count_compaction(&mut self, note: NodeId, counts: Value, snapshot: &mut Snapshot) {
        if snapshot[note].tokens_are_elsewhere() {
            return;
        }
        let usage = compaction_usage(counts);
        if usage.total() > 0 {
            let model = counts.get("model").text().or(self.agents[MAIN].model.clone());
            // Versions with usage records total only those.
            if !self.has_usage_records {
                self.spent.entry(model.hash()).or_default().since += usage;
            }
            snapshot.edit_note(note, |note| {
                note.usage = Some(usage);
                note.model = model;
                note.billing = billing(counts);
                note.provider = if note.billing.logged_usd.is_some() { COPILOT.into() } else { self.provider.clone() };
            });
        }
    }

    /// What came after the last shutdown is in no total, since Copilot was killed before it wrote one.
    pub(super) fn resume(&mut self, snapshot: &mut Snapshot) {
        self.stop(snapshot);
        self.untotalled.clear();
        for spent in self.spent.values_mut() {
            if !self.has_usage_records {
                spent.since = Usage::default();
            }
        }
    }

    /// Written as a request ends, with the length that Copilot timed.
    pub(super) fn read_usage(&mut self, event: Event, snapshot: &mut Snapshot) {
        let facts = event.data.get("usage");
        let model = facts.get("model").text();
        let spent = usage(facts);
        let purpose = facts.get("interactionType");
        let model_hash = model.hash();
        self.has_usage_records = true;
        // Only a provider of the person's own is named.
        let served_by_copilot = if facts.get("isByok").flag() { "" } else { COPILOT };
        self.provider = facts.get("modelProvider").text().or(served_by_copilot.into());
        self.spent.entry(model_hash).or_default().since += spent;
        let of_conversation = ["conversation-agent", "conversation-subagent", "conversation-user"];
        if purpose.exists() && !of_conversation.iter().any(|known| purpose.is(known)) {
            if let Some(compaction) = self.agents[event.agent].compaction {
                snapshot.mark_tokens_elsewhere(compaction);
            }
            if let Some(note) = self.add_tokens(purpose.text(), model, spent, event, snapshot) {
                snapshot.edit_note(note, |note| note.billing = billing(facts));
            }
            return;
        }
        let length = |key: &str| fields::length(facts.get(key)).map(Length::nanoseconds);
        let start = event.time.zip(length("duration")).map(|(end, length)| end.shifted(-length));
        let agent = &mut self.agents[event.agent];
        agent.model = model.or(agent.model.clone());
        let uncounted = agent.request.filter(|request| !snapshot[*request].usage().is_some_and(Usage::has_input));
        let (request, start) = match (uncounted, start) {
            (Some(request), _) => (request, None),
            (None, Some(_)) => (self.add_timed_request(Span::between(start, event.time), event, snapshot), start),
            (None, None) => (self.add_request(event, snapshot), None),
        };
        if let Some(output_alone) = snapshot[request].usage() {
            let since = &mut self.spent.entry(model_hash).or_default().since;
            *since = since.less(output_alone);
        }
        let first_token = start.zip(length("timeToFirstTokenMs")).map(|(start, wait)| start.shifted(wait));
        snapshot.edit_request(request, |request| {
            request.usage = Some(spent).filter(|spent| spent.total() > 0);
            request.first_token = first_token.filter(|first| Some(*first) <= event.time);
            request.provider = self.provider.clone();
            request.billing = billing(facts);
            request.window = facts.get("maxPromptTokens").whole();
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
        let totals = data.get("modelMetrics");
        for id in self.untotalled.drain(..) {
            if totals.fields().next().is_some() {
                snapshot.mark_tokens_elsewhere(id);
            }
        }
        for metrics in totals.fields() {
            let uncounted = self.uncounted_in(metrics);
            self.add_tokens(metrics.key(), metrics.key(), uncounted, event, snapshot);
        }
    }

    /// The tokens in one model's running total that no node has yet.
    fn uncounted_in(&mut self, metrics: Value) -> Usage {
        let total = usage(metrics.get("usage"));
        let requests = metrics.get("requests").get("count").whole();
        let spent = self.spent.entry(metrics.key().hash()).or_default();
        let before = std::mem::replace(&mut spent.at_shutdown, total);
        let requests_before = std::mem::replace(&mut spent.requests_at_shutdown, requests);
        let mut counted = std::mem::take(&mut spent.since);
        // Some versions go on with their totals over a resume, and others begin again.
        let has_fewer_requests = requests.is_some() && requests < requests_before;
        let has_same_requests = requests.is_some() && requests == requests_before;
        let lacks_replies =
            total.output < before.output.saturating_add(counted.output) && total.output == counted.output;
        let has_fallen = before.less(total).total() > 0;
        let began_again = has_fewer_requests || has_fallen || lacks_replies || (has_same_requests && total != before);
        if !began_again {
            counted += before;
        }
        total.less(counted)
    }

    /// Gives the note that holds them, if there are any.
    fn add_tokens(
        &mut self,
        label: Text,
        model: Text,
        usage: Usage,
        event: Event,
        snapshot: &mut Snapshot,
    ) -> Option<NodeId> {
        if usage.total() == 0 {
            return None;
        }
        let place = self.place(event, snapshot);
        let note = snapshot.add(Some(place), Span::ended(None), Body::note(NoteKind::Usage, label, Vec::new()));
        snapshot.edit_note(note, |note| {
            note.usage = Some(usage);
            note.model = model;
            note.provider = self.provider.clone();
        });
        Some(note)
    }
}
