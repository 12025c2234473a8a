//! Markdown, built as nodes. Nothing of it is ever parsed as HTML or fetched.

use super::parts::remark;
use super::payload::Payload;
use crate::state::Screen;
use crate::view::controls::marked;
use leptos::prelude::*;
use sublane_core::derive::search::Needle;
use sublane_core::json::{Encoding, Text};
use sublane_core::phrase::Words;
use sublane_core::present::cell::Marked;
use sublane_core::present::markdown::{Kind, LARGEST_RENDERED, Piece, pieces};

#[component]
pub(super) fn Prose(text: Text) -> impl IntoView {
    let screen = Screen::current();
    if text.encoding == Encoding::Json {
        return view! { <Payload text is_raw=false /> }.into_any();
    }
    match pieces(&text.start(LARGEST_RENDERED + 8)) {
        Some(pieces) => {
            view! { <div class="sl-prose">{move || nodes(&pieces, Needle::new(&screen.view.query.read()).as_ref(), false)}</div> }.into_any()
        }
        None => {
            let why = Words("This is too long to render as Markdown, so it is shown plain.", "内容过长，无法按 Markdown 渲染，以纯文本显示。");
            view! { {remark(screen.say(why).into())} <Payload text is_raw=true /> }.into_any()
        }
    }
}

/// The tree's depth has a limit, so this may call itself.
fn nodes(pieces: &[Piece], needle: Option<&Needle>, is_in_head: bool) -> Vec<AnyView> {
    let node = |piece: &Piece| {
        let (kind, inside) = match piece {
            Piece::Text(text) => return marked(Marked::new(text, needle)).into_any(),
            Piece::Group(kind, children) => (kind, nodes(children, needle, *kind == Kind::Row { is_head: true })),
        };
        match kind {
            Kind::Paragraph => view! { <p>{inside}</p> }.into_any(),
            // The log's headings are no part of the page's outline.
            Kind::Heading => view! { <p class="sl-prose-heading">{inside}</p> }.into_any(),
            Kind::Quote => view! { <blockquote>{inside}</blockquote> }.into_any(),
            Kind::CodeBlock => view! { <pre class="sl-value">{inside}</pre> }.into_any(),
            Kind::List(None) => view! { <ul>{inside}</ul> }.into_any(),
            Kind::List(Some(first)) => view! { <ol start=*first>{inside}</ol> }.into_any(),
            Kind::Item => view! { <li>{inside}</li> }.into_any(),
            Kind::Table => view! { <table><tbody>{inside}</tbody></table> }.into_any(),
            Kind::Row { .. } => view! { <tr>{inside}</tr> }.into_any(),
            Kind::Cell if is_in_head && !inside.is_empty() => view! { <th scope="col">{inside}</th> }.into_any(),
            Kind::Cell => view! { <td>{inside}</td> }.into_any(),
            Kind::Emphasis => view! { <em>{inside}</em> }.into_any(),
            Kind::Strong => view! { <strong>{inside}</strong> }.into_any(),
            Kind::Struck => view! { <s>{inside}</s> }.into_any(),
            Kind::Code => view! { <code>{inside}</code> }.into_any(),
            Kind::Link(address) => {
                view! { <a href=address.clone() title=address.clone() target="_blank" rel="noopener noreferrer">{inside}</a> }.into_any()
            }
            Kind::Rule => view! { <hr /> }.into_any(),
            Kind::Plain => inside.into_any(),
        }
    };
    pieces.iter().map(node).collect()
}
