//! Tells from a file's bytes that a text is not in it, which is far quicker than reading it as a log.

use super::archive::is_archive;
use super::source::{File, WHOLE};
use super::unpack::Unpacker;
use crate::Error;
use crate::pace::Pace;
use crate::snapshot::Warnings;
use memchr::memmem::Finder;

pub struct Sieve {
    /// The longest stretch of the text that a log would hold as it is, in lower case.
    stretch: Finder<'static>,
    escape: Finder<'static>,
}

/// No writer of JSON escapes it, and its other case is ASCII or there is none.
fn is_literal(character: char) -> bool {
    character.is_ascii_alphanumeric() || " -_.,:;()[]{}*#@!?%$|~^".contains(character) || is_caseless(character)
}

fn is_caseless(character: char) -> bool {
    !character.is_ascii() && character.is_alphabetic() && character.to_lowercase().eq(character.to_uppercase())
}

impl Sieve {
    pub fn new(text: &str) -> Self {
        let longest = text.trim().split(|character| !is_literal(character)).max_by_key(|stretch| stretch.len());
        Self {
            stretch: Finder::new(&longest.unwrap_or_default().to_ascii_lowercase()).into_owned(),
            escape: Finder::new("\\u"),
        }
    }

    /// Whether a `\u` escape could stand for a character of the stretch, as it does where a writer escapes all but ASCII.
    fn has_escaped(&self, text: &[u8]) -> bool {
        let code = |at: usize| u32::from_str_radix(str::from_utf8(text.get(at + 2..at + 6)?).ok()?, 16).ok();
        let stretch = String::from_utf8_lossy(self.stretch.needle());
        let is_of_stretch = |code| {
            char::from_u32(code)
                .map_or(!stretch.is_ascii(), |character| stretch.contains(character.to_ascii_lowercase()))
        };
        self.escape.find_iter(text).filter_map(code).any(is_of_stretch)
    }

    /// False only if none of the files holds the text. One that cannot be read is left for a reader to explain.
    pub async fn passes(&self, files: &[File], pace: &Pace<'_>) -> bool {
        for file in files {
            if self.look(file, pace).await != Ok(false) {
                return true;
            }
        }
        false
    }

    async fn look(&self, file: &File, pace: &Pace<'_>) -> Result<bool, Error> {
        let mut pieces = file.source.open(WHOLE).await?;
        if is_archive(pieces.peek(4).await?) {
            return Ok(true);
        }
        let mut unpacker = file.stored.map_or_else(Unpacker::default, Unpacker::for_entry);
        let mut seam = Vec::new();
        let mut has_ended = false;
        let reach = self.stretch.needle().len().max(6);
        let holds = |text: &[u8]| self.stretch.find(text).is_some() || self.has_escaped(text);
        while !has_ended {
            match pieces.next().await? {
                Some(piece) => unpacker.push(piece)?,
                None => {
                    unpacker.end();
                    has_ended = true;
                }
            }
            while let Some(mut text) = unpacker.pull(&mut Warnings::default())? {
                text.make_ascii_lowercase();
                seam.extend(&text[..reach.min(text.len())]);
                if holds(&seam) || holds(&text) {
                    return Ok(true);
                }
                let last = if text.len() > reach { &text } else { &seam };
                seam = last[last.len().saturating_sub(reach)..].to_vec();
                pace.breathe().await;
            }
        }
        Ok(false)
    }
}
