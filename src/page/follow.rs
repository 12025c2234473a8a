//! Follows a log that is still being written, by asking for the bytes after those already read.

use super::Page;
use crate::Error;
use crate::view::browser::{Slice, yield_to_browser};
use crate::view::source::{Pieces, fetch, succeeded};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;

const POLL_MILLISECONDS: u32 = 500;
const RANGE_NOT_SATISFIABLE: u16 = 416;
const PARTIAL_CONTENT: u16 = 206;

enum Poll {
    Read,
    /// The file is shorter than what was read of it, so it is another file now.
    Replaced,
}

impl Page {
    /// Runs until another input is opened or following is turned off.
    pub(super) async fn follow(self, address: &str) {
        let (session, input) = (self.session, self.session.input.get_value());
        let mut complaint = None;
        loop {
            TimeoutFuture::new(POLL_MILLISECONDS).await;
            if !session.is_current(input) || !self.following.get_untracked() {
                return;
            }
            if untrack(|| self.replay.is_on()) {
                continue;
            }
            let trouble = match self.poll(address, input).await {
                Ok(Poll::Replaced) => return self.open_from_address(),
                Ok(Poll::Read) => None,
                Err(error) => Some(Error(error.0.about(address))),
            };
            // A server that is down for a moment is said once, and the message goes when it is back.
            if trouble != complaint && session.is_current(input) {
                session.refusal.set(trouble.clone());
                complaint = trouble;
            }
        }
    }

    async fn poll(self, address: &str, input: u32) -> Result<Poll, Error> {
        let session = self.session;
        // Asking from the last byte read, not after it, makes an unchanged file an ordinary answer.
        let read = session.reader.read_value().bytes_pushed();
        let from = read.saturating_sub(1);
        let response = fetch(address, (read > 0).then_some(from), session.abort.get_value()).await?;
        if response.status() == RANGE_NOT_SATISFIABLE {
            return Ok(Poll::Replaced);
        }
        // A server that knows no ranges sends it all again.
        let mut known = read - if response.status() == PARTIAL_CONTENT { from } else { 0 };
        let (mut pieces, mut has_grown) = (Pieces::of_response(&succeeded(response)?), false);
        let is_wanted = || session.is_current(input) && !untrack(|| self.replay.is_on());
        while let Some(mut piece) = pieces.next().await? {
            known -= piece.drain(..piece.len().min(usize::try_from(known).unwrap_or(usize::MAX))).len() as u64;
            if !is_wanted() {
                return Ok(Poll::Read);
            }
            if !piece.is_empty() {
                has_grown = true;
                session.live.set(true);
                session.reader.write_value().push(piece)?;
            }
            let mut slice = Slice::begin();
            while has_grown && is_wanted() && session.reader.write_value().step(&mut session.snapshot.write())? {
                if slice.is_over() {
                    yield_to_browser().await;
                    slice = Slice::begin();
                }
            }
        }
        if has_grown && is_wanted() {
            session.reader.write_value().pause(&mut session.snapshot.write())?;
        }
        Ok(if known > 0 { Poll::Replaced } else { Poll::Read })
    }
}
