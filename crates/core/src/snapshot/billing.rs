//! What a log says of a request's price, apart from its model and tokens.

use serde::{Deserialize, Serialize};

/// The kind of service that a request was made at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ServiceTier {
    #[default]
    Standard,
    Fast,
    Priority,
    Flex,
    Batch,
    /// A tier that is not known here, and may cost more or less.
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Billing {
    pub tier: ServiceTier,
    /// The request was kept to one region, which costs more.
    pub is_regional: bool,
    /// Searches that the provider ran, each for a fee.
    pub web_searches: u64,
    /// What the agent says that the request cost, in US dollars.
    pub logged_usd: Option<f64>,
}

impl ServiceTier {
    pub fn named(name: &str) -> Self {
        match name {
            "" | "standard" | "default" | "auto" => Self::Standard,
            name => crate::names::from_name(name).unwrap_or(Self::Other),
        }
    }

    pub fn costs_more(self) -> bool {
        matches!(self, Self::Fast | Self::Priority)
    }
}

impl Billing {
    /// Far above any request's cost, and low enough that no sum overflows.
    const USD_LIMIT: f64 = 1e12;

    /// Agents write 0 where they know no price.
    pub fn logged(usd: Option<f64>) -> Self {
        let logged_usd = usd.filter(|usd| *usd > 0.0 && *usd < Self::USD_LIMIT);
        Self { logged_usd, ..Self::default() }
    }
}
