//! Payloads made fit to show.

use crate::json::{Encoding, Kind, Skim, Text};
use crate::snapshot::{Call, is_picture};
use base64::Engine;
use unicode_segmentation::UnicodeSegmentation;

pub(crate) const ARGUMENT_CHARACTERS: usize = 72;
pub(crate) const MESSAGE_CHARACTERS: usize = 240;

/// The text with each run of white space made one space, and cut to fit `limit` whole characters.
pub fn one_line(text: &Text, limit: usize) -> String {
    // Only the start is decoded, and more of it only if that was mostly white space.
    let mut bytes = limit * 4;
    loop {
        let start = text.compact_start(bytes);
        let mut line = start.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut past_limit = line.grapheme_indices(true).map(|(at, _)| at).skip(limit - 1);
        let cut = past_limit.next();
        let is_longer = past_limit.next().is_some();
        drop(past_limit);
        let is_all = start.len() + 4 < bytes;
        if is_longer || (!is_all && bytes > 64 << 10) {
            line.truncate(cut.unwrap_or(line.len()));
            return line + "…";
        }
        if is_all {
            return line;
        }
        bytes *= 8;
    }
}

/// The first part that is text, on one line. Other parts are named by their type.
pub(crate) fn first_text<'a>(mut parts: impl Iterator<Item = &'a Text> + Clone, limit: usize) -> String {
    match parts.clone().find(|part| part.encoding != Encoding::Json && !part.is_empty()) {
        Some(text) => one_line(text, limit),
        None => parts
            .next()
            .map_or_else(String::new, |part| if is_picture(part) { "[image]".into() } else { one_line(part, limit) }),
    }
}

/// A call's cell text, in two pieces: its name, and what follows it.
pub(crate) fn call_text(call: &Call) -> (String, String) {
    let Some(name) = &call.name else {
        let code = call.details.as_ref().map(|details| one_line(&details.error_code, ARGUMENT_CHARACTERS));
        return (
            String::new(),
            code.filter(|code| !code.is_empty()).unwrap_or_else(|| first_text(call.results(), ARGUMENT_CHARACTERS)),
        );
    };
    let arguments = one_line(&call.arguments, ARGUMENT_CHARACTERS);
    (name.to_string(), if arguments.is_empty() { arguments } else { format!(" · {arguments}") })
}

/// Swaps the characters that would act on a terminal or reorder the line for visible signs.
pub fn inert(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\t' | '\r' => shown.push(character),
            '\0'..='\x1f' => shown.extend(char::from_u32(0x2400 + u32::from(character))),
            '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
                shown += &format!("⟨U+{:04X}⟩", u32::from(character));
            }
            _ => shown.push(character),
        }
    }
    shown
}

/// The bytes of a picture embedded in a part, if they are of a raster kind. What the part claims is not trusted: SVG can
/// hold script, and an address would be fetched.
pub fn raster_picture(part: &Text) -> Option<Vec<u8>> {
    let skim = is_picture(part).then(|| Skim::of(part))??;
    let root = skim.root();
    let address = skim.root().get("image_url");
    let data = root
        .get("data")
        .or(root.get("source").get("data"))
        .or(address.only(Kind::String))
        .or(address.get("url"))
        .word();
    let encoded = if data.starts_with(b"data:") { &data[memchr::memchr(b',', &data)? + 1..] } else { &data[..] };
    let bytes = base64::engine::general_purpose::STANDARD.decode(encoded).ok()?;
    let is_raster = matches!(
        bytes[..],
        [0x89, b'P', b'N', b'G', ..]
            | [0xff, 0xd8, 0xff, ..]
            | [b'G', b'I', b'F', b'8', ..]
            | [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..]
    );
    is_raster.then_some(bytes)
}
