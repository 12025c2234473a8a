//! What Codex itself says at the head of a call's result. What a command printed is never taken for that.

use crate::json::{JsonKind, Skim, Text};
use crate::read::fields::leading_number;
use crate::snapshot::{Length, Stop};

/// How a header in lines may begin.
const OPENINGS: [&str; 6] = ["Command: ", "Chunk ID: ", "Wall time", "Exit code: ", "Process ", "Script "];
const PROGRAM_STATUSES: [&str; 3] = ["completed", "failed", "terminated"];
/// What the shell tool exits with when its time runs out.
const TIMEOUT_EXIT_CODE: i32 = 124;
/// How many bytes at the start of a result are searched for a header in lines.
const HEADER_BYTES: usize = 400;
/// How many bytes at the end of a result in JSON are searched for its metadata, before the whole is parsed.
const METADATA_BYTES: usize = 160;
/// How many bytes at the start of a command's output are searched for the notice of a timeout.
pub(super) const TIMEOUT_NOTICE_BYTES: usize = 40;

/// Work that can outlast its call, by the id that Codex gave it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Job {
    Process(String),
    Cell(String),
}

#[derive(Default)]
pub(super) struct ResultHeader {
    pub exit_code: Option<i32>,
    pub wall_time: Option<Length>,
    /// The job as which the call's work goes on.
    pub running_job: Option<Job>,
    /// How a program ended: one of `PROGRAM_STATUSES`.
    pub program_status: Option<&'static str>,
    pub stopped: Option<Stop>,
}

impl ResultHeader {
    pub fn parse(result: &Text) -> Self {
        let start = result.start(HEADER_BYTES);
        if start.starts_with('{') {
            Self::from_json(result).unwrap_or_default()
        } else if start.starts_with("Command: ") {
            // The command is repeated whole, and may have lines of its own.
            let text = result.to_string();
            match text.split_once("\nChunk ID: ") {
                Some((_, after_command)) => Self::from_lines(after_command),
                None => Self::from_lines(&text),
            }
        } else if OPENINGS.iter().any(|opening| start.starts_with(opening)) {
            Self::from_lines(&start)
        } else {
            let is_aborted = start == "aborted" || start.starts_with("aborted by user");
            Self { stopped: is_aborted.then_some(Stop::Signal), ..Self::default() }
        }
    }

    fn from_json(result: &Text) -> Option<Self> {
        let raw = result.raw();
        let tail = &raw[raw.len().saturating_sub(METADATA_BYTES)..];
        let has_metadata = memchr::memmem::find(tail, b"exit_code").is_some();
        if !has_metadata {
            return None;
        }
        let skim = Skim::of(result)?;
        let metadata = skim.root().get("metadata");
        let exit_code = leading_number(metadata.get("exit_code").raw());
        let printed = skim.root().get("output").only(JsonKind::String).text().start(TIMEOUT_NOTICE_BYTES);
        Some(Self {
            exit_code,
            wall_time: metadata.get("duration_seconds").number().and_then(length_from_seconds),
            stopped: is_shell_timeout(exit_code, &printed).then_some(Stop::Timeout),
            ..Self::default()
        })
    }

    fn from_lines(text: &str) -> Self {
        let (header, printed) = text.split_once("\nOutput:").unwrap_or((text, ""));
        let after = |opening: &str| header.lines().find_map(|line| line.strip_prefix(opening));

        let exit_code = after("Exit code: ").or_else(|| after("Process exited with code "));
        let exit_code = exit_code.and_then(|code| leading_number(code.as_bytes()));
        let running_job = match after("Process running with session ID ") {
            Some(id) => Some(Job::Process(id.into())),
            None => after("Script running with cell ID ").map(|id| Job::Cell(id.into())),
        };
        let logged_status = after("Script ");
        let program_status = PROGRAM_STATUSES.into_iter().find(|status| logged_status == Some(status));
        let stopped = if is_shell_timeout(exit_code, printed) {
            Some(Stop::Timeout)
        } else if after("aborted by user").is_some() {
            Some(Stop::Signal)
        } else {
            None
        };
        let wall_time = after("Wall time").and_then(parse_wall_time);
        Self { exit_code, wall_time, running_job, program_status, stopped }
    }
}

/// Reads what follows `Wall time`, such as `: 1.5 seconds`.
fn parse_wall_time(text: &str) -> Option<Length> {
    let number = text.trim_start_matches([':', ' ']).split(' ').next()?;
    length_from_seconds(number.parse().ok()?)
}

fn length_from_seconds(seconds: f64) -> Option<Length> {
    Length::from_fractional_milliseconds(seconds * 1e3)
}

pub(super) fn is_shell_timeout(exit_code: Option<i32>, printed: &str) -> bool {
    exit_code == Some(TIMEOUT_EXIT_CODE) && printed.trim_start().starts_with("command timed out")
}
