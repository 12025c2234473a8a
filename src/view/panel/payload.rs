//! Payloads in the inspector: text, folded JSON, programs and pictures. A long one shows its start and offers the rest.

use super::parts::{ShowMore, remark};
use crate::state::Screen;
use crate::view::browser::blob_of;
use crate::view::controls::marked;
use leptos::html::Canvas;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sublane_core::derive::search::Needle;
use sublane_core::json::{Kind, Skim, Text, Value};
use sublane_core::phrase::{Words, counted, grouped, say};
use sublane_core::present::cell::Marked;
use sublane_core::present::highlight::{Token, lines};
use sublane_core::present::payload::{inert, raster_picture};
use sublane_core::present::section::looks_like_json;
use sublane_core::snapshot::is_picture;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{CanvasRenderingContext2d, ImageBitmap};

pub(super) const FIRST_BYTES: usize = 4000;
/// For a string inside JSON.
const FIRST_MEMBER_BYTES: usize = 240;
const FIRST_MEMBERS: usize = 40;
/// Larger JSON is shown raw, so that selecting a row stays quick.
const LARGEST_FOLDED: usize = 2 << 20;

#[component]
pub(super) fn Payload(text: Text, is_raw: bool) -> impl IntoView {
    let screen = Screen::current();
    if let Some(bytes) = (!is_raw).then(|| raster_picture(&text)).flatten() {
        return view! { <Picture bytes /> }.into_any();
    }
    let unshown = Words(
        "This picture is not shown: only raster bytes inside the log are.",
        "此图片未显示：只显示日志中内嵌的位图数据。",
    );
    let note = (!is_raw && is_picture(&text)).then(|| remark(screen.say(unshown).into()));
    let skim =
        (!is_raw && text.raw().len() <= LARGEST_FOLDED && looks_like_json(&text)).then(|| Skim::of(&text)).flatten();
    let shown = match skim.filter(|skim| members_of(skim.root()).next().is_some()) {
        Some(skim) => view! { <Members json=skim.root().json() depth=0 /> }.into_any(),
        None => view! { <LongText text first=FIRST_BYTES /> }.into_any(),
    };
    view! { {note} <div class="sl-value">{shown}</div> }.into_any()
}

/// A program's lines, each coloured. The styles number them.
pub(super) fn coloured(source: &str, needle: Option<&Needle>) -> Vec<impl IntoView + use<>> {
    let piece = |(token, piece): (Token, &str)| {
        let class = match token {
            Token::Plain => None,
            Token::Comment => Some("sl-comment"),
            Token::String => Some("sl-string"),
            Token::Number => Some("sl-literal"),
            Token::Keyword => Some("sl-keyword"),
            Token::Function => Some("sl-function"),
        };
        view! { <span class=class>{marked(Marked::new(piece, needle))}</span> }
    };
    let line =
        |pieces: Vec<_>| view! { <div class="sl-line">{pieces.into_iter().map(piece).collect::<Vec<_>>()}</div> };
    lines(source).into_iter().map(line).collect::<Vec<_>>()
}

#[component]
pub(super) fn LongText(text: Text, first: usize, #[prop(optional)] is_code: bool) -> impl IntoView {
    let screen = Screen::current();
    let limit = RwSignal::new(first);
    move || {
        let start = text.start(limit.get());
        let needle = Needle::new(&screen.view.query.read());
        let rest = (text.start(limit.get() + 4).len() > start.len()).then(|| {
            let shown = grouped(start.len() as u64);
            let all = grouped(text.raw().len() as u64);
            let size =
                say!(screen.language.get(), "{shown} of about {all} bytes", "已显示 {shown} 字节，共约 {all} 字节");
            view! { "…" <div class="sl-more"><ShowMore limit factor=16 /> <span class="sl-aside">{size}</span></div> }
        });
        let shown = match is_code {
            true => coloured(&inert(&start), needle.as_ref()).into_any(),
            false => marked(Marked::new(&inert(&start), needle.as_ref())).into_any(),
        };
        (shown, rest)
    }
}

