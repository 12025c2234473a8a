//! Validates one JSON value and lists its tokens. Every byte of a log passes through here, hence the inlining.

use super::scan::string_stop;
use std::ops::Range;

/// Far above real use, and enough for a snapshot whose `subCalls` nest 10,000 deep.
pub(crate) const NESTING_LIMIT: usize = 100_000;
/// The least that the list of tokens grows by.
const TOKEN_GROWTH: usize = 64;
/// Stands for the closing bracket while no container is open.
const NO_CLOSER: u8 = 0;

/// Where one value lies in its block. A container's token is followed by its members' tokens.
#[derive(Clone, Copy)]
pub(super) struct JsonToken {
    pub key_start: u32,
    pub key_length: u16,
    pub has_escapes: bool,
    pub first_byte: u8,
    pub start: u32,
    pub end: u32,
    /// The index of the first token after this value and all its members.
    pub next: u32,
}

/// Why a value could not be parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkimError {
    /// The line ended between two tokens. A pretty-printed value goes on in the next.
    Unfinished,
    Invalid {
        at: usize,
    },
    TooDeep,
    OutOfMemory,
}

/// Adds the tokens of the value at the cursor, and returns where the value ends. `open_containers` is a stack of
/// indices into `tokens`, and must be empty.
#[inline]
pub(super) fn tokenize(
    cursor: &mut Cursor,
    tokens: &mut Vec<JsonToken>,
    open_containers: &mut Vec<u32>,
) -> Result<usize, SkimError> {
    // The bracket that would close the innermost open container.
    let mut closer = NO_CLOSER;
    loop {
        let key = if closer == b'}' { cursor.read_key()? } else { 0..0 };
        let index = tokens.len();
        let token = cursor.read_token(key, index)?;
        if index == tokens.capacity() {
            tokens.try_reserve(TOKEN_GROWTH).map_err(|_| SkimError::OutOfMemory)?;
        }
        tokens.push(token);

        if matches!(token.first_byte, b'{' | b'[') {
            if open_containers.len() == NESTING_LIMIT {
                return Err(SkimError::TooDeep);
            }
            open_containers.push(index as u32);
            closer = closer_of(token.first_byte);
            let has_members = cursor.peek()? != closer;
            if has_members {
                continue;
            }
        }

        closer = close_containers(cursor, tokens, open_containers, closer)?;
        if closer == NO_CLOSER {
            return Ok(cursor.at);
        }
    }
}

/// After a value, reads closing brackets up to the next comma. Returns the closer of the container that the comma is
/// in, or [`NO_CLOSER`] once the outermost value has ended.
#[inline(always)]
fn close_containers(
    cursor: &mut Cursor,
    tokens: &mut [JsonToken],
    open_containers: &mut Vec<u32>,
    mut closer: u8,
) -> Result<u8, SkimError> {
    while let Some(&container_index) = open_containers.last() {
        let byte = cursor.peek()?;
        if byte == b',' {
            cursor.at += 1;
            return Ok(closer);
        }
        if byte != closer {
            return Err(cursor.invalid());
        }
        cursor.at += 1;

        let token_count = tokens.len() as u32;
        let container = &mut tokens[container_index as usize];
        container.end = cursor.at as u32;
        container.next = token_count;
        open_containers.pop();
        if let Some(&outer_index) = open_containers.last() {
            closer = closer_of(tokens[outer_index as usize].first_byte);
        }
    }
    Ok(NO_CLOSER)
}

/// In ASCII, `}` and `]` each come two after the bracket that they close.
#[inline(always)]
fn closer_of(opener: u8) -> u8 {
    opener + 2
}

pub(super) struct Cursor<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
    /// Whether a newline is white space, as opposed to the end of the input.
    pub across_lines: bool,
}

