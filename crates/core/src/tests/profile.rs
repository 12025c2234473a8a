//! The profile of one run: its trees add up, and drawn examples have the figures worked out here.

use super::cases::{files, open};
use super::family::GeneratedFamily;
use super::log::{EPOCH, Log};
use super::messy::messy_log;
use super::properties::seeds;
use super::sketch::Sketch;
use super::support::{Session, in_repository, shared};
use crate::derive::account::Part;
use crate::derive::cost::Prices;
use crate::derive::profile::{Branch, BranchLimits, FrameId, FrameKind, Profile, ProfileMeasure, Tree};
use crate::derive::totals::Totals;
use crate::names::name_of;
use crate::pace::run_without_pauses;
use crate::read::source::File;
use crate::snapshot::{Bound, Length, NodeId};
use ProfileMeasure::{Cost, Time, Tokens};
use serde_json::json;
use std::collections::BTreeMap;
use std::path::Path;

pub const PRICED_MODEL: &str = "priced";
const WHOLE: BranchLimits = BranchLimits { depth: usize::MAX, children: usize::MAX, smallest: 0.0 };

/// In dollars for a million tokens.
pub fn prices() -> Prices {
    let rates = json!({"input_mtok": 10, "cache_read_mtok": 1, "cache_write_mtok": 12, "output_mtok": 100});
    Prices::with_users_table(Some(json!({PRICED_MODEL: rates}).to_string().as_bytes())).unwrap()
}

fn profile_of(session: &Session, scope: Option<NodeId>) -> Profile {
    run_without_pauses(async |pace| Profile::of(session.run(), scope, &prices(), pace).await)
}

/// Each branch that has no children, by its path.
pub fn leaves(tree: &Tree, measure: ProfileMeasure) -> BTreeMap<String, Branch> {
    let mut found = BTreeMap::new();
    let children = tree.branch(FrameId::ROOT, measure, WHOLE).children;
    let mut left: Vec<(String, Branch)> = children.into_iter().map(|branch| (String::new(), branch)).collect();
    while let Some((outer, mut branch)) = left.pop() {
        let name = if branch.kind == FrameKind::Target { &branch.name } else { name_of(branch.kind) };
        let path = format!("{outer}{name}");
        if branch.children.is_empty() {
            found.insert(path, branch);
        } else {
            left.extend(branch.children.drain(..).map(|child| (format!("{path} › "), child)));
        }
    }
    found
}

/// Asserts the leaves as `path: value`, in milliseconds, dollars or tokens, each with its sign.
#[track_caller]
fn assert_leaves(session: &Session, measure: ProfileMeasure, expected: &[&str]) {
    let line = |(path, branch): (String, Branch)| {
        let amount = branch.amount;
        let sign = match amount.bound {
            _ if amount.is_estimate => "~",
            Bound::AtMost => "≤",
            _ => "",
        };
        let value = if measure == Time { amount.length().milliseconds() } else { (amount.value * 1e6).round() / 1e6 };
        format!("{path}: {sign}{value}")
    };
    let lines: Vec<String> = leaves(&profile_of(session, None).tree, measure).into_iter().map(line).collect();
    assert_eq!(lines, expected);
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, context: &str) {
    assert!((actual - expected).abs() <= expected.abs() * 1e-9, "{context}: {actual} is not {expected}");
}

fn assert_sum_of_children(branch: &Branch, context: &str) {
    assert!(branch.amount.value >= 0.0, "{context}: {branch:?}");
    if !branch.children.is_empty() {
        assert_close(branch.children.iter().map(|child| child.amount.value).sum(), branch.amount.value, context);
    }
    for child in &branch.children {
        assert_sum_of_children(child, context);
    }
}

pub fn assert_adds_up(tree: &Tree, totals: &Totals, context: &str) {
    let time = totals.time().map_or(0.0, |time| time.value.nanoseconds() as f64);
    let cost = totals.cost().map_or(0.0, |cost| cost.value);
    let tokens = totals.tokens().map_or(0.0, |tokens| tokens.value as f64);
    for (measure, total) in [(Time, time), (Cost, cost), (Tokens, tokens)] {
        let context = format!("{context}, {measure:?}");
        assert_close(tree.total(FrameId::ROOT, measure).value, total, &context);
        for limits in [WHOLE, BranchLimits { children: 2, ..WHOLE }] {
            assert_sum_of_children(&tree.branch(FrameId::ROOT, measure, limits), &context);
        }
    }
}

