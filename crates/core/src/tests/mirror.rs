//! A host's snapshots, each given by how it differs from the last.

use super::support::typed_report_of;
use crate::derive::{Index, Key, Run, Shape};
use crate::export::report::Report;
use crate::read::formats::host::{HostDiffer, HostMirror, read_strictly};
use crate::snapshot::Snapshot;
use crate::snapshot::host::HostSnapshot;
use crate::snapshot::host::{Block, Message, Node, Reply, RunningCall, SubCall, ToolResult};
use fastrand::Rng;
use std::sync::Arc;

#[derive(Default)]
struct Viewer {
    shared: HostDiffer,
    mirror: HostMirror,
    snapshot: Snapshot,
    index: Index,
}

/// What showing a snapshot took.
#[derive(Debug, PartialEq)]
struct UpdateCost {
    entries_read: usize,
    rows_walked: usize,
}

impl Viewer {
    fn show(&mut self, host: &HostSnapshot) -> Result<UpdateCost, crate::Error> {
        let change = self.shared.change_to(host);
        self.snapshot = self.mirror.apply(&change)?;
        let is_same_run = self.index.checkpoint().revision.generation == self.snapshot.revision().generation;
        let before = if is_same_run { self.index.outline.nodes_walked } else { 0 };
        self.index.update(&self.snapshot);
        Ok(UpdateCost { entries_read: change.entries_read(), rows_walked: self.index.outline.nodes_walked - before })
    }
}

/// All that the views can show of a snapshot.
#[derive(Debug, PartialEq)]
struct VisibleRun {
    report: Report,
    nodes: Vec<VisibleNode>,
}

#[derive(Debug, PartialEq)]
struct VisibleNode {
    key: Key,
    shape: Shape,
    texts: Vec<String>,
}

fn visible(snapshot: &Snapshot, index: &Index) -> VisibleRun {
    let mut nodes = Vec::new();
    for &id in index.outline.order() {
        let entry = &index.outline[id];
        let texts = snapshot[id].texts().into_iter().map(ToString::to_string).collect();
        nodes.push(VisibleNode { key: entry.key, shape: entry.shape, texts });
    }
    VisibleRun { report: typed_report_of(Run { snapshot, index }), nodes }
}

/// A host that mostly goes on as an agent does, and now and then does anything.
struct RandomHost {
    run: HostSnapshot,
    random: Rng,
    time: f64,
    turn: u32,
    step: u32,
    calls_made: u32,
    /// Sub-calls are nested in their running parent, besides being listed in `code_dispatches`.
    nests: bool,
}

impl RandomHost {
    fn new(seed: u64) -> Self {
        Self {
            run: HostSnapshot::default(),
            random: Rng::with_seed(seed),
            time: 1000.0,
            turn: 0,
            step: 0,
            calls_made: 0,
            nests: seed.is_multiple_of(3),
        }
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.random.u8(..count) == 0
    }

    fn call(&mut self, name: &str) -> RunningCall {
        self.calls_made += 1;
        let may_repeat_id = self.one_in(25);
        let id = if may_repeat_id { self.random.u32(1..=self.calls_made) } else { self.calls_made };
        let mut call = RunningCall::new(self.time, format!("call {id}"), name, "{}");
        call.turn = Some(self.turn);
        call.step = Some(self.step);
        call
    }

    fn result_of(&mut self, call: &RunningCall) -> ToolResult {
        let mut result = call.result(self.time, "done");
        result.is_error = self.one_in(6);
        if result.call.is_some() && self.one_in(20) {
            result.call = None;
        }
        result
    }

    fn go_on(&mut self) {
        self.time += f64::from(self.random.u8(..40));
        if let Some(reply) = self.run.partial.take() {
            self.continue_reply(reply);
        } else if let Some(call) = self.run.running_calls.first().cloned() {
            self.continue_first_call(&call);
        } else {
            self.begin_step();
        }
    }

