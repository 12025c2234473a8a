//! Claude Code's transcripts. A subagent's calls are sub-calls of the call that started it.

use crate::Error;
use crate::json::{Kind, Text, Value};
use crate::phrase::phrase;
use crate::read::fields::{date, leading_number, parts};
use crate::read::format::{Format, Registration};
use crate::read::transcript::{self, Transcript, add_bound, add_reply};
use crate::snapshot::{Body, Call, Instant, Length, NodeId, NoteKind, Purpose, Snapshot, Span, Usage};
use rustc_hash::FxHashMap;

/// What Claude Code itself writes in a person's name.
const ECHOES: [&str; 6] =
    ["<command-", "<local-command-", "<bash-", "<system-reminder>", "<task-notification>", "[Request interrupted"];
/// How many of the latest subagent calls are tried against a subagent's prompt.
const LAUNCHES_TRIED: usize = 2000;

pub(super) const FORMAT: Registration = Registration::new("Claude Code", recognise);

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    let has = |key: &str| record.get(key).exists();
    let is_line = match &*record.get("type").name() {
        "user" | "assistant" => has("message") && (has("uuid") || has("sessionId")),
        "summary" => has("leafUuid"),
        "file-history-snapshot" => true,
        _ => has("type") && has("sessionId"),
    };
    is_line.then(|| Box::<Claude>::default() as Box<dyn Format>)
}

struct Subagent {
    /// The call that started it, or a stand-in for that.
    parent: NodeId,
    is_inferred: bool,
    last: Option<Instant>,
}

#[derive(Default)]
struct Claude {
    main: Transcript,
    subagents: Vec<Subagent>,
    /// Which subagent each line is of, by its `uuid`, and by `agentId`.
    owners: FxHashMap<u64, Option<usize>>,
    /// Requests by message id: one reply is split over several lines.
    requests: FxHashMap<u64, NodeId>,
    open: FxHashMap<u64, NodeId>,
    /// Calls that start a subagent and have none yet, each with its prompt's hash.
    launches: Vec<(NodeId, u64)>,
    launches_by_agent: FxHashMap<u64, NodeId>,
    has_lines: bool,
}

impl Format for Claude {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        transcript::describe(snapshot, "Claude Code");
        let (kind, time, about) = (record.get("type").name(), self.stamp(record), &mut snapshot.about);
        if !matches!(&*kind, "user" | "assistant" | "system") {
            about.title = record
                .get("customTitle")
                .or(record.get("aiTitle"))
                .or(record.get("summary"))
                .only(Kind::String)
                .text()
                .or(about.title.clone());
            return Ok(());
        }
        if !std::mem::replace(&mut self.has_lines, true) {
            (about.id, about.created, about.is_fragment) =
                (record.get("sessionId").text(), time, record.get("isSidechain").flag());
        }
        if record.get("uuid").exists() && self.owners.contains_key(&record.get("uuid").hash()) {
            snapshot.warnings.add(Some(line), true, || {
                phrase!("A line whose uuid is repeated; skipped.", "该行的 uuid 重复，已跳过。")
            });
            return Ok(());
        }
        // A subagent's file that is opened alone is the conversation.
        let owner = (record.get("isSidechain").flag() && !snapshot.about.is_fragment)
            .then(|| self.find_subagent(record, snapshot));
        self.owners.insert(record.get("uuid").hash(), owner);
        match &*kind {
            "assistant" => self.read_reply(record, owner, time, snapshot),
            "user" => self.read_user(record, owner, time, snapshot),
            _ => {
                self.read_system(record, owner, time, snapshot);
                return Ok(());
            }
        }
        *owner.map_or(&mut self.main.last, |owner| &mut self.subagents[owner].last) = time;
        Ok(())
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        self.main.flush(snapshot);
    }

    fn is_event_log(&self) -> bool {
        true
    }

    fn stamp(&self, record: Value) -> Option<Instant> {
        date(record.get("timestamp"))
    }

    fn goes_on_with(&self, record: Value, snapshot: &Snapshot) -> Option<bool> {
        let id = record.get("sessionId");
        id.exists().then(|| id.hash() == snapshot.about.id.hash())
    }
}

