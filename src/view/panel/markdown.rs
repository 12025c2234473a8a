//! Markdown, built as nodes. Nothing of it is ever parsed as HTML or fetched.

use super::parts::remark;
use super::payload::PayloadView;
use crate::state::Screen;
use crate::view::controls::marked;
use leptos::prelude::*;
use sublane_core::derive::search::Needle;
use sublane_core::json::{Encoding, Text};
use sublane_core::phrase::Words;
use sublane_core::present::cell::Marked;
use sublane_core::present::markdown::{Kind, LARGEST_RENDERED, Piece, pieces};

/// A little past the limit, so that a longer text is still too long once it is cut between characters.
const MOST_BYTES_READ: usize = LARGEST_RENDERED + 8;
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
    let Some(pieces) = pieces(&text.start(MOST_BYTES_READ)) else {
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
fn piece_views(pieces: &[Piece], parent: Option<&Kind>, needle: Option<&Needle>) -> Vec<AnyView> {
    let piece_view = |piece: &Piece| match piece {
        Piece::Text(text) => marked(Marked::new(text, needle)).into_any(),
        Piece::Group(kind, children) => {
            let children = piece_views(children, Some(kind), needle);
            group_element(kind, parent, children)
        }
    };
    pieces.iter().map(piece_view).collect()
}

fn group_element(kind: &Kind, parent: Option<&Kind>, children: Vec<AnyView>) -> AnyView {
    let is_in_table_head = parent == Some(&Kind::Row { is_head: true });
    match kind {
        Kind::Paragraph => view! { <p>{children}</p> }.into_any(),
        // The log's headings are no part of the page's outline.
        Kind::Heading => view! { <p class="sl-prose-heading">{children}</p> }.into_any(),
        Kind::Quote => view! { <blockquote>{children}</blockquote> }.into_any(),
        Kind::CodeBlock => view! { <pre class="sl-value">{children}</pre> }.into_any(),
        Kind::List(None) => view! { <ul>{children}</ul> }.into_any(),
        Kind::List(Some(first)) => view! { <ol start=*first>{children}</ol> }.into_any(),
        Kind::Item => view! { <li>{children}</li> }.into_any(),
        Kind::Table => view! { <table><tbody>{children}</tbody></table> }.into_any(),
        Kind::Row { .. } => view! { <tr>{children}</tr> }.into_any(),
        Kind::Cell if is_in_table_head && !children.is_empty() => view! { <th scope="col">{children}</th> }.into_any(),
        Kind::Cell => view! { <td>{children}</td> }.into_any(),
        Kind::Emphasis => view! { <em>{children}</em> }.into_any(),
        Kind::Strong => view! { <strong>{children}</strong> }.into_any(),
        Kind::Struck => view! { <s>{children}</s> }.into_any(),
        Kind::Code => view! { <code>{children}</code> }.into_any(),
        Kind::Link(address) => view! {
            <a href=address.clone() title=address.clone() target="_blank" rel="noopener noreferrer">{children}</a>
        }
        .into_any(),
        Kind::Rule => view! { <hr /> }.into_any(),
        Kind::Plain => children.into_any(),
    }
}
