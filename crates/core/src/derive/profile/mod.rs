//! The profile: a run's time, cost and tokens by their causes, as trees that add up.
//!
//! Each stretch of time and each token is charged once, to one frame. A [`Tree`] is the sum of some [`Charge`]s.

mod charges;
mod command_name;
mod context_list;
mod frames;
mod model_time;
mod naming;
mod overlap;
mod polls;
pub mod recurring;
pub mod session;
pub mod set;
mod shell;
mod spending;
mod time;
mod tree;

pub use charges::Charge;
pub use frames::{Frame, FrameId, FrameKey, FrameKind, Frames};
pub use spending::{CarriedTurns, ContextGrowth};
pub use tree::{Amount, Branch, BranchLimits, ProfileMeasure, Tree};

use super::Run;
use super::account::{Account, Part};
use super::calendar::Zone;
use super::cost::Prices;
use super::totals::Totals;
use crate::pace::Pace;
use crate::snapshot::NodeId;
use charges::Books;
use spending::RootSpending;

/// The profile of a session with its subagents, of a turn, or of a call.
pub struct Profile {
    pub account: Account,
    pub totals: Totals,
    pub tree: Tree,
    /// In the order of their nodes.
    pub charges: Vec<Charge>,
    /// What grew the root's context, the largest first.
    pub growth: Vec<ContextGrowth>,
    pub carried: Option<CarriedTurns>,
    /// The size of the root's setup. 0 if it is not known.
    pub setup_tokens: u64,
}

impl Profile {
    pub async fn of(run: Run<'_>, scope: Option<NodeId>, prices: &Prices, pace: &Pace<'_>) -> Self {
        Self::with_days(run, scope, prices, None, pace).await
    }

    /// With a zone, each charge has its day.
    async fn with_days(
        run: Run<'_>,
        scope: Option<NodeId>,
        prices: &Prices,
        zone: Option<Zone>,
        pace: &Pace<'_>,
    ) -> Self {
        let mut books = Books::open(run, scope, zone, pace).await;
        let (account, time_by_part) = Account::itemised(run, scope, pace).await;
        let totals = Totals::of_family(run, scope, &account, prices);
        let part_bounds = Part::ALL.map(|part| totals.part_time(&account, part).bound);
        time::charge_time(&mut books, time_by_part, part_bounds, pace).await;
        let RootSpending { growth, carried, setup_tokens } = spending::charge_tokens(&mut books, prices, pace).await;
        let (tree, charges) = books.close(pace).await;
        Self { account, totals, tree, charges, growth, carried, setup_tokens }
    }
}
