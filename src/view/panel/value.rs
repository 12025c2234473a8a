//! Payloads in the inspector: text, folded JSON, programs and pictures. A long one shows its start and offers the rest.

use super::remark;
use crate::derive::details::looks_like_json;
use crate::derive::highlight::{Token, tokens};
use crate::derive::payload::{inert, is_picture, raster_picture};
use crate::json::{Kind, Skim, Text, Value};
use crate::phrase::{counted, grouped, say};
use crate::view::Session;
use crate::view::cell::{hits, marked, span};
use crate::view::controls::{all, button, dynamic, group, when};
use crate::view::dom::element;
use crate::view::reactive::{Derived, State};
use leptos::html::Canvas;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, CanvasRenderingContext2d, ImageBitmap};

const FIRST_BYTES: usize = 4000;
/// For a string inside JSON.
const FIRST_MEMBER_BYTES: usize = 240;
const FIRST_MEMBERS: usize = 40;
/// Larger JSON is shown raw, and larger programs uncoloured, so that selecting a row stays quick.
const LARGEST_FOLDED: usize = 2 << 20;
const MOST_COLOURED: usize = 800;

pub(super) fn value(session: Session, text: Text, is_raw: bool) -> AnyView {
    if let Some(bytes) = (!is_raw).then(|| raster_picture(&text)).flatten() {
        return picture(session, &bytes);
    }
    let note = (!is_raw && is_picture(&text)).then(|| {
        remark(
            session
                .pick(
                    "This picture is not shown: only raster bytes inside the log are.",
                    "此图片未显示：只显示日志中内嵌的位图数据。",
                )
                .into(),
        )
    });
    let skim =
        (!is_raw && text.raw().len() <= LARGEST_FOLDED && looks_like_json(&text)).then(|| Skim::of(&text)).flatten();
    let shown = match skim.filter(|skim| has_members(skim.root())) {
        Some(skim) => members(session, skim.root().json(), 0),
        None => long_text(session, text, FIRST_BYTES, with_hits),
    };
    all![note, group("sl-value", vec![shown])]
}

pub(super) fn program(session: Session, source: Text) -> AnyView {
    group("sl-value sl-program", vec![long_text(session, source, FIRST_BYTES, coloured)])
}

fn with_hits(session: Session, text: &str) -> AnyView {
    marked(text, &hits(session.search.read_untracked().needle(), text))
}

fn coloured(session: Session, source: &str) -> AnyView {
    let (mut pieces, mut shown) = (Vec::new(), 0);
    for (token, piece) in tokens(source).into_iter().take(MOST_COLOURED) {
        let class = ["", "sl-comment", "sl-string", "sl-literal", "sl-keyword", "sl-function"][token as usize];
        let text = with_hits(session, piece);
        pieces.push(if token == Token::Plain { text } else { element("span", class).child(text).into_any() });
        shown += piece.len();
    }
    all![pieces, with_hits(session, &source[shown..])]
}

fn long_text(session: Session, text: Text, first: usize, draw: fn(Session, &str) -> AnyView) -> AnyView {
    let (limit, query) =
        (State::new(first), Derived::new(move |_| session.search.read().needle().map(|needle| needle.text().to_vec())));
    dynamic(move || {
        query.track();
        let start = text.start(limit.get());
        let rest = (text.start(limit.get() + 4).len() > start.len()).then(|| {
            let (shown, all) = (grouped(start.len() as u64), grouped(text.raw().len() as u64));
            let size = span(
                "sl-aside",
                say!(session.language(), "{shown} of about {all} bytes", "已显示 {shown} 字节，共约 {all} 字节"),
            );
            let more = show_more(session, limit, 16);
            ("…", group("sl-more", vec![more, size]))
        });
        Some(all![draw(session, &inert(&start)), rest])
    })
}

/// The button may go when it is pressed, so the panel takes the focus.
fn show_more(session: Session, limit: State<usize>, factor: usize) -> AnyView {
    button(session, "Show more", "显示更多").class("sl-link").on(move || {
        limit.update(|limit| *limit = limit.saturating_mul(factor).min(1 << 30));
        session.focus(".sl-panel-body");
    })
}

