//! What sets a request's price, and Claude Code's own running totals of tokens and cost.

use super::state::{Claude, Spent};
use crate::json::{Kind, Value};
use crate::snapshot::{Billing, NodeId, ServiceTier, Snapshot, Usage};

impl Spent {
    /// Claude Code charges a model that it does not know at the rates of one that it does.
    pub fn billing(self, model: &str) -> Billing {
        let usd = model.contains("claude").then_some(self.usd);
        Billing { web_searches: self.web_searches, ..Billing::logged(usd) }
    }
}

/// From a reply's `usage`.
pub(super) fn billing(counts: Value) -> Billing {
    let word = |key: &str| counts.get(key).only(Kind::String).name();
    let is_fast = word("speed") == "fast";
    Billing {
        tier: if is_fast { ServiceTier::Fast } else { ServiceTier::named(&word("service_tier")) },
        is_regional: word("inference_geo") == "us",
        web_searches: counts.get("server_tool_use").get("web_search_requests").whole().unwrap_or(0),
        logged_usd: None,
    }
}

/// A request's cost in tokens of plain input. Anthropic's rates stand in these ratios for nearly every model.
fn weight(usage: Usage) -> f64 {
    let hour = usage.cache_write_hour.min(usage.cache_write);
    let parts = [
        (usage.input, 1.0),
        (usage.cache_read, 0.1),
        (usage.cache_write - hour, 1.25),
        (hour, 2.0),
        (usage.output, 5.0),
    ];
    parts.iter().map(|(tokens, ratio)| *tokens as f64 * ratio).sum()
}

impl Claude {
    /// What one model's entry in `modelUsage` adds to its totals so far.
    pub(super) fn added_to_total(&mut self, counts: Value) -> Spent {
        let count = |name: &str| counts.get(name).whole().unwrap_or(0);
        let usage = Usage {
            input: count("inputTokens"),
            cache_read: count("cacheReadInputTokens"),
            cache_write: count("cacheCreationInputTokens"),
            output: count("outputTokens"),
            ..Usage::default()
        };
        let web_searches = count("webSearchRequests");
        let usd = counts.get("costUSD").number().unwrap_or(0.0);
        let before = self.totals.insert(counts.key().hash(), Spent { usage, web_searches, usd });
        let before = before.filter(|before| before.usage.total() <= usage.total()).unwrap_or_default();
        Spent {
            usage: usage.less(before.usage),
            web_searches: web_searches.saturating_sub(before.web_searches),
            usd: usd - before.usd,
        }
    }

    /// Shares the logged cost among the requests since the last such line, if their tokens are all that it is for.
    pub(super) fn read_cost_state(&mut self, state: Value, snapshot: &mut Snapshot) {
        let mut uncosted = std::mem::take(&mut self.uncosted);
        for counts in state.get("modelUsage").fields() {
            let spent = self.added_to_total(counts);
            let requests = uncosted.remove(&counts.key().hash()).unwrap_or_default();
            let usd = spent.billing(&counts.key().start(100)).logged_usd;
            if let Some(usd) = usd.filter(|_| !state.get("hasUnknownModelCost").flag()) {
                share(usd, spent.usage, &requests, snapshot);
            }
        }
    }
}

fn share(usd: f64, paid_for: Usage, requests: &[NodeId], snapshot: &mut Snapshot) {
    let mut logged = Usage::default();
    for usage in requests.iter().filter_map(|id| snapshot[*id].usage()) {
        logged += usage;
    }
    // Shares go by tokens, so all must have been paid for alike.
    let first = requests.first().map(|id| snapshot[*id].billing());
    let is_alike = |id: &NodeId| Some(snapshot[*id].billing()) == first && snapshot[*id].billing().web_searches == 0;
    let can_share = requests.len() == 1 || requests.iter().all(is_alike);
    if !can_share || logged.total() != paid_for.total() || logged.total() == 0 {
        return;
    }
    for id in requests {
        snapshot.edit_request(*id, |request| {
            request.billing.logged_usd = request.usage.map(|usage| usd * weight(usage) / weight(logged));
        });
    }
}
