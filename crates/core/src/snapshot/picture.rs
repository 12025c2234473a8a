//! Pictures among a message's or a result's parts.

use crate::json::{Encoding, Kind, Skim, Text};

/// Whether a part is an object whose `type` says that it is a picture.
pub fn is_picture(part: &Text) -> bool {
    // The type comes first or last, so only a part that has the word there need be parsed.
    let raw = part.raw();
    let ends = [&raw[..raw.len().min(96)], &raw[raw.len().saturating_sub(96)..]];
    let is_likely =
        part.encoding == Encoding::Json && ends.iter().any(|end| memchr::memmem::find(end, b"image").is_some());
    let Some(skim) = is_likely.then(|| Skim::of(part)).flatten() else { return false };
    let root = skim.root();
    let kind = skim.root().get("type").only(Kind::String).name();
    matches!(&*kind, "image" | "image_url" | "input_image")
        && ["data", "source", "image_url", "url", "attachment"].iter().any(|key| root.get(key).exists())
}
