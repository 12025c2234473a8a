//! Text or code of any length. A long one shows its start and offers the rest.

use super::parts::ShowMore;
use crate::state::Screen;
use crate::view::controls::marked_text;
use leptos::prelude::*;
use sublane_core::derive::search::Needle;
use sublane_core::json::Text;
use sublane_core::phrase::{Language, group_digits, say};
use sublane_core::present::cell::MarkedText;
use sublane_core::present::highlight::{SyntaxClass, lines};
use sublane_core::present::payload::escape_controls;

/// How much of a text is shown at first, as a rule.
pub(super) const FIRST_BYTES: usize = 4000;
const LONGEST_CHARACTER_BYTES: usize = 4;

#[component]
pub(super) fn LongText(text: Text, first_bytes: usize, #[prop(optional)] is_code: bool) -> impl IntoView {
    let screen = Screen::current();
    let limit = RwSignal::new(first_bytes);
    move || {
        let start = text.start(limit.get());
        let needle = Needle::new(&screen.view.query.read());
        let has_more = text.start(limit.get() + LONGEST_CHARACTER_BYTES).len() > start.len();
        let offer = has_more.then(|| offer_of_more(limit, start.len(), text.raw().len(), screen.language.get()));
        let contents = if is_code {
            highlighted_lines(&escape_controls(&start), needle.as_ref()).into_any()
        } else {
            marked_text(MarkedText::new(&escape_controls(&start), needle.as_ref())).into_any()
        };
        (contents, offer)
    }
}

fn offer_of_more(limit: RwSignal<usize>, shown_bytes: usize, all_bytes: usize, language: Language) -> impl IntoView {
    let shown = group_digits(shown_bytes as u64);
    let all = group_digits(all_bytes as u64);
    let size = say!(language, "{shown} of about {all} bytes", "已显示 {shown} 字节，共约 {all} 字节");
    view! {
        "…"
        <div class="sl-more">
            <ShowMore limit factor=16 />
            <span class="sl-aside">{size}</span>
        </div>
    }
}

/// A program's lines, with their syntax coloured. The styles number them.
pub(super) fn highlighted_lines(source: &str, needle: Option<&Needle>) -> Vec<impl IntoView + use<>> {
    lines(source).into_iter().map(|tokens| highlighted_line(&tokens, needle)).collect()
}

fn highlighted_line(tokens: &[(SyntaxClass, &str)], needle: Option<&Needle>) -> impl IntoView + use<> {
    let spans = tokens.iter().map(|(token, text)| {
        let text = marked_text(MarkedText::new(text, needle));
        view! { <span class=class_of(*token)>{text}</span> }
    });
    view! { <div class="sl-line">{spans.collect_view()}</div> }
}

fn class_of(token: SyntaxClass) -> Option<&'static str> {
    match token {
        SyntaxClass::Plain => None,
        SyntaxClass::Comment => Some("sl-comment"),
        SyntaxClass::String => Some("sl-string"),
        SyntaxClass::Number => Some("sl-literal"),
        SyntaxClass::Keyword => Some("sl-keyword"),
        SyntaxClass::Function => Some("sl-function"),
    }
}
