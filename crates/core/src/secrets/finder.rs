//! Finds the secrets in a text. One pass looks for keywords, and a rule is tried only where one of its own stands.

use super::commands::{self, Program};
use super::found::FoundSecret;
use super::tokens::{TOKEN_SHAPES, TokenShape};
use super::{assignments, logins, names, private_keys};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::ops::Range;
use std::sync::LazyLock;

static KEYWORDS: LazyLock<Keywords> = LazyLock::new(Keywords::new);

#[derive(Clone, Copy)]
enum Rule {
    Token(&'static TokenShape),
    PrivateKey,
    Assignment,
    Address,
    Command(Program),
    Scheme,
}

struct Keywords {
    automaton: AhoCorasick,
    /// The rule of each of the automaton's patterns.
    rules: Vec<Rule>,
}

impl Keywords {
    fn new() -> Self {
        let mut rules_by_keyword = vec![
            ("private key", Rule::PrivateKey),
            ("://", Rule::Address),
            ("bearer ", Rule::Scheme),
            ("basic ", Rule::Scheme),
        ];
        rules_by_keyword.extend(names::KEYWORDS.map(|keyword| (keyword, Rule::Assignment)));
        rules_by_keyword.extend(commands::PROGRAMS.map(|(name, program)| (name, Rule::Command(program))));
        for shape in TOKEN_SHAPES.iter() {
            rules_by_keyword.extend(shape.keywords.iter().map(|keyword| (keyword.as_str(), Rule::Token(shape))));
        }
        let (keywords, rules): (Vec<&str>, Vec<Rule>) = rules_by_keyword.into_iter().unzip();
        let automaton =
            AhoCorasick::builder().ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA)).build(keywords);
        Self { automaton: automaton.expect("the built-in keywords are tested"), rules }
    }
}

/// The secrets, in order and apart from each other.
pub(super) fn secrets_in(text: &str) -> Vec<FoundSecret> {
    let mut by_shape = SecretList::default();
    let mut by_context = SecretList::default();
    // A password stands far from its program's name, and other secrets may stand between the two.
    let mut by_flag = SecretList::default();
    for hit in KEYWORDS.automaton.find_overlapping_iter(text) {
        let keyword = hit.range();
        let rule = KEYWORDS.rules[hit.pattern().as_usize()];
        let found = match rule {
            Rule::Token(_) | Rule::PrivateKey => &mut by_shape,
            Rule::Assignment | Rule::Address | Rule::Scheme => &mut by_context,
            Rule::Command(_) => &mut by_flag,
        };
        found.try_rule(rule, text, keyword);
    }
    // A shape says more of a secret than its name does, so it comes first among those that begin together.
    let mut secrets = by_shape.secrets;
    secrets.extend(by_context.secrets);
    secrets.extend(by_flag.secrets);
    secrets.sort_by_key(|secret| secret.range.start);
    joined_where_overlapping(secrets)
}

#[derive(Default)]
struct SecretList {
    secrets: Vec<FoundSecret>,
}

impl SecretList {
    fn try_rule(&mut self, rule: Rule, text: &str, keyword: Range<usize>) {
        // To try again inside a secret would take more than linear time.
        if self.secrets.last().is_some_and(|last| keyword.start < last.range.end) {
            return;
        }
        match rule {
            Rule::Token(shape) => self.secrets.extend(shape.find(text, keyword.start)),
            Rule::PrivateKey => self.secrets.extend(private_keys::find(text, keyword)),
            Rule::Assignment => self.secrets.extend(assignments::find(text, keyword)),
            Rule::Address => self.secrets.extend(logins::in_address(text, keyword.end)),
            Rule::Command(program) => self.secrets.extend(commands::find(text, keyword, program)),
            Rule::Scheme => self.secrets.extend(logins::after_scheme(text, keyword.end)),
        }
    }
}

fn joined_where_overlapping(secrets: Vec<FoundSecret>) -> Vec<FoundSecret> {
    let mut joined: Vec<FoundSecret> = Vec::new();
    for secret in secrets {
        match joined.last_mut() {
            Some(last) if secret.range.start < last.range.end => last.range.end = last.range.end.max(secret.range.end),
            _ => joined.push(secret),
        }
    }
    joined
}
