//! Takes the packing off a stream of bytes, identified by content: zstd, gzip, UTF-16, OTLP protobuf and a byte-order mark.

mod deflate;
mod foreign;
mod gzip;
mod layer;
mod otlp;
mod utf16;
mod zip_entry;
mod zstd;
mod zstd_layout;

pub use otlp::otlp_json_line;
pub use zip_entry::ZipPacking;

use super::limits;
use crate::snapshot::Warnings;
use crate::{Error, ErrorKind};
use gzip::GzipLayer;
use layer::{Layer, LayerInput};
use otlp::OtlpLayer;
use utf16::Utf16Layer;
use zip_entry::ZipEntryLayer;
use zstd::ZstdLayer;

/// How many bytes must have come before their packing is identified.
const SIGNATURE_BYTES: usize = 12;

struct LayerWithInput {
    layer: Box<dyn Layer>,
    input: LayerInput,
}

/// Turns a file's bytes into text, a piece at a time. A layer is added for each packing that is found.
#[derive(Default)]
pub struct Unpacker {
    /// The outermost first. What comes out of each is the input of the next.
    layers: Vec<LayerWithInput>,
    /// What has come out of the last layer.
    output: LayerInput,
    /// Whether the output is known to be text, with no packing left.
    is_text: bool,
    packed_bytes: u64,
    unpacked_bytes: u64,
    /// How many more files the archive holds, if this is an entry of one.
    other_files: usize,
}

impl Unpacker {
    pub fn for_entry(packing: ZipPacking) -> Self {
        let outermost = LayerWithInput { layer: Box::new(ZipEntryLayer::new(packing)), input: LayerInput::default() };
        Self { layers: vec![outermost], other_files: packing.other_files, ..Self::default() }
    }

    /// `packing` is given if the file is an entry of an archive.
    pub(super) fn for_file(packing: Option<ZipPacking>) -> Self {
        packing.map_or_else(Self::default, Self::for_entry)
    }

    /// The input of a layer or, past the last layer, the output.
    fn input_at(&mut self, index: usize) -> &mut LayerInput {
        match self.layers.get_mut(index) {
            Some(LayerWithInput { input, .. }) => input,
            None => &mut self.output,
        }
    }

    pub fn push(&mut self, bytes: Vec<u8>) -> Result<(), Error> {
        self.packed_bytes += bytes.len() as u64;
        self.input_at(0).push(bytes)
    }

    pub fn end(&mut self) {
        self.input_at(0).has_ended = true;
    }

    pub fn is_midway(&self) -> bool {
        self.layers.iter().any(|LayerWithInput { layer, .. }| layer.is_midway())
    }

    /// The next piece of UTF-8 text, as [`Layer::pull`] gives it.
    pub fn pull(&mut self, warnings: &mut Warnings) -> Result<Option<Vec<u8>>, Error> {
        let can_identify = self.output.bytes.len() >= SIGNATURE_BYTES || self.output.has_ended;
        if !self.is_text && can_identify {
            self.identify_output()?;
        }
        if self.is_text && !self.output.bytes.is_empty() {
            return Ok(Some(std::mem::take(&mut self.output.bytes)));
        }
        for index in (0..self.layers.len()).rev() {
            if self.advance_layer(index, warnings)? {
                return Ok(Some(Vec::new()));
            }
        }
        Ok(None)
    }

    /// Hands a piece, or the end of the bytes, from one layer to the next. False if the layer had neither.
    fn advance_layer(&mut self, index: usize, warnings: &mut Warnings) -> Result<bool, Error> {
        let LayerWithInput { layer, input } = &mut self.layers[index];
        let piece = layer.pull(input, warnings)?;
        let has_input_ended = input.has_ended;
        self.unpacked_bytes += std::mem::take(&mut input.wasted_bytes);
        self.unpacked_bytes += piece.as_ref().map_or(0, Vec::len) as u64;
        limits::check_ratio(self.packed_bytes, self.unpacked_bytes, self.other_files)?;

        let next_input = self.input_at(index + 1);
        match piece {
            Some(piece) => next_input.push(piece)?,
            None if has_input_ended && !next_input.has_ended => next_input.has_ended = true,
            None => return Ok(false),
        }
        Ok(true)
    }

    /// Adds a layer if the output is packed in turn. Otherwise the output is text, or is refused as a foreign file.
    fn identify_output(&mut self) -> Result<(), Error> {
        let Some(layer) = layer_for(&self.output.bytes) else {
            self.is_text = true;
            return match foreign::refusal(&self.output.bytes) {
                Some(refusal) => Err(ErrorKind::Unrecognised.with_message(refusal)),
                None => Ok(()),
            };
        };
        if self.layers.len() == limits::PACKING_LAYERS {
            return Err(limits::too_many(limits::PACKING_LAYERS, "layers of packing", "层压缩"));
        }
        let input = std::mem::take(&mut self.output);
        self.layers.push(LayerWithInput { layer, input });
        Ok(())
    }
}

/// The layer that unpacks bytes with this start, if they are packed.
fn layer_for(start: &[u8]) -> Option<Box<dyn Layer>> {
    if let Some(layer) = OtlpLayer::for_start(start) {
        return Some(Box::new(layer));
    }
    match start {
        // A frame of data, or a skippable frame.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Box::new(ZstdLayer::new())),
        [0x1f, 0x8b, ..] => Some(Box::new(GzipLayer::default())),
        // A byte-order mark, or two ASCII characters.
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => Some(Box::new(Utf16Layer::LITTLE_ENDIAN)),
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => Some(Box::new(Utf16Layer::BIG_ENDIAN)),
        // A first frame whose signature is damaged must not cost the frames after it.
        _ if zstd_layout::has_frame_near_start(start) && foreign::refusal(start).is_none() => {
            Some(Box::new(ZstdLayer::new()))
        }
        _ => None,
    }
}
