//! One model's prices, and the sum that they give.

use crate::snapshot::{Billing, Instant, ServiceTier, Usage};
use serde::{Deserialize, Serialize};
use std::ops::AddAssign;

pub(super) const NANOSECONDS_PER_DAY: i64 = 86_400_000_000_000;
const THOUSAND: f64 = 1e3;
const MILLION: f64 = 1e6;

/// All of one model's rates, by period and by tier of service.
#[derive(Debug, PartialEq)]
pub(super) struct Schedule {
    /// The last that applies is taken, and the first if none does.
    pub standard: Vec<StandardRates>,
    /// The first that applies is taken.
    pub by_tier: Vec<TierRates>,
}

#[derive(Debug, PartialEq)]
pub(super) struct StandardRates {
    pub period: RatePeriod,
    pub rates: Rates,
}

/// The rates that differ from the standard at a tier of service.
#[derive(Debug, PartialEq)]
pub(super) struct TierRates {
    pub tier: ServiceTier,
    pub period: RatePeriod,
    pub rates: Rates,
}

/// Dollars for one token of each kind, as one request paid them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TokenRates {
    pub fresh: f64,
    pub cache_read: f64,
    /// The mean, where some of the tokens are kept for an hour.
    pub cache_write: f64,
    pub output: f64,
    pub reasoning: f64,
}

/// Dollars by the rate at which they were paid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CostByRate {
    pub fresh: f64,
    pub cache_read: f64,
    pub cache_write: f64,
    /// With the reasoning.
    pub output: f64,
}

impl TokenRates {
    pub fn cost_of(self, usage: Usage) -> CostByRate {
        let reasoning = usage.reasoning.min(usage.output);
        CostByRate {
            fresh: self.fresh * usage.input as f64,
            cache_read: self.cache_read * usage.cache_read as f64,
            cache_write: self.cache_write * usage.cache_write as f64,
            output: self.output * (usage.output - reasoning) as f64 + self.reasoning * reasoning as f64,
        }
    }

    /// The mean rate of the input that was not read from the cache.
    pub fn uncached(self, usage: Usage) -> f64 {
        let cost = self.cost_of(usage);
        let tokens = usage.input.saturating_add(usage.cache_write);
        (cost.fresh + cost.cache_write) / tokens.max(1) as f64
    }

    pub(super) fn scaled(self, factor: f64) -> Self {
        Self {
            fresh: self.fresh * factor,
            cache_read: self.cache_read * factor,
            cache_write: self.cache_write * factor,
            output: self.output * factor,
            reasoning: self.reasoning * factor,
        }
    }
}

impl CostByRate {
    pub fn total(self) -> f64 {
        self.fresh + self.cache_read + self.cache_write + self.output
    }
}

impl AddAssign for CostByRate {
    fn add_assign(&mut self, other: Self) {
        self.fresh += other.fresh;
        self.cache_read += other.cache_read;
        self.cache_write += other.cache_write;
        self.output += other.output;
    }
}

/// What one request costs by a schedule.
pub(super) struct Charge {
    pub usd: f64,
    pub rates: TokenRates,
    /// Something that costs more has no rate here.
    pub lacks_surcharge: bool,
    /// The tier has no rates here, and may cost less than the standard.
    pub may_be_too_high: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum RatePeriod {
    Always,
    From(Instant),
    /// In nanoseconds of the day in UTC. The period may run over midnight.
    Daily {
        start: i64,
        end: i64,
    },
}

/// Dollars for a million tokens of each kind.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Rates {
    pub input: Option<Rate>,
    pub cache_read: Option<Rate>,
    pub cache_write: Option<Rate>,
    pub cache_write_minutes: Option<Rate>,
    pub cache_write_hour: Option<Rate>,
    pub output: Option<Rate>,
    pub reasoning: Option<Rate>,
    /// For a thousand requests.
    pub requests: Option<Rate>,
    /// For a thousand searches.
    pub web_searches: Option<Rate>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rate {
    pub base: f64,
    pub for_long_input: Vec<LongInputPrice>,
}

/// A request whose input is above so many tokens pays this price for all its tokens.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LongInputPrice {
    pub above_tokens: u64,
    pub price: f64,
}

