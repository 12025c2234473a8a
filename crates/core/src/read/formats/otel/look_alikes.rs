//! OTLP in protobuf. It has no signature, so it is told by how its first fields nest.

use crate::phrase::{Phrase, phrase};
use crate::read::format::LookAlike;

pub(super) const LOOK_ALIKES: &[LookAlike] = &[LookAlike::Bytes(protobuf)];

/// The tags of a message's first and second fields, where those have a length. JSON never holds the second's byte.
const FIRST: u8 = 0x0a;
const SECOND: u8 = 0x12;

fn protobuf(start: &[u8]) -> Option<Phrase> {
    // The Collector's files put a length of four bytes before each message, and gRPC a flag before that.
    let framed = [4, 5].into_iter().filter(|_| start.first() == Some(&0)).filter_map(|frame| start.get(frame..));
    std::iter::once(start).chain(framed).any(|message| opens_as_export(message) == Some(true)).then(|| {
        phrase!(
            "This looks like OTLP in protobuf, and only OTLP JSON is read. Export it as JSON: the Collector's `file` exporter does, with `format: json`.",
            "这看起来是 protobuf 编码的 OTLP，而只有 OTLP JSON 可以读取。请导出为 JSON：可用 Collector 的 `file` 导出器并设置 `format: json`。"
        )
    })
}

/// The first field's length, and the bytes from its start on.
fn first_field(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let rest = bytes.strip_prefix(&[FIRST])?;
    let (length, inside) = rest.split_at(rest.iter().take(4).position(|byte| *byte < 0x80)? + 1);
    Some((length.iter().rev().fold(0, |sum, byte| sum << 7 | usize::from(byte & 0x7f)), inside))
}

/// An export's first field holds a resource, that an attribute, and that a key with its value after it. Where the
/// resource is empty or left out, the spans come at once.
fn opens_as_export(bytes: &[u8]) -> Option<bool> {
    let (whole, inside) = first_field(bytes)?;
    if matches!(inside, [SECOND, ..] | [FIRST, 0, SECOND, ..]) {
        return Some(true);
    }
    let (resource, inside) = first_field(inside)?;
    let (attribute, inside) = first_field(inside)?;
    let (key, inside) = first_field(inside)?;
    Some(whole > resource && resource > attribute && attribute > key && inside.get(key) == Some(&SECOND))
}
