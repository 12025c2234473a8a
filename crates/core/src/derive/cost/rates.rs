//! One model's prices, and the sum that they give.

use crate::snapshot::{Billing, Instant, ServiceTier, Usage};

pub(super) const DAY: i64 = 86_400_000_000_000;

/// A model's rates.
#[derive(Debug, PartialEq)]
pub(super) struct Schedule {
    /// The last that applies is taken, and the first if none does.
    pub standard: Vec<(When, Rates)>,
    /// The first that applies is taken.
    pub variants: Vec<Variant>,
}

/// The rates that differ at a tier of service.
#[derive(Debug, PartialEq)]
pub(super) struct Variant {
    pub tier: ServiceTier,
    pub when: When,
    pub rates: Rates,
}

pub(super) struct Charge {
    pub usd: f64,
    /// Something that costs more has no rate here.
    pub lacks_surcharge: bool,
    /// The tier has no rates here, and may cost less than the standard.
    pub may_be_too_high: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum When {
    Always,
    From(Instant),
    /// In nanoseconds of the day in UTC. It may run over midnight.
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
    /// A request whose input is over a tier's start pays that tier's price for all its tokens.
    pub tiers: Vec<(u64, f64)>,
}

impl Schedule {
    /// `largest_input` picks the rates for long input. `None` if a kind of token that was used has no rate.
    pub fn charge(&self, usage: Usage, largest_input: u64, billing: Billing, instant: Instant) -> Option<Charge> {
        let (_, standard) = self.standard.iter().rfind(|(when, _)| when.holds(instant)).or(self.standard.first())?;
        let variant = self.variants.iter().find(|variant| variant.tier == billing.tier && variant.when.holds(instant));
        let varied = variant.map(|variant| variant.rates.over(standard));
        let rates = varied.as_ref().unwrap_or(standard);

        let search_fee = rates.web_searches.as_ref().map(|rate| rate.at(largest_input) / 1e3);
        let fees = search_fee.unwrap_or(0.0) * billing.web_searches as f64;
        let lacks_fee = billing.web_searches > 0 && search_fee.is_none();
        let lacks_tier = billing.tier != ServiceTier::Standard && variant.is_none();
        Some(Charge {
            usd: rates.charge(usage, largest_input)? + fees,
            lacks_surcharge: lacks_fee || billing.is_regional || (lacks_tier && billing.tier.costs_more()),
            may_be_too_high: lacks_tier && !billing.tier.costs_more(),
        })
    }
}

impl When {
    fn holds(&self, instant: Instant) -> bool {
        let time = instant.nanoseconds() % DAY;
        match *self {
            Self::Always => true,
            Self::From(start) => instant >= start,
            Self::Daily { start, end } if end < start => !(end..start).contains(&time),
            Self::Daily { start, end } => (start..end).contains(&time),
        }
    }
}

impl Rates {
    /// These rates, with the standard ones for the kinds that they lack.
    fn over(&self, standard: &Self) -> Self {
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

    /// A kind of token with no rate of its own takes that of the wider kind. `None` if that has none either.
    fn charge(&self, usage: Usage, largest_input: u64) -> Option<f64> {
        let input = self.input.as_ref();
        let output = self.output.as_ref();
        let cache_write = self.cache_write.as_ref().or(input);
        let hour = usage.cache_write_hour.min(usage.cache_write);
        let reasoning = usage.reasoning.min(usage.output);
        let parts = [
            (usage.input, input),
            (usage.cache_read, self.cache_read.as_ref().or(input)),
            (usage.cache_write - hour, self.cache_write_minutes.as_ref().or(cache_write)),
            (hour, self.cache_write_hour.as_ref().or(cache_write)),
            (usage.output - reasoning, output),
            (reasoning, self.reasoning.as_ref().or(output)),
        ];
        let mut usd = self.requests.as_ref().map_or(0.0, |rate| rate.at(largest_input) / 1e3);
        for (tokens, rate) in parts.into_iter().filter(|(tokens, _)| *tokens > 0) {
            usd += rate?.at(largest_input) * tokens as f64 / 1e6;
        }
        Some(usd)
    }
}

impl Rate {
    fn at(&self, input: u64) -> f64 {
        let reached = self.tiers.iter().filter(|(start, _)| input > *start);
        reached.max_by_key(|(start, _)| *start).map_or(self.base, |(_, price)| *price)
    }
}
