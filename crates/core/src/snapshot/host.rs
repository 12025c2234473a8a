//! A run as a host holds it. Times are epoch milliseconds. Each type is written and read by serde in the shape that
//! the element's `snapshot` takes.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Keep one in a signal, and give that to `Session::from_signal`.
///
/// Entries are shared, so a clone is cheap. Change one with [`Arc::make_mut`], or put another in its place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HostSnapshot {
    /// What is finished, in order.
    pub nodes: Vec<Arc<Node>>,
    /// The reply that is streaming now.
    pub partial: Option<Reply>,
    /// The model's own calls that have no result yet.
    pub running_calls: Vec<Arc<RunningCall>>,
    /// From a parent's call id to its sub-calls, in the order in which they started.
    pub code_dispatches: BTreeMap<String, Vec<Arc<SubCall>>>,
    /// The run is live, so running lanes grow and the view follows the end.
    pub running: bool,
    /// Older history exists.
    pub has_more: bool,
}

/// Declares structs whose every field may be left out.
macro_rules! entries {
    ($($item:item)+) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        #[non_exhaustive]
        $item
    )+};
}

/// Something that is finished.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Node {
    /// What a person wrote to begin a turn.
    User(Message),
    /// What a person wrote in mid-turn.
    Steering(Message),
    /// What was put in the prompt on a person's behalf.
    Context(Message),
    /// The model's reply.
    Assistant(Reply),
    /// The end of a call that the model made.
    ToolResult(ToolResult),
    /// Any other node, as JSON.
    #[serde(untagged)]
    Other(Value),
}

/// A call that another call made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
pub enum SubCall {
    /// The call has ended.
    #[serde(rename = "tool-result")]
    Settled(ToolResult),
    /// The call has started.
    #[serde(untagged)]
    Running(RunningCall),
}

/// A piece of a reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Block {
    /// Words for the person.
    Text {
        /// The words.
        text: String,
    },
    /// The model's reasoning.
    Reasoning {
        /// The words.
        text: String,
    },
    /// A call that the model asks for.
    ToolCall {
        /// The id by which the call's result and its sub-calls name it.
        call_id: String,
        /// The tool.
        name: String,
        /// The arguments, as the model wrote them.
        args_raw: String,
    },
    /// Any other block, as JSON.
    #[serde(untagged)]
    Other(Value),
}

/// A piece of a message or of a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Content {
    /// Words.
    Text {
        /// The words.
        text: String,
    },
    /// Anything else, such as a picture, as JSON.
    #[serde(untagged)]
    Other(Value),
}

entries! {
    /// A message to the model.
    pub struct Message {
        /// The message's position among the session's events. With it, the row keeps its identity when older history
        /// is added.
        pub seq: Option<f64>,
        /// When the message was written.
        pub time: Option<f64>,
        /// The turn that the message steers.
        pub turn: Option<u32>,
        /// What the message says.
        pub content: Vec<Content>,
    }

    /// A reply of the model.
    pub struct Reply {
        /// When the reply ended.
        pub time: Option<f64>,
        /// The reply's turn, from 1.
        pub turn: Option<u32>,
        /// The reply's step in the turn, from 1.
        pub step: Option<u32>,
        /// What the reply says and asks for.
        pub blocks: Vec<Block>,
        /// The tokens of the reply's request.
        pub usage: Option<Usage>,
    }

    /// A request's tokens.
    pub struct Usage {
        /// Without the cached input.
        pub input_tokens: u64,
        /// Input that was read from the cache.
        pub cache_read_tokens: u64,
        /// Input that was written to the cache.
        pub cache_write_tokens: u64,
        /// With the reasoning.
        pub output_tokens: u64,
        /// The part of the output that was reasoning.
        pub reasoning_tokens: u64,
    }

    /// A call that has started.
    pub struct RunningCall {
        /// The id by which the call's result and its sub-calls name it.
        pub call_id: String,
        /// The tool.
        pub name: String,
        /// The arguments, as written.
        pub args_raw: String,
        /// For a call of the model's own, its turn.
        pub turn: Option<u32>,
        /// For a call of the model's own, its step.
        pub step: Option<u32>,
        /// When the call started.
        pub time: Option<f64>,
        /// The call's sub-calls, for a host that nests them in place of using `code_dispatches`.
        pub sub_calls: Vec<SubCall>,
    }

    /// A call that has ended.
    pub struct ToolResult {
        /// The id of the call.
        pub call_id: String,
        /// What was called, if that is known.
        pub call: Option<Called>,
        /// When the call started, if that was seen.
        pub call_time: Option<f64>,
        /// When the call ended.
        pub time: Option<f64>,
        /// What the call gave back.
        pub content: Vec<Content>,
        /// The call failed.
        pub is_error: bool,
        /// How the call failed.
        pub error: Option<Failure>,
        /// The call's sub-calls, for a host that nests them in place of using `code_dispatches`.
        pub sub_calls: Vec<SubCall>,
    }

    /// A tool and its arguments.
    pub struct Called {
        /// The tool.
        pub name: String,
        /// The arguments, as written.
        pub args_raw: String,
    }

    /// How a call failed.
    pub struct Failure {
        /// The error's class.
        pub name: Option<String>,
        /// The error's code.
        pub code: Option<String>,
    }
}

impl Message {
    /// A message of plain text.
    pub fn new(time: f64, text: impl Into<String>) -> Self {
        Self { time: Some(time), content: vec![Content::Text { text: text.into() }], ..Self::default() }
    }
}

impl Reply {
    /// A reply that ended at `time`.
    pub fn new(time: f64, turn: u32, step: u32, blocks: Vec<Block>) -> Self {
        Self { time: Some(time), turn: Some(turn), step: Some(step), blocks, ..Self::default() }
    }
}

impl RunningCall {
    /// A call that started at `time`.
    pub fn new(time: f64, call_id: impl Into<String>, name: impl Into<String>, args_raw: impl Into<String>) -> Self {
        Self {
            time: Some(time),
            call_id: call_id.into(),
            name: name.into(),
            args_raw: args_raw.into(),
            ..Self::default()
        }
    }

    /// The block by which a reply asks for this call.
    pub fn block(&self) -> Block {
        Block::ToolCall { call_id: self.call_id.clone(), name: self.name.clone(), args_raw: self.args_raw.clone() }
    }

    /// This call's result, if it ended at `time` and gave back this text.
    pub fn result(&self, time: f64, text: impl Into<String>) -> ToolResult {
        ToolResult {
            call_id: self.call_id.clone(),
            call: Some(Called { name: self.name.clone(), args_raw: self.args_raw.clone() }),
            call_time: self.time,
            time: Some(time),
            content: vec![Content::Text { text: text.into() }],
            sub_calls: self.sub_calls.clone(),
            ..ToolResult::default()
        }
    }
}
