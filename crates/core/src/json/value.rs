//! Looks values up in a skim, and reads them as the type that is expected.

use super::parse::{JsonKind, MistypedToken, Skim};
use super::text::{Encoding, Text};
use super::tokenize::JsonToken;
use crate::hash;
use std::borrow::Cow;

/// The index of a value that is not there.
const MISSING: u32 = u32::MAX;
/// A value that is among so many last noted as mistyped is not noted again.
const RECENT_MISTYPED: usize = 8;
/// A path is not extended once it has this many bytes.
const PATH_BYTES: usize = 200;
/// How much of each key a path shows.
const PATH_KEY_BYTES: usize = 80;

/// A value in a [`Skim`]. A missing one can be asked anything, so lookups chain.
///
/// Asking for the wrong type gives nothing and is noted on the skim, which is how every reader reports a mistyped field.
/// To probe without that, check [`Value::kind`] or use [`Value::only`].
#[derive(Clone, Copy)]
pub struct Value<'a> {
    skim: &'a Skim,
    index: u32,
}

impl<'a> Value<'a> {
    fn new(skim: &'a Skim, index: u32) -> Self {
        Self { skim, index }
    }

    #[inline]
    fn token(self) -> Option<&'a JsonToken> {
        self.skim.tokens.get(self.index as usize)
    }

    #[inline(always)]
    pub fn kind(self) -> JsonKind {
        match self.token().map(|token| token.first_byte) {
            None | Some(b'n') => JsonKind::Absent,
            Some(b'"') => JsonKind::String,
            Some(b'{') => JsonKind::Object,
            Some(b'[') => JsonKind::List,
            Some(b't' | b'f') => JsonKind::Boolean,
            Some(_) => JsonKind::Number,
        }
    }

    pub fn exists(self) -> bool {
        self.kind() != JsonKind::Absent
    }

    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    /// This value if it is of the kind, else a missing one.
    pub fn only(self, kind: JsonKind) -> Self {
        if self.kind() == kind { self } else { self.missing() }
    }

    /// The value's token if it is of the kind. A value of another kind is noted as mistyped.
    #[inline]
    pub(super) fn token_of_kind(self, kind: JsonKind) -> Option<&'a JsonToken> {
        if self.kind() == kind {
            return self.token();
        }
        self.reject(kind);
        None
    }

    /// Notes that this value, if there is one, is not a usable value of the kind.
    #[cold]
    pub fn reject(self, wanted: JsonKind) {
        if !self.exists() {
            return;
        }
        let mut mistyped = self.skim.mistyped();
        let mut recent = mistyped.iter().rev().take(RECENT_MISTYPED);
        let is_noted = recent.any(|noted| noted.index == self.index);
        if !is_noted {
            mistyped.push(MistypedToken { index: self.index, wanted });
        }
    }

    #[inline]
    pub fn get(self, key: &str) -> Self {
        Self::new(self.skim, self.index_of_field(key.as_bytes()))
    }

    fn index_of_field(self, key: &[u8]) -> u32 {
        let Some(object) = self.token().filter(|token| token.first_byte == b'{') else {
            self.reject(JsonKind::Object);
            return MISSING;
        };
        let tokens = &self.skim.tokens[..];
        let block = &self.skim.block[..];
        let mut index = self.index + 1;
        while index < object.next
            && let Some(token) = tokens.get(index as usize)
        {
            if usize::from(token.key_length) == key.len() && block[token.key_start as usize..].starts_with(key) {
                return index;
            }
            index = token.next;
        }
        MISSING
    }

    fn members(self, container: Option<&'a JsonToken>) -> Members<'a> {
        let first_index = self.index.wrapping_add(1);
        let end = container.map_or(0, |token| token.next);
        Members { skim: self.skim, index: first_index, end }
    }

    pub fn items(self) -> Members<'a> {
        self.members(self.token_of_kind(JsonKind::List))
    }

    pub fn first(self) -> Self {
        self.items().next().unwrap_or(self.missing())
    }

    /// An object's values. Each knows its [`Value::key`].
    pub fn fields(self) -> Members<'a> {
        self.members(self.token_of_kind(JsonKind::Object))
    }

    /// An object's values with their keys as written. One pass is quicker than many lookups.
    #[inline]
    pub fn each_field(self, mut visit: impl FnMut(&[u8], Self)) {
        let end = self.token_of_kind(JsonKind::Object).map_or(0, |object| object.next);
        let tokens = &self.skim.tokens[..];
        let block = &self.skim.block[..];
        let mut index = self.index.wrapping_add(1);
        while index < end {
            let token = &tokens[index as usize];
            let key_start = token.key_start as usize;
            let key = &block[key_start..key_start + usize::from(token.key_length)];
            visit(key, Self { skim: self.skim, index });
            index = token.next;
        }
    }

    #[inline]
    pub fn missing(self) -> Self {
        Self { skim: self.skim, index: MISSING }
    }

    /// Unlike [`Value::exists`], this tells a missing value from `null`.
    #[inline]
    pub fn is_missing(self) -> bool {
        self.index == MISSING
    }

    pub fn key(self) -> Text {
        let range = match self.token() {
            Some(token) => token.key_start..token.key_start + u32::from(token.key_length),
            None => 0..0,
        };
        Text::new(&self.skim.block, range, Encoding::Escaped)
    }

    /// The value exactly as written.
    pub fn raw(self) -> &'a [u8] {
        match self.token() {
            Some(token) => &self.skim.block[token.start as usize..token.end as usize],
            None => &[],
        }
    }

    /// A string's bytes, decoded. Empty if there is no string.
    #[inline]
    pub fn string_bytes(self) -> Cow<'a, [u8]> {
        match self.token_of_kind(JsonKind::String) {
            Some(token) if token.has_escapes => Cow::Owned(self.text().to_string().into_bytes()),
            Some(token) => Cow::Borrowed(&self.skim.block[token.start as usize + 1..token.end as usize - 1]),
            None => Cow::Borrowed(&[]),
        }
    }

    /// A string, decoded: for matching against known words. Empty if there is no string.
    pub fn string(self) -> Cow<'a, str> {
        match self.string_bytes() {
            Cow::Borrowed(bytes) => match str::from_utf8(bytes) {
                Ok(valid) => Cow::Borrowed(valid),
                Err(_) => String::from_utf8_lossy(bytes),
            },
            Cow::Owned(bytes) => Cow::Owned(String::from_utf8_lossy(&bytes).into_owned()),
        }
    }

    /// Whether the value is this string. A value of another type is not noted as mistyped.
    pub fn is(self, string: &str) -> bool {
        self.kind() == JsonKind::String && *self.string_bytes() == *string.as_bytes()
    }

    /// A string's hash, for looking up ids without keeping them.
    pub fn hash(self) -> u64 {
        hash::of_bytes(&self.string_bytes())
    }

    /// A string, left undecoded in its block.
    pub fn text(self) -> Text {
        let Some(token) = self.token_of_kind(JsonKind::String) else { return Text::default() };
        let encoding = if token.has_escapes { Encoding::Escaped } else { Encoding::Plain };
        let inside_quotes = token.start + 1..token.end - 1;
        Text::new(&self.skim.block, inside_quotes, encoding)
    }

    /// Any value, as its JSON source.
    pub fn json(self) -> Text {
        let Some(token) = self.token() else { return Text::default() };
        Text::new(&self.skim.block, token.start..token.end, Encoding::Json)
    }

    /// A string as its text, and anything else as its JSON source.
    pub fn payload(self) -> Text {
        match self.kind() {
            JsonKind::Absent => Text::default(),
            JsonKind::String => self.text(),
            _ => self.json(),
        }
    }

    pub fn flag(self) -> bool {
        self.token_of_kind(JsonKind::Boolean).is_some_and(|token| token.first_byte == b't')
    }

    /// [`Value::reject`], for the end of a chain of attempts.
    pub fn rejected<T>(self, wanted: JsonKind) -> Option<T> {
        self.reject(wanted);
        None
    }

    /// Orders the values of one skim as they are written.
    pub fn position(self) -> u32 {
        self.index
    }

    /// Where the value lies below the root, as in `nodes[3].time`.
    pub fn path(self) -> String {
        let mut path = String::new();
        let mut container = self.skim.root();
        while container.index != self.index && path.len() < PATH_BYTES {
            let mut members = container.members(container.token()).enumerate();
            let Some((position, member)) = members.find(|(_, member)| member.ends_after(self)) else { break };
            if container.kind() == JsonKind::List {
                path += &format!("[{position}]");
            } else {
                if !path.is_empty() {
                    path.push('.');
                }
                path += &member.key().start(PATH_KEY_BYTES);
            }
            container = member;
        }
        path
    }

    fn ends_after(self, other: Self) -> bool {
        self.token().is_some_and(|token| other.index < token.next)
    }
}

