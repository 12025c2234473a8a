//! One session of a history, and the files that it is read from.

use super::head::LogHead;
use crate::Error;
use crate::hash;
use crate::read::source::File;
use crate::snapshot::Warnings;

#[derive(Clone, Default)]
pub struct HistorySession {
    /// Names the session in links.
    pub key: u64,
    pub head: LogHead,
    /// Its own file, and then those of its subagents, to any depth, and those of their recorded times.
    pub files: Vec<File>,
    /// The files among those that hold only a subagent's lines.
    pub fragments: Vec<File>,
    /// The copies of its own file and of its fragments.
    pub copies: Vec<FileCopy>,
    /// The index of the session that started it.
    pub parent: Option<usize>,
    /// What is wrong with its archive, and which of its subagents' logs cannot be read.
    pub warnings: Warnings,
    /// Why its own file cannot be read.
    pub damage: Option<Error>,
}

/// A file that holds nothing that another lacks.
#[derive(Clone)]
pub struct FileCopy {
    pub file: File,
    pub original_path: String,
}

impl HistorySession {
    /// A session of one file, whatever that file is.
    pub(super) fn of_file(file: File) -> Self {
        Self { key: path_key(&file), files: vec![file], ..Self::default() }
    }

    pub(super) fn add_file_once(&mut self, file: &File) {
        if self.files.iter().all(|known| known.fingerprint != file.fingerprint) {
            self.files.push(file.clone());
        }
    }

    pub fn own_file(&self) -> &File {
        &self.files[0]
    }

    pub fn path(&self) -> &str {
        &self.own_file().path
    }

    /// Whether the file at a path is the session's own, or one of its copies.
    pub fn has_log_at(&self, path: &str) -> bool {
        self.path() == path || self.copies.iter().any(|copy| copy.file.path == path)
    }

    /// False for a subagent's session, which is part of its parent's family. A person's fork is a family of its own.
    pub fn is_family_root(&self) -> bool {
        self.parent.is_none() || !self.head.is_subagent
    }

    /// Changes whenever one of the family's files does.
    pub fn family_fingerprint(&self) -> u64 {
        let mut fingerprint = self.warnings.total as u64;
        for file in &self.files {
            fingerprint = hash::mix(fingerprint, file.fingerprint);
        }
        fingerprint
    }
}

/// Links hold this hash, and in them the path of a file in an archive begins with a slash.
fn path_key(file: &File) -> u64 {
    let prefix = if file.packing.is_some() { "/" } else { "" };
    let path = format!("{prefix}{}", file.path);
    hash::of_bytes(path.as_bytes())
}
