//! UTF-16, which PowerShell writes when output is redirected.

use super::layer::{Input, Layer, STEP_BYTES};
use crate::Error;
use crate::phrase::phrase;
use crate::snapshot::Warnings;

pub(super) struct Utf16(pub fn([u8; 2]) -> u16);

impl Layer for Utf16 {
    fn pull(&mut self, input: &mut Input, warnings: &mut Warnings) -> Result<Option<Vec<u8>>, Error> {
        let (pairs, _) = input.rest().as_chunks::<2>();
        let mut units: Vec<u16> = pairs.iter().take(STEP_BYTES).map(|pair| self.0(*pair)).collect();
        let more_follows = !input.ended || units.len() < pairs.len();
        if more_follows && units.last().is_some_and(|unit| (0xd800..0xdc00).contains(unit)) {
            units.pop();
        }
        if units.is_empty() {
            if input.ended && !input.rest().is_empty() {
                input.consume(1);
                warnings
                    .skip(None, phrase!("The UTF-16 text ends in half a character.", "UTF-16 文本以半个字符结尾。"));
            }
            return Ok(None);
        }
        input.consume(units.len() * 2);
        let mut text = Vec::with_capacity(units.len());
        for character in char::decode_utf16(units) {
            match character {
                Ok(character) => text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
                // An invalid byte in its place, so that it is reported with its line.
                Err(_) => text.push(0xff),
            }
        }
        Ok(Some(text))
    }
}
