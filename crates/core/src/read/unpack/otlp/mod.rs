//! OTLP traces in protobuf, which become OTLP JSON with one line for each resource.

mod messages;
mod recognition;

use super::layer::{Layer, LayerInput};
use crate::Error;
use crate::error::error;
use crate::phrase::phrase;
use crate::snapshot::Warnings;
use messages::TracesData;
use prost::Message;
use recognition::{first_field, opens_as_export};

/// The Collector's files put a length of four bytes before each message, and gRPC a flag before that.
const FRAME_HEADER_LENGTHS: [usize; 3] = [0, 4, 5];
const LENGTH_BYTES: usize = 4;
/// A field's tag and length take no more than this.
const FIELD_HEADER_BYTES: usize = 5;

/// One export request as a line of JSON.
pub fn otlp_json_line(protobuf: &[u8]) -> Result<Vec<u8>, Error> {
    let traces = TracesData::decode(protobuf)
        .map_err(|_| error!(Invalid, "It is damaged, or is not OTLP traces.", "它已损坏，或不是 OTLP 追踪。"))?;
    let mut line = serde_json::to_vec(&traces).unwrap_or_default();
    line.push(b'\n');
    Ok(line)
}

pub(super) struct OtlpLayer {
    /// 0 if the messages follow one another with nothing between.
    frame_header_length: usize,
    /// Where in the stream the next frame begins.
    next_frame: u64,
}

impl OtlpLayer {
    pub fn for_start(start: &[u8]) -> Option<Self> {
        let fits = |length: &usize| {
            (*length == 0 || start.first() == Some(&0)) && start.get(*length..).is_some_and(opens_as_export)
        };
        let frame_header_length = FRAME_HEADER_LENGTHS.into_iter().find(fits)?;
        Some(Self { frame_header_length, next_frame: 0 })
    }

    /// False if the header has not all come.
    fn pass_frame_header(&mut self, input: &mut LayerInput) -> bool {
        let header = input.rest().get(..self.frame_header_length);
        let Some(length) = header.and_then(|header| header.last_chunk::<LENGTH_BYTES>()) else { return false };
        self.next_frame = input.position() + self.frame_header_length as u64 + u64::from(u32::from_be_bytes(*length));
        input.consume(self.frame_header_length);
        true
    }
}

impl Layer for OtlpLayer {
    fn pull(&mut self, input: &mut LayerInput, warnings: &mut Warnings) -> Result<Option<Vec<u8>>, Error> {
        let is_at_frame = self.frame_header_length > 0 && input.position() >= self.next_frame;
        if is_at_frame && self.pass_frame_header(input) {
            return Ok(Some(Vec::new()));
        }
        let rest = input.rest();
        let position = input.position();
        let resource_length = first_field(rest).map(|field| rest.len() - field.rest.len() + field.length);
        if let Some(resource) = resource_length.and_then(|length| rest.get(..length)).filter(|_| !is_at_frame) {
            let line = otlp_json_line(resource).unwrap_or_else(|_| {
                warn_of_damage(position, warnings);
                Vec::new()
            });
            input.consume(resource.len());
            return Ok(Some(line));
        }
        // With no length, nothing shows where the next resource begins.
        let is_lost = resource_length.is_none() && rest.len() >= FIELD_HEADER_BYTES;
        if !rest.is_empty() && (input.has_ended || is_lost) {
            warn_of_damage(position, warnings);
            input.consume_rest();
        }
        Ok(None)
    }
}

fn warn_of_damage(position: u64, warnings: &mut Warnings) {
    let message = phrase!(
        "The OTLP protobuf at byte {position} is damaged, or holds logs or metrics in place of traces; skipped.",
        "第 {position} 字节处的 OTLP protobuf 已损坏，或含有的是日志或指标而非追踪，已跳过。"
    );
    warnings.skip(None, message);
}
