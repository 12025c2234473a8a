//! No file is taken for another format's, and look-alikes are refused by name. The samples are found by walking their
//! folders and tried against the registry, so a new format is covered with no change here.

use super::formats::{CLAUDE, GEMINI};
use super::packing::gzip;
use super::support::{in_repository, report, shared};
use crate::ErrorKind;
use crate::history::read_first;
use crate::json::Value;
use crate::pace::run_without_pauses;
use crate::read::formats::{FORMATS, look_alike};
use crate::read::source::File;
use crate::read::{Records, Unpacker, entries};
use crate::snapshot::Warnings;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    /// The format's name and its index in the registry, since some have no name.
    Format(&'static str, usize),
    LookAlike,
}

fn format_at(index: usize) -> Verdict {
    Verdict::Format(FORMATS[index].name, index)
}

fn verdict(record: Value) -> Option<Verdict> {
    if look_alike(record).is_some() {
        return Some(Verdict::LookAlike);
    }
    let index = FORMATS.iter().position(|format| (format.recognise)(record).is_some())?;
    Some(format_at(index))
}

fn verdict_on(text: &[u8]) -> Option<Verdict> {
    let mut records = Records::default();
    records.push(text.to_vec()).unwrap();
    records.end();
    records.find(verdict, &mut Warnings::default())
}

fn paths_beneath(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| paths_beneath(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

/// A file's text, or that of each file in an archive. What is refused for its bytes has none.
fn texts(path: &Path) -> Vec<Vec<u8>> {
    let unpack = |mut unpacker: Unpacker, bytes: &[u8]| {
        unpacker.push(bytes.to_vec()).unwrap();
        unpacker.end();
        std::iter::from_fn(|| unpacker.pull(&mut Warnings::default()).ok()?).flatten().collect()
    };
    let bytes = std::fs::read(path).unwrap();
    if !bytes.starts_with(b"PK") {
        return vec![unpack(Unpacker::default(), &bytes)];
    }
    let entries = entries(&bytes, &mut Warnings::default()).unwrap();
    entries.into_iter().map(|entry| unpack(Unpacker::for_entry(entry.packing), &bytes[entry.range])).collect()
}

/// The format that a folder is named for, as `claude` and `claude-code` are for Claude Code.
fn format_named(folder: &str) -> Option<Verdict> {
    let letters = |name: &str| name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
    let is_named = |name: &str| {
        let first_word = name.split([' ', ',']).next().unwrap();
        letters(first_word) == letters(folder) || letters(name) == letters(folder)
    };
    match FORMATS.iter().position(|format| !format.name.is_empty() && is_named(format.name)) {
        Some(index) => Some(format_at(index)),
        None => (folder == "look-alikes").then_some(Verdict::LookAlike),
    }
}

/// Describes the first excerpt that is taken for something other than the whole text is.
fn misread_excerpt(text: &[u8], whole: Option<Verdict>) -> Option<String> {
    for (line, end) in memchr::memchr_iter(b'\n', text).enumerate() {
        let excerpt = &text[end + 1..];
        let first_line = excerpt.split(|byte| *byte == b'\n').next().unwrap();
        // An excerpt that begins with no record has the same first record as the next one that is tried.
        if first_line.contains(&b'{')
            && let Some(verdict) = verdict_on(excerpt)
            && Some(verdict) != whole
        {
            return Some(format!("from line {} {verdict:?}", line + 2));
        }
    }
    None
}

/// Checks every file beneath some folders of folders, and returns what they were taken for.
fn check(roots: &[PathBuf]) -> BTreeSet<Verdict> {
    let mut found = BTreeSet::new();
    let mut wrong = Vec::new();
    for root in roots {
        for path in paths_beneath(root) {
            let top_folder = path.strip_prefix(root).unwrap().iter().next().unwrap();
            let named = format_named(top_folder.to_str().unwrap());
            for text in texts(&path) {
                let whole = verdict_on(&text);
                // Beside the logs lie files that describe them, and snapshots, which may be of any agent.
                let must_be_known = path.extension().is_some_and(|extension| extension == "jsonl");
                let is_an_agents = !matches!(whole, None | Some(Verdict::Format("", _)));
                if named.is_some() && whole != named && (is_an_agents || must_be_known) {
                    wrong.push(format!("{} is taken for {whole:?}", path.display()));
                }
                if let Some(excerpt) = misread_excerpt(&text, whole) {
                    wrong.push(format!("{} is {whole:?}, but {excerpt}", path.display()));
                }
                found.extend(whole);
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    found
}

#[test]
fn no_sample_or_excerpt_is_taken_for_another_format_and_every_format_has_one() {
    let formats = (0..FORMATS.len()).map(format_at);
    let found = check(&["fuzz/seeds", "tests/cases", "tests/agents/recordings"].map(in_repository));
    assert_eq!(found, formats.chain([Verdict::LookAlike]).collect());
}

#[test]
#[ignore = "needs ../shared"]
fn no_corpus_file_or_excerpt_is_taken_for_another_format() {
    let found = check(&[shared("corpus")]);
    assert!(found.len() >= 5 && !found.contains(&Verdict::LookAlike), "{found:?}");
}

/// Each look-alike, with what its refusal must say.
fn look_alikes() -> Vec<(Vec<u8>, [&'static str; 2])> {
    let sample = |name: &str| std::fs::read(in_repository("tests/cases/look-alikes").join(name)).unwrap();
    vec![
        (sample("qwen-code.jsonl"), ["Qwen Code", "Claude Code"]),
        (sample("qwen-code-early.json"), ["Qwen Code", "Gemini CLI"]),
        (sample("codex-exec.jsonl"), ["codex exec --json", "rollout-*-0199-abcd.jsonl"]),
        (sample("gemini-stream.jsonl"), ["stream-json", "session-*-5e551011.jsonl"]),
        (sample("gemini-prompts.json"), ["typed prompts", "`chats`"]),
        ([&b"SQLite format 3\0\x10\0"[..], &[0; 100]].concat(), ["SQLite", "opencode export"]),
    ]
}

#[test]
fn a_look_alike_is_refused_by_name_with_what_to_open() {
    for (bytes, words) in look_alikes() {
        for input in [gzip(&bytes), bytes] {
            let error = crate::analyze::analyze(&input).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Unrecognised);
            assert!(words.iter().all(|words| error.to_string().contains(words)), "{error} does not say {words:?}");
        }
    }
}

#[test]
fn a_look_alike_in_a_folder_is_left_out_and_costs_nothing() {
    for (bytes, [name, _]) in look_alikes() {
        let is_json = matches!(bytes[0], b'{' | b'[');
        let other_file = File::in_memory("logs/other.json", bytes);
        let files = vec![other_file.clone(), File::in_memory("logs/run.jsonl", CLAUDE.into())];
        let snapshot = run_without_pauses(async |pace| read_first(files, pace).await).unwrap().into_snapshot();
        assert_eq!((&*snapshot.about.format, snapshot.warnings.total), ("Claude Code", 0), "{name}");
        if is_json {
            assert_eq!(super::history::history_of(vec![other_file]).non_logs.len(), 1, "{name}");
        }
    }
}

#[test]
fn blank_lines_before_a_log_are_not_protobuf() {
    for blank in ["\n", "\n\n\n\n\n\n\n\n", "\n \n\r\n\t\n", "\r\n"] {
        assert_eq!(report(format!("{blank}{GEMINI}")), report(GEMINI));
    }
}
