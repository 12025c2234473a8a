//! Cost in words. A cost is always an estimate.

use super::duration::DASH;
use super::totals::why_not_whole;
use crate::derive::cost::{PRICES_DATE, Prices};
use crate::derive::figure::Figure;
use crate::derive::totals::Totals;
use crate::phrase::{Language, count_with_noun, say};
use crate::snapshot::Bound;

const CENT: f64 = 0.01;
const MAX_DECIMALS: f64 = 12.0;

pub(crate) fn dollars(usd: f64) -> String {
    match usd {
        0.0 => "$0".into(),
        // As many decimals as its first digit needs. `<$0.0001` would clash with the `~` or `≥` before it.
        ..0.0001 => {
            let first_digit_decimal = -usd.log10().floor();
            let decimals = first_digit_decimal.min(MAX_DECIMALS) as usize;
            format!("${usd:.decimals$}")
        }
        ..0.1 => format!("${usd:.4}"),
        _ => format!("${usd:.2}"),
    }
}

/// `~$1.20`, `≥$1.20` for a lower bound, or a dash.
pub fn estimate(cost: Option<Figure<f64>>) -> String {
    match cost {
        Some(cost) => format!("{}{}", sign(cost.bound), dollars(cost.value)),
        None => DASH.into(),
    }
}

/// [`estimate`], in whole cents, for a column of many.
pub fn short_estimate(cost: Option<Figure<f64>>) -> String {
    match cost {
        Some(cost) if cost.value >= CENT => format!("{}${:.2}", sign(cost.bound), cost.value),
        _ => estimate(cost),
    }
}

/// A cost is an estimate even where its tokens are exact.
fn sign(bound: Bound) -> &'static str {
    if bound == Bound::AtLeast { "≥" } else { "~" }
}

/// Which prices a cost rests on, and how many requests have none.
pub fn basis(totals: &Totals, prices: &Prices, language: Language) -> String {
    let mut sentences = vec![price_source(totals, language)];
    if *prices != Prices::default() && totals.priced_as_given == 0 {
        sentences
            .push(language.pick("The prices given match no model here.", "给定的价格与此处的模型都不匹配。").into());
    }
    let requests_if_any = |count: usize| (count > 0).then(|| count_with_noun(language, count, "request", "次请求"));
    if let Some(requests) = requests_if_any(totals.priced_as_logged) {
        sentences.push(say!(
            language,
            "The cost of {requests} is the one that the agent logged.",
            "{requests}的费用取自智能体的日志。"
        ));
    }
    if let Some(requests) = requests_if_any(totals.priced_as_makers) {
        sentences.push(say!(
            language,
            "No list has the provider of {requests}, so the maker's price is used.",
            "{requests}的提供方不在价目表中，因此采用模型厂商的价格。"
        ));
    }
    if let Some(requests) = requests_if_any(totals.gaps.underpriced) {
        sentences.push(say!(
            language,
            "A surcharge is not known for {requests}, so the cost is a lower bound.",
            "{requests}的附加费未知，因此费用为下界。"
        ));
    }
    if let Some(requests) = requests_if_any(totals.gaps.unpriced) {
        sentences.push(say!(language, "No price is known for {requests}.", "{requests}没有已知的价格。"));
    }
    sentences.join(language.pick(" ", ""))
}

fn price_source(totals: &Totals, language: Language) -> String {
    if totals.cost().is_none() {
        language.pick("The cost is unknown.", "费用未知。").into()
    } else if totals.priced_as_given == 0 {
        say!(language, "An estimate at list prices of {PRICES_DATE}.", "按 {PRICES_DATE} 的标价估算。")
    } else {
        say!(
            language,
            "An estimate at the prices given, or else at list prices of {PRICES_DATE}.",
            "按给定价格估算；未给定的按 {PRICES_DATE} 的标价。"
        )
    }
}

/// [`basis`], and why the run is not whole.
pub fn explanation(totals: &Totals, prices: &Prices, language: Language) -> String {
    let basis = basis(totals, prices, language);
    match why_not_whole(totals, language) {
        Some(why) => say!(language, "{basis} {why}", "{basis}{why}"),
        None => basis,
    }
}
