//! UTF-16, which PowerShell writes when output is redirected.

use super::layer::{Layer, LayerInput, STEP_BYTES};
use crate::Error;
use crate::phrase::phrase;
use crate::snapshot::Warnings;
use std::ops::Range;

const UNIT_BYTES: usize = 2;
/// The code units that are the first half of a pair.
const HIGH_SURROGATES: Range<u16> = 0xd800..0xdc00;
const INVALID_UTF8: u8 = 0xff;

pub(super) struct Utf16Layer {
    read_unit: fn([u8; UNIT_BYTES]) -> u16,
}

impl Utf16Layer {
    pub const LITTLE_ENDIAN: Self = Self { read_unit: u16::from_le_bytes };
    pub const BIG_ENDIAN: Self = Self { read_unit: u16::from_be_bytes };
}

impl Layer for Utf16Layer {
    fn pull(&mut self, input: &mut LayerInput, warnings: &mut Warnings) -> Result<Option<Vec<u8>>, Error> {
        let (pairs, _) = input.rest().as_chunks::<UNIT_BYTES>();
        let mut units: Vec<u16> = pairs.iter().take(STEP_BYTES).map(|pair| (self.read_unit)(*pair)).collect();
        let more_follows = !input.has_ended || units.len() < pairs.len();
        let ends_in_half_pair = units.last().is_some_and(|unit| HIGH_SURROGATES.contains(unit));
        if more_follows && ends_in_half_pair {
            units.pop();
        }
        if units.is_empty() {
            if input.has_ended && !input.rest().is_empty() {
                input.consume(1);
                let message = phrase!("The UTF-16 text ends in half a character.", "UTF-16 文本以半个字符结尾。");
                warnings.skip(None, message);
            }
            return Ok(None);
        }
        input.consume(units.len() * UNIT_BYTES);
        Ok(Some(to_utf8(units)))
    }
}

fn to_utf8(units: Vec<u16>) -> Vec<u8> {
    let mut text = Vec::with_capacity(units.len());
    for character in char::decode_utf16(units) {
        match character {
            Ok(character) => text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            // A lone surrogate stays invalid, so that it is reported with its line.
            Err(_) => text.push(INVALID_UTF8),
        }
    }
    text
}
