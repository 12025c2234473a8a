//! A call of a tool, with its result.

use super::{Billing, Instant, Length, Span, Usage};
use crate::json::Text;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What a call is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    #[default]
    Tool,
    /// Runs a program that dispatches sub-calls.
    Program,
    /// Waits on a person.
    Question,
    /// Starts one subagent or several.
    Subagent,
    /// Waits for background work.
    Wait,
    /// A traced span that is no tool. Its name is text of the log, such as a query or an address.
    Operation,
}

#[derive(Clone, Debug, Default)]
pub struct Call {
    /// `None` when only the result is in the log.
    pub name: Option<Arc<str>>,
    pub id: Text,
    pub arguments: Text,
    /// The result's first part. Nearly every result has just one.
    pub result: Text,
    pub is_error: bool,
    pub purpose: Purpose,
    pub details: Option<Box<CallDetails>>,
}

/// What few calls have, kept apart so that a million calls stay small.
#[derive(Clone, Debug, Default)]
pub struct CallDetails {
    pub more_results: Vec<Text>,
    /// What pruning later put in the result's place.
    pub replacement: Vec<Text>,
    /// A traced span's attributes.
    pub attributes: Text,
    pub error_name: Text,
    pub error_code: Text,
    /// What the agent tells a person of the error.
    pub error_reason: Text,
    /// The log's own account of what the call changed in files, as JSON.
    pub changes: Text,
    pub stopped: Option<Stop>,
    pub background: Option<Background>,
    /// How many subagents the log says that the call started.
    pub children_named: u32,
    /// The result was first saved to a file, so the call settled late and out of turn.
    pub settles_late: bool,
    /// How long hooks ran between the previous call's settle and this call's.
    pub hooks: Length,
    /// Kept only when it is not zero.
    pub exit_code: Option<i32>,
    /// The span that the log gave, when the node's own was timed as the call really ran.
    pub logged: Option<Span>,
    /// Where the node's own span came from, if `logged` is set.
    pub retiming: Retiming,
    /// How long the tool said it took.
    pub reported: Option<Length>,
    /// No field names the parent: it was worked out from order or wording.
    pub parent_inferred: bool,
    /// For a model request that was traced inside a tool.
    pub usage: Option<Usage>,
    pub model: Text,
    pub billing: Billing,
}

/// How a call got a more exact span than the one between its own two lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Retiming {
    /// The dsh plugin saw the call run.
    #[default]
    Plugin,
    /// The agent sent its own times to `sublane record`.
    Recorder,
    /// Other lines of the log stamp the call more closely.
    Stamps,
    /// The log gives the call's length, and not when it began.
    Length,
}

/// What ended a command before it had finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Stop {
    /// Its time ran out.
    Timeout,
    /// It was killed.
    Signal,
}

/// Work that goes on after its call has returned. It runs from the call's start to the notice of its end, so its length
/// is an upper bound.
#[derive(Clone, Debug)]
pub struct Background {
    pub span: Span,
    /// How the work ended, in the log's word.
    pub outcome: Text,
    pub failed: bool,
}

/// What a log says of the end of a call's background work.
pub struct BackgroundEnding {
    pub time: Option<Instant>,
    /// How the work ended, in the log's word.
    pub outcome: Text,
    pub failed: bool,
}

impl Call {
    pub fn details_mut(&mut self) -> &mut CallDetails {
        self.details.get_or_insert_default()
    }

    pub fn results(&self) -> impl Iterator<Item = &Text> + Clone {
        let more = self.details.iter().flat_map(|details| &details.more_results);
        std::iter::once(&self.result).chain(more).filter(|part| !part.is_empty())
    }

    pub fn set_results(&mut self, mut parts: impl Iterator<Item = Text>) {
        self.result = parts.next().unwrap_or_default();
        for part in parts {
            self.details_mut().more_results.push(part);
        }
    }

    pub fn exit_code(&self) -> Option<i32> {
        self.details.as_ref()?.exit_code
    }

    pub fn set_exit_code(&mut self, code: Option<i32>) {
        if let Some(code) = code
            && code != 0
        {
            self.details_mut().exit_code = Some(code);
        }
    }
}
