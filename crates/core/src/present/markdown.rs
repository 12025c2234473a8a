//! Markdown as a tree of plain data. Markup stays text, a picture is only named, and only a web address is a link.

use super::payload::escape_controls;
use pulldown_cmark::{Event, Options, Parser, Tag};

/// Longer text is shown plain.
pub const MAX_MARKDOWN_BYTES: usize = 64 << 10;
/// Groups that are nested deeper are flattened to this depth.
const MAX_DEPTH: usize = 24;
/// Each piece becomes an element, and a page of thousands is slow.
const MAX_PIECES: usize = 4000;
/// A group takes two events: its start and its end.
const MAX_EVENTS: usize = 2 * MAX_PIECES;

/// What a group of pieces is drawn as.
#[derive(Clone, Debug, PartialEq)]
pub enum MarkdownKind {
    Paragraph,
    Heading,
    Quote,
    CodeBlock,
    /// With its first number, if it is numbered.
    List(Option<u64>),
    Item,
    Table,
    Row {
        is_head: bool,
    },
    Cell,
    Emphasis,
    Strong,
    Strikethrough,
    Code,
    Link(String),
    Rule,
    /// Holds its children, and adds nothing.
    Plain,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MarkdownPiece {
    Text(String),
    Group(MarkdownKind, Vec<MarkdownPiece>),
}

fn is_web_address(address: &str) -> bool {
    let has_scheme = |scheme: &str| address.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    has_scheme("http://") || has_scheme("https://")
}

/// A group whose end has not been reached yet.
struct OpenGroup {
    kind: MarkdownKind,
    /// Text to add after its children: the address of a picture, or of a link that cannot be followed.
    suffix: Option<String>,
    /// The pieces that come before it in its parent.
    earlier_siblings: Vec<MarkdownPiece>,
}

fn open_group(tag: Tag, earlier_siblings: Vec<MarkdownPiece>) -> OpenGroup {
    let mut suffix = None;
    let kind = match tag {
        Tag::Paragraph | Tag::HtmlBlock => MarkdownKind::Paragraph,
        Tag::Heading { .. } => MarkdownKind::Heading,
        Tag::BlockQuote(_) => MarkdownKind::Quote,
        Tag::CodeBlock(_) => MarkdownKind::CodeBlock,
        Tag::List(first) => MarkdownKind::List(first),
        Tag::Item => MarkdownKind::Item,
        Tag::Table(_) => MarkdownKind::Table,
        Tag::TableHead => MarkdownKind::Row { is_head: true },
        Tag::TableRow => MarkdownKind::Row { is_head: false },
        Tag::TableCell => MarkdownKind::Cell,
        Tag::Emphasis => MarkdownKind::Emphasis,
        Tag::Strong => MarkdownKind::Strong,
        Tag::Strikethrough => MarkdownKind::Strikethrough,
        Tag::Link { dest_url, .. } if is_web_address(&dest_url) => MarkdownKind::Link(dest_url.to_string()),
        Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
            suffix = Some(escape_controls(&format!(" ({dest_url})")));
            MarkdownKind::Plain
        }
        _ => MarkdownKind::Plain,
    };
    OpenGroup { kind, suffix, earlier_siblings }
}

/// `None` if the source is too large to render.
pub fn parse_markdown(source: &str) -> Option<Vec<MarkdownPiece>> {
    if source.len() > MAX_MARKDOWN_BYTES {
        return None;
    }
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut open_groups = Vec::new();
    let mut current = Vec::new();
    let mut flattened_groups = 0;
    for (index, event) in Parser::new_ext(source, options).enumerate() {
        if index > MAX_EVENTS {
            return None;
        }
        match event {
            Event::Start(_) if open_groups.len() == MAX_DEPTH => flattened_groups += 1,
            Event::End(_) if flattened_groups > 0 => flattened_groups -= 1,
            Event::Start(tag) => {
                let earlier_siblings = std::mem::take(&mut current);
                open_groups.push(open_group(tag, earlier_siblings));
            }
            Event::End(_) => {
                let group = open_groups.pop()?;
                if let Some(suffix) = group.suffix {
                    current.push(MarkdownPiece::Text(suffix));
                }
                let children = std::mem::replace(&mut current, group.earlier_siblings);
                current.push(MarkdownPiece::Group(group.kind, children));
            }
            Event::Code(code) => current
                .push(MarkdownPiece::Group(MarkdownKind::Code, vec![MarkdownPiece::Text(escape_controls(&code))])),
            Event::Rule => current.push(MarkdownPiece::Group(MarkdownKind::Rule, Vec::new())),
            Event::SoftBreak | Event::HardBreak => add_text(&mut current, "\n"),
            Event::TaskListMarker(is_done) => add_text(&mut current, if is_done { "☑ " } else { "☐ " }),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => add_text(&mut current, &text),
            Event::InlineMath(text) | Event::DisplayMath(text) | Event::FootnoteReference(text) => {
                add_text(&mut current, &text)
            }
        }
    }
    Some(current)
}

/// Neighbouring texts are joined, so that a search finds what spans them.
fn add_text(pieces: &mut Vec<MarkdownPiece>, text: &str) {
    match pieces.last_mut() {
        Some(MarkdownPiece::Text(earlier)) => *earlier += &escape_controls(text),
        _ => pieces.push(MarkdownPiece::Text(escape_controls(text))),
    }
}
