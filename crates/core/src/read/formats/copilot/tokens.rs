//! Tokens. Newer versions log each request's. Older ones log a reply's output, and running totals when they shut down.

use super::state::{Copilot, CopilotEvent, MAIN_AGENT, ShutdownTotals};
use crate::json::{Text, Value};
use crate::read::fields;
use crate::snapshot::{Billing, Body, Instant, NodeId, NoteKind, Snapshot, Span, Usage};

/// The provider of the requests that Copilot serves itself.
const COPILOT_PROVIDER: &str = "github-copilot";
/// The values of `interactionType` for a request that is part of the conversation.
const CONVERSATION_TYPES: [&str; 3] = ["conversation-agent", "conversation-subagent", "conversation-user"];
const SECONDS_IN_AN_HOUR: u64 = 3600;
const NANO_CREDITS_IN_A_DOLLAR: f64 = 1e11;

impl Copilot {
    /// For a reply whose output is all that is logged of its tokens. Each message of the reply repeats the count.
    pub(super) fn count_output(&mut self, node: NodeId, count: Value, snapshot: &mut Snapshot) {
        let Some(request) = snapshot[node].request() else { return };
        let Some(output) = count.whole() else { return };
        let known = request.usage.unwrap_or_default();
        if known.has_input() || output <= known.output {
            return;
        }
        let usage = Usage { output, ..Usage::default() };
        self.totals_of(request.model.hash()).since_shutdown += usage.saturating_sub(known);
        snapshot.edit_request(node, |request| request.usage = Some(usage));
    }

    pub(super) fn count_compaction(&mut self, note: NodeId, counts: Value, snapshot: &mut Snapshot) {
        if snapshot[note].tokens_are_elsewhere() {
            return;
        }
        let usage = read_compaction_counts(counts);
        if usage.total() == 0 {
            return;
        }
        let model = counts.get("model").text().or(self.agents[MAIN_AGENT].model.clone());
        // Versions with usage records total only those.
        if !self.has_usage_records {
            self.totals_of(model.hash()).since_shutdown += usage;
        }
        let billing = read_billing(counts);
        let provider = if billing.logged_usd.is_some() { COPILOT_PROVIDER.into() } else { self.provider.clone() };
        snapshot.edit_note(note, |note| {
            note.usage = Some(usage);
            note.model = model;
            note.billing = billing;
            note.provider = provider;
        });
    }

    /// What came after the last shutdown is in no total, since Copilot was killed before it wrote one.
    pub(super) fn resume(&mut self, snapshot: &mut Snapshot) {
        self.end_all_work(snapshot);
        self.awaiting_total.clear();
        if !self.has_usage_records {
            for totals in self.totals_by_model.values_mut() {
                totals.since_shutdown = Usage::default();
            }
        }
    }

    /// A usage record is written as a request ends, with the length that Copilot timed.
    pub(super) fn read_usage(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        let record = event.data.get("usage");
        let model = record.get("model").text();
        let usage = read_counts(record);
        let interaction_type = record.get("interactionType");
        self.has_usage_records = true;
        self.provider = read_provider(record);
        self.totals_of(model.hash()).since_shutdown += usage;
        if !interaction_type.exists() || CONVERSATION_TYPES.iter().any(|kind| interaction_type.is(kind)) {
            self.count_request(record, model, usage, event, snapshot);
            return;
        }
        if let Some(compaction) = self.agents[event.agent].open_compaction {
            snapshot.mark_tokens_elsewhere(compaction);
        }
        if let Some(note) = self.add_usage_note(interaction_type.text(), model, usage, event, snapshot) {
            snapshot.edit_note(note, |note| note.billing = read_billing(record));
        }
    }

    /// Gives a usage record's figures to the agent's request if that lacks them, or else to a new request.
    fn count_request(
        &mut self,
        record: Value,
        model: Text,
        usage: Usage,
        event: CopilotEvent,
        snapshot: &mut Snapshot,
    ) {
        let duration = fields::length(record.get("duration"));
        let model_hash = model.hash();
        let agent = &mut self.agents[event.agent];
        agent.model = model.or(agent.model.clone());
        let mut timed_start = None;
        let request = if let Some(request) = agent.request
            && !snapshot[request].usage().is_some_and(Usage::has_input)
        {
            request
        } else if let Some(end) = event.time
            && let Some(duration) = duration
        {
            timed_start = Some(end.shifted(-duration.nanoseconds()));
            self.add_request(Span::between(timed_start, event.time), event, snapshot)
        } else {
            self.add_bounded_request(event, snapshot)
        };
        // The record includes the output that the reply has already counted.
        if let Some(output_alone) = snapshot[request].usage() {
            let totals = self.totals_of(model_hash);
            totals.since_shutdown = totals.since_shutdown.saturating_sub(output_alone);
        }
        snapshot.edit_request(request, |request| {
            request.usage = (usage.total() > 0).then_some(usage);
            request.first_token = read_first_token(record, timed_start, event.time);
            request.provider = self.provider.clone();
            request.billing = read_billing(record);
            request.window = record.get("maxPromptTokens").whole();
        });
    }

