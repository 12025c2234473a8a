//! The kinds of row.

use crate::derive::{Run, Shape};
use crate::phrase::Language;
use crate::snapshot::{Body, NodeId, Role};
use serde::{Deserialize, Serialize};

/// What a row is, headers and notes included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RowKind {
    Turn,
    /// The header of a step, of a prompt, or of a child session's turn.
    Group,
    User,
    Message,
    Tool,
    SubCall,
    /// A child session.
    Child,
    Request,
    #[default]
    Note,
}

/// What a numbered row is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum CellKind {
    /// What a person wrote.
    User,
    /// What the model wrote.
    Message,
    /// A call that the model made.
    Tool,
    /// A call that another call made.
    Subtool,
}

impl RowKind {
    pub fn of(run: Run, id: NodeId) -> Self {
        match &run.node(id).body {
            Body::Turn { .. } if run.outline()[id].session.is_none() => Self::Turn,
            Body::Session(_) => Self::Child,
            Body::Turn { .. } | Body::Step { .. } | Body::Prompt => Self::Group,
            Body::Message(message) if message.role == Role::User => Self::User,
            Body::Message(_) => Self::Message,
            Body::Call(_) if run.outline()[id].shape.has(Shape::SUB_CALL) => Self::SubCall,
            Body::Call(_) => Self::Tool,
            Body::Request(_) => Self::Request,
            Body::Note(_) => Self::Note,
        }
    }

    /// `None` for a row that has no number.
    pub fn cell(self) -> Option<CellKind> {
        match self {
            Self::User => Some(CellKind::User),
            Self::Message => Some(CellKind::Message),
            Self::Tool => Some(CellKind::Tool),
            Self::SubCall => Some(CellKind::Subtool),
            _ => None,
        }
    }

    pub fn tag(self, language: Language) -> &'static str {
        match self {
            Self::User => language.pick("User", "用户"),
            Self::Message => language.pick("Message", "消息"),
            Self::Tool => language.pick("Tool", "工具"),
            Self::SubCall => language.pick("Sub", "子调用"),
            _ => "",
        }
    }
}
