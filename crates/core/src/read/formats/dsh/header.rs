//! The session's header, and the end of the history that a fork copied.

use super::event::DshEvent;
use super::sequence::SequenceCheck;
use super::state::{Dsh, Seed};
use crate::json::Value;
use crate::phrase::phrase;
use crate::read::fields::milliseconds;
use crate::snapshot::Snapshot;

const NEWEST_VERSION: u64 = 4;

impl Dsh {
    pub(super) fn read_header(&mut self, header: Value, line: u32, snapshot: &mut Snapshot) {
        if self.has_seen_header {
            self.read_second_header(header, line, snapshot);
            return;
        }
        self.has_seen_header = true;
        if let Some(version) = header.get("version").whole()
            && version > NEWEST_VERSION
        {
            let message = phrase!(
                "The log is of version {version}, newer than {NEWEST_VERSION}. It was read as far as it is understood.",
                "日志版本为 {version}，比 {NEWEST_VERSION} 更新。已读取其中能识别的部分。"
            );
            snapshot.warnings.add_doubt(Some(line), message);
        }
        let about = &mut snapshot.about;
        about.id = header.get("id").text();
        about.parent_session = header.get("parentSession").text();
        about.is_subagent = header.get("origin").is("subagent");
        about.folder = header.get("cwd").text();
        about.created = milliseconds(header.get("createdAt")).filter(|created| created.is_date());
        self.seed = match header.get("seedLength").whole() {
            Some(length) => Seed::Events(length),
            None if header.get("isSeeded").flag() => Seed::UntilMarked,
            None => Seed::None,
        };
    }

    fn read_second_header(&mut self, header: Value, line: u32, snapshot: &mut Snapshot) {
        let is_same_session = header.get("id").hash() == snapshot.about.id.hash();
        if is_same_session && snapshot.expects_repeats {
            return;
        }
        let message = phrase!(
            "A second session header. The events after it are shown as more of the same session.",
            "出现第二个会话头。其后的事件显示为同一会话的后续内容。"
        );
        snapshot.warnings.add_doubt(Some(line), message);
        if !is_same_session {
            self.sequence = SequenceCheck::default();
        }
    }

    /// The copied history may hold `end-seed` marks of its own, from a resume or a fork. The copy ends at the last one that
    /// is tagged `inherited`.
    pub(super) fn end_seed(&mut self, event: DshEvent, snapshot: &mut Snapshot) {
        match self.seed {
            Seed::None if event.data.get("inherited").flag() => snapshot.mark_all_inherited(),
            Seed::UntilMarked => self.seed = Seed::None,
            Seed::None | Seed::Events(_) => {}
        }
        snapshot.abandon_backgrounds();
    }
}
