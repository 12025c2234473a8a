//! Markdown as a tree of plain data. Markup stays text, a picture is only named, and only a web address is a link.

use super::payload::inert;
use pulldown_cmark::{Event, Options, Parser, Tag};

/// Longer text is shown plain.
pub const LARGEST_RENDERED: usize = 64 << 10;
/// What is nested deeper stands at this depth.
const DEEPEST: usize = 24;
/// Each becomes an element, and a page of thousands is slow.
const MOST_PIECES: usize = 4000;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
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
    Struck,
    Code,
    Link(String),
    Rule,
    /// Holds its children, and adds nothing.
    Plain,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    Group(Kind, Vec<Piece>),
}

fn is_web_address(address: &str) -> bool {
    ["http://", "https://"]
        .iter()
        .any(|scheme| address.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme)))
}

/// The group that a tag begins, and the text that ends it.
fn group_of(tag: Tag) -> (Kind, String) {
    let kind = match tag {
        Tag::Paragraph | Tag::HtmlBlock => Kind::Paragraph,
        Tag::Heading { .. } => Kind::Heading,
        Tag::BlockQuote(_) => Kind::Quote,
        Tag::CodeBlock(_) => Kind::CodeBlock,
        Tag::List(first) => Kind::List(first),
        Tag::Item => Kind::Item,
        Tag::Table(_) => Kind::Table,
        Tag::TableHead | Tag::TableRow => Kind::Row { is_head: tag == Tag::TableHead },
        Tag::TableCell => Kind::Cell,
        Tag::Emphasis => Kind::Emphasis,
        Tag::Strong => Kind::Strong,
        Tag::Strikethrough => Kind::Struck,
        Tag::Link { dest_url, .. } if is_web_address(&dest_url) => Kind::Link(dest_url.to_string()),
        Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
            return (Kind::Plain, inert(&format!(" ({dest_url})")));
        }
        _ => Kind::Plain,
    };
    (kind, String::new())
}

/// `None` if it is too large to render.
pub fn pieces(source: &str) -> Option<Vec<Piece>> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut open = Vec::new();
    let mut current = Vec::new();
    let mut flattened = 0;
    for (count, event) in
        Parser::new_ext(Some(source).filter(|source| source.len() <= LARGEST_RENDERED)?, options).enumerate()
    {
        match event {
            _ if count > 2 * MOST_PIECES => return None,
            Event::Start(_) if open.len() == DEEPEST => flattened += 1,
            Event::End(_) if flattened > 0 => flattened -= 1,
            Event::Start(tag) => open.push((group_of(tag), std::mem::take(&mut current))),
            Event::End(_) => {
                let ((kind, ending), siblings) = open.pop()?;
                current.extend((!ending.is_empty()).then_some(Piece::Text(ending)));
                let children = std::mem::replace(&mut current, siblings);
                current.push(Piece::Group(kind, children));
            }
            Event::Code(code) => current.push(Piece::Group(Kind::Code, vec![Piece::Text(inert(&code))])),
            Event::Rule => current.push(Piece::Group(Kind::Rule, Vec::new())),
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
fn add_text(pieces: &mut Vec<Piece>, text: &str) {
    match pieces.last_mut() {
        Some(Piece::Text(earlier)) => *earlier += &inert(text),
        _ => pieces.push(Piece::Text(inert(text))),
    }
}
