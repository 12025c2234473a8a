use crate::hash;
use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// Bytes of the input, shared by every text that lies in them.
pub type Block = Arc<Vec<u8>>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Plain,
    /// The inside of a JSON string.
    Escaped,
    /// A JSON value's source. It is never decoded, which keeps `9007199254740993` and `1.10` exact.
    Json,
}

/// A payload, left where it was read until someone looks at it.
#[derive(Clone, Default)]
pub struct Text {
    block: Option<Block>,
    start: u32,
    end: u32,
    pub encoding: Encoding,
}

impl Text {
    #[inline]
    pub fn new(block: &Block, range: Range<u32>, encoding: Encoding) -> Self {
        Self { block: Some(block.clone()), start: range.start, end: range.end, encoding }
    }

    pub fn owned(bytes: Vec<u8>, encoding: Encoding) -> Self {
        Self { start: 0, end: bytes.len() as u32, block: Some(Arc::new(bytes)), encoding }
    }

    pub(super) fn place(&self) -> Option<(&Block, Range<usize>)> {
        Some((self.block.as_ref()?, self.start as usize..self.end as usize))
    }

    /// The bytes as logged.
    pub fn raw(&self) -> &[u8] {
        self.place().map_or(&[], |(block, range)| &block[range])
    }

    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_empty() { other } else { self }
    }

    pub fn bytes(&self) -> Cow<'_, [u8]> {
        self.decoded(usize::MAX)
    }

    /// At least the first `length` bytes, if there are as many.
    fn decoded(&self, length: usize) -> Cow<'_, [u8]> {
        if self.encoding == Encoding::Escaped { unescape(self.raw(), length) } else { Cow::Borrowed(self.raw()) }
    }

    pub fn hash(&self) -> u64 {
        hash::of_bytes(&self.bytes())
    }

    /// The same text with no escapes left, so that it can be parsed in turn.
    pub fn unescaped(&self) -> Self {
        match self.bytes() {
            Cow::Borrowed(_) => self.clone(),
            Cow::Owned(bytes) => Self::owned(bytes, Encoding::Plain),
        }
    }

    /// At most `limit` bytes from the start, ending between characters. The rest is not touched.
    pub fn start(&self, limit: usize) -> String {
        let bytes = self.decoded(limit.saturating_add(1));
        let mut end = bytes.len().min(limit);
        while end > 0 && bytes.get(end).is_some_and(|byte| byte & 0xc0 == 0x80) {
            end -= 1;
        }
        String::from_utf8_lossy(&bytes[..end]).into_owned()
    }

    /// Decodes no more than it must.
    pub fn starts_with(&self, words: &str) -> bool {
        self.decoded(words.len()).starts_with(words.as_bytes())
    }

    /// Like [`Text::start`], but a JSON value reads the same however it was spaced or escaped when saved.
    pub fn compact_start(&self, limit: usize) -> String {
        if self.encoding != Encoding::Json {
            return self.start(limit);
        }
        let raw = self.raw();
        let mut compact = Vec::new();
        let mut at = 0;
        let mut in_string = false;
        while at < raw.len() && compact.len() <= limit {
            let mut length = 1;
            match raw[at] {
                b'\\' => {
                    let character;
                    (character, length) = read_escape(&raw[at..]);
                    if character == '/' || (character >= ' ' && length > 2 && !"\"\\\u{fffd}".contains(character)) {
                        compact.extend(character.encode_utf8(&mut [0; 4]).bytes());
                    } else {
                        compact.extend(&raw[at..at + length]);
                    }
                }
                byte if byte.is_ascii_whitespace() && !in_string => {}
                byte => {
                    in_string ^= byte == b'"';
                    compact.push(byte);
                }
            }
            at += length;
        }
        Self::owned(compact, Encoding::Plain).start(limit)
    }

    /// About `length` of its bytes from near `from`. A piece never begins inside an escape or a character, also if the text
    /// is JSON that is escaped in turn.
    pub fn piece(&self, from: usize, length: usize) -> Self {
        let raw = self.raw();
        let is_start = |at: &usize| match raw[*at] {
            b'\\' => *at == 0 || raw[at - 1] != b'\\',
            byte => byte & 0xc0 != 0x80 && !raw[at.saturating_sub(5)..*at].contains(&b'\\'),
        };
        let cut = |near: usize| self.start + (near..raw.len()).find(is_start).unwrap_or(raw.len()) as u32;
        Self { start: cut(from), end: cut(from.saturating_add(length)), ..self.clone() }
    }

    /// Adds a streamed piece. Pieces are joined undecoded, since one may end in half a surrogate pair.
    pub fn extend(&mut self, piece: &Self) {
        if self.is_empty() {
            *self = piece.clone();
            return;
        }
        let whole = self.start == 0 && self.place().is_some_and(|(block, range)| range.end == block.len());
        match self.block.as_mut().and_then(Arc::get_mut).filter(|_| whole) {
            Some(bytes) => {
                bytes.extend_from_slice(piece.raw());
                (self.end, self.encoding) = (bytes.len() as u32, Encoding::Escaped);
            }
            None => *self = Self::owned([self.raw(), piece.raw()].concat(), Encoding::Escaped),
        }
    }
}

/// Decodes JSON escapes, and stops soon after `limit` bytes.
pub(crate) fn unescape(raw: &[u8], limit: usize) -> Cow<'_, [u8]> {
    let next_escape = |at: usize, room: usize| {
        let end = raw.len().min(at.saturating_add(room));
        memchr::memchr(b'\\', &raw[at..end]).map_or(end, |offset| at + offset)
    };
    let plain = next_escape(0, limit);
    if raw.get(plain) != Some(&b'\\') {
        return Cow::Borrowed(&raw[..plain]);
    }
    let mut decoded = Vec::with_capacity(raw.len().min(limit));
    let mut at = 0;
    while at < raw.len() && decoded.len() < limit {
        if raw[at] == b'\\' {
            let (character, length) = read_escape(&raw[at..]);
            decoded.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            at += length;
        } else {
            let end = next_escape(at, limit - decoded.len());
            decoded.extend_from_slice(&raw[at..end]);
            at = end;
        }
    }
    Cow::Owned(decoded)
}

/// The character that the escape at the start stands for, and the escape's length. A backslash that begins no
/// escape stands for itself.
fn read_escape(bytes: &[u8]) -> (char, usize) {
    let unit = |at: usize| {
        let digits = bytes.get(at..at + 6)?.strip_prefix(b"\\u")?;
        digits.iter().try_fold(0, |unit, digit| Some(unit << 4 | char::from(*digit).to_digit(16)? as u16))
    };
    match (bytes.get(1), unit(0)) {
        (_, Some(first)) => match char::decode_utf16([first, unit(6).unwrap_or(0)]).next() {
            Some(Ok(character)) => (character, 6 * character.len_utf16()),
            _ => (char::REPLACEMENT_CHARACTER, 6),
        },
        (Some(b'n'), _) => ('\n', 2),
        (Some(b't'), _) => ('\t', 2),
        (Some(b'r'), _) => ('\r', 2),
        (Some(b'b'), _) => ('\u{8}', 2),
        (Some(b'f'), _) => ('\u{c}', 2),
        (Some(&byte @ (b'"' | b'\\' | b'/')), _) => (byte.into(), 2),
        _ => ('\\', 1),
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::owned(text.into(), Encoding::Plain)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&String::from_utf8_lossy(&self.bytes()))
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.start(200).fmt(formatter)
    }
}

/// As logged. The same bytes in memory are known to be equal without a look at them.
impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.raw(), other.raw()) || self.raw() == other.raw()
    }
}
