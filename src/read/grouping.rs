//! How logs belong together: versions of one session, and sessions with their subagents.

use super::formats::FORMATS;
use super::source::File;
use crate::hash;
use crate::json::Text;
use crate::snapshot::{About, DEEPEST_FAMILY};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many copies of one session are tried for the one that a subagent lies nearest to.
const COPIES_TRIED: usize = 256;

/// One session among many files.
pub(crate) struct Found {
    /// Names it in links.
    pub key: u64,
    /// Its own file, and then those of its subagents, to any depth.
    pub files: Vec<File>,
    pub about: About,
    /// The place in the list of the session that started it.
    pub parent: Option<usize>,
}

impl Found {
    /// It is no part of another's family. A person's fork is listed beneath its parent, and is a family of its own.
    pub fn heads_family(&self) -> bool {
        self.parent.is_none() || !self.about.is_subagent
    }
}

/// A folder that an agent has migrated holds older versions too. Only the latest is kept.
pub(crate) fn keep_current<T>(files: &mut Vec<T>, path: impl Fn(&T) -> String) {
    let ranked = |file: &T| {
        let path = path(file);
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
        Some((folder.to_string(), FORMATS.iter().find_map(|format| (format.rank)(name))?))
    };
    let mut highest: FxHashMap<String, u64> = FxHashMap::default();
    for (folder, rank) in files.iter().filter_map(ranked) {
        highest.entry(folder).and_modify(|known| *known = rank.max(*known)).or_insert(rank);
    }
    files.retain(|file| ranked(file).is_none_or(|(folder, rank)| highest[&folder] == rank));

    let paths: FxHashSet<String> = files.iter().map(&path).collect();
    files.retain(|file| {
        let path = path(file);
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let mut successors = FORMATS.iter().filter_map(|format| (format.successor)(name));
        !successors.any(|successor| paths.contains(&format!("{folder}{successor}")))
    });
}

pub(crate) fn group(logs: Vec<(File, About)>) -> Vec<Found> {
    let mut by_id: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (place, (_, about)) in logs.iter().enumerate().filter(|(_, (_, about))| !about.is_fragment) {
        by_id.entry(about.id.hash()).or_default().push(place);
    }
    // A file that holds only a subagent's lines belongs inside the session with the same id.
    let parent_of = |(file, about): &(File, About)| {
        let id = if about.is_fragment { about.id.clone() } else { parent_id(file, about) };
        let copies = by_id.get(&id.hash()).filter(|_| about.is_fragment || !id.is_empty())?.iter().take(COPIES_TRIED);
        copies.rev().copied().max_by_key(|copy| nearness(&file.path, &logs[*copy].0.path))
    };
    let parents: Vec<Option<usize>> = logs.iter().map(parent_of).collect();

    let (mut keys, mut sessions, mut places) = (FxHashSet::default(), Vec::<Found>::new(), vec![0; logs.len()]);
    let mut fragments = Vec::new();
    for (log, parent) in in_order(&logs, &parents) {
        let ((file, about), parent) = (logs[log].clone(), parent.map(|parent| places[parent]));
        if let Some(session) = parent.filter(|_| about.is_fragment) {
            fragments.push((session, file));
            continue;
        }
        // The folder that was dropped may have any name, so the key goes by the id where there is one.
        let key = if about.id.is_empty() { path_key(&file) } else { about.id.hash() };
        let key = if keys.insert(key) { key } else { hash::mix(key, sessions.len() as u64) };
        places[log] = sessions.len();
        sessions.push(Found { key, files: vec![file], about, parent });
    }
    fragments.into_iter().for_each(|(session, file)| sessions[session].files.push(file));

    for place in 0..sessions.len() {
        let above = |place: &usize| sessions[*place].parent.filter(|_| !sessions[*place].heads_family());
        for ancestor in std::iter::successors(above(&place), above).take(DEEPEST_FAMILY + 1).collect::<Vec<_>>() {
            let file = sessions[place].files[0].clone();
            sessions[ancestor].files.push(file);
        }
    }
    sessions
}

/// A subagent that does not name its parent lies in a folder that does.
fn parent_id(file: &File, about: &About) -> Text {
    let folder = file.path.rsplit(['/', '\\']).nth(1).filter(|_| about.is_subagent && about.parent_session.is_empty());
    folder.map_or_else(|| about.parent_session.clone(), Text::from)
}

/// More for paths that share more folders, and then for one that lies less deep.
fn nearness(path: &str, other: &str) -> (usize, std::cmp::Reverse<usize>) {
    let shared = path.split('/').zip(other.split('/')).take_while(|(own, other)| own == other).count();
    (shared, std::cmp::Reverse(other.split('/').count()))
}

/// Links hold this, and in them the path of a file in an archive begins with a slash.
fn path_key(file: &File) -> u64 {
    hash::of_bytes([if file.stored.is_some() { "/" } else { "" }, &file.path].concat().as_bytes())
}

/// The order to list logs in: the newest that has no parent here first, and each child after its parent, oldest first.
/// Each is given with its parent, unless that would close a circle.
fn in_order(logs: &[(File, About)], parents: &[Option<usize>]) -> Vec<(usize, Option<usize>)> {
    let mut newest_last: Vec<usize> = (0..logs.len()).rev().collect();
    newest_last.sort_by_key(|log| logs[*log].1.created);
    let mut children = vec![Vec::new(); logs.len()];
    for (log, parent) in newest_last.iter().rev().filter_map(|log| Some((*log, parents[*log]?))) {
        children[parent].push(log);
    }
    // Fragments of one age are read in the order given.
    for own in &mut children {
        own.sort_by_key(|log| logs[*log].1.is_fragment.then(|| std::cmp::Reverse((logs[*log].1.created, *log))));
    }
    // Sessions that name each other as parents have no root. They come last, and each is listed once.
    let (fragments, sessions): (Vec<&usize>, Vec<_>) = newest_last.iter().partition(|log| logs[**log].1.is_fragment);
    let roots = newest_last.iter().filter(|log| parents[**log].is_none());
    let mut pending: Vec<(usize, Option<usize>)> =
        fragments.into_iter().chain(sessions).chain(roots).map(|log| (*log, None)).collect();
    let (mut order, mut is_listed) = (Vec::new(), vec![false; logs.len()]);
    while let Some((log, parent)) = pending.pop() {
        if !std::mem::replace(&mut is_listed[log], true) {
            pending.extend(children[log].iter().map(|child| (*child, Some(log))));
            order.push((log, parent));
        }
    }
    order
}
