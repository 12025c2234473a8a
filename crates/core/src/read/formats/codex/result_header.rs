//! What Codex itself says at the head of a call's result. What a command printed is never taken for that.

use crate::json::{Kind, Skim, Text};
use crate::read::fields::leading_number;
use crate::snapshot::{Length, Stop};

const HEADINGS: [&str; 6] = ["Command: ", "Chunk ID: ", "Wall time", "Exit code: ", "Process ", "Script "];
/// What the shell tool exits with when its time runs out.
const TIMED_OUT: i32 = 124;

/// Work that can outlast its call, by the id that Codex gave it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Job {
    Process(String),
    Cell(String),
}

#[derive(Default)]
pub(super) struct Output {
    pub exit_code: Option<i32>,
    pub wall_time: Option<Length>,
    pub goes_on_as: Option<Job>,
    /// How a program ended: `completed`, `failed` or `terminated`.
    pub script: Option<&'static str>,
    pub stopped: Option<Stop>,
}

fn seconds(seconds: f64) -> Option<Length> {
    Length::from_fractional_milliseconds(seconds * 1e3)
}

impl Output {
    pub fn of(result: &Text) -> Self {
        let start = result.start(400);
        if start.starts_with('{') {
            Self::of_json(result).unwrap_or_default()
        } else if start.starts_with("Command: ") {
            // The command is repeated whole, and may have lines of its own.
            let text = result.to_string();
            Self::of_lines(text.split_once("\nChunk ID: ").map_or(&text, |(_, rest)| rest))
        } else if HEADINGS.iter().any(|heading| start.starts_with(heading)) {
            Self::of_lines(&start)
        } else {
            let is_aborted = start == "aborted" || start.starts_with("aborted by user");
            Self { stopped: is_aborted.then_some(Stop::Signal), ..Self::default() }
        }
    }

    fn of_json(result: &Text) -> Option<Self> {
        let raw = result.raw();
        memchr::memmem::find(&raw[raw.len().saturating_sub(160)..], b"exit_code")?;
        let skim = Skim::of(result)?;
        let metadata = skim.root().get("metadata");
        let printed = skim.root().get("output").only(Kind::String);
        let exit_code = leading_number(metadata.get("exit_code").raw());
        Some(Self {
            exit_code,
            wall_time: metadata.get("duration_seconds").number().and_then(seconds),
            stopped: timeout(exit_code, &printed.text().start(40)),
            ..Self::default()
        })
    }

    fn of_lines(text: &str) -> Self {
        let (head, printed) = text.split_once("\nOutput:").unwrap_or((text, ""));
        let after = |marker: &str| head.lines().find_map(|line| line.strip_prefix(marker));
        let exit_code = after("Exit code: ").or_else(|| after("Process exited with code "));
        let exit_code = exit_code.and_then(|code| leading_number(code.as_bytes()));
        let process = after("Process running with session ID ").map(|id| Job::Process(id.into()));
        let wall_time = after("Wall time").and_then(|rest| rest.trim_start_matches([':', ' ']).split(' ').next());
        Self {
            exit_code,
            wall_time: wall_time.and_then(|number| seconds(number.parse().ok()?)),
            goes_on_as: process.or_else(|| after("Script running with cell ID ").map(|id| Job::Cell(id.into()))),
            script: ["completed", "failed", "terminated"].into_iter().find(|word| after("Script ") == Some(word)),
            stopped: timeout(exit_code, printed).or(after("aborted by user").map(|_| Stop::Signal)),
        }
    }
}

pub(super) fn timeout(exit_code: Option<i32>, printed: &str) -> Option<Stop> {
    (exit_code == Some(TIMED_OUT) && printed.trim_start().starts_with("command timed out")).then_some(Stop::Timeout)
}
