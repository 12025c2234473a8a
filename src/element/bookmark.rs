//! The user's whole place as text, which outlives the session while its element is out of the page.

use crate::Session;
use crate::derive::Key;
use crate::json::hundredths;
use crate::json::parse_decimal;
use crate::view::place::Place;
use crate::view::scroll::Anchor;
use leptos::prelude::*;

/// One line each: the place, whether the filters are open, the two sets of folds, and the two views' anchors.
pub(super) fn write(session: Session) -> String {
    let mut lines = vec![session.place.read_untracked().to_link(), session.shows_filters.get_untracked().to_string()];
    for folds in session.folds.read_untracked().iter() {
        lines.push(folds.iter().map(|key| key.to_text() + " ").collect());
    }
    for anchor in session.anchors.read_value().iter() {
        let rows = anchor.rows.iter().map(|(key, row, is_cell)| format!(" {} {row} {is_cell}", key.to_text()));
        lines.push(format!("{} {}{}", hundredths(anchor.offset), anchor.left_tail, rows.collect::<String>()));
    }
    lines.join("\n")
}

pub(super) fn place(bookmark: &str) -> Place {
    Place::from_link(bookmark.lines().next().unwrap_or_default())
}

/// Restores all but the [`place`].
pub(super) fn restore_layout(session: Session, bookmark: &str) {
    let mut lines = bookmark.lines().skip(1);
    let mut line = || lines.next().unwrap_or_default();
    session.shows_filters.set(line() == "true");
    session.folds.set([line(), line()].map(|keys| keys.split(' ').filter_map(Key::from_text).collect()));
    // Writing this has the lists look at their anchors again.
    let revealed = session.reveal.write().0;
    session.anchors.set_value([line(), line()].map(|line| anchor(line, revealed).unwrap_or_default()));
}

fn anchor(line: &str, revealed: u32) -> Option<Anchor> {
    let mut words = line.split(' ');
    let (offset, left_tail) = (parse_decimal(words.next()?.as_bytes())?, words.next()? == "true");
    let row = || Some((Key::from_text(words.next()?)?, words.next()?.parse().ok()?, words.next()? == "true"));
    Some(Anchor { offset, left_tail, revealed, rows: std::iter::from_fn(row).collect() })
}