fn all_members(value: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    value.only(Kind::Object).fields().chain(value.only(Kind::List).items())
}

fn has_members(value: Value) -> bool {
    all_members(value).next().is_some()
}

/// The members of an object or a list. Each level is parsed when it is opened, so depth costs nothing until then.
fn members(session: Session, json: Text, depth: usize) -> AnyView {
    let limit = State::new(FIRST_MEMBERS);
    dynamic(move || {
        let (skim, shown) = (Skim::of(&json)?, limit.get());
        let is_list = skim.root().kind() == Kind::List;
        let member = |(place, value): (usize, Value)| {
            let name = if is_list { place.to_string() } else { inert(&value.key().start(FIRST_MEMBER_BYTES)) };
            untrack(|| member(session, name, value, depth))
        };
        let mut lines: Vec<AnyView> = all_members(skim.root()).enumerate().take(shown).map(member).collect();
        if all_members(skim.root()).nth(shown).is_some() {
            lines.push(show_more(session, limit, 4));
        }
        Some(lines.into_any())
    })
}

fn member(session: Session, name: String, value: Value, depth: usize) -> AnyView {
    let name = span("sl-key", name + ": ");
    if !has_members(value) {
        let class = if value.kind() == Kind::String { "sl-string" } else { "sl-literal" };
        let text = if value.kind() == Kind::String && value.raw().len() > 2 { value.text() } else { value.json() };
        return element("div", "sl-member")
            .child(name)
            .child(element("span", class).child(long_text(session, text, FIRST_MEMBER_BYTES, with_hits)))
            .into_any();
    }
    let (count, is_list, json) = (all_members(value).count(), value.kind() == Kind::List, value.json());
    let is_open = State::new(depth == 0 && json.raw().len() < 200);
    let size = move || {
        if is_list {
            format!("[{}]", counted(session.language(), count, "item", "项"))
        } else {
            format!("{{{}}}", counted(session.language(), count, "field", "个字段"))
        }
    };
    all![
        element("button", "sl-branch")
            .set("type", "button")
            .bind("aria-expanded", move || is_open.get().to_string())
            .on("click", move |_: web_sys::Event| is_open.update(|open| *open = !*open))
            .child(name)
            .text(size),
        when(move || is_open.get(), move || group("sl-nested", vec![members(session, json.clone(), depth + 1)]))
    ]
}

/// Decoded from its own bytes onto a canvas. No address is made for it, so nothing can be fetched or run.
fn picture(session: Session, bytes: &[u8]) -> AnyView {
    let (canvas, has_failed) = (NodeRef::<Canvas>::new(), State::new(false));
    let blob = Blob::new_with_u8_array_sequence(&js_sys::Array::of1(&js_sys::Uint8Array::from(bytes)));
    let draw = async move {
        let bitmap: ImageBitmap =
            JsFuture::from(window().create_image_bitmap_with_blob(&blob.ok()?).ok()?).await.ok()?.unchecked_into();
        let canvas = canvas.try_get_untracked()??;
        canvas.set_width(bitmap.width());
        canvas.set_height(bitmap.height());
        canvas
            .get_context("2d")
            .ok()??
            .unchecked_into::<CanvasRenderingContext2d>()
            .draw_image_with_image_bitmap(&bitmap, 0.0, 0.0)
            .ok()
    };
    wasm_bindgen_futures::spawn_local(async move {
        has_failed.try_set(draw.await.is_none());
    });
    all![
        element("canvas", "sl-picture")
            .set("role", "img")
            .bind("aria-label", move || session.pick("Picture in the log", "日志中的图片"))
            .bind("hidden", move || has_failed.get())
            .node_ref(canvas),
        dynamic(move || has_failed
            .get()
            .then(|| remark(session.pick("This picture's bytes are damaged.", "此图片的数据已损坏。").into())))
    ]
}
