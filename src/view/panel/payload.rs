//! A payload in the inspector, shown as a picture, as folded JSON or as text.

use super::json_tree::{JsonMembers, members_of};
use super::long_text::{FIRST_BYTES, LongText};
use super::parts::remark;
use super::picture::PictureCanvas;
use crate::state::Screen;
use leptos::prelude::*;
use sublane_core::json::{Skim, Text};
use sublane_core::phrase::Words;
use sublane_core::present::payload::raster_picture;
use sublane_core::present::section::looks_like_json;
use sublane_core::snapshot::is_picture;

/// Larger JSON is shown raw, so that selecting a row stays quick.
const LARGEST_FOLDED_BYTES: usize = 2 << 20;
const PICTURE_NOT_SHOWN: Words = Words(
    "This picture is not shown: only raster bytes inside the log are.",
    "此图片未显示：只显示日志中内嵌的位图数据。",
);

/// A raw payload is always shown as text.
#[component]
pub(super) fn PayloadView(text: Text, is_raw: bool) -> impl IntoView {
    let screen = Screen::current();
    if !is_raw && let Some(bytes) = raster_picture(&text) {
        return view! { <PictureCanvas bytes /> }.into_any();
    }
    let is_unshown_picture = !is_raw && is_picture(&text);
    let contents = if !is_raw && let Some(json) = foldable_json(&text) {
        view! { <JsonMembers json depth=0 /> }.into_any()
    } else {
        view! { <LongText text first_bytes=FIRST_BYTES /> }.into_any()
    };
    view! {
        {is_unshown_picture.then(|| remark(screen.say(PICTURE_NOT_SHOWN).into()))}
        <div class="sl-value">{contents}</div>
    }
    .into_any()
}

/// The JSON in a text, if that is an object or a list with members, and not too large.
fn foldable_json(text: &Text) -> Option<Text> {
    if text.raw().len() > LARGEST_FOLDED_BYTES || !looks_like_json(text) {
        return None;
    }
    let skim = Skim::of(text)?;
    let has_members = members_of(skim.root()).next().is_some();
    has_members.then(|| skim.root().json())
}
