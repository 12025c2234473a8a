//! A host's snapshots, each given by how it differs from the last.

use super::support::report_of;
use crate::derive::{Index, Run};
use crate::read::formats::host::{Mirror, Shared, read_strictly};
use crate::snapshot::Snapshot;
use crate::snapshot::host::HostSnapshot;
use crate::snapshot::host::{Block, Message, Node, Reply, RunningCall, SubCall};
use fastrand::Rng;
use std::sync::Arc;

#[derive(Default)]
struct Viewer {
    shared: Shared,
    mirror: Mirror,
    snapshot: Snapshot,
    index: Index,
}

impl Viewer {
    /// Gives how many entries were read, and how many rows were walked.
    fn show(&mut self, host: &HostSnapshot) -> Result<(usize, usize), crate::Error> {
        let change = self.shared.change_to(host);
        self.snapshot = self.mirror.apply(&change)?;
        let is_same_run = self.index.mark().revision.generation == self.snapshot.revision().generation;
        let before = if is_same_run { self.index.outline.work } else { 0 };
        self.index.update(&self.snapshot);
        Ok((change.entries_read(), self.index.outline.work - before))
    }
}

/// All that the views can show of it.
fn shown(snapshot: &Snapshot, index: &Index) -> (String, Vec<String>) {
    let describe = |id| format!("{} {:?} {:?}", index.outline[id].key, index.outline[id].shape, snapshot[id].texts());
    (report_of(Run { snapshot, index }), index.outline.order().iter().copied().map(describe).collect())
}

/// A host that mostly goes on as an agent does, and now and then does anything.
struct Host {
    run: HostSnapshot,
    random: Rng,
    time: f64,
    turn: u32,
    step: u32,
    ids: u32,
    /// It nests its sub-calls, in place of using `code_dispatches`.
    nests: bool,
}

impl Host {
    fn call(&mut self, name: &str) -> RunningCall {
        self.ids += 1;
        let id = if self.random.u8(..25) == 0 { self.random.u32(1..=self.ids) } else { self.ids };
        let mut call = RunningCall::new(self.time, format!("call {id}"), name, "{}");
        (call.turn, call.step) = (Some(self.turn), Some(self.step));
        call
    }

    fn settled(&mut self, call: &RunningCall) -> crate::snapshot::host::ToolResult {
        let mut result = call.result(self.time, "done");
        (result.is_error, result.call) = (self.random.u8(..6) == 0, result.call.filter(|_| self.random.u8(..20) > 0));
        result
    }

    fn go_on(&mut self) {
        self.time += f64::from(self.random.u8(..40));
        match (self.run.partial.take(), self.run.running_calls.first().cloned()) {
            (Some(mut reply), _) if self.random.bool() => {
                reply.blocks = vec![Block::Text { text: format!("Thinking at {}", self.time) }];
                self.run.partial = Some(reply);
            }
            (Some(mut reply), _) => {
                self.run.running_calls = (0..self.random.u8(..3)).map(|_| self.call("run_code").into()).collect();
                reply.blocks.extend(self.run.running_calls.iter().map(|call| call.block()));
                reply.time = Some(self.time);
                self.run.nodes.push(Node::Assistant(reply).into());
            }
            (_, Some(call)) if self.random.u8(..5) == 0 => {
                let result = self.settled(&call);
                self.run.running_calls.remove(0);
                self.run.nodes.push(Node::ToolResult(result).into());
            }
            (_, Some(call)) => self.dispatch(&call.call_id),
            _ => {
                if self.step == 0 || self.random.u8(..3) == 0 {
                    (self.turn, self.step) = (self.turn + 1, 0);
                    self.run.nodes.push(Node::User(Message::new(self.time, "Go on")).into());
                }
                self.step += 1;
                self.run.partial = Some(Reply { turn: Some(self.turn), step: Some(self.step), ..Reply::default() });
            }
        }
    }

    fn dispatch(&mut self, parent: &str) {
        let mut list = self.run.code_dispatches.remove(parent).unwrap_or_default();
        let running = |(place, entry): (usize, &Arc<SubCall>)| {
            if let SubCall::Running(call) = &**entry { Some((place, call.clone())) } else { None }
        };
        match list.iter().enumerate().filter_map(running).nth(self.random.usize(..2)) {
            Some((_, call)) if self.random.u8(..6) == 0 && call.call_id != parent => {
                let inner = SubCall::Running(self.call("grep")).into();
                self.run.code_dispatches.entry(call.call_id).or_default().push(inner);
            }
            Some((place, call)) => list[place] = SubCall::Settled(self.settled(&call)).into(),
            None => list.push(SubCall::Running(self.call("read")).into()),
        }
        if self.nests {
            Arc::make_mut(&mut self.run.running_calls[0]).sub_calls =
                list.iter().map(|entry| (**entry).clone()).collect();
        }
        self.run.code_dispatches.insert(parent.into(), list);
    }

