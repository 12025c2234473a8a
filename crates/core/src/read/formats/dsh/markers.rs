//! What dsh appends to a command's or a job's output, such as `[exit code: 1]`.

use crate::json::{Text, unescape};
use crate::snapshot::{Call, Stop};
use memchr::memmem::Finder;
use std::sync::LazyLock;

/// How much of an output's end is searched for markers.
const MARKER_TAIL_BYTES: usize = 300;
/// dsh saves a longer result than this to a file.
const LONGEST_UNSAVED_BYTES: usize = 50_000;
/// A result no longer than this is not searched for the notice that it was saved.
const TOO_SHORT_FOR_NOTICE_BYTES: usize = 200;
/// How much of a result's end is searched for that notice.
const NOTICE_TAIL_BYTES: usize = 1000;

const SIGNAL_PREFIXES: [&str; 3] = ["killed by signal: ", "signal: ", "stopped: "];

/// What the bracketed lines at the end of an output say.
#[derive(Default)]
pub(super) struct OutputMarkers {
    pub exit_code: Option<i32>,
    pub stopped: Option<Stop>,
    pub status: Option<String>,
    /// The job that a slow command became.
    pub moved_to_job: Option<String>,
}

impl OutputMarkers {
    #[inline]
    pub fn of(output: &Text) -> Self {
        let raw = output.raw();
        let without_newline = raw.strip_suffix(b"\\n").unwrap_or(raw);
        if without_newline.ends_with(b"]") { Self::of_tail(tail(raw, MARKER_TAIL_BYTES)) } else { Self::default() }
    }

    fn of_tail(escaped: &[u8]) -> Self {
        let bytes = unescape(escaped, usize::MAX);
        let text = String::from_utf8_lossy(&bytes);
        let mut markers = Self::default();
        for marker in text.lines().rev().map_while(marker_at_end) {
            for fact in marker.split([',', ';']) {
                markers.read_fact(fact.trim());
            }
        }
        markers
    }

    fn read_fact(&mut self, fact: &str) {
        if let Some(code) = fact.strip_prefix("exit code: ") {
            self.exit_code = self.exit_code.or(code.parse().ok());
        } else if let Some(status) = fact.strip_prefix("status: ") {
            self.status = Some(status.into());
        } else if let Some(job) = fact.strip_prefix("moved to background job ") {
            self.moved_to_job = Some(job.into());
        } else if fact.starts_with("timed out after ") {
            self.stopped = Some(Stop::Timeout);
        } else if SIGNAL_PREFIXES.iter().any(|prefix| fact.starts_with(prefix)) {
            self.stopped = self.stopped.or(Some(Stop::Signal));
        }
    }

    pub fn write_to(&self, call: &mut Call) {
        call.set_exit_code(self.exit_code);
        if self.stopped.is_some() {
            call.details_mut().stopped = self.stopped;
        }
    }
}

/// The text in the brackets that end a line.
fn marker_at_end(line: &str) -> Option<&str> {
    let (_, marker) = line.strip_suffix(']')?.rsplit_once('[')?;
    Some(marker)
}

/// Whether dsh first saved the result to a file.
pub(super) fn was_saved_to_file(result: &Text) -> bool {
    static NOTICE: LazyLock<Finder> = LazyLock::new(|| Finder::new("formatted result stored at:"));
    let raw = result.raw();
    if raw.len() > LONGEST_UNSAVED_BYTES {
        return true;
    }
    raw.len() > TOO_SHORT_FOR_NOTICE_BYTES && NOTICE.find(tail(raw, NOTICE_TAIL_BYTES)).is_some()
}

fn tail(raw: &[u8], length: usize) -> &[u8] {
    &raw[raw.len().saturating_sub(length)..]
}