impl Schedule {
    /// `largest_input` picks the rates for long input. `None` if a kind of token that was used has no rate.
    pub fn charge(&self, usage: Usage, largest_input: u64, billing: Billing, instant: Instant) -> Option<Charge> {
        let current = self.standard.iter().rfind(|standard| standard.period.includes(instant));
        let standard = &current.or(self.standard.first())?.rates;
        let of_tier = self.by_tier.iter().find(|listed| listed.tier == billing.tier && listed.period.includes(instant));
        let merged = of_tier.map(|of_tier| of_tier.rates.filled_from(standard));
        let rates = merged.as_ref().unwrap_or(standard);

        let search_fee = rates.web_searches.as_ref().map(|rate| rate.for_input(largest_input) / THOUSAND);
        let request_fee = rates.requests.as_ref().map_or(0.0, |rate| rate.for_input(largest_input) / THOUSAND);
        let fees = request_fee + search_fee.unwrap_or(0.0) * billing.web_searches as f64;
        let token_rates = rates.per_token(usage, largest_input)?;
        let lacks_fee = billing.web_searches > 0 && search_fee.is_none();
        let lacks_tier = billing.tier != ServiceTier::Standard && of_tier.is_none();
        Some(Charge {
            usd: token_rates.cost_of(usage).total() + fees,
            rates: token_rates,
            lacks_surcharge: lacks_fee || billing.is_regional || (lacks_tier && billing.tier.costs_more()),
            may_be_too_high: lacks_tier && !billing.tier.costs_more(),
        })
    }
}

impl RatePeriod {
    fn includes(&self, instant: Instant) -> bool {
        let time_of_day = instant.nanoseconds() % NANOSECONDS_PER_DAY;
        match *self {
            Self::Always => true,
            Self::From(start) => instant >= start,
            Self::Daily { start, end } if end < start => !(end..start).contains(&time_of_day),
            Self::Daily { start, end } => (start..end).contains(&time_of_day),
        }
    }
}

impl Rates {
    /// These rates, with the standard ones for the kinds that they lack.
    fn filled_from(&self, standard: &Self) -> Self {
        let pick = |rate: fn(&Self) -> &Option<Rate>| rate(self).as_ref().or(rate(standard).as_ref()).cloned();
        Self {
            input: pick(|rates| &rates.input),
            cache_read: pick(|rates| &rates.cache_read),
            cache_write: pick(|rates| &rates.cache_write),
            cache_write_minutes: pick(|rates| &rates.cache_write_minutes),
            cache_write_hour: pick(|rates| &rates.cache_write_hour),
            output: pick(|rates| &rates.output),
            reasoning: pick(|rates| &rates.reasoning),
            requests: pick(|rates| &rates.requests),
            web_searches: pick(|rates| &rates.web_searches),
        }
    }

    /// A kind of token with no rate of its own takes that of the wider kind. `None` if a kind that was used has neither.
    fn per_token(&self, usage: Usage, largest_input: u64) -> Option<TokenRates> {
        let rate_of = |tokens: u64, rate: Option<&Rate>| match rate {
            Some(rate) => Some(rate.for_input(largest_input) / MILLION),
            None => (tokens == 0).then_some(0.0),
        };
        let input = self.input.as_ref();
        let output = self.output.as_ref();
        let cache_write = self.cache_write.as_ref().or(input);
        let hour_tokens = usage.cache_write_hour.min(usage.cache_write);
        let hour_share = hour_tokens as f64 / usage.cache_write.max(1) as f64;
        let hour_rate = rate_of(hour_tokens, self.cache_write_hour.as_ref().or(cache_write))?;
        let minutes_rate = rate_of(usage.cache_write - hour_tokens, self.cache_write_minutes.as_ref().or(cache_write))?;
        let reasoning_tokens = usage.reasoning.min(usage.output);
        Some(TokenRates {
            fresh: rate_of(usage.input, input)?,
            cache_read: rate_of(usage.cache_read, self.cache_read.as_ref().or(input))?,
            cache_write: hour_rate * hour_share + minutes_rate * (1.0 - hour_share),
            output: rate_of(usage.output - reasoning_tokens, output)?,
            reasoning: rate_of(reasoning_tokens, self.reasoning.as_ref().or(output))?,
        })
    }
}

impl Rate {
    fn for_input(&self, input_tokens: u64) -> f64 {
        let reached = self.for_long_input.iter().filter(|long| input_tokens > long.above_tokens);
        let highest = reached.max_by_key(|long| long.above_tokens);
        highest.map_or(self.base, |long| long.price)
    }
}
