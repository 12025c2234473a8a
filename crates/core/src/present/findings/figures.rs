//! Figures and names as they stand in a sentence.

use crate::derive::figure::Figure;
use crate::derive::profile::ProfileMeasure;
use crate::phrase::{Language, say};
use crate::present::payload::fitted_name;
use crate::present::profile::percent;
use crate::present::{duration, money, totals};
use crate::snapshot::Bound;

const NAME_CHARACTERS: usize = 80;

pub(in crate::present) fn time_in_words(time: Figure, language: Language) -> String {
    let length = duration::without_sign(time.value, time.bound);
    match time.bound {
        Bound::Exact => say!(language, "{length}", " {length}"),
        Bound::AtMost => say!(language, "at most {length}", "至多 {length}"),
        Bound::AtLeast => say!(language, "at least {length}", "至少 {length}"),
        Bound::About => say!(language, "about {length}", "约 {length}"),
    }
}

/// `~$1.20` or `~139K tokens`.
pub(in crate::present) fn spending_in_words(spent: f64, measure: ProfileMeasure, language: Language) -> String {
    if measure == ProfileMeasure::Cost {
        return money::short_estimate(Some(Figure::exact(spent)));
    }
    let tokens = totals::short_count(Some(Figure { value: spent as u64, bound: Bound::About }));
    say!(language, "{tokens} tokens", "{tokens} 个 token")
}

pub(in crate::present) fn with_share(figure: &str, share: f64, language: Language) -> String {
    let percent = percent(share);
    say!(language, "{figure} ({percent})", "{figure}（{percent}）")
}

/// A command, a file or a tool.
pub(in crate::present) fn quoted(name: &str) -> String {
    format!("“{}”", fitted_name(name, NAME_CHARACTERS))
}
