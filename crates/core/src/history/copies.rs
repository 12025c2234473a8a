//! Files that are states of one session: packed twins, backups, checkpoints and exports. The fullest stands.

use super::cache::Cache;
use super::head::Head;
use super::work::Work;
use crate::pace::Pace;
use crate::read::document::Document;
use crate::read::pour::read_files;
use crate::read::source::File;
use crate::snapshot::{Instant, Warnings};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Log {
    pub file: File,
    pub head: Head,
    /// What is wrong with the archive that holds it.
    pub warnings: Warnings,
    /// The files that hold nothing that this one lacks.
    pub copies: Vec<File>,
}

/// What all the states of one log have in common.
#[derive(PartialEq, Eq, Hash)]
struct Identity<'a> {
    agent: &'a str,
    id: &'a str,
    is_fragment: bool,
    /// Tells apart the subagents of one session, and logs that have no id.
    created: Option<Instant>,
}

impl<'a> Identity<'a> {
    fn of(head: &'a Head) -> Self {
        let created = if head.is_fragment || head.id.is_empty() { head.created } else { None };
        Self { agent: &head.agent, id: &head.id, is_fragment: head.is_fragment, created }
    }
}

/// The logs that are no copy of another, in the order given.
///
/// Two files of one session that each hold work of their own both stand, so that none of it is lost.
pub(super) async fn without_copies(mut logs: Vec<Log>, cache: &Cache, pace: &Pace<'_>) -> Vec<Log> {
    let mut by_identity: FxHashMap<Identity, Vec<usize>> = FxHashMap::default();
    for (place, log) in logs.iter().enumerate() {
        by_identity.entry(Identity::of(&log.head)).or_default().push(place);
    }
    let groups: Vec<Vec<usize>> = by_identity.into_values().filter(|places| places.len() > 1).collect();
    let mut is_copy = vec![false; logs.len()];
    for places in groups {
        let mut states = Vec::new();
        for place in places {
            // A file that cannot be read through stands, so that its row says why.
            states.extend(steps_of(&logs[place].file, cache, pace).await.map(|work| (place, work)));
        }
        states.sort_by_key(|(place, work)| Reverse(fullness(&logs[*place], work)));
        let mut standing: Vec<(usize, Arc<Work>)> = Vec::new();
        for (place, work) in states {
            match standing.iter().find(|(_, fuller)| is_state_of(&logs[place].head, &work, fuller)) {
                Some(&(original, _)) => {
                    let copy = logs[place].file.clone();
                    logs[original].copies.push(copy);
                    is_copy[place] = true;
                }
                None => standing.push((place, work)),
            }
        }
    }
    logs.into_iter().zip(is_copy).filter(|(_, is_copy)| !is_copy).map(|(log, _)| log).collect()
}

/// Of equally full files, the agent's own log comes first: outside an archive, and with the shortest path.
fn fullness(log: &Log, work: &Work) -> impl Ord + use<> {
    let path = &log.file.path;
    let is_own_log = (!log.head.is_stored, work.last_stamp, work.nodes, log.file.stored.is_none());
    (work.requests, is_own_log, Reverse(path.len()), Reverse(path.clone()))
}

/// With no id to say that two logs are of one session, they must be alike in all.
fn is_state_of(head: &Head, work: &Work, fuller: &Work) -> bool {
    if head.id.is_empty() { work.last_stamp.is_some() && work.is_like(fuller) } else { work.is_within(fuller) }
}

async fn steps_of(file: &File, cache: &Cache, pace: &Pace<'_>) -> Option<Arc<Work>> {
    if let Some(work) = cache.recall(file.stamp, |notes| notes.steps.clone()) {
        return Some(work);
    }
    let mut document = Document::default();
    read_files(&mut document, std::slice::from_ref(file), false, pace).await.ok()?;
    let work = Arc::new(Work::of_steps(document.snapshot()));
    cache.note(file.stamp, |notes| notes.steps = Some(work.clone()));
    Some(work)
}
