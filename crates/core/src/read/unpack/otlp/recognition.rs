//! Recognises OTLP in protobuf, which has no signature, by how its first fields nest.

/// The tags of a message's first and second fields, where those have a length. JSON never holds the second's byte.
const FIRST_TAG: u8 = 0x0a;
const SECOND_TAG: u8 = 0x12;

/// A length is a varint: seven bits to a byte, lowest first, with this bit set on all but the last byte.
const VARINT_CONTINUES: u8 = 0x80;
const LONGEST_VARINT_BYTES: usize = 4;

/// An export's first field holds a resource, that an attribute, and that a key with its value after it. Where the
/// resource is empty or left out, the spans come at once.
pub(super) fn opens_as_export(bytes: &[u8]) -> bool {
    let Some(outer) = first_field(bytes) else { return false };
    if matches!(outer.rest, [SECOND_TAG, ..] | [FIRST_TAG, 0, SECOND_TAG, ..]) {
        return true;
    }
    let Some(resource) = first_field(outer.rest) else { return false };
    let Some(attribute) = first_field(resource.rest) else { return false };
    let Some(key) = first_field(attribute.rest) else { return false };
    let lengths_nest =
        outer.length > resource.length && resource.length > attribute.length && attribute.length > key.length;
    lengths_nest && key.rest.get(key.length) == Some(&SECOND_TAG)
}

pub(super) struct ProtobufField<'a> {
    pub length: usize,
    /// The field's content, and all that follows it.
    pub rest: &'a [u8],
}

pub(super) fn first_field(bytes: &[u8]) -> Option<ProtobufField<'_>> {
    let after_tag = bytes.strip_prefix(&[FIRST_TAG])?;
    let last_index = after_tag.iter().take(LONGEST_VARINT_BYTES).position(|byte| *byte < VARINT_CONTINUES)?;
    let (varint, rest) = after_tag.split_at(last_index + 1);
    let mut length = 0;
    for byte in varint.iter().rev() {
        length = (length << 7) | usize::from(byte & !VARINT_CONTINUES);
    }
    Some(ProtobufField { length, rest })
}
