//! Works out what is kept of a session once it has been read.

use super::cache::{FingerprintedValue, SessionFigures};
use crate::derive::account::Account;
use crate::derive::calendar::{Zone, zone_hash};
use crate::derive::cost::Prices;
use crate::derive::findings::ScopeAnalysis;
use crate::derive::profile::session::SessionProfile;
use crate::derive::{Index, Run};
use crate::export::report::Summary;
use crate::export::summary::summary;
use crate::pace::Pace;
use crate::present::overview::{Overview, listed_title};
use crate::snapshot::Snapshot;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

/// How much is worked out for each session.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum SurveyDetail {
    /// Its row in the table.
    Row,
    /// Its entry in the `--json` list too.
    Summary,
    /// Its row, and its profile by day.
    Profile,
}

/// The part of an entry in the `--json` list that comes from reading the session.
#[derive(Default, Serialize)]
pub(super) struct SessionFacts<'a> {
    title: Option<String>,
    agent: Option<&'a str>,
    project: Option<String>,
    summary: Option<Summary>,
}

/// What figures depend on beside the logs.
#[derive(Clone)]
pub struct FigureMaker {
    pub(super) prices: Prices,
    zone: Zone,
    zone_hash: Arc<OnceLock<u64>>,
}

impl FigureMaker {
    pub fn new(prices: Prices, zone: Zone) -> Self {
        Self { prices, zone, zone_hash: Arc::default() }
    }

    fn zone_hash(&self) -> u64 {
        *self.zone_hash.get_or_init(|| zone_hash(self.zone))
    }

    pub(super) fn has_detail(&self, figures: &SessionFigures, detail: SurveyDetail) -> bool {
        match detail {
            SurveyDetail::Row => true,
            SurveyDetail::Summary => figures.listed.is_some(),
            SurveyDetail::Profile => {
                figures.profile.as_ref().is_some_and(|profile| profile.fingerprint == self.zone_hash())
            }
        }
    }

    pub(super) async fn figures_of(
        &self,
        snapshot: &Snapshot,
        detail: SurveyDetail,
        pace: &Pace<'_>,
    ) -> SessionFigures {
        let run = Run { snapshot, index: &Index::of(snapshot) };
        let prices = &self.prices;
        let row = |account: &Account| SessionFigures {
            overview: Overview::of(run, account, prices),
            listed: None,
            profile: None,
        };
        match detail {
            SurveyDetail::Row => row(&Account::paced(run, None, pace).await),
            SurveyDetail::Summary => {
                let analysis = ScopeAnalysis::of(run, None, pace).await;
                let folder = &snapshot.about.folder;
                let facts = SessionFacts {
                    title: listed_title(snapshot),
                    agent: Some(&snapshot.about.format),
                    project: (!folder.is_empty()).then(|| folder.to_string()),
                    summary: Some(summary(run, &analysis, prices, pace).await),
                };
                SessionFigures { listed: serde_json::to_string(&facts).ok(), ..row(&analysis.account) }
            }
            SurveyDetail::Profile => {
                let (by_day, whole) = SessionProfile::of(run, prices, self.zone, pace).await;
                let profile = FingerprintedValue { fingerprint: self.zone_hash(), value: by_day.pack() };
                SessionFigures { profile: Some(profile), ..row(&whole.account) }
            }
        }
    }
}