    /// Streams more of the reply, or ends it with its calls.
    fn continue_reply(&mut self, mut reply: Reply) {
        if self.random.bool() {
            reply.blocks = vec![Block::Text { text: format!("Thinking at {}", self.time) }];
            self.run.partial = Some(reply);
        } else {
            self.run.running_calls = (0..self.random.u8(..3)).map(|_| self.call("run_code").into()).collect();
            reply.blocks.extend(self.run.running_calls.iter().map(|call| call.block()));
            reply.time = Some(self.time);
            self.run.nodes.push(Node::Assistant(reply).into());
        }
    }

    fn continue_first_call(&mut self, call: &RunningCall) {
        if self.one_in(5) {
            let result = self.result_of(call);
            self.run.running_calls.remove(0);
            self.run.nodes.push(Node::ToolResult(result).into());
        } else {
            self.dispatch(&call.call_id);
        }
    }

    fn begin_step(&mut self) {
        if self.step == 0 || self.one_in(3) {
            self.turn += 1;
            self.step = 0;
            self.run.nodes.push(Node::User(Message::new(self.time, "Go on")).into());
        }
        self.step += 1;
        self.run.partial = Some(Reply { turn: Some(self.turn), step: Some(self.step), ..Reply::default() });
    }

    /// Starts a sub-call of `parent`, settles one, or starts a call beneath one.
    fn dispatch(&mut self, parent: &str) {
        let mut list = self.run.code_dispatches.remove(parent).unwrap_or_default();
        let mut running = list.iter().enumerate().filter_map(|(index, entry)| match &**entry {
            SubCall::Running(call) => Some((index, call.clone())),
            _ => None,
        });
        match running.nth(self.random.usize(..2)) {
            Some((_, call)) if self.one_in(6) && call.call_id != parent => {
                let inner = SubCall::Running(self.call("grep")).into();
                self.run.code_dispatches.entry(call.call_id).or_default().push(inner);
            }
            Some((index, call)) => list[index] = SubCall::Settled(self.result_of(&call)).into(),
            None => list.push(SubCall::Running(self.call("read")).into()),
        }
        if self.nests {
            let first_call = Arc::make_mut(&mut self.run.running_calls[0]);
            first_call.sub_calls = list.iter().map(|entry| (**entry).clone()).collect();
        }
        self.run.code_dispatches.insert(parent.into(), list);
    }

    fn misbehave(&mut self) {
        let run = &mut self.run;
        let random = &mut self.random;
        let node = random.usize(..run.nodes.len().max(1));
        let parent = random.choice(run.code_dispatches.keys().cloned()).unwrap_or_default();
        let sub_calls = run.code_dispatches.get_mut(&parent).filter(|list| !list.is_empty());
        match (random.u8(..10), sub_calls) {
            (0, _) if node < run.nodes.len() => {
                run.nodes.remove(node);
            }
            (1, _) => run.nodes.insert(node, Node::Steering(Message::new(self.time, "Wait")).into()),
            (2, _) => run.partial = None,
            (3, _) => self.nests = !self.nests,
            (4, Some(list)) => {
                list.remove(random.usize(..list.len()));
            }
            (5, Some(list)) => list.reverse(),
            (6, Some(_)) => {
                run.code_dispatches.remove(&parent);
            }
            (7..9, Some(list)) => {
                let index = random.usize(..list.len());
                if let SubCall::Settled(result) = Arc::make_mut(&mut list[index]) {
                    result.time = result.time.map(|time| time + f64::from(random.i8(..)));
                    result.is_error = !result.is_error;
                }
            }
            _ => {
                for call in &mut run.running_calls {
                    Arc::make_mut(call).sub_calls.clear();
                }
            }
        }
    }
}

