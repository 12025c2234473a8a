//! How logs form families: each session with its subagents.

use super::copies::Log;
use super::head::Head;
use crate::Error;
use crate::hash;
use crate::read::source::File;
use crate::snapshot::{DEEPEST_FAMILY, Warnings};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

/// How many logs of one session are tried for the one that a subagent lies nearest to.
const PARENTS_TRIED: usize = 256;

/// One session among many files.
#[derive(Clone, Default)]
pub struct Session {
    /// Names it in links.
    pub key: u64,
    pub head: Head,
    /// Its own file, and then those of its subagents, to any depth.
    pub files: Vec<File>,
    /// The files among those that hold only a subagent's lines.
    pub fragments: Vec<File>,
    /// Each file that is a copy of its own or of a fragment, with the path of that one.
    pub copies: Vec<(File, String)>,
    /// The place in the list of the session that started it.
    pub parent: Option<usize>,
    /// What is wrong with its archive, and which of its subagents' logs cannot be read.
    pub warnings: Warnings,
    /// Why its own file cannot be read.
    pub damage: Option<Error>,
}

impl Session {
    pub fn own_file(&self) -> &File {
        &self.files[0]
    }

    pub fn path(&self) -> &str {
        &self.own_file().path
    }

    /// Whether the file at a path is its own, or a copy of that.
    pub fn is_in(&self, path: &str) -> bool {
        self.path() == path || self.copies.iter().any(|(copy, _)| copy.path == path)
    }

    /// False for a subagent's session, which is part of its parent's family. A person's fork is a family of its own.
    pub fn heads_family(&self) -> bool {
        self.parent.is_none() || !self.head.is_subagent
    }

    /// Changes whenever one of the family's files does.
    pub fn family_stamp(&self) -> u64 {
        self.files.iter().fold(self.warnings.total as u64, |stamp, file| hash::mix(stamp, file.stamp))
    }

    /// A session of one file, whatever that file is.
    pub(super) fn of_file(file: File) -> Self {
        Self { key: path_key(&file), files: vec![file], ..Self::default() }
    }

    fn add_copies_of(&mut self, log: &Log) {
        self.copies.extend(log.copies.iter().map(|copy| (copy.clone(), log.file.path.clone())));
    }
}

/// The newest session that has no parent here comes first, and each child after its parent. Damaged logs come last.
pub(super) fn group(logs: &[Log], damaged: &[(File, Error)]) -> Vec<Session> {
    let mut sessions: Vec<Session> = Vec::new();
    let mut keys = FxHashSet::default();
    let mut unique = |key: u64, place: usize| if keys.insert(key) { key } else { hash::mix(key, place as u64) };
    // For each log, the place of its session.
    let mut places = vec![0; logs.len()];
    for (index, parent) in in_order(logs, &parents_of(logs)) {
        let log = &logs[index];
        let parent = parent.map(|parent| places[parent]);
        if log.head.is_fragment
            && let Some(place) = parent
        {
            sessions[place].files.push(log.file.clone());
            sessions[place].fragments.push(log.file.clone());
            sessions[place].add_copies_of(log);
            continue;
        }
        places[index] = sessions.len();
        let mut session = Session::of_file(log.file.clone());
        // The folder that was dropped may have any name, so the key goes by the id where there is one.
        session.key = unique(log.head.key.unwrap_or(session.key), sessions.len());
        session.head = log.head.clone();
        session.parent = parent;
        session.warnings = log.warnings.clone();
        session.add_copies_of(log);
        sessions.push(session);
    }
    add_subagents_to_ancestors(&mut sessions);
    for (file, error) in damaged {
        if let Some(session) = sessions.iter_mut().find(|session| lies_among_subagents(&file.path, session.path())) {
            session.warnings.skip(None, error.message.about(&file.path));
            continue;
        }
        let mut session = Session::of_file(file.clone());
        session.key = unique(session.key, sessions.len());
        session.damage = Some(error.clone());
        sessions.push(session);
    }
    sessions
}