fn members_of(value: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    value.only(Kind::Object).fields().chain(value.only(Kind::List).items())
}

/// The members of an object or a list. Each level is parsed when it is opened, so depth costs nothing until then.
#[component]
fn Members(json: Text, depth: usize) -> impl IntoView {
    let limit = RwSignal::new(FIRST_MEMBERS);
    let members = move || {
        let skim = Skim::of(&json)?;
        let is_list = skim.root().kind() == Kind::List;
        let named = |(place, value): (usize, Value)| {
            member(
                if is_list { place.to_string() } else { inert(&value.key().start(FIRST_MEMBER_BYTES)) } + ": ",
                value,
                depth,
            )
        };
        let lines: Vec<_> = members_of(skim.root()).enumerate().take(limit.get()).map(named).collect();
        let has_more = members_of(skim.root()).nth(limit.get()).is_some();
        Some((lines, has_more.then(|| view! { <ShowMore limit factor=4 /> })))
    };
    members.into_any()
}

fn member(name: String, value: Value, depth: usize) -> AnyView {
    let count = members_of(value).count();
    if count > 0 {
        return view! { <Branch name json=value.json() count is_list=value.kind() == Kind::List depth /> }.into_any();
    }
    let is_string = value.kind() == Kind::String;
    let text = if is_string && value.raw().len() > 2 { value.text() } else { value.json() };
    view! {
        <div class="sl-member">
            <span class="sl-key">{name}</span>
            <span class=if is_string { "sl-string" } else { "sl-literal" }><LongText text first=FIRST_MEMBER_BYTES /></span>
        </div>
    }
    .into_any()
}

#[component]
fn Branch(name: String, json: Text, count: usize, is_list: bool, depth: usize) -> impl IntoView {
    let screen = Screen::current();
    let is_open = RwSignal::new(depth == 0 && json.raw().len() < 200);
    Effect::new({
        let json = json.clone();
        move || {
            if Needle::new(&screen.view.query.read()).is_some_and(|needle| depth < 16 && needle.is_in_text(&json)) {
                is_open.set(true);
            }
        }
    });
    let size = move || match is_list {
        true => format!("[{}]", counted(screen.language.get(), count, "item", "项")),
        false => format!("{{{}}}", counted(screen.language.get(), count, "field", "个字段")),
    };
    view! {
        <button type="button" class="sl-branch" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|open| *open = !*open)>
            <span class="sl-key">{name}</span>
            {size}
        </button>
        <Show when=move || is_open.get()>
            <div class="sl-nested"><Members json=json.clone() depth=depth + 1 /></div>
        </Show>
    }
    .into_any()
}

/// Decoded from its own bytes onto a canvas. No address is made for it, so nothing can be fetched or run.
#[component]
fn Picture(bytes: Vec<u8>) -> impl IntoView {
    let screen = Screen::current();
    let canvas = NodeRef::<Canvas>::new();
    let has_failed = RwSignal::new(false);
    let draw = async move {
        let bitmap: ImageBitmap =
            JsFuture::from(window().create_image_bitmap_with_blob(&blob_of(&bytes)?)?).await?.unchecked_into();
        let canvas = canvas.try_get_untracked().flatten().ok_or(JsValue::NULL)?;
        canvas.set_width(bitmap.width());
        canvas.set_height(bitmap.height());
        let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
        context.draw_image_with_image_bitmap(&bitmap, 0.0, 0.0)
    };
    spawn_local(async move {
        has_failed.try_set(draw.await.is_err());
    });
    view! {
        <canvas class="sl-picture" role="img" node_ref=canvas aria-label=screen.words("Picture in the log", "日志中的图片") hidden=has_failed />
        <Show when=move || has_failed.get()>
            <p class="sl-remark">{screen.words("This picture's bytes are damaged.", "此图片的数据已损坏。")}</p>
        </Show>
    }
    .into_any()
}
