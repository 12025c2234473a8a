//! A session's profile day by day, in a form that is kept in the cache and added to those of other sessions.

use super::Profile;
use super::charges::{Charge, NodeCounter};
use super::frames::{FrameId, FrameKind};
use super::recurring::{ToolError, tool_errors};
use super::tree::{AddedAmount, Amount, ProfileMeasure, Tree};
use crate::derive::Run;
use crate::derive::calendar::{Calendar, Day, DayRange, Zone, stamp_of_node};
use crate::derive::cost::Prices;
use crate::derive::models::model_name;
use crate::derive::totals::Totals;
use crate::json::Text;
use crate::pace::Pace;
use crate::snapshot::{Body, Length, Node, NodeId};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SessionProfile {
    /// All but the root, in the order of their ids.
    frames: Vec<StoredFrame>,
    sums: Vec<DaySum>,
    pub slices: Vec<WorkSlice>,
    pub(super) errors: Vec<ToolError>,
}

/// A [`SessionProfile`] as text, which is read only when a profile is asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackedProfile(String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct StoredFrame {
    parent: FrameId,
    kind: FrameKind,
    name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct SumKey {
    day: Option<Day>,
    frame: FrameId,
    measure: ProfileMeasure,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct DaySum {
    key: SumKey,
    /// Without the frames beneath.
    own: Amount,
    count: u32,
}

/// What a session did on one day with one model. A call goes with the model of the request before it, and time in which nothing
/// is logged with the day's last model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkSlice {
    pub day: Option<Day>,
    pub model: String,
    pub totals: Totals,
}

impl SessionProfile {
    /// Returns the family's profile as a whole too.
    pub async fn of(run: Run<'_>, prices: &Prices, zone: Zone, pace: &Pace<'_>) -> (Self, Profile) {
        let profile = Profile::with_days(run, None, prices, Some(zone), pace).await;
        let frames = &profile.tree.frames;
        let stored_frames = frames.ids().filter_map(|id| {
            let frame = &frames[id];
            Some(StoredFrame { parent: frame.parent?, kind: frame.kind, name: frame.name.to_string() })
        });
        let mut calendar = Calendar::new(Some(zone));
        let by_day = Self {
            frames: stored_frames.collect(),
            sums: day_sums(&profile, pace).await,
            slices: work_slices(run, &profile, prices, &mut calendar, pace).await,
            errors: tool_errors(run, &mut calendar, pace).await,
        };
        (by_day, profile)
    }

    pub fn pack(&self) -> PackedProfile {
        PackedProfile(STANDARD_NO_PAD.encode(postcard::to_stdvec(self).unwrap_or_default()))
    }

    /// Adds the work of some days to a tree, and returns what was added.
    pub(super) fn add_to(&self, tree: &mut Tree, days: DayRange) -> Vec<AddedAmount> {
        let mut ids_in_tree = vec![FrameId::ROOT];
        for frame in &self.frames {
            let parent = ids_in_tree.get(frame.parent.index()).copied().unwrap_or(FrameId::ROOT);
            ids_in_tree.push(tree.frames.child(parent, frame.kind, &frame.name));
        }
        let mut added = Vec::new();
        for DaySum { key, own, count } in self.sums.iter().filter(|sum| days.contains(sum.key.day)) {
            let Some(&frame) = ids_in_tree.get(key.frame.index()) else { continue };
            tree.add(frame, key.measure, *own);
            tree.add_count(frame, key.measure, *count);
            added.push(AddedAmount { frame, measure: key.measure, amount: *own, count: *count });
        }
        added
    }
}

impl PackedProfile {
    pub fn unpack(&self) -> Option<SessionProfile> {
        postcard::from_bytes(&STANDARD_NO_PAD.decode(&self.0).ok()?).ok()
    }
}