/// For each log, the log of the session that started it.
fn parents_of(logs: &[Log]) -> Vec<Option<usize>> {
    let mut by_id: FxHashMap<(&str, &str), Vec<usize>> = FxHashMap::default();
    for (index, Log { head, .. }) in logs.iter().enumerate() {
        if !head.is_fragment && !head.is_stored {
            by_id.entry((&head.agent, &head.id)).or_default().push(index);
        }
    }
    let parent_of = |log: &Log| {
        let candidates = by_id.get(&(&*log.head.agent, parent_id(log)?))?.iter().take(PARENTS_TRIED);
        candidates.rev().copied().max_by_key(|parent| nearness(&log.file.path, &logs[*parent].file.path))
    };
    logs.iter().map(parent_of).collect()
}

fn parent_id(Log { file, head, .. }: &Log) -> Option<&str> {
    if head.is_fragment {
        Some(&head.id)
    } else if !head.parent_id.is_empty() {
        Some(&head.parent_id)
    } else if head.is_subagent {
        // A subagent that does not name its parent lies in a folder that does.
        file.path.rsplit(['/', '\\']).nth(1)
    } else {
        None
    }
}

fn add_subagents_to_ancestors(sessions: &mut [Session]) {
    for place in 0..sessions.len() {
        let above = |place: &usize| if sessions[*place].heads_family() { None } else { sessions[*place].parent };
        let ancestors: Vec<usize> = std::iter::successors(above(&place), above).take(DEEPEST_FAMILY + 1).collect();
        for ancestor in ancestors {
            let file = sessions[place].own_file().clone();
            sessions[ancestor].files.push(file);
        }
    }
}

/// Whether a path is beneath a `subagents` folder that lies beside the session's file, or in a folder named as that is.
fn lies_among_subagents(path: &str, session_path: &str) -> bool {
    let Some((folder, _)) = path.split_once("subagents/") else { return false };
    let is_beside = session_path.strip_prefix(folder).is_some_and(|name| !name.contains('/'));
    let is_named_alike = folder.strip_suffix('/').is_some_and(|stem| session_path.starts_with(&format!("{stem}.")));
    is_beside || is_named_alike
}

/// More for paths that share more folders, and then for one that lies less deep.
fn nearness(path: &str, other: &str) -> (usize, Reverse<usize>) {
    let shared = path.split('/').zip(other.split('/')).take_while(|(own, other)| own == other).count();
    (shared, Reverse(other.split('/').count()))
}

/// Links hold this, and in them the path of a file in an archive begins with a slash.
fn path_key(file: &File) -> u64 {
    hash::of_bytes([if file.stored.is_some() { "/" } else { "" }, &file.path].concat().as_bytes())
}

/// The order to list logs in: the newest that has no parent here first, and each child after its parent, oldest first.
/// Each is given with its parent, unless that would close a circle.
fn in_order(logs: &[Log], parents: &[Option<usize>]) -> Vec<(usize, Option<usize>)> {
    let mut newest_last: Vec<usize> = (0..logs.len()).rev().collect();
    newest_last.sort_by_key(|log| logs[*log].head.created);
    let mut children = vec![Vec::new(); logs.len()];
    for (log, parent) in newest_last.iter().rev().filter_map(|log| Some((*log, parents[*log]?))) {
        children[parent].push(log);
    }
    // Fragments of one age are read in the order given.
    for own in &mut children {
        own.sort_by_key(|log| logs[*log].head.is_fragment.then(|| Reverse((logs[*log].head.created, *log))));
    }
    // Sessions that name each other as parents have no root. They come last, and each is listed once.
    let (fragments, sessions): (Vec<&usize>, Vec<_>) = newest_last.iter().partition(|log| logs[**log].head.is_fragment);
    let roots = newest_last.iter().filter(|log| parents[**log].is_none());
    let mut pending: Vec<(usize, Option<usize>)> =
        fragments.into_iter().chain(sessions).chain(roots).map(|log| (*log, None)).collect();
    let mut order = Vec::new();
    let mut is_listed = vec![false; logs.len()];
    while let Some((log, parent)) = pending.pop() {
        if !std::mem::replace(&mut is_listed[log], true) {
            pending.extend(children[log].iter().map(|child| (*child, Some(log))));
            order.push((log, parent));
        }
    }
    order
}
