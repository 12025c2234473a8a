//! What a call says: why it failed, what it ran, and what it changed.

use super::cases::{files, open};
use super::support::{Session, column, in_repository, shared};
use crate::derive::Shape;
use crate::derive::changes::edits;
use crate::phrase::Language::English;
use crate::present::section::{Section, SectionKind};
use crate::present::{diff, row, turn};
use crate::snapshot::Usage;
use serde_json::{Value, json};

fn line(kind: &str, message: Value) -> String {
    json!({"type": kind, "sessionId": "s", "cwd": "/p", "timestamp": "2026-03-02T09:00:00Z", "message": message})
        .to_string()
        + "\n"
}

enum ToolAnswer<'a> {
    /// With the line's `toolUseResult`.
    Success(Value),
    /// With the result's text.
    Failure(&'a str),
}

/// A Claude Code session with one call.
fn called(tool: &str, input: Value, answer: ToolAnswer) -> Session {
    let is_error = matches!(answer, ToolAnswer::Failure(_));
    let (result, facts) = match answer {
        ToolAnswer::Success(facts) => ("ok", facts),
        ToolAnswer::Failure(text) => (text, json!({})),
    };
    let asked = line(
        "assistant",
        json!({"id": "m", "content": [{"type": "tool_use", "id": "c", "name": tool, "input": input}]}),
    );
    let block = json!({"type": "tool_result", "tool_use_id": "c", "content": result, "is_error": is_error});
    let mut answered: Value = serde_json::from_str(&line("user", json!({"content": [block]}))).unwrap();
    answered["toolUseResult"] = facts;
    Session::of(format!("{asked}{answered}"))
}

fn succeeded(tool: &str, input: Value) -> Session {
    called(tool, input, ToolAnswer::Success(json!({})))
}

fn errors(session: &Session) -> Vec<String> {
    session.rows(Shape::TRAJECTORY).into_iter().map(|row| row.error).filter(|error| !error.is_empty()).collect()
}

fn label(session: &Session) -> Value {
    column(&session.report()["rows"], "label")[0].clone()
}

