use super::scan::string_stop;
use super::text::{Block, Text};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Far above real use, and enough for a snapshot whose `subCalls` nest 10,000 deep.
pub(crate) const NESTING_LIMIT: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Null, or not there at all.
    Absent,
    Boolean,
    Number,
    String,
    List,
    Object,
}

/// One value. Containers are followed by their members, so `next` steps over a whole value.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub key_start: u32,
    pub key_length: u16,
    pub escaped: bool,
    pub first_byte: u8,
    pub start: u32,
    pub end: u32,
    pub next: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The line ended between two tokens. A pretty-printed value goes on in the next.
    Unfinished,
    Invalid {
        at: usize,
    },
    TooDeep,
    OutOfMemory,
}

/// The tokens of the value last parsed. It is reused from line to line.
#[derive(Default)]
pub struct Skim {
    pub(super) block: Block,
    pub(super) tokens: Vec<Token>,
    /// Tokens that were asked for as one type and are another, with the type wanted.
    mistyped: Mutex<Vec<(u32, Kind)>>,
    open: Vec<u32>,
}

impl Skim {
    /// Parses a text that is one JSON value and nothing else.
    pub fn of(text: &Text) -> Option<Self> {
        let text = text.unescaped();
        let (block, range) = text.place()?;
        let mut skim = Self::default();
        let end = skim.parse(block, range.clone(), true).ok()?;
        block[end..range.end].iter().all(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n')).then_some(skim)
    }

    pub(super) fn mistyped(&self) -> MutexGuard<'_, Vec<(u32, Kind)>> {
        self.mistyped.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Parses the value that begins the range, and returns where it ends.
    pub fn parse(&mut self, block: &Block, range: std::ops::Range<usize>, across_lines: bool) -> Result<usize, Fault> {
        if !Block::ptr_eq(&self.block, block) {
            self.block = block.clone();
        }
        self.tokens.clear();
        self.open.clear();
        self.mistyped.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
        let mut cursor = Cursor { bytes: &block[..range.end], at: range.start, across_lines };
        tokenize(&mut cursor, &mut self.tokens, &mut self.open).inspect_err(|_| self.tokens.clear())
    }
}

struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
    across_lines: bool,
}

impl Cursor<'_> {
    /// The next byte that is not white space, left unconsumed.
    #[inline]
    fn peek(&mut self) -> Result<u8, Fault> {
        loop {
            match self.bytes.get(self.at) {
                Some(&byte) if byte > b' ' => return Ok(byte),
                Some(b' ' | b'\t' | b'\r') => self.at += 1,
                Some(b'\n') if self.across_lines => self.at += 1,
                Some(b'\n') | None => return Err(Fault::Unfinished),
                Some(_) => return Err(self.invalid()),
            }
        }
    }

    #[inline]
    fn invalid(&self) -> Fault {
        Fault::Invalid { at: self.at }
    }

    /// Steps from an opening quote past the closing one, and says whether there was an escape.
    #[inline]
    fn string(&mut self) -> Result<bool, Fault> {
        let mut escaped = false;
        self.at += 1;
        loop {
            self.at = string_stop(self.bytes, self.at);
            match self.bytes.get(self.at) {
                Some(b'"') => {
                    self.at += 1;
                    return Ok(escaped);
                }
                Some(b'\\') if self.bytes.get(self.at + 1).is_some_and(|byte| *byte >= b' ') => {
                    escaped = true;
                    self.at += 2;
                }
                _ => return Err(self.invalid()),
            }
        }
    }

    #[inline]
    fn skip(&mut self, wanted: impl Fn(u8) -> bool) -> bool {
        let found = self.bytes.get(self.at).is_some_and(|byte| wanted(*byte));
        self.at += usize::from(found);
        found
    }

    #[inline]
    fn digits(&mut self) -> Result<(), Fault> {
        let start = self.at;
        while self.at < self.bytes.len() && self.bytes[self.at].wrapping_sub(b'0') < 10 {
            self.at += 1;
        }
        if self.at == start { Err(self.invalid()) } else { Ok(()) }
    }

    #[inline]
    fn number(&mut self) -> Result<(), Fault> {
        self.skip(|byte| byte == b'-');
        if !self.skip(|byte| byte == b'0') {
            self.digits()?;
        }
        if self.skip(|byte| byte == b'.') {
            self.digits()?;
        }
        if self.skip(|byte| byte | 0x20 == b'e') {
            self.skip(|byte| matches!(byte, b'+' | b'-'));
            self.digits()?;
        }
        Ok(())
    }

    #[inline]
    fn word(&mut self, word: &[u8]) -> Result<(), Fault> {
        if !self.bytes[self.at..].starts_with(word) {
            return Err(self.invalid());
        }
        self.at += word.len();
        Ok(())
    }
}

#[inline]
fn tokenize(cursor: &mut Cursor, tokens: &mut Vec<Token>, open: &mut Vec<u32>) -> Result<usize, Fault> {
    // The byte that would close the innermost container: in ASCII it is two after the one that opened it.
    let mut closer = 0;
    loop {
        let mut key_start = 0;
        let mut key_length = 0;
        if closer == b'}' {
            if cursor.peek()? != b'"' {
                return Err(cursor.invalid());
            }
            key_start = cursor.at + 1;
            cursor.string()?;
            key_length = (cursor.at - 1 - key_start).min(u16::MAX.into());
            if cursor.peek()? != b':' {
                return Err(cursor.invalid());
            }
            cursor.at += 1;
        }
        let first_byte = cursor.peek()?;
        let start = cursor.at;
        let mut escaped = false;
        match first_byte {
            b'"' => escaped = cursor.string()?,
            b'{' | b'[' => cursor.at += 1,
            b't' => cursor.word(b"true")?,
            b'f' => cursor.word(b"false")?,
            b'n' => cursor.word(b"null")?,
            _ => cursor.number()?,
        }
        let index = tokens.len();
        if index == tokens.capacity() {
            tokens.try_reserve(64).map_err(|_| Fault::OutOfMemory)?;
        }
        tokens.push(Token {
            key_start: key_start as u32,
            key_length: key_length as u16,
            escaped,
            first_byte,
            start: start as u32,
            end: cursor.at as u32,
            next: index as u32 + 1,
        });
        if first_byte | 0x20 == b'{' {
            if open.len() == NESTING_LIMIT {
                return Err(Fault::TooDeep);
            }
            open.push(index as u32);
            closer = first_byte + 2;
            if cursor.peek()? != closer {
                continue;
            }
        }
        loop {
            let Some(&container) = open.last() else { return Ok(cursor.at) };
            let byte = cursor.peek()?;
            if byte != b',' && byte != closer {
                return Err(cursor.invalid());
            }
            cursor.at += 1;
            if byte == b',' {
                break;
            }
            let next = tokens.len() as u32;
            let token = &mut tokens[container as usize];
            (token.end, token.next) = (cursor.at as u32, next);
            open.pop();
            closer = open.last().map_or(0, |outer| tokens[*outer as usize].first_byte + 2);
        }
    }
}