    pub(super) fn shut_down(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        let data = event.data;
        if let Some(turn) = self.transcript.tracker.open_turn()
            && data.get("shutdownType").is("error")
        {
            let body = Body::note(NoteKind::Ending, "error".into(), vec![data.get("errorReason").payload()]);
            let note = snapshot.add(Some(turn), Span::ended(None), body);
            snapshot.edit_note(note, |note| note.failed = true);
        }
        self.end_all_work(snapshot);
        let model_metrics = data.get("modelMetrics");
        let has_totals = model_metrics.fields().next().is_some();
        if has_totals {
            for id in &self.awaiting_total {
                snapshot.mark_tokens_elsewhere(*id);
            }
        }
        self.awaiting_total.clear();
        for metrics in model_metrics.fields() {
            let model = metrics.key();
            let total = read_counts(metrics.get("usage"));
            let requests = metrics.get("requests").get("count").whole();
            let uncounted = self.totals_of(model.hash()).record_shutdown(total, requests);
            self.add_usage_note(model.clone(), model, uncounted, event, snapshot);
        }
    }

    fn totals_of(&mut self, model_hash: u64) -> &mut ShutdownTotals {
        self.totals_by_model.entry(model_hash).or_default()
    }

    /// Adds nothing if there are no tokens.
    fn add_usage_note(
        &mut self,
        label: Text,
        model: Text,
        usage: Usage,
        event: CopilotEvent,
        snapshot: &mut Snapshot,
    ) -> Option<NodeId> {
        if usage.total() == 0 {
            return None;
        }
        let body = Body::note(NoteKind::Usage, label, Vec::new());
        let note = self.add_node(Span::ended(None), body, event, snapshot);
        snapshot.edit_note(note, |note| {
            note.usage = Some(usage);
            note.model = model;
            note.provider = self.provider.clone();
        });
        Some(note)
    }
}

impl ShutdownTotals {
    /// Takes a new running total, and returns the tokens in it that no node has yet.
    fn record_shutdown(&mut self, total: Usage, requests: Option<u64>) -> Usage {
        let mut counted = self.since_shutdown;
        if !self.began_again(total, requests) {
            counted += self.at_shutdown;
        }
        *self = Self { at_shutdown: total, requests_at_shutdown: requests, since_shutdown: Usage::default() };
        total.saturating_sub(counted)
    }

    /// Some versions go on with their totals over a resume, and others begin again.
    fn began_again(&self, total: Usage, requests: Option<u64>) -> bool {
        let has_fewer_requests = requests.is_some() && requests < self.requests_at_shutdown;
        let has_same_requests = requests.is_some() && requests == self.requests_at_shutdown;
        let continued_output = self.at_shutdown.output.saturating_add(self.since_shutdown.output);
        let has_only_new_output = total.output < continued_output && total.output == self.since_shutdown.output;
        let has_fallen = self.at_shutdown.saturating_sub(total).total() > 0;
        has_fewer_requests || has_fallen || has_only_new_output || (has_same_requests && total != self.at_shutdown)
    }
}

/// Copilot's input includes what was read from the cache and written to it.
fn read_counts(counts: Value) -> Usage {
    let count = |name: &str| counts.get(name).whole().unwrap_or(0);
    let cache_read = count("cacheReadTokens");
    let cache_write = count("cacheWriteTokens");
    Usage {
        input: count("inputTokens").saturating_sub(cache_read).saturating_sub(cache_write),
        cache_read,
        cache_write,
        cache_write_hour: if count("cacheTtlSeconds") >= SECONDS_IN_AN_HOUR { cache_write } else { 0 },
        output: count("outputTokens"),
        reasoning: count("reasoningTokens"),
    }
}

/// A compaction's own `cacheWriteTokens` is 0 even if it wrote to the cache, so that count is taken from its bill.
fn read_compaction_counts(counts: Value) -> Usage {
    let billed_cache_write = read_billed_cache_write(counts);
    let mut usage = read_counts(counts);
    if let Some(cache_write) = billed_cache_write
        && usage.cache_write == 0
    {
        usage.input = usage.input.saturating_sub(cache_write);
        usage.cache_write = cache_write;
    }
    usage
}

fn read_billed_cache_write(counts: Value) -> Option<u64> {
    let mut billed_items = counts.get("copilotUsage").get("tokenDetails").items();
    let cache_write = billed_items.find(|item| item.get("tokenType").is("cache_write"))?;
    cache_write.get("tokenCount").whole()
}

fn read_billing(counts: Value) -> Billing {
    let nano_credits = counts.get("copilotUsage").get("totalNanoAiu").number();
    Billing::logged(nano_credits.map(|nano_credits| nano_credits / NANO_CREDITS_IN_A_DOLLAR))
}

/// A record names its provider only if that is the person's own.
fn read_provider(record: Value) -> Text {
    let uses_own_key = record.get("isByok").flag();
    let default_provider = if uses_own_key { "" } else { COPILOT_PROVIDER };
    record.get("modelProvider").text().or(default_provider.into())
}

/// When a request's first token came, if that was no later than the request's end.
fn read_first_token(record: Value, start: Option<Instant>, end: Option<Instant>) -> Option<Instant> {
    let wait = fields::length(record.get("timeToFirstTokenMs"))?;
    let first_token = start?.shifted(wait.nanoseconds());
    (first_token <= end?).then_some(first_token)
}
