//! A file of traces that is followed while it grows.

use super::support::{Session, grow};
use super::traces::{span, trace};

#[test]
fn a_repeated_span_and_a_cycle_are_warned_of_once_however_often_the_file_grows() {
    let first = trace(&[span("a", "", 0, 10), span("a", "", 0, 10), span("b", "c", 1, 2), span("c", "b", 1, 2)]);
    let lines = [first, trace(&[span("d", "a", 3, 4)]), trace(&[span("e", "a", 5, 6)])].map(|line| line + "\n");
    let whole = Session::of(lines.concat()).snapshot.warnings;
    assert_eq!(whole.total, 2);
    grow(lines.to_vec(), |session| assert_eq!(session.snapshot.warnings, whole));
}