/// A value that was asked for as one type and is another.
pub struct MistypedValue<'a> {
    pub value: Value<'a>,
    pub wanted: JsonKind,
}

impl Skim {
    pub fn root(&self) -> Value<'_> {
        Value::new(self, 0)
    }

    /// The values asked for as the wrong type since the last call.
    pub fn take_mistyped(&self) -> impl Iterator<Item = MistypedValue<'_>> {
        let tokens = std::mem::take(&mut *self.mistyped());
        tokens.into_iter().map(|token| MistypedValue { value: Value::new(self, token.index), wanted: token.wanted })
    }

    pub fn forget_mistyped(&self) {
        self.mistyped().clear();
    }

    #[inline]
    pub fn has_mistyped(&self) -> bool {
        !self.mistyped().is_empty()
    }
}

/// Binds several of an object's values in one pass: `take_fields!(object, { "seq" => sequence })`.
macro_rules! take_fields {
    ($object:expr, { $($key:literal => $name:ident),+ $(,)? }) => {
        let object: $crate::json::Value = $object;
        $(let mut $name = object.missing();)+
        object.each_field(|key, value| {
            $(if key == $key.as_bytes() && $name.is_missing() {
                $name = value;
            })else+
        });
    };
}
pub(crate) use take_fields;

/// The items of a list, or the values of an object.
#[derive(Clone)]
pub struct Members<'a> {
    skim: &'a Skim,
    index: u32,
    end: u32,
}

impl<'a> Iterator for Members<'a> {
    type Item = Value<'a>;

    fn next(&mut self) -> Option<Value<'a>> {
        if self.index >= self.end {
            return None;
        }
        let member = Value::new(self.skim, self.index);
        self.index = self.skim.tokens[self.index as usize].next;
        Some(member)
    }
}
