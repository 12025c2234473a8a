//! The prices in force: a user's table over the built-in one.

use super::names::{Catalogue, Seller};
use super::parse::{self, Table};
use super::rates::Schedule;
use crate::Error;
use crate::json::Text;
use crate::snapshot::Instant;
use rustc_hash::FxHashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

/// The day on which the built-in data was published.
pub const PRICES_OF: &str = include_str!("data/date.txt").trim_ascii();

/// A log may name any number of models, and the built-in table lives as long as the process.
const REMEMBERED: usize = 10_000;
/// Longer than any model's name.
const NAME_LIMIT: usize = 500;

static BUILT_IN: LazyLock<Source> = LazyLock::new(|| {
    let data = parse::skim(include_bytes!("data/prices.json"));
    // The tests read every model of it.
    Source::new(data.and_then(|data| parse::table(data.root().get("providers"))).unwrap_or_default(), 0)
});

/// What the first list lacks, by `provider/model`. It is read only if that has no price for some model.
static SECOND_LIST: LazyLock<Table> = LazyLock::new(|| {
    let data = parse::skim(include_bytes!("data/second-list.json"));
    data.and_then(|data| parse::table(data.root().get("models"))).unwrap_or_default()
});

#[derive(Clone, Debug, Default)]
pub struct Prices(Option<Arc<Source>>);

#[derive(Debug)]
struct Source {
    table: Table,
    /// Of the table as it was written.
    hash: u64,
    /// By the hashes of the provider's name and the model's.
    found: Mutex<FxHashMap<(u64, u64), Option<Found>>>,
}

#[derive(Clone, Debug)]
pub(super) struct Found {
    pub schedule: Arc<Schedule>,
    pub origin: Origin,
}

/// Whose prices were found.
#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    /// The user's.
    Own,
    Provider,
    /// The maker's, for want of the provider's.
    Maker,
}

impl Prices {
    /// Reads a user's table, which takes precedence over the built-in one.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let data = parse::skim(bytes)?;
        Ok(Self(Some(Arc::new(Source::new(parse::table(data.root())?, data.root().json().hash())))))
    }

    /// The same for prices that are the same.
    pub fn hash(&self) -> u64 {
        self.0.as_ref().map_or(0, |source| source.hash)
    }

    pub(super) fn find(&self, provider: &Text, model: &Text) -> Option<Found> {
        self.0.as_deref().unwrap_or_else(|| &BUILT_IN).find(provider, model)
    }
}

impl PartialEq for Prices {
    fn eq(&self, other: &Self) -> bool {
        self.hash() == other.hash()
    }
}

impl Source {
    fn new(table: Table, hash: u64) -> Self {
        Self { table, hash, found: Mutex::default() }
    }

    fn find(&self, provider: &Text, model: &Text) -> Option<Found> {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        if found.len() > REMEMBERED {
            found.clear();
        }
        let name = |text: &Text| text.start(NAME_LIMIT).trim().to_lowercase();
        let search = || {
            let provider = name(provider);
            let model = name(model);
            // Claude Code marks the long context window on the name of the same model.
            self.search(&provider, &model).or_else(|| self.search(&provider, model.strip_suffix("[1m]")?))
        };
        found.entry((provider.hash(), model.hash())).or_insert_with(search).clone()
    }

    fn search(&self, provider: &str, model: &str) -> Option<Found> {
        let own = |schedule: &Arc<Schedule>| Found { schedule: schedule.clone(), origin: Origin::Own };
        if let Some(schedule) = self.table.models.get(model) {
            return Some(own(schedule));
        }
        if std::ptr::eq(self, &*BUILT_IN) {
            return search_lists(provider, model);
        }
        // The user's providers go by the built-in rules for names too, and may resell built-in models.
        let all: Vec<_> = self.table.providers.iter().chain(&BUILT_IN.table.providers).collect();
        let catalogue = Catalogue(&all);
        let found = catalogue.sellers(provider, model).iter().find_map(|seller| catalogue.sold_by(seller));
        let mut given = self.table.providers.iter().flat_map(|provider| &provider.models);
        match found {
            Some(found) if given.any(|(_, schedule)| Arc::ptr_eq(schedule, found)) => Some(own(found)),
            // Naming a provider in a user's table must not cost its other models the prices that they had.
            _ => search_lists(provider, model).or(found.map(own)),
        }
    }
}

fn search_lists(provider: &str, model: &str) -> Option<Found> {
    let providers: Vec<_> = BUILT_IN.table.providers.iter().collect();
    let catalogue = Catalogue(&providers);
    let in_second_list = |seller: &Seller| SECOND_LIST.models.get(&format!("{}/{}", seller.id, seller.model));
    catalogue.sellers(provider, model).iter().find_map(|seller| {
        let schedule = catalogue.sold_by(seller).or_else(|| in_second_list(seller))?.clone();
        Some(Found { schedule, origin: if seller.is_stand_in { Origin::Maker } else { Origin::Provider } })
    })
}

/// When a request with no date is taken to have been made.
pub(super) fn noon_of_prices() -> Instant {
    static NOON: LazyLock<Option<Instant>> =
        LazyLock::new(|| Instant::from_rfc_3339(format!("{PRICES_OF}T12:00:00Z").as_bytes()));
    NOON.unwrap_or(Instant::LAST)
}
