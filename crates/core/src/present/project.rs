//! Short names for projects, from their working folders.

use rustc_hash::{FxHashMap, FxHashSet};

/// The names of the folders down to the repository. A worktree that lies inside its repository, or beside it in
/// `NAME.worktrees`, is that repository.
fn repository_path(folder: &str) -> Vec<&str> {
    let mut names: Vec<&str> = Vec::new();
    for name in folder.split(['/', '\\']).filter(|name| !name.is_empty()) {
        if name == "worktrees" && matches!(names.last(), Some(&".claude" | &".git")) {
            names.pop();
            break;
        }
        if name == ".worktrees" && !names.is_empty() {
            break;
        }
        if let Some(repository) = name.strip_suffix(".worktrees")
            && !repository.is_empty()
        {
            names.push(repository);
            break;
        }
        names.push(name);
    }
    names
}

/// For each folder, its repository's name, with as many of the folders above it as set it apart from the others.
pub fn short_names<'a>(folders: impl Iterator<Item = &'a str>) -> FxHashMap<String, String> {
    let folders: FxHashSet<&str> = folders.collect();
    let repositories: FxHashSet<Vec<&str>> = folders.iter().map(|folder| repository_path(folder)).collect();
    let mut suffix_counts: FxHashMap<&[&str], usize> = FxHashMap::default();
    for path in &repositories {
        for suffix in suffixes(path) {
            *suffix_counts.entry(suffix).or_default() += 1;
        }
    }
    let short_name = |folder: &str| {
        let path = repository_path(folder);
        let unique_suffix = suffixes(&path).find(|suffix| suffix_counts.get(suffix) == Some(&1));
        unique_suffix.unwrap_or(&path).join("/")
    };
    folders.into_iter().map(|folder| (folder.into(), short_name(folder))).collect()
}

/// Whether a project can go by a name: that of its repository, with any number of the folders above it.
pub fn has_name(folder: &str, name: &str) -> bool {
    suffixes(&repository_path(folder)).any(|suffix| suffix.join("/").to_lowercase() == name.to_lowercase())
}

/// The last name of a path, the last two, and so on.
fn suffixes<'a, 'b>(path: &'a [&'b str]) -> impl Iterator<Item = &'a [&'b str]> {
    (0..path.len()).rev().map(|start| &path[start..])
}
