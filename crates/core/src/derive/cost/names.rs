//! Finds a model among providers by the names in a log, by the rules of genai-prices.

use super::rates::Schedule;
use crate::snapshot::Instant;
use regex_lite::Regex;
use std::sync::Arc;

#[derive(Debug)]
pub(super) struct Provider {
    pub id: String,
    /// Its other names.
    pub names: Option<Rule>,
    /// The models that it makes.
    pub makes: Option<Rule>,
    /// Providers whose models it sells at their prices.
    pub resells: Vec<String>,
    pub models: Vec<(Rule, Arc<Schedule>)>,
}

/// A test of a name in lower case.
#[derive(Debug)]
pub(super) enum Rule {
    Equals(String),
    StartsWith(String),
    EndsWith(String),
    Contains(String),
    Pattern { wanted: Regex, barred: Option<Regex> },
    Any(Vec<Rule>),
    All(Vec<Rule>),
}

impl Rule {
    /// `regex-lite` cannot look ahead, so a leading `^(?!…)`, which the data uses, becomes a pattern of its own.
    pub fn pattern(source: &str) -> Option<Self> {
        let Some(rest) = source.strip_prefix("^(?!") else {
            return Some(Self::Pattern { wanted: Regex::new(source).ok()?, barred: None });
        };
        // The group closes at the first bracket that leaves a whole pattern before it.
        let (end, _) = rest.match_indices(')').find(|(end, _)| Regex::new(&rest[..*end]).is_ok())?;
        let anchored = |part: &str| Regex::new(&format!("^(?:{part})")).ok();
        Some(Self::Pattern { wanted: anchored(&rest[end + 1..])?, barred: Some(anchored(&rest[..end])?) })
    }

    fn fits(&self, name: &str) -> bool {
        match self {
            Self::Equals(text) => name == text,
            Self::StartsWith(text) => name.starts_with(text),
            Self::EndsWith(text) => name.ends_with(text),
            Self::Contains(text) => name.contains(text),
            Self::Pattern { wanted, barred } => {
                wanted.is_match(name) && !barred.as_ref().is_some_and(|barred| barred.is_match(name))
            }
            Self::Any(rules) => rules.iter().any(|rule| rule.fits(name)),
            Self::All(rules) => rules.iter().all(|rule| rule.fits(name)),
        }
    }
}

/// Providers in order of precedence. Those that share an id are one provider.
#[derive(Clone, Copy)]
pub(super) struct Catalogue<'a>(pub &'a [&'a Provider]);

/// Whose list may have a model's price.
pub(super) struct Seller<'a> {
    pub id: &'a str,
    /// The model's name in that list.
    pub model: &'a str,
    /// The log names another provider, which may charge otherwise.
    pub is_stand_in: bool,
}

impl<'a> Catalogue<'a> {
    /// The lists to look in, in order.
    pub fn sellers(self, provider: &'a str, model: &'a str) -> Vec<Seller<'a>> {
        let listed = self.named(provider);
        let mut sellers = vec![Seller { id: listed.unwrap_or(provider), model, is_stand_in: false }];
        // Logs also give these two names to any service that speaks their protocol.
        if listed.is_some_and(|id| id != "openai" && id != "anthropic") || is_free(provider, model) {
            return sellers;
        }
        let by_prefix = model.split_once('/').and_then(|(prefix, rest)| Some((self.named(prefix)?, rest)));
        let by_name = self.first(|provider| &provider.makes, model).map(|id| (id, model));
        for (id, model) in by_prefix.into_iter().chain(by_name) {
            // Such as `deepseek-official`.
            let is_makers_name = provider.is_empty() || provider.starts_with(id);
            sellers.push(Seller { id, model, is_stand_in: !is_makers_name });
        }
        sellers
    }

    fn named(self, name: &str) -> Option<&'a str> {
        let exact = self.0.iter().map(|provider| provider.id.as_str()).find(|id| *id == name);
        exact.or_else(|| self.first(|provider| &provider.names, name))
    }

    fn first(self, rule: fn(&Provider) -> &Option<Rule>, name: &str) -> Option<&'a str> {
        let found = self.0.iter().find(|provider| rule(provider).as_ref().is_some_and(|rule| rule.fits(name)));
        found.map(|provider| provider.id.as_str())
    }

    pub fn sold_by(self, seller: &Seller<'a>) -> Option<&'a Arc<Schedule>> {
        let Seller { id, model, .. } = *seller;
        let with_id = |id: &'a str| self.0.iter().filter(move |provider| provider.id == id);
        let resold = with_id(id).flat_map(|provider| &provider.resells).flat_map(|id| with_id(id));
        let models = with_id(id).chain(resold).flat_map(|provider| &provider.models);
        let find = |name: &str| models.clone().find(|(rule, _)| rule.fits(name)).map(|(_, schedule)| schedule);
        find(model).or_else(|| find(&with_dashed_dates(model)))
    }
}

/// Whether the model runs on the person's own machine, or is given away. Its maker's price is then not what was paid.
fn is_free(provider: &str, model: &str) -> bool {
    const LOCAL: [&str; 8] = ["ollama", "lmstudio", "lm-studio", "llama.cpp", "llama-cpp", "vllm", "mlx", "local"];
    // Codex calls any local server `oss`.
    let is_local = provider == "oss" || LOCAL.iter().any(|name| provider.contains(name));
    is_local || model.ends_with("-free") || model.ends_with(":free")
}

/// `gpt-5-20250807` is also known as `gpt-5-2025-08-07`.
fn with_dashed_dates(model: &str) -> String {
    let dashed = |part: &str| {
        let (digits, rest) = part.split_at(part.find(':').unwrap_or(part.len()));
        let is_date = digits.len() == 8
            && digits.starts_with("20")
            && Instant::from_rfc_3339(format!("{digits}T00:00:00Z").as_bytes()).is_some();
        if is_date { format!("{}-{}-{}{rest}", &digits[..4], &digits[4..6], &digits[6..]) } else { part.to_owned() }
    };
    model.split('-').map(dashed).collect::<Vec<_>>().join("-")
}
