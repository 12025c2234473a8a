//! Puts masks in the place of secrets, and counts the secrets.

use super::finder::secrets_in;
use super::found::{FoundSecret, MASK_START};
use super::unescaped::UnescapedText;
use crate::json::Text;
use crate::snapshot::is_picture;
use aho_corasick::{AhoCorasick, MatchKind};
use rustc_hash::{FxHashMap, FxHashSet};

const SHORTEST_KNOWN_BYTES: usize = 12;

/// Each secret has a mask of its own, so texts that differed still differ: `[masked:token]`, `[masked:token-2]`.
#[derive(Default)]
pub struct Masker {
    masks_by_secret: FxHashMap<String, String>,
    counts_by_kind: FxHashMap<&'static str, usize>,
    /// Once this is set, it finds the secrets in place of the rules.
    known_secrets: Option<AhoCorasick>,
    /// How many texts have been changed.
    pub(super) changes: usize,
}

impl Masker {
    /// How many different secrets have been masked.
    pub fn secret_count(&self) -> usize {
        self.masks_by_secret.len()
    }

    /// From here on, looks for the secrets that were found so far, wherever they stand. False if there are none.
    ///
    /// A short one, or one that may be a word, could be in a text by chance.
    pub(super) fn look_for_known_secrets(&mut self) -> bool {
        let is_distinctive = |secret: &&String| {
            secret.len() >= SHORTEST_KNOWN_BYTES
                && secret.contains(char::is_numeric)
                && secret.contains(char::is_alphabetic)
        };
        let secrets: Vec<&String> = self.masks_by_secret.keys().filter(is_distinctive).collect();
        self.known_secrets = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&secrets).ok();
        !secrets.is_empty()
    }

    fn find_secrets(&self, text: &str) -> Vec<FoundSecret> {
        match &self.known_secrets {
            // Each has its mask already, so it needs no kind.
            Some(known) => known.find_iter(text).map(|found| FoundSecret::new(found.range(), "")).collect(),
            None => secrets_in(text),
        }
    }

    /// The text keeps its encoding.
    pub(super) fn mask_text(&mut self, text: &mut Text) {
        if text.is_empty() || is_picture(text) {
            return;
        }
        if let Some(masked) = self.masked(&String::from_utf8_lossy(text.raw())) {
            *text = Text::owned(masked.into_bytes(), text.encoding);
        }
    }

    pub(crate) fn mask_string(&mut self, text: &mut String) {
        if let Some(masked) = self.masked(text) {
            *text = masked;
        }
    }

    /// `None` if the text holds no secret.
    pub fn masked(&mut self, written: &str) -> Option<String> {
        let unescaped = UnescapedText::of(written);
        let secrets = self.find_secrets(&unescaped.text);
        if secrets.is_empty() {
            return None;
        }
        self.changes += 1;
        let mut masked = String::with_capacity(written.len());
        let mut position = 0;
        for secret in secrets {
            let range = unescaped.written_range(&secret.range);
            masked.push_str(&written[position..range.start]);
            let quote = &written[unescaped.written_range(&secret.quote)];
            masked.extend([quote, self.mask_of(&unescaped.text[secret.identity], secret.kind), quote]);
            position = range.end;
        }
        masked.push_str(&written[position..]);
        Some(masked)
    }

    fn mask_of(&mut self, secret: &str, kind: &'static str) -> &str {
        self.masks_by_secret.entry(secret.into()).or_insert_with(|| {
            let count = self.counts_by_kind.entry(kind).or_default();
            *count += 1;
            if *count == 1 { format!("{MASK_START}{kind}]") } else { format!("{MASK_START}{kind}-{count}]") }
        })
    }
}

/// How many different masks a text holds whole.
pub fn count_masks(text: &str) -> usize {
    let names = text.split(MASK_START).skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
    let whole_names: FxHashSet<&str> = names.filter(|name| !name.contains('…')).collect();
    whole_names.len()
}
