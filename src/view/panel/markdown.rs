//! Markdown, built as nodes. Nothing of it is ever parsed as HTML or fetched.

use super::parts::remark;
use super::payload::PayloadView;
use crate::state::Screen;
use crate::view::controls::marked_text;
use leptos::prelude::*;
use sublane_core::derive::search::Needle;
use sublane_core::json::{Encoding, Text};
use sublane_core::phrase::Words;
use sublane_core::present::cell::MarkedText;
use sublane_core::present::markdown::{MAX_MARKDOWN_BYTES, MarkdownKind, MarkdownPiece, parse_markdown};

/// A little past the limit, so that a longer text is still too long once it is cut between characters.
const MOST_BYTES_READ: usize = MAX_MARKDOWN_BYTES + 8;
const TOO_LONG_TO_RENDER: Words = Words(
    "This is too long to render as Markdown, so it is shown plain.",
    "内容过长，无法按 Markdown 渲染，以纯文本显示。",
);

#[component]
pub(super) fn Prose(text: Text) -> impl IntoView {
    let screen = Screen::current();
    if text.encoding == Encoding::Json {
        return view! { <PayloadView text is_raw=false /> }.into_any();
    }
    let Some(pieces) = parse_markdown(&text.start(MOST_BYTES_READ)) else {
        return view! {
            {remark(screen.say(TOO_LONG_TO_RENDER).into())}
            <PayloadView text is_raw=true />
        }
        .into_any();
    };
    let contents = move || {
        let needle = Needle::new(&screen.view.query.read());
        piece_views(&pieces, None, needle.as_ref())
    };
    view! { <div class="sl-prose">{contents}</div> }.into_any()
}

/// The tree's depth has a limit, so this function may call itself.
fn piece_views(pieces: &[MarkdownPiece], parent: Option<&MarkdownKind>, needle: Option<&Needle>) -> Vec<AnyView> {
    let piece_view = |piece: &MarkdownPiece| match piece {
        MarkdownPiece::Text(text) => marked_text(MarkedText::new(text, needle)).into_any(),
        MarkdownPiece::Group(kind, children) => {
            let children = piece_views(children, Some(kind), needle);
            group_element(kind, parent, children)
        }
    };
    pieces.iter().map(piece_view).collect()
}

fn group_element(kind: &MarkdownKind, parent: Option<&MarkdownKind>, children: Vec<AnyView>) -> AnyView {
    let is_in_table_head = parent == Some(&MarkdownKind::Row { is_head: true });
    match kind {
        MarkdownKind::Paragraph => view! { <p>{children}</p> }.into_any(),
        // The log's headings are no part of the page's outline.
        MarkdownKind::Heading => view! { <p class="sl-prose-heading">{children}</p> }.into_any(),
        MarkdownKind::Quote => view! { <blockquote>{children}</blockquote> }.into_any(),
        MarkdownKind::CodeBlock => view! { <pre class="sl-value">{children}</pre> }.into_any(),
        MarkdownKind::List(None) => view! { <ul>{children}</ul> }.into_any(),
        MarkdownKind::List(Some(first)) => view! { <ol start=*first>{children}</ol> }.into_any(),
        MarkdownKind::Item => view! { <li>{children}</li> }.into_any(),
        MarkdownKind::Table => view! { <table><tbody>{children}</tbody></table> }.into_any(),
        MarkdownKind::Row { .. } => view! { <tr>{children}</tr> }.into_any(),
        MarkdownKind::Cell if is_in_table_head && !children.is_empty() => {
            view! { <th scope="col">{children}</th> }.into_any()
        }
        MarkdownKind::Cell => view! { <td>{children}</td> }.into_any(),
        MarkdownKind::Emphasis => view! { <em>{children}</em> }.into_any(),
        MarkdownKind::Strong => view! { <strong>{children}</strong> }.into_any(),
        MarkdownKind::Strikethrough => view! { <s>{children}</s> }.into_any(),
        MarkdownKind::Code => view! { <code>{children}</code> }.into_any(),
        MarkdownKind::Link(address) => view! {
            <a href=address.clone() title=address.clone() target="_blank" rel="noopener noreferrer">{children}</a>
        }
        .into_any(),
        MarkdownKind::Rule => view! { <hr /> }.into_any(),
        MarkdownKind::Plain => children.into_any(),
    }
}