impl Claude {
    fn find_subagent(&mut self, record: Value, snapshot: &mut Snapshot) -> usize {
        let (agent, previous) = (record.get("agentId"), record.get("parentUuid"));
        let known =
            [agent, previous].into_iter().filter(|id| id.exists()).find_map(|id| *self.owners.get(&id.hash())?);
        // A line whose predecessor is lost most likely goes on with the latest subagent.
        let continued = (previous.exists() && !agent.exists() && !self.owners.contains_key(&previous.hash()))
            .then(|| self.subagents.len().checked_sub(1));
        known.or(continued.flatten()).unwrap_or_else(|| {
            let named = agent.exists().then(|| self.launches_by_agent.get(&agent.hash()).copied()).flatten();
            let prompt = parts(record.get("message").get("content")).next().unwrap_or_default().hash();
            let recent = || self.launches.iter().enumerate().skip(self.launches.len().saturating_sub(LAUNCHES_TRIED));
            let is_open = |call: NodeId| snapshot[call].span.end().is_none();
            let likeliest =
                recent().min_by_key(|(_, (call, asked))| (*asked != prompt, !is_open(*call), snapshot[*call].failed()));
            let inferred = likeliest
                .filter(|(_, (call, asked))| named.is_none() && (*asked == prompt || is_open(*call)))
                .map(|(place, _)| place);
            let parent = named.or(inferred.map(|place| self.launches.remove(place).0));
            let parent = parent.unwrap_or_else(|| self.main.ledger.add_missing_parent(snapshot, agent.text()));
            self.owners.extend(agent.exists().then(|| (agent.hash(), Some(self.subagents.len()))));
            self.subagents.push(Subagent { parent, is_inferred: inferred.is_some(), last: None });
            self.subagents.len() - 1
        })
    }

    fn read_reply(&mut self, record: Value, owner: Option<usize>, time: Option<Instant>, snapshot: &mut Snapshot) {
        let message = record.get("message");
        let (id, model) = (message.get("id").or(record.get("uuid")).hash(), message.get("model").text());
        let request = *self.requests.entry(id).or_insert_with(|| match owner.map(|owner| &self.subagents[owner]) {
            Some(subagent) => add_bound(snapshot, subagent.parent, subagent.last, transcript::request(model)),
            None => self.main.begin_reply(snapshot, model),
        });
        snapshot.settle(request, time);
        // Each line of a reply repeats its usage, and the last has the whole.
        let (usage, has_failed) = (usage(message.get("usage")), record.get("isApiErrorMessage").flag());
        snapshot
            .edit_request(request, |request| (request.usage, request.failed) = (usage.or(request.usage), has_failed));
        let (Some(parent), content) = (snapshot[request].links.parent, message.get("content")) else { return };
        for block in
            content.only(Kind::List).items().chain(Some(content.only(Kind::String)).filter(|text| text.exists()))
        {
            let kind = if block.kind() == Kind::String { "text".into() } else { block.get("type").name() };
            match &*kind {
                "text" => {
                    let text = vec![block.only(Kind::Object).get("text").or(block).payload()];
                    if owner.is_some() {
                        snapshot.add(
                            Some(parent),
                            Span::ended(time),
                            Body::note(NoteKind::Subagent, Text::default(), text),
                        );
                    } else {
                        add_reply(snapshot, request, text, time);
                    }
                }
                "thinking" => {
                    snapshot.edit_request(request, |request| request.reasoning.extend(&block.get("thinking").text()))
                }
                "tool_use" | "server_tool_use" | "mcp_tool_use" => {
                    let is_inferred = owner.is_some_and(|owner| self.subagents[owner].is_inferred);
                    self.start_call(block, parent, is_inferred, time, snapshot);
                }
                kind if kind.ends_with("tool_result") => self.settle_call(block, record, time, snapshot),
                _ => {}
            }
        }
    }

    fn start_call(
        &mut self,
        block: Value,
        parent: NodeId,
        is_inferred: bool,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        let (name, input) = (block.get("name").name(), block.get("input"));
        let mut call = transcript::tool(snapshot, &name, block.get("id").text(), input.json());
        if matches!(&*name, "AskUserQuestion" | "ExitPlanMode") {
            call.purpose = Purpose::Question;
        }
        if is_inferred {
            call.details_mut().parent_inferred = true;
        }
        let node = add_bound(snapshot, parent, time, Body::Call(call));
        // A subagent's own file is read after the call that started it has ended.
        if snapshot[parent].call().is_some() && snapshot.is_over(parent) {
            snapshot.abandon(node);
        }
        self.open.insert(block.get("id").hash(), node);
        if matches!(&*name, "Task" | "Agent") {
            self.launches.push((node, input.only(Kind::Object).get("prompt").only(Kind::String).hash()));
        }
    }

