//! Files that are states of one session: packed twins, backups, checkpoints and exports. The fullest is kept.

use super::cache::Cache;
use super::head::LogHead;
use super::job::{Job, Task};
use super::work::Work;
use crate::pace::Pace;
use crate::read::document::Document;
use crate::read::read_loop::read_files;
use crate::read::source::File;
use crate::snapshot::{Instant, Warnings};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::sync::Arc;

/// A file whose first lines show it to be a log.
#[derive(Clone)]
pub(super) struct LogFile {
    pub file: File,
    pub head: LogHead,
    /// What is wrong with the archive that holds it.
    pub warnings: Warnings,
    /// The files that hold nothing that this one lacks.
    pub copies: Vec<File>,
}

/// What all the states of one log have in common.
#[derive(PartialEq, Eq, Hash)]
struct LogIdentity<'a> {
    agent: &'a str,
    id: &'a str,
    is_fragment: bool,
    /// Tells apart the subagents of one session, and logs that have no id.
    created: Option<Instant>,
}

impl<'a> LogIdentity<'a> {
    fn of(head: &'a LogHead) -> Self {
        let created = if head.is_fragment || head.id.is_empty() { head.created } else { None };
        Self { agent: &head.agent, id: &head.id, is_fragment: head.is_fragment, created }
    }
}

/// The logs that are no copy of another, in the order given.
///
/// Two files of one session that each hold work of their own are both kept, so that none of it is lost.
pub(super) async fn without_copies(mut logs: Vec<LogFile>, cache: &Cache, pace: &Pace<'_>) -> Vec<LogFile> {
    let mut is_copy = vec![false; logs.len()];
    for group in groups_of_one_identity(&logs) {
        let mut originals: Vec<LogState> = Vec::new();
        for state in fullest_first(&logs, group, cache, pace).await {
            let log = &logs[state.index];
            let original = originals.iter().find(|fuller| is_state_of(&log.head, &state.work, &fuller.work));
            if let Some(original) = original {
                let copy = log.file.clone();
                logs[original.index].copies.push(copy);
                is_copy[state.index] = true;
            } else {
                originals.push(state);
            }
        }
    }
    let kept = logs.into_iter().zip(is_copy).filter(|(_, is_copy)| !is_copy);
    kept.map(|(log, _)| log).collect()
}

/// The jobs that would put in the cache all that [`without_copies`] reads.
pub(super) fn copy_jobs(logs: &[LogFile], cache: &Cache) -> Vec<Option<Job>> {
    let files = groups_of_one_identity(logs).into_iter().flatten().map(|index| &logs[index].file);
    let uncached = files.filter(|file| cache.get(file.fingerprint, |entry| entry.steps.clone()).is_none());
    uncached.map(|file| Job::of_file(file, Task::Steps)).collect()
}

/// The indexes of the logs that share an identity, for each identity that several have.
fn groups_of_one_identity(logs: &[LogFile]) -> Vec<Vec<usize>> {
    let mut by_identity: FxHashMap<LogIdentity, Vec<usize>> = FxHashMap::default();
    for (index, log) in logs.iter().enumerate() {
        by_identity.entry(LogIdentity::of(&log.head)).or_default().push(index);
    }
    by_identity.into_values().filter(|group| group.len() > 1).collect()
}

/// One log of a session, with the work in its own steps.
struct LogState {
    index: usize,
    work: Arc<Work>,
}

/// A file that cannot be read through is left out, so it counts as no copy and its row says what is wrong.
async fn fullest_first(logs: &[LogFile], group: Vec<usize>, cache: &Cache, pace: &Pace<'_>) -> Vec<LogState> {
    let mut states = Vec::new();
    for index in group {
        if let Some(work) = work_in_steps(&logs[index].file, cache, pace).await {
            states.push(LogState { index, work });
        }
    }
    states.sort_by_key(|state| Reverse(Fullness::of(&logs[state.index], &state.work)));
    states
}

/// Compared field by field. Of equally full files, the agent's own log is greatest: outside an archive, and with the
/// shortest path.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fullness<'a> {
    requests: usize,
    is_written_by_agent: bool,
    last_stamp: Option<Instant>,
    nodes: usize,
    is_outside_archive: bool,
    path_length: Reverse<usize>,
    path: Reverse<&'a str>,
}

impl<'a> Fullness<'a> {
    fn of(log: &'a LogFile, work: &Work) -> Self {
        Self {
            requests: work.requests,
            is_written_by_agent: !log.head.is_stored,
            last_stamp: work.last_stamp,
            nodes: work.nodes,
            is_outside_archive: log.file.packing.is_none(),
            path_length: Reverse(log.file.path.len()),
            path: Reverse(&log.file.path),
        }
    }
}

fn is_state_of(head: &LogHead, work: &Work, fuller: &Work) -> bool {
    // With no id to say that two logs are of one session, they must be alike in all.
    if head.id.is_empty() {
        return work.last_stamp.is_some() && work.is_same_as(fuller);
    }
    work.is_within(fuller)
}

pub(super) async fn work_in_steps(file: &File, cache: &Cache, pace: &Pace<'_>) -> Option<Arc<Work>> {
    if let Some(work) = cache.get(file.fingerprint, |entry| entry.steps.clone()) {
        return Some(work);
    }
    let mut document = Document::default();
    read_files(&mut document, std::slice::from_ref(file), false, pace).await.ok()?;
    let work = Arc::new(Work::of_steps(document.snapshot()));
    cache.update(file.fingerprint, |entry| entry.steps = Some(work.clone()));
    Some(work)
}