async fn day_sums(profile: &Profile, pace: &Pace<'_>) -> Vec<DaySum> {
    let frames = &profile.tree.frames;
    let mut counter = NodeCounter::new(frames);
    let mut sums: FxHashMap<SumKey, DaySum> = FxHashMap::default();
    for charge in &profile.charges {
        let mut add = |frame: FrameId, own: Amount, count: u32| {
            let key = SumKey { day: charge.day, frame, measure: charge.measure };
            let sum = sums.entry(key).or_insert(DaySum { key, own: Amount::default(), count: 0 });
            sum.own += own;
            sum.count += count;
        };
        add(charge.frame, charge.amount, 0);
        for frame in counter.frames_to_count(charge, frames) {
            add(frame, Amount::default(), 1);
        }
        pace.tick().await;
    }
    sums.into_values().collect()
}

/// The nodes and the time of one slice.
#[derive(Default)]
struct SliceContent {
    nodes: Vec<NodeId>,
    time: Length,
}

async fn work_slices(
    run: Run<'_>,
    profile: &Profile,
    prices: &Prices,
    calendar: &mut Calendar,
    pace: &Pace<'_>,
) -> Vec<WorkSlice> {
    let models = ModelsInUse::of(run);
    let mut contents: BTreeMap<(Option<Day>, usize), SliceContent> = BTreeMap::new();
    let mut last_model_by_day = FxHashMap::default();
    for id in run.family(None) {
        let day = stamp_of_node(run, id).and_then(|stamp| calendar.day_of(stamp));
        contents.entry((day, models.index_at(id))).or_default().nodes.push(id);
        last_model_by_day.insert(day, models.index_at(id));
        pace.tick().await;
    }
    let is_time = |charge: &&Charge| charge.measure == ProfileMeasure::Time && charge.amount.value > 0.0;
    for charge in profile.charges.iter().filter(is_time) {
        let model = charge.node.map(|id| models.index_at(id)).or(last_model_by_day.get(&charge.day).copied());
        contents.entry((charge.day, model.unwrap_or(0))).or_default().time += charge.amount.length();
    }
    let mut slices = Vec::new();
    for ((day, model), SliceContent { nodes, time }) in contents {
        let totals = Totals::of_slice(run, &nodes, time, &profile.totals, prices);
        if time > Length::ZERO || totals.requests().value + totals.calls().value > 0 || totals.tokens().is_some() {
            slices.push(WorkSlice { day, model: models.names[model].clone(), totals });
        }
    }
    slices
}

/// The model that was last asked, at each node.
struct ModelsInUse {
    /// The first is that of the run's first request.
    names: Vec<String>,
    /// By node, an index in `names`.
    indexes: Vec<u32>,
}

impl ModelsInUse {
    fn of(run: Run) -> Self {
        let mut names = Vec::new();
        let mut indexes = vec![0; run.snapshot.len()];
        let mut index_by_hash = FxHashMap::default();
        let mut last_by_session: FxHashMap<Option<NodeId>, u32> = FxHashMap::default();
        for id in run.family(None) {
            let node = run.node(id);
            let last = last_by_session.entry(run.outline()[id].session).or_default();
            let own = own_model(node).filter(|model| !model.is_empty()).map(|model| {
                *index_by_hash.entry(model.hash()).or_insert_with(|| {
                    names.push(model_name(model));
                    names.len() as u32 - 1
                })
            });
            indexes[id.index()] = own.unwrap_or(*last);
            if node.request().is_some() {
                *last = indexes[id.index()];
            }
        }
        if names.is_empty() {
            names.push(String::new());
        }
        Self { names, indexes }
    }

    fn index_at(&self, id: NodeId) -> usize {
        self.indexes[id.index()] as usize
    }
}

fn own_model(node: &Node) -> Option<&Text> {
    match &node.body {
        Body::Request(request) => Some(&request.model),
        Body::Note(note) => Some(&note.model),
        _ => Some(&node.details()?.model),
    }
}