#[test]
fn any_series_of_snapshots_shows_what_the_last_one_does_afresh() {
    let mut in_place = 0;
    let mut all = 0;
    for seed in 0..120 {
        let mut host = RandomHost::new(seed);
        let mut viewer = Viewer::default();
        let changes_per_fault = if seed % 2 == 0 { 6 } else { 60 };
        for round in 0..40 {
            for _ in 0..host.random.u8(1..4) {
                if host.one_in(changes_per_fault) {
                    host.misbehave();
                } else {
                    host.go_on();
                }
            }
            let generation = viewer.snapshot.revision().generation;
            viewer.show(&host.run).unwrap();
            all += 1;
            if viewer.snapshot.revision().generation == generation {
                in_place += 1;
            }
            let fresh = read_strictly(&serde_json::to_string(&host.run).unwrap()).unwrap();
            let expected = visible(&fresh, &Index::of(&fresh));
            assert_eq!(visible(&viewer.snapshot, &viewer.index), expected, "seed {seed}, round {round}");
        }
    }
    assert!(in_place * 2 > all, "only {in_place} of {all} changes were made in place");
}

fn large_run(sub_calls: u32) -> HostSnapshot {
    let mut run = HostSnapshot::default();
    for turn in 1..=sub_calls / 50 {
        let time = f64::from(turn) * 1000.0;
        let id = format!("program {turn}");
        let program = RunningCall::new(time, &id, "run_code", "{}");
        run.nodes.push(Node::Assistant(Reply::new(time, turn, 1, vec![program.block()])).into());
        run.nodes.push(Node::ToolResult(program.result(time + 900.0, "ok")).into());
        let sub_call = |number| {
            SubCall::Running(RunningCall::new(time + f64::from(number), format!("{id}:{number}"), "read", "{}")).into()
        };
        run.code_dispatches.insert(id.clone(), (0..50).map(sub_call).collect());
    }
    run
}

#[test]
fn one_change_reads_one_entry_and_walks_a_few_rows_at_any_size() {
    for size in [1000, 20_000] {
        let mut run = large_run(size);
        let mut viewer = Viewer::default();
        let turn = size / 50;
        assert!(viewer.show(&run).unwrap().entries_read > size as usize);
        assert_eq!(viewer.show(&run.clone()).unwrap(), UpdateCost { entries_read: 0, rows_walked: 0 });

        let first = &mut run.code_dispatches.get_mut("program 1").unwrap()[7];
        *first = SubCall::Settled(RunningCall::new(1007.0, "program 1:7", "read", "{}").result(1100.0, "ok")).into();
        assert_eq!(viewer.show(&run).unwrap(), UpdateCost { entries_read: 1, rows_walked: 0 });

        let added = SubCall::Running(RunningCall::new(f64::from(turn) * 1000.0 + 60.0, "last", "read", "{}"));
        run.code_dispatches.get_mut(&format!("program {turn}")).unwrap().push(added.into());
        assert_eq!(viewer.show(&run).unwrap(), UpdateCost { entries_read: 1, rows_walked: 1 });

        for text in ["Hel", "Hello"] {
            run.partial =
                Some(Reply { time: None, ..Reply::new(0.0, turn, 2, vec![Block::Text { text: text.into() }]) });
            let cost = viewer.show(&run).unwrap();
            assert!(cost.entries_read == 1 && cost.rows_walked <= 60, "{cost:?}");
        }

        run.nodes.insert(0, Node::User(Message::new(1.0, "Older")).into());
        assert_eq!(viewer.show(&run).unwrap().entries_read, 1);
    }
}

#[test]
fn a_refused_change_names_its_field_and_the_next_good_one_is_shown() {
    let mut run = large_run(100);
    let mut viewer = Viewer::default();
    viewer.show(&run).unwrap();
    let good = run.clone();
    run.code_dispatches.get_mut("program 2").unwrap()[3] =
        SubCall::Running(RunningCall::new(-5.0, "program 2:3", "read", "{}")).into();
    assert!(viewer.show(&run).unwrap_err().to_string().contains("codeDispatches.program 2[3].time"));
    assert_eq!(viewer.show(&good).unwrap().entries_read, 1);
    assert_eq!(viewer.index.outline.counts.sub_calls, 100);
}
