//! The header of a rollout: the session's id, its parent, its instructions and the version that wrote it.

use super::state::Codex;
use crate::json::{JsonKind, Text, Value};
use crate::snapshot::{About, Instant, SetupKind, Snapshot};
use std::ops::Range;

/// The versions `0.x` that write a reply only after its calls have run.
const LATE_WRITING_VERSIONS: Range<u32> = 1..66;

/// Whether a record is the header of one of the oldest rollouts, which has no `type` or `payload`.
pub(super) fn is_bare_header(record: Value) -> bool {
    let is_string = |field: &str| record.get(field).kind() == JsonKind::String;
    is_string("id")
        && is_string("timestamp")
        && record.get("type").is_missing()
        && !record.get("instructions").is_missing()
}

impl Codex {
    pub(super) fn read_header(&mut self, header: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        if snapshot.about.id.is_empty() {
            describe_session(header, time, &mut snapshot.about);
            self.copied_history.read_header(header, snapshot);
        } else if header.get("id").hash() != snapshot.about.id.hash() {
            // The copied history begins with the parent's own header.
            snapshot.inheriting |= snapshot.is_empty();
            return;
        }
        self.provider = header.get("model_provider").text();
        let minor = minor_version(&header.get("cli_version").string());
        self.is_late_writing_version = minor.is_some_and(|minor| LATE_WRITING_VERSIONS.contains(&minor));
    }
}

fn describe_session(header: Value, time: Option<Instant>, about: &mut About) {
    about.id = header.get("id").text();
    about.created = time;
    about.folder = header.get("cwd").text();
    describe_parent(header, about);
    let base_instructions = header.get("base_instructions").only(JsonKind::Object).get("text");
    let instructions = base_instructions.or(header.get("instructions")).only(JsonKind::String);
    about.add_setup(SetupKind::System, 1, instructions.text());
}

/// Which session this one was forked from or started by, and what it is called there.
fn describe_parent(header: Value, about: &mut About) {
    let subagent_kind = header.get("source").only(JsonKind::Object).get("subagent");
    let spawn = subagent_kind.only(JsonKind::Object).get("thread_spawn");
    // A review names its parent at the top of the header, and its kind by a word.
    let parent = spawn.get("parent_thread_id").or(header.get("parent_thread_id"));
    about.parent_session = parent.or(header.get("forked_from_id")).text();
    about.is_subagent = spawn.exists() || (subagent_kind.exists() && parent.exists());

    let path = spawn.get("agent_path").string();
    let name = Text::from(path.rsplit('/').next().unwrap_or_default());
    let nickname = spawn.get("agent_nickname").or(subagent_kind.only(JsonKind::String));
    about.label = name.or(nickname.text());
}

/// The `x` of a version `0.x.y`.
fn minor_version(version: &str) -> Option<u32> {
    let rest = version.strip_prefix("0.")?;
    rest.split('.').next()?.parse().ok()
}
