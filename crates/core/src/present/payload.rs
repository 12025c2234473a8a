//! Makes payloads short and safe enough to show.

use crate::json::{Encoding, JsonKind, Skim, Text};
use crate::snapshot::{Call, is_picture};
use base64::Engine;
use unicode_segmentation::UnicodeSegmentation;

pub(crate) const ARGUMENT_CHARACTERS: usize = 72;
pub(crate) const MESSAGE_CHARACTERS: usize = 240;

/// The most that one code point takes in UTF-8.
const MAX_CODE_POINT_BYTES: usize = 4;
/// Once a line has decoded more than this, it stops looking for text among white space.
const MAX_DECODED_BYTES: usize = 64 << 10;
/// Where Unicode's visible signs for the control characters begin: `␀`, `␁` and so on.
const CONTROL_PICTURES: u32 = 0x2400;

/// The text with each run of white space made one space, and cut to fit `limit` whole characters.
pub fn one_line(text: &Text, limit: usize) -> String {
    // Only the start is decoded, and more of it only if that was mostly white space.
    let mut byte_limit = limit * MAX_CODE_POINT_BYTES;
    loop {
        let start = text.compact_start(byte_limit);
        let is_whole_text = start.len() + MAX_CODE_POINT_BYTES < byte_limit;
        let mut line = start.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut characters = line.grapheme_indices(true);
        // The ellipsis replaces the last character that fits.
        let ellipsis_offset = characters.nth(limit - 1).map_or(line.len(), |(offset, _)| offset);
        let is_too_long = characters.next().is_some();
        let gives_up = !is_whole_text && byte_limit > MAX_DECODED_BYTES;
        if is_too_long || gives_up {
            line.truncate(ellipsis_offset);
            return line + "…";
        }
        if is_whole_text {
            return line;
        }
        byte_limit *= 8;
    }
}

/// [`one_line`], but a path loses its first folders, and not its file's name.
pub(crate) fn fitted_name(name: &str, limit: usize) -> String {
    let first_word = name.split(' ').next().unwrap_or_default();
    let excess = first_word.chars().count().saturating_sub(limit * 3 / 4);
    let is_separator = |character: char| "/\\".contains(character);
    let first_that_fits = first_word.char_indices().skip(excess).find(|(_, character)| is_separator(*character));
    match first_that_fits.map(|(offset, _)| offset).or(first_word.rfind(is_separator)) {
        Some(offset) if excess > 0 && name.chars().count() > limit => {
            one_line(&format!("…{}", &name[offset..]).as_str().into(), limit)
        }
        _ => one_line(&name.into(), limit),
    }
}

/// The first part that is text, on one line. If none is, the first part stands in, and a picture is only named.
pub(crate) fn first_text<'a>(mut parts: impl Iterator<Item = &'a Text> + Clone, limit: usize) -> String {
    let text = parts.clone().find(|part| part.encoding != Encoding::Json && !part.is_empty());
    if let Some(text) = text {
        return one_line(text, limit);
    }
    match parts.next() {
        Some(part) if is_picture(part) => "[image]".into(),
        Some(part) => one_line(part, limit),
        None => String::new(),
    }
}

/// A row's name, and the text after it.
pub struct NameAndText {
    pub name: String,
    pub text: String,
}

pub(crate) fn call_name_and_text(call: &Call) -> NameAndText {
    let Some(name) = &call.name else {
        return NameAndText { name: String::new(), text: error_code_or_result(call) };
    };
    let arguments = one_line(&call.arguments, ARGUMENT_CHARACTERS);
    NameAndText { name: name.to_string(), text: with_separator(arguments) }
}

fn error_code_or_result(call: &Call) -> String {
    if let Some(details) = &call.details {
        let error_code = one_line(&details.error_code, ARGUMENT_CHARACTERS);
        if !error_code.is_empty() {
            return error_code;
        }
    }
    first_text(call.results(), ARGUMENT_CHARACTERS)
}

/// The text with ` · ` before it, to follow a name. Empty text stays empty.
pub(super) fn with_separator(text: String) -> String {
    if text.is_empty() { text } else { format!(" · {text}") }
}

/// Puts visible signs in place of the characters that would act on a terminal or reorder the line.
pub fn escape_controls(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\t' | '\r' => shown.push(character),
            '\0'..='\x1f' => shown.extend(char::from_u32(CONTROL_PICTURES + u32::from(character))),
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
    if !is_picture(part) {
        return None;
    }
    let skim = Skim::of(part)?;
    let root = skim.root();
    let address = root.get("image_url");
    let inline_data = root.get("data").or(root.get("source").get("data"));
    let data = inline_data.or(address.only(JsonKind::String)).or(address.get("url")).string_bytes();
    let encoded = without_data_url_prefix(&data)?;
    let bytes = base64::engine::general_purpose::STANDARD.decode(encoded).ok()?;
    is_raster(&bytes).then_some(bytes)
}

/// `None` for a `data:` address that has no comma to end its prefix.
fn without_data_url_prefix(data: &[u8]) -> Option<&[u8]> {
    if !data.starts_with(b"data:") {
        return Some(data);
    }
    let comma = memchr::memchr(b',', data)?;
    Some(&data[comma + 1..])
}

/// Whether the bytes begin as a PNG, a JPEG, a GIF or a WebP does.
fn is_raster(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0x89, b'P', b'N', b'G', ..]
            | [0xff, 0xd8, 0xff, ..]
            | [b'G', b'I', b'F', b'8', ..]
            | [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..]
    )
}
