//! The prices in force: a user's table over the built-in one.

use super::names::{ProviderList, Seller};
use super::parse::{self, ParsedPrices};
use super::rates::Schedule;
use crate::Error;
use crate::json::Text;
use crate::snapshot::Instant;
use rustc_hash::FxHashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

/// The day on which the built-in data was published.
pub const PRICES_DATE: &str = include_str!("data/date.txt").trim_ascii();

/// A log may name any number of models, and the built-in table lives as long as the process.
const MOST_CACHED_LOOKUPS: usize = 10_000;
/// Longer than any model's name.
const NAME_LIMIT: usize = 500;
/// Stands for the hash of the built-in table.
const BUILT_IN_HASH: u64 = 0;

// An error gives an empty table, which the tests would notice: they read every model of the built-in data.
static BUILT_IN: LazyLock<CachedPriceTable> = LazyLock::new(|| {
    let data = parse::skim(include_bytes!("data/prices.json"));
    let table = data.and_then(|data| parse::read_built_in_providers(data.root().get("providers")));
    CachedPriceTable::new(table.unwrap_or_default(), BUILT_IN_HASH)
});

/// What the first list lacks, by `provider/model`. This list is read only if the first has no price for some model.
static SECOND_LIST: LazyLock<ParsedPrices> = LazyLock::new(|| {
    let data = parse::skim(include_bytes!("data/second-list.json"));
    data.and_then(|data| parse::read_table(data.root().get("models"))).unwrap_or_default()
});

#[derive(Clone, Debug, Default)]
pub struct Prices {
    users_table: Option<Arc<CachedPriceTable>>,
}

/// A table with the results of its lookups so far.
#[derive(Debug)]
struct CachedPriceTable {
    table: ParsedPrices,
    /// The hash of the table as it was written.
    hash: u64,
    lookups: Mutex<FxHashMap<PriceLookupKey, Option<ModelPrices>>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct PriceLookupKey {
    provider_hash: u64,
    model_hash: u64,
}

#[derive(Clone, Debug)]
pub(super) struct ModelPrices {
    pub schedule: Arc<Schedule>,
    pub origin: PriceOrigin,
}

impl ModelPrices {
    fn from_user(schedule: &Arc<Schedule>) -> Self {
        Self { schedule: schedule.clone(), origin: PriceOrigin::User }
    }
}

/// Whose prices were found.
#[derive(Clone, Copy, Debug)]
pub(super) enum PriceOrigin {
    User,
    Provider,
    /// The model's maker, since the provider has no price for it.
    Maker,
}

impl Prices {
    /// Reads a user's table, which takes precedence over the built-in one.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let data = parse::skim(bytes)?;
        let table = parse::read_table(data.root())?;
        let hash = data.root().json().hash();
        Ok(Self { users_table: Some(Arc::new(CachedPriceTable::new(table, hash))) })
    }

    /// The list prices, after those of a user's table if there is one.
    pub fn with_users_table(table: Option<&[u8]>) -> Result<Self, Error> {
        match table {
            Some(bytes) => Self::parse(bytes),
            None => Ok(Self::default()),
        }
    }

    /// Equal prices have equal hashes.
    pub fn hash(&self) -> u64 {
        self.users_table.as_ref().map_or(BUILT_IN_HASH, |table| table.hash)
    }

    pub(super) fn find(&self, provider: &Text, model: &Text) -> Option<ModelPrices> {
        match &self.users_table {
            Some(table) => table.find(provider, model),
            None => BUILT_IN.find(provider, model),
        }
    }
}

impl PartialEq for Prices {
    fn eq(&self, other: &Self) -> bool {
        self.hash() == other.hash()
    }
}

impl CachedPriceTable {
    fn new(table: ParsedPrices, hash: u64) -> Self {
        Self { table, hash, lookups: Mutex::default() }
    }

    fn find(&self, provider: &Text, model: &Text) -> Option<ModelPrices> {
        let mut lookups = self.lookups.lock().unwrap_or_else(PoisonError::into_inner);
        if lookups.len() > MOST_CACHED_LOOKUPS {
            lookups.clear();
        }
        let key = PriceLookupKey { provider_hash: provider.hash(), model_hash: model.hash() };
        lookups.entry(key).or_insert_with(|| self.search_logged_names(provider, model)).clone()
    }

    fn search_logged_names(&self, provider: &Text, model: &Text) -> Option<ModelPrices> {
        let provider = normalised_name(provider);
        let model = normalised_name(model);
        if let Some(prices) = self.search(&provider, &model) {
            return Some(prices);
        }
        // Claude Code marks the long context window on the name of the same model.
        let unmarked = model.strip_suffix("[1m]")?;
        self.search(&provider, unmarked)
    }

    fn search(&self, provider: &str, model: &str) -> Option<ModelPrices> {
        if let Some(schedule) = self.table.models.get(model) {
            return Some(ModelPrices::from_user(schedule));
        }
        let is_built_in = std::ptr::eq(self, &*BUILT_IN);
        if is_built_in {
            return search_built_in_lists(provider, model);
        }
        // The user's providers go by the built-in rules for names too, and may resell built-in models.
        let providers: Vec<_> = self.table.providers.iter().chain(&BUILT_IN.table.providers).collect();
        let list = ProviderList { providers: &providers };
        let found = list.sellers(provider, model).iter().find_map(|seller| list.schedule_of(seller));
        match found {
            Some(schedule) if self.has_schedule(schedule) => Some(ModelPrices::from_user(schedule)),
            // Naming a provider in a user's table must not cost its other models the prices that they had.
            _ => search_built_in_lists(provider, model).or(found.map(ModelPrices::from_user)),
        }
    }

    fn has_schedule(&self, schedule: &Arc<Schedule>) -> bool {
        let mut models = self.table.providers.iter().flat_map(|provider| provider.models.iter());
        models.any(|model| Arc::ptr_eq(&model.schedule, schedule))
    }
}

fn normalised_name(name: &Text) -> String {
    name.start(NAME_LIMIT).trim().to_lowercase()
}

fn search_built_in_lists(provider: &str, model: &str) -> Option<ModelPrices> {
    let providers: Vec<_> = BUILT_IN.table.providers.iter().collect();
    let list = ProviderList { providers: &providers };
    for seller in list.sellers(provider, model) {
        if let Some(schedule) = list.schedule_of(&seller).or_else(|| schedule_in_second_list(&seller)) {
            let origin = if seller.is_stand_in { PriceOrigin::Maker } else { PriceOrigin::Provider };
            return Some(ModelPrices { schedule: schedule.clone(), origin });
        }
    }
    None
}

fn schedule_in_second_list(seller: &Seller) -> Option<&'static Arc<Schedule>> {
    SECOND_LIST.models.get(&format!("{}/{}", seller.id, seller.model))
}

/// When a request with no date is taken to have been made.
pub(super) fn noon_of_prices() -> Instant {
    static NOON: LazyLock<Option<Instant>> =
        LazyLock::new(|| Instant::from_rfc_3339(format!("{PRICES_DATE}T12:00:00Z").as_bytes()));
    NOON.unwrap_or(Instant::LAST)
}
