//! Short names for projects, from their working folders.

use rustc_hash::{FxHashMap, FxHashSet};

/// The names of the folders down to the repository. A worktree that lies inside its repository, or beside it in
/// `NAME.worktrees`, is that repository.
fn repository(folder: &str) -> Vec<&str> {
    let mut names: Vec<&str> = Vec::new();
    for name in folder.split(['/', '\\']).filter(|name| !name.is_empty()) {
        match (names.last().copied(), name) {
            (Some(".claude" | ".git"), "worktrees") => {
                names.pop();
                break;
            }
            (Some(_), ".worktrees") => break,
            _ => {}
        }
        if let Some(repository) = name.strip_suffix(".worktrees").filter(|repository| !repository.is_empty()) {
            names.push(repository);
            break;
        }
        names.push(name);
    }
    names
}

/// For each folder, its repository's name, with as many of the folders above it as set it apart from the others.
pub fn names<'a>(folders: impl Iterator<Item = &'a str>) -> FxHashMap<String, String> {
    let folders: FxHashSet<&str> = folders.collect();
    let repositories: FxHashSet<Vec<&str>> = folders.iter().map(|folder| repository(folder)).collect();
    let mut uses: FxHashMap<&[&str], usize> = FxHashMap::default();
    for ending in repositories.iter().flat_map(|names| endings(names)) {
        *uses.entry(ending).or_default() += 1;
    }
    let name = |folder: &str| {
        let names = repository(folder);
        endings(&names).find(|ending| uses.get(ending) == Some(&1)).unwrap_or(&names).join("/")
    };
    folders.into_iter().map(|folder| (folder.into(), name(folder))).collect()
}

/// The last name, the last two, and so on.
fn endings<'a, 'b>(names: &'a [&'b str]) -> impl Iterator<Item = &'a [&'b str]> {
    (0..names.len()).rev().map(|start| &names[start..])
}
