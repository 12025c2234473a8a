//! Pictures among a message's or a result's parts.

use crate::json::{Encoding, JsonKind, Skim, Text};
use memchr::memmem;

/// How much of each end of a part is searched for its `type`.
const SEARCHED_BYTES: usize = 96;
const CONTENT_KEYS: [&str; 5] = ["data", "source", "image_url", "url", "attachment"];

/// Whether a part is an object whose `type` says that it is a picture.
pub fn is_picture(part: &Text) -> bool {
    // The type comes first or last, so only a part that has the word there need be parsed.
    if part.encoding != Encoding::Json || !has_image_at_either_end(part.raw()) {
        return false;
    }
    let Some(skim) = Skim::of(part) else { return false };
    let root = skim.root();
    let kind = root.get("type").only(JsonKind::String).string();
    let has_picture_type = matches!(&*kind, "image" | "image_url" | "input_image");
    has_picture_type && CONTENT_KEYS.iter().any(|key| root.get(key).exists())
}

fn has_image_at_either_end(json: &[u8]) -> bool {
    let head = &json[..json.len().min(SEARCHED_BYTES)];
    let tail = &json[json.len().saturating_sub(SEARCHED_BYTES)..];
    memmem::find(head, b"image").is_some() || memmem::find(tail, b"image").is_some()
}
