use super::parse::{Kind, Skim, Token};
use super::text::{Encoding, Text};
use crate::hash;
use std::borrow::Cow;

/// A value in a [`Skim`]. A missing one can be asked anything, so lookups chain.
///
/// Asking for the wrong type gives nothing and is noted on the skim, which is how every reader reports a mistyped field.
/// To probe without that, check [`Value::kind`] or use [`Value::only`].
#[derive(Clone, Copy)]
pub struct Value<'a> {
    skim: &'a Skim,
    index: u32,
}

const MISSING: u32 = u32::MAX;

impl<'a> Value<'a> {
    fn new(skim: &'a Skim, index: u32) -> Self {
        Self { skim, index }
    }

    #[inline]
    fn token(self) -> Option<&'a Token> {
        self.skim.tokens.get(self.index as usize)
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        match self.token().map(|token| token.first_byte) {
            None | Some(b'n') => Kind::Absent,
            Some(b'"') => Kind::String,
            Some(b'{') => Kind::Object,
            Some(b'[') => Kind::List,
            Some(b't' | b'f') => Kind::Boolean,
            Some(_) => Kind::Number,
        }
    }

    pub fn exists(self) -> bool {
        self.kind() != Kind::Absent
    }

    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    /// This value if it is of the kind, else a missing one.
    pub fn only(self, kind: Kind) -> Self {
        if self.kind() == kind { self } else { self.missing() }
    }

    #[inline]
    fn expect(self, kind: Kind) -> Option<&'a Token> {
        if self.kind() == kind {
            return self.token();
        }
        self.reject(kind);
        None
    }

    /// Notes that this value, if there is one, is not a usable value of the kind.
    #[cold]
    pub fn reject(self, wanted: Kind) {
        let mut mistyped = self.skim.mistyped();
        if self.exists() && !mistyped.iter().rev().take(8).any(|(index, _)| *index == self.index) {
            mistyped.push((self.index, wanted));
        }
    }

    #[inline]
    pub fn get(self, key: &str) -> Self {
        Self::new(self.skim, self.member(key.as_bytes()))
    }

    fn member(self, key: &[u8]) -> u32 {
        let Some(object) = self.token().filter(|token| token.first_byte == b'{') else {
            self.reject(Kind::Object);
            return MISSING;
        };
        let tokens = &self.skim.tokens[..];
        let block = &self.skim.block[..];
        let mut index = self.index + 1;
        while let Some(token) = tokens.get(index as usize).filter(|_| index < object.next) {
            if usize::from(token.key_length) == key.len() && block[token.key_start as usize..].starts_with(key) {
                return index;
            }
            index = token.next;
        }
        MISSING
    }

    fn members(self, container: Option<&'a Token>) -> Members<'a> {
        Members { skim: self.skim, index: self.index.wrapping_add(1), end: container.map_or(0, |token| token.next) }
    }

    pub fn items(self) -> Members<'a> {
        self.members(self.expect(Kind::List))
    }

    pub fn first(self) -> Self {
        self.items().next().unwrap_or(self.missing())
    }

    /// An object's values. Each knows its [`Value::key`].
    pub fn fields(self) -> Members<'a> {
        self.members(self.expect(Kind::Object))
    }

    /// An object's values with their keys as written. One pass is quicker than many lookups.
    #[inline]
    pub fn each_field(self, mut visit: impl FnMut(&[u8], Self)) {
        let end = self.expect(Kind::Object).map_or(0, |object| object.next);
        let tokens = &self.skim.tokens[..];
        let block = &self.skim.block[..];
        let mut index = self.index.wrapping_add(1);
        while index < end {
            let token = &tokens[index as usize];
            let start = token.key_start as usize;
            visit(&block[start..start + usize::from(token.key_length)], Self { skim: self.skim, index });
            index = token.next;
        }
    }

    #[inline]
    pub fn missing(self) -> Self {
        Self { skim: self.skim, index: MISSING }
    }

    #[inline]
    pub fn is_missing(self) -> bool {
        self.index == MISSING
    }

    pub fn key(self) -> Text {
        let range = self.token().map_or(0..0, |token| token.key_start..token.key_start + u32::from(token.key_length));
        Text::new(&self.skim.block, range, Encoding::Escaped)
    }

    /// The value exactly as written.
    pub fn raw(self) -> &'a [u8] {
        self.token().map_or(&[], |token| &self.skim.block[token.start as usize..token.end as usize])
    }

    /// A string's bytes, decoded. Empty if there is no string.
    #[inline]
    pub fn word(self) -> Cow<'a, [u8]> {
        match self.expect(Kind::String) {
            Some(token) if token.escaped => Cow::Owned(self.text().to_string().into_bytes()),
            Some(token) => Cow::Borrowed(&self.skim.block[token.start as usize + 1..token.end as usize - 1]),
            None => Cow::Borrowed(&[]),
        }
    }

    /// A string, decoded: for matching against known words. Empty if there is no string.
    pub fn name(self) -> Cow<'a, str> {
        match self.word() {
            Cow::Borrowed(bytes) => {
                str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
            }
            Cow::Owned(bytes) => Cow::Owned(String::from_utf8_lossy(&bytes).into_owned()),
        }
    }

    pub fn is(self, word: &str) -> bool {
        self.kind() == Kind::String && *self.word() == *word.as_bytes()
    }

    /// A string's hash, for looking up ids without keeping them.
    pub fn hash(self) -> u64 {
        hash::of_bytes(&self.word())
    }

    /// A string, left undecoded in its block.
    pub fn text(self) -> Text {
        self.expect(Kind::String).map_or_else(Text::default, |token| {
            let encoding = if token.escaped { Encoding::Escaped } else { Encoding::Plain };
            Text::new(&self.skim.block, token.start + 1..token.end - 1, encoding)
        })
    }

    /// Any value, as its JSON source.
    pub fn json(self) -> Text {
        self.token()
            .map_or_else(Text::default, |token| Text::new(&self.skim.block, token.start..token.end, Encoding::Json))
    }

    /// A string as its text, and anything else as its JSON source.
    pub fn payload(self) -> Text {
        match self.kind() {
            Kind::Absent => Text::default(),
            Kind::String => self.text(),
            _ => self.json(),
        }
    }

    pub fn flag(self) -> bool {
        self.expect(Kind::Boolean).is_some_and(|token| token.first_byte == b't')
    }

    pub fn number(self) -> Option<f64> {
        self.expect(Kind::Number)?;
        str::from_utf8(self.raw()).ok()?.parse().ok()
    }

    /// A number written as plain digits, the commonest sort.
    #[inline]
    pub fn digits(self) -> Option<u64> {
        digits(self.raw())
    }

    /// A whole number that is not negative, also when written as `3.0`.
    pub fn whole(self) -> Option<u64> {
        self.expect(Kind::Number)?;
        let whole = digits(self.raw()).or_else(|| {
            self.number()
                .filter(|number| number.fract() == 0.0 && (0.0..1e19).contains(number))
                .map(|number| number as u64)
        });
        whole.or_else(|| self.rejected(Kind::Number))
    }

    /// A whole number that may be quoted, as 64-bit numbers often are.
    pub fn whole_or_quoted(self) -> Option<u64> {
        if self.kind() == Kind::String {
            digits(&self.word()).or_else(|| self.rejected(Kind::Number))
        } else {
            self.whole()
        }
    }

    pub fn small(self) -> Option<u32> {
        u32::try_from(self.whole()?).ok().or_else(|| self.rejected(Kind::Number))
    }

    /// [`Value::reject`], for the end of a chain of attempts.
    pub fn rejected<T>(self, wanted: Kind) -> Option<T> {
        self.reject(wanted);
        None
    }

    pub fn place(self) -> u32 {
        self.index
    }

    /// Where the value lies below the root, as in `nodes[3].time`.
    pub fn path(self) -> String {
        let mut path = String::new();
        let mut container = self.skim.root();
        while container.index != self.index && path.len() < 200 {
            let mut members = container.members(container.token()).enumerate();
            let holds_this = |member: &Value| member.token().is_some_and(|token| self.index < token.next);
            let Some((ordinal, member)) = members.find(|(_, member)| holds_this(member)) else { break };
            path += &match container.kind() {
                Kind::List => format!("[{ordinal}]"),
                _ => format!("{}{}", if path.is_empty() { "" } else { "." }, member.key().start(80)),
            };
            container = member;
        }
        path
    }
}

impl Skim {
    pub fn root(&self) -> Value<'_> {
        Value::new(self, 0)
    }

    /// The values asked for as the wrong type since the last call, each with the type wanted.
    pub fn take_mistyped(&self) -> impl Iterator<Item = (Value<'_>, Kind)> {
        std::mem::take(&mut *self.mistyped()).into_iter().map(|(index, wanted)| (Value::new(self, index), wanted))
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

#[inline]
fn digits(bytes: &[u8]) -> Option<u64> {
    if bytes.is_empty() || bytes.len() > 19 {
        return None;
    }
    let mut number = 0;
    for byte in bytes {
        let digit = byte.wrapping_sub(b'0');
        if digit > 9 {
            return None;
        }
        number = number * 10 + u64::from(digit);
    }
    Some(number)
}

#[derive(Clone)]
pub struct Members<'a> {
    skim: &'a Skim,
    index: u32,
    end: u32,
}

impl<'a> Iterator for Members<'a> {
    type Item = Value<'a>;

    fn next(&mut self) -> Option<Value<'a>> {
        (self.index < self.end).then(|| {
            let member = Value::new(self.skim, self.index);
            self.index = self.skim.tokens[self.index as usize].next;
            member
        })
    }
}
