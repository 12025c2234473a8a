//! Cost in words. It is always an estimate.

use super::duration::DASH;
use crate::derive::cost::{Cost, PRICES_OF, Prices};
use crate::phrase::{Language, counted, say};

pub(crate) fn dollars(usd: f64) -> String {
    match usd {
        0.0 => "$0".into(),
        // As many places as its first digit needs: `<` would clash with the sign before it.
        ..0.0001 => format!("${usd:.*}", (-usd.log10().floor()).min(12.0) as usize),
        ..0.1 => format!("${usd:.4}"),
        _ => format!("${usd:.2}"),
    }
}

/// `~$1.20`, or `≥$1.20` if some of it has no price.
pub(crate) fn estimate(cost: Cost) -> String {
    cost.usd.map_or(DASH.into(), |usd| format!("{}{}", if cost.is_at_least() { "≥" } else { "~" }, dollars(usd)))
}

pub(crate) fn basis(cost: Cost, prices: &Prices, language: Language) -> String {
    let unpriced = counted(language, cost.unpriced, "request", "次请求");
    let basis = match (cost.usd, *prices == Prices::default()) {
        (None, _) => language.pick("The cost is unknown.", "费用未知。").into(),
        (_, true) => say!(language, "An estimate at list prices of {PRICES_OF}.", "按 {PRICES_OF} 的标价估算。"),
        (_, false) => say!(
            language,
            "An estimate at the prices given, or else at list prices of {PRICES_OF}.",
            "按给定价格估算；未给定的按 {PRICES_OF} 的标价。"
        ),
    };
    let logs = counted(language, cost.missing_logs, "subagent", "个子智能体");
    let lacks = [
        (cost.unpriced > 0).then(|| {
            say!(language, " No price or no tokens are known for {unpriced}.", "{unpriced}没有已知的价格或用量。")
        }),
        (cost.missing_logs > 0)
            .then(|| say!(language, " It leaves out {logs}, for want of a log.", "{logs}缺少日志，未计入。")),
    ];
    lacks.into_iter().flatten().fold(basis, |basis, lack| basis + &lack)
}