fn assert_run_and_turns_add_up(session: &Session, context: &str) {
    for scope in session.index.turns().iter().copied().map(Some).chain([None]) {
        let profile = profile_of(session, scope);
        assert_adds_up(&profile.tree, &profile.totals, context);
        for part in Part::ALL.into_iter().filter(|part| profile.account.parts[*part as usize] > Length::ZERO) {
            let frame = profile.tree.frames.find_group(FrameId::ROOT, part.into()).unwrap();
            let expected = profile.totals.part_time(&profile.account, part).bound;
            assert_eq!(profile.tree.total(frame, Time).bound, expected, "{context}: {part:?}");
        }
    }
}

pub fn priced_family(seed: u64) -> Session {
    open(GeneratedFamily::of(seed).with_inputs(PRICED_MODEL, seed).files()).unwrap()
}

#[test]
fn every_node_is_the_sum_of_its_children_and_the_roots_are_the_totals() {
    let mut deepest = 0;
    for seed in seeds(150) {
        let family = priced_family(seed);
        assert_run_and_turns_add_up(&family, &format!("family {seed}"));
        assert_run_and_turns_add_up(&messy_log(seed).session(), &format!("messy log {seed}"));
        let paths = leaves(&profile_of(&family, None).tree, Cost).into_keys();
        deepest = paths.map(|path| path.matches("subagent").count()).fold(deepest, usize::max);
    }
    assert_eq!(deepest, 3, "the families' costs must reach their innermost subagents");
}

/// Returns how many logs there were.
fn assert_logs_add_up(folder: &Path) -> usize {
    let mut count = 0;
    for file in files(folder) {
        let path = file.path.to_string();
        if let Ok(session) = open(vec![file]) {
            assert_run_and_turns_add_up(&session, &path);
            count += 1;
        }
    }
    count
}

#[test]
fn the_logs_of_every_agent_add_up() {
    assert!(assert_logs_add_up(&in_repository("tests/cases")) > 100);
    assert!(assert_logs_add_up(&in_repository("tests/agents")) > 50);
}

#[test]
#[ignore = "needs ../shared"]
fn real_logs_add_up() {
    assert!(assert_logs_add_up(&shared("real")) > 15);
}

#[test]
fn a_cache_miss_is_charged_to_what_was_sent_again() {
    // request 1  setup 1,000
    // request 2  setup, cached | a.txt 4,000
    // request 3  setup | a.txt, none of it cached
    let mut sketch = Sketch::new();
    sketch.model(PRICED_MODEL).request(100, [1000, 0, 0]).read("a.txt", "text").step();
    sketch.request(100, [4000, 1000, 0]).step().request(100, [5000, 0, 0]);
    let session = sketch.ended().session();
    assert_leaves(&session, Tokens, &["setup: 3000", "tools › read › a.txt: 8000"]);
    // The setup at 10, 1 and 10 dollars a million, and the file at 10 twice.
    assert_leaves(&session, Cost, &["setup: 0.021", "tools › read › a.txt: 0.08"]);
}

#[test]
fn a_compaction_ends_the_carrying_of_all_but_the_setup() {
    // request 1  setup 1,000
    // request 2  setup | a.txt 9,000
    // compaction
    // request 3  setup | summary 500
    // request 4  setup | summary
    let mut sketch = Sketch::new();
    sketch.request(100, [1000, 0, 0]).read("a.txt", "text").step().request(100, [9000, 1000, 0]);
    sketch.compaction(700).step().request(100, [500, 1000, 0]).step().request(100, [0, 1500, 0]);
    let session = sketch.ended().session();
    assert_leaves(&session, Tokens, &["compaction: ~1000", "setup: 4000", "tools › read › a.txt: 9000"]);
    assert_leaves(
        &session,
        Time,
        &[
            "compaction: 700",
            "model › arguments › read › a.txt: ~100",
            "model › unsplit: 300",
            "tools › read › a.txt: 10",
        ],
    );
}

#[test]
fn of_parallel_calls_the_last_to_end_has_the_time_and_they_share_the_growth_by_size() {
    // a.example ███
    // b.example  ████████
    let mut log = Sketch::new().request(100, [1000, 0, 0]).log.clone();
    for (start, host) in [(100, "a"), (200, "b")] {
        let arguments = json!({"url": format!("https://{host}.example/")}).to_string();
        log.call(start, host, "web_fetch").with("data.arguments", arguments.into());
    }
    // With their arguments, the second is three times the size of the first.
    log.result(400, "a", &"x".repeat(972)).result(1000, "b", &"x".repeat(2972));
    let mut sketch = Sketch { log, now: 1000 };
    let session = sketch.step().request(100, [4000, 1000, 0]).ended().session();
    assert_leaves(
        &session,
        Time,
        &[
            "model › arguments › web › a.example: ~50",
            "model › arguments › web › b.example: ~50",
            "model › unsplit: 100",
            "tools › web › a.example: 100",
            "tools › web › b.example: 800",
        ],
    );
    assert_leaves(
        &session,
        Tokens,
        &["setup: 2000", "tools › web › a.example: ~1000", "tools › web › b.example: ~3000"],
    );
}

