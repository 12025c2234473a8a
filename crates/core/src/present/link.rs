//! A link as text. Users keep links, so these names must stay readable.

use super::duration;
use super::place::{Link, Panel, Place, ProfilePlace, Tab};
use super::scroll::ListTop;
use crate::derive::Key;
use crate::derive::profile::{FrameKey, ProfileMeasure};
use crate::derive::search::Filters;
use crate::names::{from_name, name_of};
use crate::snapshot::{Instant, Interval, Length, SubagentId};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// The value of `panel` that stands for the table of sessions.
const TABLE_PANEL: &str = "table";
/// The value of `zoom` that stands for the whole run.
const ZOOM_ALL: &str = "all";
/// The value of `top` that stands for the tail of a live run.
const TOP_TAIL: &str = "tail";
/// The value of a flag that is set. A flag that is not set is left out.
const FLAG_SET: &str = "1";

impl Link {
    pub fn to_text(&self) -> String {
        let mut writer = LinkWriter::new();
        writer.key("session", self.session);
        writer.key("subagent", self.subagent.map(|SubagentId(id)| Key(id)));
        if self.tab != Tab::default() {
            writer.text("tab", Some(name_of(self.tab)));
        }
        let place = &self.place;
        writer.text("scale", place.scale.map(name_of));
        writer.key("row", place.selected);
        writer.text("top", self.top.map(top_to_text));
        writer.text("zoom", place.zoom.map(zoom_to_text));
        if !place.query.is_empty() {
            writer.text("q", Some(&place.query));
        }
        writer.text("panel", panel_name(place));
        if place.panel == Some(Panel::Time) {
            writer.key("scope", place.scope);
        }
        write_profile_place(&mut writer, place.profile);
        writer.text("base", place.base.as_ref());
        write_filters(&mut writer, &place.filters);
        writer.finish()
    }

    /// What cannot be understood is left at its default, so that a link cut short still opens.
    pub fn from_text(text: &str) -> Self {
        let reader = LinkReader::new(text);
        let place = Place {
            scale: reader.text("scale").and_then(from_name),
            selected: reader.key("row"),
            zoom: reader.text("zoom").and_then(zoom_from_text),
            query: reader.text("q").unwrap_or_default().into(),
            panel: reader.text("panel").and_then(from_name),
            scope: reader.key("scope"),
            profile: read_profile_place(&reader),
            base: reader.text("base").map(Into::into),
            shows_table: reader.text("panel") == Some(TABLE_PANEL),
            filters: read_filters(&reader),
        };
        Self {
            session: reader.key("session"),
            subagent: reader.key("subagent").map(|Key(id)| SubagentId(id)),
            tab: reader.text("tab").and_then(from_name).unwrap_or_default(),
            top: reader.text("top").and_then(top_from_text),
            place,
        }
    }
}

fn panel_name(place: &Place) -> Option<&'static str> {
    match place.panel {
        Some(panel) => Some(name_of(panel)),
        None if place.shows_table => Some(TABLE_PANEL),
        None => None,
    }
}

fn write_profile_place(writer: &mut LinkWriter, place: ProfilePlace) {
    if place.measure != ProfileMeasure::default() {
        writer.text("measure", Some(name_of(place.measure)));
    }
    writer.key("turn", place.turn);
    if place.frame != FrameKey::default() {
        writer.key("frame", Some(Key(place.frame.0)));
    }
}

fn read_profile_place(reader: &LinkReader) -> ProfilePlace {
    ProfilePlace {
        measure: reader.text("measure").and_then(from_name).unwrap_or_default(),
        turn: reader.key("turn"),
        frame: reader.key("frame").map(|Key(key)| FrameKey(key)).unwrap_or_default(),
    }
}

fn write_filters(writer: &mut LinkWriter, filters: &Filters) {
    writer.flag("failures", filters.failures);
    writer.flag("exits", filters.exits);
    writer.text("tool", filters.tool.as_ref());
    writer.text("slower", filters.slower_than.map(duration::milliseconds));
    writer.text("part", filters.part.map(name_of));
    writer.key("same", filters.same_as);
    writer.flag("chain", filters.on_chain);
    writer.text("tokens", filters.tokens.map(name_of));
    writer.text("model", filters.model.as_ref());
    writer.key("within", filters.within);
}

fn read_filters(reader: &LinkReader) -> Filters {
    Filters {
        failures: reader.flag("failures"),
        exits: reader.flag("exits"),
        tool: reader.text("tool").map(Into::into),
        slower_than: reader.text("slower").and_then(length_from_text),
        part: reader.text("part").and_then(from_name),
        same_as: reader.key("same"),
        on_chain: reader.flag("chain"),
        tokens: reader.text("tokens").and_then(from_name),
        model: reader.text("model").map(Into::into),
        within: reader.key("within"),
    }
}

fn top_to_text(top: ListTop) -> String {
    match top {
        ListTop::Row(key) => key.to_string(),
        ListTop::Tail => TOP_TAIL.into(),
    }
}

fn top_from_text(text: &str) -> Option<ListTop> {
    if text == TOP_TAIL { Some(ListTop::Tail) } else { Key::from_text(text).map(ListTop::Row) }
}

fn zoom_to_text(zoom: Interval) -> String {
    if zoom == Interval::ALL {
        return ZOOM_ALL.into();
    }
    format!("{}-{}", zoom.start().nanoseconds(), zoom.end().nanoseconds())
}

fn zoom_from_text(text: &str) -> Option<Interval> {
    if text == ZOOM_ALL {
        return Some(Interval::ALL);
    }
    let (start, end) = text.split_once('-')?;
    let start = Instant::from_nanoseconds(start.parse().ok()?)?;
    let end = Instant::from_nanoseconds(end.parse().ok()?)?;
    Interval::new(start, end)
}

fn length_from_text(text: &str) -> Option<Length> {
    let milliseconds = text.parse().ok()?;
    Length::from_fractional_milliseconds(milliseconds)
}

/// Writes a link's fields in order, and leaves out those that have no value.
struct LinkWriter {
    fields: form_urlencoded::Serializer<'static, String>,
}

impl LinkWriter {
    fn new() -> Self {
        Self { fields: form_urlencoded::Serializer::new(String::new()) }
    }

    fn text(&mut self, name: &str, value: Option<impl AsRef<str>>) {
        if let Some(value) = value {
            self.fields.append_pair(name, value.as_ref());
        }
    }

    fn key(&mut self, name: &str, key: Option<Key>) {
        self.text(name, key.map(|key| key.to_string()));
    }

    fn flag(&mut self, name: &str, is_set: bool) {
        if is_set {
            self.fields.append_pair(name, FLAG_SET);
        }
    }

    fn finish(mut self) -> String {
        self.fields.finish()
    }
}

/// Looks up a link's fields by name.
struct LinkReader<'a> {
    fields: FxHashMap<Cow<'a, str>, Cow<'a, str>>,
}

impl<'a> LinkReader<'a> {
    fn new(link: &'a str) -> Self {
        let encoded = link.trim_start_matches('#');
        Self { fields: form_urlencoded::parse(encoded.as_bytes()).collect() }
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.fields.get(name).map(Cow::as_ref)
    }

    fn key(&self, name: &str) -> Option<Key> {
        Key::from_text(self.text(name)?)
    }

    fn flag(&self, name: &str) -> bool {
        self.text(name) == Some(FLAG_SET)
    }
}
