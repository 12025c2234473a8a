//! How logs form families: each session with its subagents.

use super::copies::LogFile;
use super::ordering::listing_order;
use super::session::{FileCopy, HistorySession};
use crate::Error;
use crate::hash;
use crate::read::source::File;
use crate::snapshot::MAX_FAMILY_DEPTH;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

/// How many logs of one session are tried for the one that a subagent lies nearest to.
const PARENTS_TRIED: usize = 256;

/// A file that seems to be a log, and cannot be read.
pub(super) struct DamagedFile {
    pub file: File,
    pub error: Error,
}

/// A file of recorded times, and the sessions that they are of.
pub(super) struct TimesFile {
    pub file: File,
    pub session_ids: Vec<String>,
}

/// The newest session that has no parent here comes first, and each child after its parent. Damaged logs come last.
pub(super) fn group(logs: &[LogFile], times: &[TimesFile], damaged_files: &[DamagedFile]) -> Vec<HistorySession> {
    let mut list = SessionListBuilder::default();
    let mut session_of_log = vec![0; logs.len()];
    for ordered in listing_order(logs, &parents_of(logs)) {
        let log = &logs[ordered.index];
        let parent = ordered.parent.map(|parent_log| session_of_log[parent_log]);
        if log.head.is_fragment
            && let Some(parent) = parent
        {
            list.add_fragment(log, parent);
        } else {
            session_of_log[ordered.index] = list.sessions.len();
            list.add_log(log, parent);
        }
    }
    list.add_subagents_to_ancestors();
    list.add_times(times);
    for damaged in damaged_files {
        list.add_damaged(damaged);
    }
    list.sessions
}

#[derive(Default)]
struct SessionListBuilder {
    sessions: Vec<HistorySession>,
    keys: FxHashSet<u64>,
}

impl SessionListBuilder {
    /// A key that is taken is made unique by the session's index.
    fn push(&mut self, mut session: HistorySession) {
        let is_new_key = self.keys.insert(session.key);
        if !is_new_key {
            session.key = hash::mix(session.key, self.sessions.len() as u64);
        }
        self.sessions.push(session);
    }

    fn add_log(&mut self, log: &LogFile, parent: Option<usize>) {
        let mut session = HistorySession::of_file(log.file.clone());
        // The folder that was dropped may have any name, so the key goes by the id where there is one.
        if let Some(key) = log.head.key {
            session.key = key;
        }
        session.head = log.head.clone();
        session.parent = parent;
        session.warnings = log.warnings.clone();
        session.copies.extend(copies_of(log));
        self.push(session);
    }

    fn add_fragment(&mut self, fragment: &LogFile, session_index: usize) {
        let session = &mut self.sessions[session_index];
        session.files.push(fragment.file.clone());
        session.fragments.push(fragment.file.clone());
        session.copies.extend(copies_of(fragment));
    }

    /// A subagent's damaged log is a warning on its session. Any other is listed as a session.
    fn add_damaged(&mut self, damaged: &DamagedFile) {
        let path = &damaged.file.path;
        let owner = self.sessions.iter_mut().find(|session| lies_among_subagents(path, session.path()));
        if let Some(owner) = owner {
            owner.warnings.skip(None, damaged.error.message.about(path));
            return;
        }
        let mut session = HistorySession::of_file(damaged.file.clone());
        session.damage = Some(damaged.error.clone());
        self.push(session);
    }

    fn add_subagents_to_ancestors(&mut self) {
        for subagent in 0..self.sessions.len() {
            let mut descendant = subagent;
            for _ in 0..=MAX_FAMILY_DEPTH {
                let Some(ancestor) = self.parent_in_family(descendant) else { break };
                let file = self.sessions[subagent].own_file().clone();
                self.sessions[ancestor].files.push(file);
                descendant = ancestor;
            }
        }
    }

    /// A file goes to each session that it names, and to those above them.
    fn add_times(&mut self, times: &[TimesFile]) {
        let mut files_by_id: FxHashMap<&str, Vec<&File>> = FxHashMap::default();
        for TimesFile { file, session_ids } in times {
            for id in session_ids {
                files_by_id.entry(id).or_default().push(file);
            }
        }
        for index in 0..self.sessions.len() {
            let head = &self.sessions[index].head;
            let Some(files) = files_by_id.get(head.id.as_str()).filter(|_| !head.is_stored) else { continue };
            let outwards = std::iter::successors(Some(index), |index| self.parent_in_family(*index));
            for owner in outwards.take(MAX_FAMILY_DEPTH + 1).collect::<Vec<_>>() {
                for file in files {
                    self.sessions[owner].add_file_once(file);
                }
            }
        }
    }

    fn parent_in_family(&self, index: usize) -> Option<usize> {
        let session = &self.sessions[index];
        if session.is_family_root() { None } else { session.parent }
    }
}

fn copies_of(log: &LogFile) -> impl Iterator<Item = FileCopy> {
    log.copies.iter().map(|file| FileCopy { file: file.clone(), original_path: log.file.path.clone() })
}

#[derive(PartialEq, Eq, Hash)]
struct AgentSessionId<'a> {
    agent: &'a str,
    id: &'a str,
}

/// For each log, the index of the log of the session that started it.
fn parents_of(logs: &[LogFile]) -> Vec<Option<usize>> {
    let mut by_id: FxHashMap<AgentSessionId, Vec<usize>> = FxHashMap::default();
    for (index, LogFile { head, .. }) in logs.iter().enumerate() {
        if !head.is_fragment && !head.is_stored {
            let id = AgentSessionId { agent: &head.agent, id: &head.id };
            by_id.entry(id).or_default().push(index);
        }
    }
    let parents = logs.iter().map(|log| {
        let id = AgentSessionId { agent: &log.head.agent, id: parent_id(log)? };
        nearest(&log.file.path, by_id.get(&id)?, logs)
    });
    parents.collect()
}

fn parent_id(log: &LogFile) -> Option<&str> {
    let head = &log.head;
    if head.is_fragment {
        Some(&head.id)
    } else if !head.parent_id.is_empty() {
        Some(&head.parent_id)
    } else if head.is_subagent {
        // A subagent that does not name its parent lies in a folder that does.
        log.file.path.rsplit(['/', '\\']).nth(1)
    } else {
        None
    }
}

/// The candidate whose log lies nearest to a path. Of equally near ones, the first.
fn nearest(path: &str, candidates: &[usize], logs: &[LogFile]) -> Option<usize> {
    let tried = candidates.iter().copied().take(PARENTS_TRIED);
    tried.min_by_key(|index| PathDistance::between(path, &logs[*index].file.path))
}

/// Less for a path that shares more folders, and then for one that lies less deep.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PathDistance {
    shared_folders: Reverse<usize>,
    depth: usize,
}

impl PathDistance {
    fn between(path: &str, other: &str) -> Self {
        let pairs = path.split('/').zip(other.split('/'));
        let shared_folders = pairs.take_while(|(own, other)| own == other).count();
        Self { shared_folders: Reverse(shared_folders), depth: other.split('/').count() }
    }
}

/// Whether a path is beneath a `subagents` folder that lies beside the session's file, or in a folder named as that is.
fn lies_among_subagents(path: &str, session_path: &str) -> bool {
    let Some((folder, _)) = path.split_once("subagents/") else { return false };
    let is_beside = session_path.strip_prefix(folder).is_some_and(|name| !name.contains('/'));
    let is_named_alike = folder.strip_suffix('/').is_some_and(|stem| session_path.starts_with(&format!("{stem}.")));
    is_beside || is_named_alike
}