#[test]
fn a_subagent_has_its_own_tree_beneath_its_call() {
    // model    █          █
    // subagent  ██████████
    //   model    ███    █
    //   bash        ████
    let mut parent = Sketch::new();
    parent.request(100, [1000, 0, 0]);
    parent.call_with(1000, "subagent", json!({"description": "Look", "prompt": "Find it"}), "found");
    parent.step().request(100, [50, 1000, 0]);
    let mut child = Sketch { log: Log::new(), now: 200 };
    child.log.with("id", "child".into()).with("parentSession", "test".into()).with("origin", "subagent".into());
    child.log.with("createdAt", (EPOCH + 150).into()).turn(200).user(200, "Find it").step(200);
    child.request(300, [700, 0, 0]).command(400, "make test").step().request(100, [200, 700, 0]);
    let file = |name: &str, sketch: &Sketch| File::in_memory(name, sketch.ended().text().into());
    let session = open(vec![file("parent.jsonl", &parent), file("child.jsonl", &child)]).unwrap();
    assert_leaves(
        &session,
        Time,
        &[
            "model › arguments › subagent › Look: ~100",
            "model › unsplit: 100",
            "tools › subagent › Look › model › arguments › command › make test: ~300",
            "tools › subagent › Look › model › unsplit: 100",
            "tools › subagent › Look › own: 200",
            "tools › subagent › Look › tools › command › make test: 400",
        ],
    );
    assert_leaves(
        &session,
        Tokens,
        &[
            "setup: 2000",
            "tools › subagent › Look › own: 50",
            "tools › subagent › Look › setup › own: ~1396",
            "tools › subagent › Look › setup › prompt: ~4",
            "tools › subagent › Look › tools › command › make test: 200",
        ],
    );
}

#[test]
fn a_request_is_split_at_its_first_token_and_then_by_its_tokens() {
    // model ░░▒▒▒▒▒▒██
    let mut sketch = Sketch::new();
    sketch.log.delta(200, "a").say(1000, "done");
    sketch.log.with("data.usage", json!({"inputTokens": 9, "outputTokens": 400, "reasoningTokens": 300}));
    let session = sketch.log.end(1000, "completed").session();
    assert_leaves(&session, Time, &["model › first-token: 200", "model › reasoning: ~600", "model › reply: ~200"]);
}

#[test]
fn a_command_goes_by_the_programs_that_do_its_work() {
    for (script, name) in [
        ("cd api && go test ./... 2>&1 | tail -20", "go test"),
        ("CI=1 timeout 60 npm run build -- --watch", "npm run build"),
        ("git -C repo status --short", "git status"),
        ("go build ./... && go test ./...; go test -race", "go build; go test"),
        ("python3 -m pytest tests/", "python3 -m pytest"),
        ("/usr/bin/node scripts/size.ts", "node size.ts"),
        ("bash -lc 'cargo test | grep ok'", "cargo test"),
        ("cat <<'EOF' > a.txt\nrm -rf b\nEOF", "cat"),
        ("echo 'make; ls'", "echo"),
        ("for f in *.go; do gofmt -l $f; done", "gofmt"),
        ("gh pr view 12 --json title", "gh pr view"),
        ("Set-Location api; dotnet test | Select-Object -Last 5", "dotnet test"),
        ("", "bash"),
    ] {
        let session = Sketch::new().command(50, script).ended().session();
        assert_leaves(&session, Time, &[&format!("tools › command › {name}: 50")]);
    }
}

#[test]
fn a_context_that_shrinks_again_and_again_makes_charges_in_proportion() {
    let charges = |requests: u64| {
        let mut sketch = Sketch::new();
        sketch.model(PRICED_MODEL);
        for index in 0..requests {
            let size = 1000 + index / 2 * 200 - index % 2 * 5;
            sketch.request(10, [size / 3, size - size / 3, 9]).read(&format!("{index}.txt"), "text").step();
        }
        let profile = profile_of(&sketch.ended().session(), None);
        assert_adds_up(&profile.tree, &profile.totals, "a shrinking context");
        profile.charges.len()
    };
    assert!(charges(4000) < charges(1000) * 5);
}