    fn misbehave(&mut self) {
        let run = &mut self.run;
        let random = &mut self.random;
        let node = random.usize(..run.nodes.len().max(1));
        let parent = random.choice(run.code_dispatches.keys().cloned()).unwrap_or_default();
        match (random.u8(..10), run.code_dispatches.get_mut(&parent).filter(|list| !list.is_empty())) {
            (0, _) if node < run.nodes.len() => drop(run.nodes.remove(node)),
            (1, _) => run.nodes.insert(node, Node::Steering(Message::new(self.time, "Wait")).into()),
            (2, _) => run.partial = None,
            (3, _) => self.nests ^= true,
            (4, Some(list)) => drop(list.remove(random.usize(..list.len()))),
            (5, Some(list)) => list.reverse(),
            (6, Some(_)) => drop(run.code_dispatches.remove(&parent)),
            (7..9, Some(list)) => {
                let place = random.usize(..list.len());
                if let SubCall::Settled(result) = Arc::make_mut(&mut list[place]) {
                    (result.time, result.is_error) =
                        (result.time.map(|time| time + f64::from(random.i8(..))), !result.is_error);
                }
            }
            _ => run.running_calls.iter_mut().for_each(|call| Arc::make_mut(call).sub_calls.clear()),
        }
    }
}

#[test]
fn any_series_of_snapshots_shows_what_the_last_one_does_afresh() {
    let mut followed = 0;
    let mut all = 0;
    for seed in 0..120 {
        let mut host = Host {
            run: HostSnapshot::default(),
            random: Rng::with_seed(seed),
            time: 1000.0,
            turn: 0,
            step: 0,
            ids: 0,
            nests: seed % 3 == 0,
        };
        let mut viewer = Viewer::default();
        for round in 0..40 {
            for _ in 0..host.random.u8(1..4) {
                if host.random.u8(..if seed % 2 == 0 { 6 } else { 60 }) == 0 { host.misbehave() } else { host.go_on() }
            }
            let generation = viewer.snapshot.revision().generation;
            viewer.show(&host.run).unwrap();
            (followed, all) = (followed + usize::from(viewer.snapshot.revision().generation == generation), all + 1);
            let fresh = read_strictly(&serde_json::to_string(&host.run).unwrap()).unwrap();
            assert_eq!(
                shown(&viewer.snapshot, &viewer.index),
                shown(&fresh, &Index::of(&fresh)),
                "seed {seed}, round {round}"
            );
        }
    }
    assert!(followed * 2 > all, "only {followed} of {all} changes were made in place");
}

fn large_run(sub_calls: u32) -> HostSnapshot {
    let mut run = HostSnapshot::default();
    for turn in 1..=sub_calls / 50 {
        let time = f64::from(turn) * 1000.0;
        let id = format!("program {turn}");
        let program = RunningCall::new(time, &id, "run_code", "{}");
        run.nodes.push(Node::Assistant(Reply::new(time, turn, 1, vec![program.block()])).into());
        run.nodes.push(Node::ToolResult(program.result(time + 900.0, "ok")).into());
        let sub_call = |place| {
            SubCall::Running(RunningCall::new(time + f64::from(place), format!("{id}:{place}"), "read", "{}")).into()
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
        assert!(viewer.show(&run).unwrap().0 > size as usize);
        assert_eq!(viewer.show(&run.clone()).unwrap(), (0, 0));

        let first = &mut run.code_dispatches.get_mut("program 1").unwrap()[7];
        *first = SubCall::Settled(RunningCall::new(1007.0, "program 1:7", "read", "{}").result(1100.0, "ok")).into();
        assert_eq!(viewer.show(&run).unwrap(), (1, 0));

        let added = SubCall::Running(RunningCall::new(f64::from(turn) * 1000.0 + 60.0, "last", "read", "{}"));
        run.code_dispatches.get_mut(&format!("program {turn}")).unwrap().push(added.into());
        assert_eq!(viewer.show(&run).unwrap(), (1, 1));

        for text in ["Hel", "Hello"] {
            run.partial =
                Some(Reply { time: None, ..Reply::new(0.0, turn, 2, vec![Block::Text { text: text.into() }]) });
            let (read, walked) = viewer.show(&run).unwrap();
            assert!(read == 1 && walked <= 60, "{read} entries, {walked} rows");
        }

        run.nodes.insert(0, Node::User(Message::new(1.0, "Older")).into());
        assert_eq!(viewer.show(&run).unwrap().0, 1);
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
    assert_eq!((viewer.show(&good).unwrap().0, viewer.index.outline.counts.sub_calls), (1, 100));
}
