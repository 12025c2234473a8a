//! One model's prices, and the sum that they give.

use crate::snapshot::{Instant, Usage};

pub(super) const DAY: i64 = 86_400_000_000_000;

/// A model's rates. The last that applies is taken, and the first if none does.
#[derive(Debug, PartialEq)]
pub(super) struct Schedule(pub Vec<(When, Rates)>);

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
}

#[derive(Debug, PartialEq)]
pub(super) struct Rate {
    pub base: f64,
    /// A request whose input is over a tier's start pays that tier's price for all its tokens.
    pub tiers: Vec<(u64, f64)>,
}

impl Schedule {
    pub fn at(&self, instant: Instant) -> Option<&Rates> {
        self.0.iter().rfind(|(when, _)| when.holds(instant)).or(self.0.first()).map(|(_, rates)| rates)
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
    /// A kind of token with no rate of its own takes that of the wider kind. `None` if that has none either.
    pub fn charge(&self, usage: Usage, tier_input: u64) -> Option<f64> {
        let (input, output) = (self.input.as_ref(), self.output.as_ref());
        let cache_write = self.cache_write.as_ref().or(input);
        let (hour, reasoning) = (usage.cache_write_hour.min(usage.cache_write), usage.reasoning.min(usage.output));
        let parts = [
            (usage.input, input),
            (usage.cache_read, self.cache_read.as_ref().or(input)),
            (usage.cache_write - hour, self.cache_write_minutes.as_ref().or(cache_write)),
            (hour, self.cache_write_hour.as_ref().or(cache_write)),
            (usage.output - reasoning, output),
            (reasoning, self.reasoning.as_ref().or(output)),
        ];
        let mut usd = self.requests.as_ref().map_or(0.0, |rate| rate.at(tier_input) / 1e3);
        for (tokens, rate) in parts.into_iter().filter(|(tokens, _)| *tokens > 0) {
            usd += rate?.at(tier_input) * tokens as f64 / 1e6;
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