#[test]
fn a_failed_command_shows_the_line_that_gives_its_reason() {
    let noise = "compiling a module\n".repeat(1000);
    for (output, reason) in [
        ("Traceback (most recent call last):\n  File \"a.py\"\n    raise Error()\nKeyError: 'a'", "KeyError: 'a'"),
        ("Warning: old error codes\n{\n  \"error\": \"\\nNo database\\nTry again\"\n}", "No database"),
        ("{\n  \"status\": \"error\",\n  \"message\": \"No folder\"\n}", "No folder"),
        ("=====\nWARNING: DATA RACE\n--- FAIL: TestCart (0.2s)\nFAIL", "--- FAIL: TestCart (0.2s)"),
        ("> jest\n\nFAIL a.test.js\n\u{1b}[31mTypeError: boom\u{1b}[0m", "TypeError: boom"),
        ("Preparing\nfatal: a branch already exists", "fatal: a branch already exists"),
        ("ParserError: \nLine |\n   3 |  a << b\n     |    ~\n     | Missing file.", "Missing file."),
        ("There is no branch.\nSee the manual.", "There is no branch."),
        (&format!("{noise}error[E0308]: mismatched types\n  --> a.rs"), "error[E0308]: mismatched types"),
        (&format!("{noise}3 failures, 0 errors"), "3 failures, 0 errors"),
        (&format!("{noise}3 passed, 0 failed"), "Exit code 1"),
    ] {
        let session = called("Bash", json!({"command": "x"}), ToolAnswer::Failure(&format!("Exit code 1\n{output}")));
        assert_eq!(errors(&session), [reason]);
    }
    let quoting = called("Edit", json!({}), ToolAnswer::Failure("No match for:\nerror: none"));
    assert_eq!(errors(&quoting), ["No match for:"]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_failures_of_real_runs_show_their_reasons() {
    let all = errors(&open(files(&shared("real/long/pi.jsonl"))).unwrap());
    for reason in [
        "ModuleNotFoundError: No module named 'dateutil'",
        "--- FAIL: TestSessionDetector_",
        "No .beads/ directory found",
        "failed to open database",
        "Error: cannot start dolt server",
        "Command timed out after 120 seconds",
    ] {
        assert!(all.iter().any(|line| line.starts_with(reason)), "{reason} is not among {all:#?}");
    }
    assert!(!all.iter().any(|line| ["{", "=", "Warning", "Traceback"].iter().any(|start| line.starts_with(start))));
}

#[test]
fn a_label_never_changes_what_a_command_means() {
    let label_of = |command: &str| label(&succeeded("Bash", json!({"command": command})));
    assert_eq!(label_of("cd /p && rm -rf /p/ build"), "Bash  rm -rf /p/ build");
    assert_eq!(label_of("cd /q && cat /p/a"), "Bash  cd /q && cat /p/a");
    assert_eq!(label_of("echo one\nrm -rf x\n"), "Bash  echo one ⏎ rm -rf x");
}

#[test]
fn the_new_text_is_copied_as_it_was_written() {
    let patch = json!({"structuredPatch": [{"lines": [" kept", "-  a", "+  b"]}]});
    let input = json!({"file_path": "/p/a", "old_string": "\ta", "new_string": "\tb"});
    let session = called("Edit", input, ToolAnswer::Success(patch));
    let changes = Section::all_of(session.run(), session.cell(1)).remove(0);
    assert_eq!(changes.as_logged(), "\tb");
    assert_eq!(changes.edits[0].new.to_string(), "kept\n  b\n");
}

#[test]
fn a_change_of_line_endings_or_of_the_last_newline_counts_and_is_named() {
    for (old, new, counts, remark) in [
        ("a\r\nb\r\n", "a\nb\n", "+2 −2", "The line endings changed from CRLF to LF."),
        ("last", "last\n", "+1 −1", "A newline was added at the end."),
    ] {
        let session = succeeded("Edit", json!({"file_path": "/p/a", "old_string": old, "new_string": new}));
        assert_eq!(label(&session), format!("Edit  a  {counts}"));
        let edit = &edits(session.run(), session.cell(1))[0];
        assert_eq!(diff::remarks(edit).iter().map(|words| words.say(English)).collect::<Vec<_>>(), [remark]);
    }
    let hunks =
        crate::read::edits::in_diff(&"a".into(), "--- a\n@@ -1 +1 @@\n-last\n\\ No newline at end of file\n+last\n");
    assert_eq!([&hunks[0].old, &hunks[0].new].map(ToString::to_string), ["last", "last\n"]);
}

#[test]
fn a_patch_names_what_it_deletes_and_renames() {
    let patched = |patch: &str| succeeded("Edit", json!({"patch": format!("*** Begin Patch\n{patch}\n*** End Patch")}));
    assert_eq!(label(&patched("*** Delete File: gone.js")), "Edit  gone.js (deleted)");
    let session =
        patched("*** Update File: a.js\n*** Move to: b.js\n@@\n-a\n+b\n*** Update File: c.js\n*** Move to: d.js");
    assert_eq!(label(&session), "Edit  a.js → b.js, c.js → d.js  +1 −1");
    assert_eq!(column(&session.report()["changes"], "renamedFrom"), json!(["a.js", "c.js"]));
}

#[test]
fn a_prompt_is_shown_as_typed_and_a_plan_is_rendered() {
    let asked = Session::of(line("user", json!({"content": "Fix src/__init__.py"})));
    assert!(!Section::all_of(asked.run(), asked.cell(1))[0].is_prose);
    let planned = succeeded("ExitPlanMode", json!({"plan": "# Steps"}));
    let plan = Section::all_of(planned.run(), planned.cell(1)).remove(0);
    assert_eq!(plan.kind, SectionKind::Plan);
    assert!(plan.is_prose);
    assert_eq!(plan.as_logged(), "# Steps");
}

#[test]
fn a_folded_turn_does_not_count_what_a_subagent_copied() {
    let folder = in_repository("tests/agents/recordings/codex/subagent");
    let session = open(files(&folder).into_iter().filter(|file| file.path.ends_with(".jsonl")).collect()).unwrap();
    let deeds = turn::work_summary(session.run(), session.index.turns()[0], English);
    assert!(deeds.contains("started 1 subagent"), "{deeds}");
}

#[test]
fn a_step_that_wrote_nothing_says_why() {
    let thought = json!({"id": "m", "content": [{"type": "thinking", "thinking": "Hm"}], "stop_reason": "max_tokens"});
    let session = Session::of(line("user", json!({"content": "Go"})) + &line("assistant", thought));
    assert!(session.rows(Shape::TRAJECTORY).iter().any(|row| row.text.contains("cut off while reasoning")));
}

#[test]
fn tokens_read_from_the_cache_stand_apart_from_those_written_to_it() {
    let usage = Usage { input: 6, cache_read: 16_294, cache_write: 41_436, output: 9, ..Usage::default() };
    assert_eq!(row::format_usage(usage, English), "6 in + 16,294 cached + 41,436 written · 9 out");
}
