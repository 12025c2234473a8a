//! Links that users have kept.

use crate::present::place::{Link, Panel};

#[test]
fn a_link_to_the_table_of_sessions_opens_it_and_is_written_the_same() {
    let link = Link::from_text("#panel=table");
    assert!(link.place.shows_table);
    assert_eq!(link.place.panel, None);
    assert_eq!(link.to_text(), "panel=table");
    assert_eq!(Link::from_text("#panel=time").place.panel, Some(Panel::Time));
}

#[test]
fn every_field_of_a_link_keeps_its_name() {
    let key = "00000000000000ab";
    let text = format!(
        "session={key}&tab=waterfall&scale=clock&row={key}&top={key}&zoom=1000-2000&q=a+b&panel=time&scope={key}\
         &base=other&failures=1&exits=1&tool=bash&slower=250&part=model&same={key}&chain=1&tokens=1&model=m&within={key}"
    );
    assert_eq!(Link::from_text(&text).to_text(), text);
}