    fn settle_call(&mut self, block: Value, record: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let (id, facts) = (block.get("tool_use_id"), record.get("toolUseResult").only(Kind::Object));
        let node = self.open.remove(&id.hash()).unwrap_or_else(|| {
            let place = self.main.ledger.here(snapshot);
            snapshot.add(Some(place), Span::ended(None), Body::Call(Call { id: id.text(), ..Call::default() }))
        });
        snapshot.abandon_beneath(node);
        snapshot.settle(node, time);
        let number = |key: &str| facts.get(key).only(Kind::Number).number();
        let reported = number("durationMs")
            .or(number("totalDurationMs"))
            .or(number("durationSeconds").map(|seconds| seconds * 1e3));
        snapshot.edit_call(node, |call| {
            call.set_results(parts(block.get("content")));
            call.is_error = block.get("is_error").flag();
            call.set_exit_code(call.result.raw().strip_prefix(b"Exit code ").and_then(leading_number));
            if let Some(reported) = reported.and_then(Length::from_fractional_milliseconds) {
                call.details_mut().reported = Some(reported);
            }
        });
        self.launches_by_agent
            .extend(Some(facts.get("agentId")).filter(|agent| agent.exists()).map(|agent| (agent.hash(), node)));
    }

    fn read_user(&mut self, record: Value, owner: Option<usize>, time: Option<Instant>, snapshot: &mut Snapshot) {
        let content = record.get("message").get("content");
        let results =
            content.only(Kind::List).items().filter(|block| block.only(Kind::Object).get("type").is("tool_result"));
        if results.clone().next().is_some() {
            return results.for_each(|block| self.settle_call(block, record, time, snapshot));
        }
        let parts: Vec<Text> = parts(content).collect();
        if let Some(owner) = owner {
            snapshot.add(
                Some(self.subagents[owner].parent),
                Span::ended(time),
                Body::note(NoteKind::Subagent, Text::default(), parts),
            );
            return;
        }
        let is_echo = |part: &Text| ECHOES.iter().any(|echo| part.start(40).trim_start().starts_with(echo));
        let is_written_for_them =
            ["isMeta", "isCompactSummary"].iter().any(|flag| record.get(flag).flag()) || parts.iter().all(is_echo);
        if !is_written_for_them {
            self.main.begin_turn(snapshot, time);
        } else if self.open.is_empty() {
            // What follows a finished reply begins the next turn, however much later it comes.
            self.main.flush(snapshot);
            if self.main.ledger.open_turn().is_some_and(|turn| !snapshot[turn].span.is_running()) {
                self.main.end_turn(snapshot);
            }
        }
        let body = if is_written_for_them {
            Body::note(NoteKind::Context, Text::default(), parts)
        } else {
            Body::user(parts, None)
        };
        self.main.ledger.add_prompt(snapshot, time, body);
    }

    fn read_system(&mut self, record: Value, owner: Option<usize>, time: Option<Instant>, snapshot: &mut Snapshot) {
        let kind = match &*record.get("subtype").name() {
            "compact_boundary" => NoteKind::Compaction,
            "api_error" => NoteKind::Retry,
            _ if record.get("content").exists() => NoteKind::Context,
            _ => return,
        };
        let place = owner.map_or_else(|| self.main.ledger.here(snapshot), |owner| self.subagents[owner].parent);
        snapshot.add(
            Some(place),
            Span::ended(time),
            Body::note(kind, record.get("subtype").text(), parts(record.get("content")).collect()),
        );
    }
}

fn usage(usage: Value) -> Option<Usage> {
    let count = |name: &str| usage.get(name).whole().unwrap_or(0);
    usage.exists().then(|| Usage {
        input: count("input_tokens"),
        cache_read: count("cache_read_input_tokens"),
        cache_write: count("cache_creation_input_tokens"),
        output: count("output_tokens"),
        reasoning: 0,
    })
}