impl Cursor<'_> {
    /// The next byte that is not white space, left unconsumed.
    #[inline]
    fn peek(&mut self) -> Result<u8, SkimError> {
        loop {
            match self.bytes.get(self.at) {
                Some(&byte) if byte > b' ' => return Ok(byte),
                Some(b' ' | b'\t' | b'\r') => self.at += 1,
                Some(b'\n') if self.across_lines => self.at += 1,
                Some(b'\n') | None => return Err(SkimError::Unfinished),
                Some(_) => return Err(self.invalid()),
            }
        }
    }

    #[inline]
    fn invalid(&self) -> SkimError {
        SkimError::Invalid { at: self.at }
    }

    /// Reads a key and its colon. Returns where the key lies, without its quotes.
    #[inline(always)]
    fn read_key(&mut self) -> Result<Range<usize>, SkimError> {
        if self.peek()? != b'"' {
            return Err(self.invalid());
        }
        let start = self.at + 1;
        self.read_string()?;
        let end = self.at - 1;
        if self.peek()? != b':' {
            return Err(self.invalid());
        }
        self.at += 1;
        Ok(start..end)
    }

    /// Reads a scalar, or a container's opening bracket. A container's `end` and `next` are set when it closes.
    #[inline(always)]
    fn read_token(&mut self, key: Range<usize>, index: usize) -> Result<JsonToken, SkimError> {
        let first_byte = self.peek()?;
        let start = self.at;
        let mut has_escapes = false;
        match first_byte {
            b'"' => has_escapes = self.read_string()?,
            b'{' | b'[' => self.at += 1,
            b't' => self.read_literal(b"true")?,
            b'f' => self.read_literal(b"false")?,
            b'n' => self.read_literal(b"null")?,
            _ => self.read_number()?,
        }
        Ok(JsonToken {
            key_start: key.start as u32,
            key_length: (key.end - key.start).min(u16::MAX.into()) as u16,
            has_escapes,
            first_byte,
            start: start as u32,
            end: self.at as u32,
            next: index as u32 + 1,
        })
    }

    /// Steps from an opening quote past the closing one, and says whether there was an escape.
    #[inline]
    fn read_string(&mut self) -> Result<bool, SkimError> {
        let mut has_escapes = false;
        self.at += 1;
        loop {
            self.at = string_stop(self.bytes, self.at);
            match self.bytes.get(self.at) {
                Some(b'"') => {
                    self.at += 1;
                    return Ok(has_escapes);
                }
                Some(b'\\') if self.bytes.get(self.at + 1).is_some_and(|byte| *byte >= b' ') => {
                    has_escapes = true;
                    self.at += 2;
                }
                _ => return Err(self.invalid()),
            }
        }
    }

    /// Steps over the next byte if it passes the test, and says whether it did.
    #[inline]
    fn skip_if(&mut self, test: impl Fn(u8) -> bool) -> bool {
        let passes = self.bytes.get(self.at).is_some_and(|byte| test(*byte));
        self.at += usize::from(passes);
        passes
    }

    /// Reads one digit or more.
    #[inline]
    fn read_digits(&mut self) -> Result<(), SkimError> {
        let start = self.at;
        while self.at < self.bytes.len() && self.bytes[self.at].is_ascii_digit() {
            self.at += 1;
        }
        if self.at == start { Err(self.invalid()) } else { Ok(()) }
    }

    #[inline]
    fn read_number(&mut self) -> Result<(), SkimError> {
        self.skip_if(|byte| byte == b'-');
        if !self.skip_if(|byte| byte == b'0') {
            self.read_digits()?;
        }
        if self.skip_if(|byte| byte == b'.') {
            self.read_digits()?;
        }
        if self.skip_if(|byte| matches!(byte, b'e' | b'E')) {
            self.skip_if(|byte| matches!(byte, b'+' | b'-'));
            self.read_digits()?;
        }
        Ok(())
    }

    #[inline]
    fn read_literal(&mut self, literal: &[u8]) -> Result<(), SkimError> {
        if !self.bytes[self.at..].starts_with(literal) {
            return Err(self.invalid());
        }
        self.at += literal.len();
        Ok(())
    }
}
