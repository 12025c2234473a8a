//! What sets a request's price, and Claude Code's own running totals of tokens and cost.

use super::state::{Claude, ClaudeSpending};
use crate::json::{JsonKind, Text, Value};
use crate::snapshot::{Billing, NodeId, ServiceTier, Snapshot, Usage};

// Prices as multiples of plain input's. Anthropic's rates stand in these ratios for nearly every model.
const CACHE_READ_RATIO: f64 = 0.1;
const SHORT_CACHE_WRITE_RATIO: f64 = 1.25;
const HOUR_CACHE_WRITE_RATIO: f64 = 2.0;
const OUTPUT_RATIO: f64 = 5.0;

/// How many bytes of a model's name are looked at.
const MODEL_NAME_BYTES: usize = 100;

impl ClaudeSpending {
    /// Leaves out the cost of a model that Claude Code does not know, which it charges at the rates of one that it does.
    pub fn billing(self, model: &Text) -> Billing {
        let is_known_model = model.start(MODEL_NAME_BYTES).contains("claude");
        let usd = is_known_model.then_some(self.usd);
        Billing { web_searches: self.web_searches, ..Billing::logged(usd) }
    }
}

/// `counts` is a reply's `usage`.
pub(super) fn parse_billing(counts: Value) -> Billing {
    let word = |key: &str| counts.get(key).only(JsonKind::String).string();
    let is_fast = word("speed") == "fast";
    Billing {
        tier: if is_fast { ServiceTier::Fast } else { ServiceTier::named(&word("service_tier")) },
        is_regional: word("inference_geo") == "us",
        web_searches: counts.get("server_tool_use").get("web_search_requests").whole().unwrap_or(0),
        logged_usd: None,
    }
}

/// `counts` is one model's entry in `modelUsage`.
fn parse_running_total(counts: Value) -> ClaudeSpending {
    let count = |name: &str| counts.get(name).whole().unwrap_or(0);
    ClaudeSpending {
        usage: Usage {
            input: count("inputTokens"),
            cache_read: count("cacheReadInputTokens"),
            cache_write: count("cacheCreationInputTokens"),
            output: count("outputTokens"),
            ..Usage::default()
        },
        web_searches: count("webSearchRequests"),
        usd: counts.get("costUSD").number().unwrap_or(0.0),
    }
}

impl Claude {
    /// Reads one model's entry in `modelUsage`, and returns what it adds to that model's totals so far.
    pub(super) fn update_running_total(&mut self, counts: Value) -> ClaudeSpending {
        let total = parse_running_total(counts);
        let previous = self.running_totals.insert(counts.key().hash(), total);
        // A total that has fallen was begun again from zero.
        let previous = previous.filter(|previous| previous.usage.total() <= total.usage.total()).unwrap_or_default();
        ClaudeSpending {
            usage: total.usage.saturating_sub(previous.usage),
            web_searches: total.web_searches.saturating_sub(previous.web_searches),
            usd: total.usd - previous.usd,
        }
    }

    /// Shares the logged cost among the requests since the last `cost-state` line.
    pub(super) fn read_cost_state(&mut self, record: Value, snapshot: &mut Snapshot) {
        let mut requests_by_model = std::mem::take(&mut self.awaiting_cost);
        for counts in record.get("modelUsage").fields() {
            let model = counts.key();
            let spending = self.update_running_total(counts);
            let requests = requests_by_model.remove(&model.hash()).unwrap_or_default();
            if let Some(usd) = spending.billing(&model).logged_usd
                && !record.get("hasUnknownModelCost").flag()
            {
                share_cost(usd, spending.usage, &requests, snapshot);
            }
        }
    }
}

/// Does nothing unless the requests' tokens are all that the cost is for.
fn share_cost(usd: f64, paid_for: Usage, requests: &[NodeId], snapshot: &mut Snapshot) {
    let mut logged = Usage::default();
    for usage in requests.iter().filter_map(|id| snapshot[*id].usage()) {
        logged += usage;
    }
    // Shares go by tokens, so all tokens must have been paid for alike.
    let can_share = requests.len() == 1 || are_billed_alike_for_tokens_only(requests, snapshot);
    if !can_share || logged.total() != paid_for.total() || logged.total() == 0 {
        return;
    }
    for id in requests {
        snapshot.edit_request(*id, |request| {
            request.billing.logged_usd = request.usage.map(|usage| usd * weight(usage) / weight(logged));
        });
    }
}

fn are_billed_alike_for_tokens_only(requests: &[NodeId], snapshot: &Snapshot) -> bool {
    let Some(first) = requests.first() else { return true };
    let billing = snapshot[*first].billing();
    billing.web_searches == 0 && requests.iter().all(|id| snapshot[*id].billing() == billing)
}

/// A request's cost in tokens of plain input.
fn weight(usage: Usage) -> f64 {
    let hour_cache_write = usage.cache_write_hour.min(usage.cache_write);
    let short_cache_write = usage.cache_write - hour_cache_write;
    usage.input as f64
        + usage.cache_read as f64 * CACHE_READ_RATIO
        + short_cache_write as f64 * SHORT_CACHE_WRITE_RATIO
        + hour_cache_write as f64 * HOUR_CACHE_WRITE_RATIO
        + usage.output as f64 * OUTPUT_RATIO
}
