//! Cost in words. It is always an estimate.

use super::duration::DASH;
use super::totals::why_not_whole;
use crate::derive::cost::{PRICES_OF, Prices};
use crate::derive::figure::Figure;
use crate::derive::totals::Totals;
use crate::phrase::{Language, counted, say};
use crate::snapshot::Bound;

pub(crate) fn dollars(usd: f64) -> String {
    match usd {
        0.0 => "$0".into(),
        // As many places as its first digit needs: `<` would clash with the sign before it.
        ..0.0001 => format!("${usd:.*}", (-usd.log10().floor()).min(12.0) as usize),
        ..0.1 => format!("${usd:.4}"),
        _ => format!("${usd:.2}"),
    }
}

/// `~$1.20`, `≥$1.20` for a lower bound, or a dash.
pub(crate) fn estimate(cost: Option<Figure<f64>>) -> String {
    cost.map_or(DASH.into(), |cost| format!("{}{}", sign(cost.bound), dollars(cost.value)))
}

/// [`estimate`], in whole cents, for a column of many.
pub(crate) fn short_estimate(cost: Option<Figure<f64>>) -> String {
    match cost {
        Some(cost) if cost.value >= 0.01 => format!("{}${:.2}", sign(cost.bound), cost.value),
        _ => estimate(cost),
    }
}

/// A cost is an estimate even where its tokens are exact.
fn sign(bound: Bound) -> &'static str {
    if bound == Bound::AtLeast { "≥" } else { "~" }
}

/// Which prices a cost rests on, and how many requests have none.
pub(crate) fn basis(totals: &Totals, prices: &Prices, language: Language) -> String {
    let basis = match (totals.cost(), *prices == Prices::default()) {
        (None, _) => language.pick("The cost is unknown.", "费用未知。").into(),
        (_, true) => say!(language, "An estimate at list prices of {PRICES_OF}.", "按 {PRICES_OF} 的标价估算。"),
        (_, false) => say!(
            language,
            "An estimate at the prices given, or else at list prices of {PRICES_OF}.",
            "按给定价格估算；未给定的按 {PRICES_OF} 的标价。"
        ),
    };
    if totals.gaps.unpriced == 0 {
        return basis;
    }
    let unpriced = counted(language, totals.gaps.unpriced, "request", "次请求");
    say!(language, "{basis} No price is known for {unpriced}.", "{basis}{unpriced}没有已知的价格。")
}

/// [`basis`], and why the run is not whole.
pub(crate) fn explanation(totals: &Totals, prices: &Prices, language: Language) -> String {
    let basis = basis(totals, prices, language);
    match why_not_whole(totals, language) {
        Some(why) => say!(language, "{basis} {why}", "{basis}{why}"),
        None => basis,
    }
}
