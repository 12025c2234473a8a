//! Finds a model among providers by the names in a log, by the rules of genai-prices.

use super::rates::Schedule;
use crate::snapshot::Instant;
use regex_lite::Regex;
use std::sync::{Arc, LazyLock};

#[derive(Debug)]
pub(super) struct Provider {
    pub id: String,
    pub other_names: Option<NameRule>,
    /// The names of the models that the provider makes.
    pub own_models: Option<NameRule>,
    /// The ids of providers whose models this one sells at their prices.
    pub resells: Vec<String>,
    pub models: LazyModels,
}

/// A run needs the models of one provider or two.
pub(super) type LazyModels = LazyLock<Vec<ProviderModel>, Box<dyn FnOnce() -> Vec<ProviderModel> + Send>>;

#[derive(Debug)]
pub(super) struct ProviderModel {
    pub names: NameRule,
    pub schedule: Arc<Schedule>,
}

/// A test of a name in lower case.
#[derive(Debug)]
pub(super) enum NameRule {
    Equals(String),
    StartsWith(String),
    EndsWith(String),
    Contains(String),
    Pattern { required: Regex, excluded: Option<Regex> },
    Any(Vec<NameRule>),
    All(Vec<NameRule>),
}

impl NameRule {
    /// `regex-lite` cannot look ahead, so a leading `^(?!…)`, which the data uses, becomes a pattern of its own.
    pub fn pattern(source: &str) -> Option<Self> {
        let Some(rest) = source.strip_prefix("^(?!") else {
            return Some(Self::Pattern { required: Regex::new(source).ok()?, excluded: None });
        };
        // The group closes at the first bracket that leaves a whole pattern before it.
        let mut brackets = rest.match_indices(')').map(|(offset, _)| offset);
        let group_end = brackets.find(|offset| Regex::new(&rest[..*offset]).is_ok())?;
        let anchored = |part: &str| Regex::new(&format!("^(?:{part})")).ok();
        let required = anchored(&rest[group_end + 1..])?;
        let excluded = anchored(&rest[..group_end])?;
        Some(Self::Pattern { required, excluded: Some(excluded) })
    }

    fn fits(&self, name: &str) -> bool {
        match self {
            Self::Equals(text) => name == text,
            Self::StartsWith(text) => name.starts_with(text),
            Self::EndsWith(text) => name.ends_with(text),
            Self::Contains(text) => name.contains(text),
            Self::Pattern { required, excluded } => {
                required.is_match(name) && !excluded.as_ref().is_some_and(|excluded| excluded.is_match(name))
            }
            Self::Any(rules) => rules.iter().any(|rule| rule.fits(name)),
            Self::All(rules) => rules.iter().all(|rule| rule.fits(name)),
        }
    }
}

/// Providers in order of precedence. Those that share an id are one provider.
#[derive(Clone, Copy)]
pub(super) struct ProviderList<'a> {
    pub providers: &'a [&'a Provider],
}

/// A provider whose list may have a model's price.
pub(super) struct Seller<'a> {
    pub id: &'a str,
    /// The model's name in that list.
    pub model: &'a str,
    /// The log names another provider, which may charge otherwise.
    pub is_stand_in: bool,
}

impl<'a> Seller<'a> {
    /// A model's maker, for a request that the log says went to `logged_provider`.
    fn maker(id: &'a str, model: &'a str, logged_provider: &str) -> Self {
        // Such as `deepseek-official`.
        let is_makers_name = logged_provider.is_empty() || logged_provider.starts_with(id);
        Self { id, model, is_stand_in: !is_makers_name }
    }
}

impl<'a> ProviderList<'a> {
    /// The lists to look in, in order.
    pub fn sellers(self, provider: &'a str, model: &'a str) -> Vec<Seller<'a>> {
        let listed_id = self.id_for_name(provider);
        let mut sellers = vec![Seller { id: listed_id.unwrap_or(provider), model, is_stand_in: false }];
        // Logs also give these two names to any service that speaks their protocol.
        let is_provider_certain = listed_id.is_some_and(|id| id != "openai" && id != "anthropic");
        if is_provider_certain || is_free(provider, model) {
            return sellers;
        }
        if let Some((prefix, unprefixed)) = model.split_once('/')
            && let Some(id) = self.id_for_name(prefix)
        {
            sellers.push(Seller::maker(id, unprefixed, provider));
        }
        if let Some(maker) = self.providers.iter().find(|maker| fits(&maker.own_models, model)) {
            sellers.push(Seller::maker(&maker.id, model, provider));
        }
        sellers
    }

    fn id_for_name(self, name: &str) -> Option<&'a str> {
        let by_id = self.providers.iter().find(|provider| provider.id == name);
        let found = by_id.or_else(|| self.providers.iter().find(|provider| fits(&provider.other_names, name)))?;
        Some(&found.id)
    }

    fn with_id(self, id: &'a str) -> impl Iterator<Item = &'a Provider> {
        self.providers.iter().copied().filter(move |provider| provider.id == id)
    }

    pub fn schedule_of(self, seller: &Seller<'a>) -> Option<&'a Arc<Schedule>> {
        let exact = self.find_schedule(seller.id, seller.model);
        exact.or_else(|| self.find_schedule(seller.id, &with_dashed_dates(seller.model)))
    }

    /// Looks among a provider's own models, and then among those that it resells.
    fn find_schedule(self, id: &'a str, model: &str) -> Option<&'a Arc<Schedule>> {
        let resold_ids = self.with_id(id).flat_map(|provider| &provider.resells);
        let resold = resold_ids.flat_map(|resold_id| self.with_id(resold_id));
        let mut models = self.with_id(id).chain(resold).flat_map(|provider| provider.models.iter());
        let found = models.find(|listed| listed.names.fits(model))?;
        Some(&found.schedule)
    }
}

fn fits(rule: &Option<NameRule>, name: &str) -> bool {
    rule.as_ref().is_some_and(|rule| rule.fits(name))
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
    let parts: Vec<String> = model.split('-').map(dashed_if_date).collect();
    parts.join("-")
}

fn dashed_if_date(part: &str) -> String {
    let (digits, suffix) = part.split_at(part.find(':').unwrap_or(part.len()));
    let is_date = digits.len() == "YYYYMMDD".len()
        && digits.starts_with("20")
        && Instant::from_rfc_3339(format!("{digits}T00:00:00Z").as_bytes()).is_some();
    if !is_date {
        return part.to_owned();
    }
    let year = &digits[..4];
    let month = &digits[4..6];
    let day = &digits[6..];
    format!("{year}-{month}-{day}{suffix}")
}
