//! A place as text, for the page's address. Links are kept by users, so these names must stay readable.

use super::Session;
use super::place::{Panel, Place, Scale, Tab};
use crate::derive::account::Part;
use crate::derive::search::Filters;
use crate::derive::{Key, duration};
use crate::snapshot::{Instant, Interval, Length};
use leptos::prelude::*;
use web_sys::UrlSearchParams;

const PANELS: [(Panel, &str); 5] = [
    (Panel::Inspector, "inspector"),
    (Panel::Time, "time"),
    (Panel::Keys, "keys"),
    (Panel::Sessions, "sessions"),
    (Panel::Export, "export"),
];

impl Place {
    pub(crate) fn to_link(&self) -> String {
        let (filters, flag) = (&self.filters, |is_set: bool| is_set.then(|| "1".to_string()));
        let fields = [
            ("session", self.session.map(Key::to_text)),
            ("tab", (self.tab != Tab::default()).then(|| self.tab.name().into())),
            ("scale", self.scale.map(|scale| scale.name().into())),
            ("row", self.selected.map(Key::to_text)),
            ("zoom", self.zoom.map(|zoom| format!("{}-{}", zoom.start().nanoseconds(), zoom.end().nanoseconds()))),
            ("q", Some(self.query.clone()).filter(|query| !query.is_empty())),
            ("panel", PANELS.iter().find(|(panel, _)| Some(*panel) == self.panel).map(|(_, name)| (*name).into())),
            ("scope", self.scope.filter(|_| self.panel == Some(Panel::Time)).map(Key::to_text)),
            ("failures", flag(filters.failures)),
            ("exits", flag(filters.exits)),
            ("tool", filters.tool.clone()),
            ("slower", filters.slower_than.map(duration::milliseconds)),
            ("part", filters.part.map(|part| part.name().into())),
            ("same", filters.same_as.map(Key::to_text)),
            ("chain", flag(filters.on_chain)),
            ("tokens", flag(filters.with_tokens)),
            ("within", filters.within.map(Key::to_text)),
        ];
        let pair = |(name, value): (&str, Option<String>)| {
            Some(format!("{name}={}", String::from(js_sys::encode_uri_component(&value?))))
        };
        fields.into_iter().filter_map(pair).collect::<Vec<_>>().join("&")
    }

    /// What cannot be understood is left at its default, so that a link cut short still opens.
    pub(crate) fn from_link(link: &str) -> Self {
        let parameters = UrlSearchParams::new_with_str(link.trim_start_matches('#')).ok();
        let get = |name: &str| parameters.as_ref()?.get(name);
        let (is, key) =
            (|name: &str, value: &str| get(name).as_deref() == Some(value), |name: &str| Key::from_text(&get(name)?));
        let instant = |text: &str| Instant::from_nanoseconds(text.parse().ok()?);
        Self {
            tab: Tab::ALL.into_iter().find(|tab| is("tab", tab.name())).unwrap_or_default(),
            scale: Scale::ALL.into_iter().find(|scale| is("scale", scale.name())),
            session: key("session"),
            selected: key("row"),
            zoom: get("zoom").and_then(|zoom| {
                zoom.split_once('-').and_then(|(start, end)| Interval::new(instant(start)?, instant(end)?))
            }),
            query: get("q").unwrap_or_default(),
            panel: PANELS.into_iter().find(|(_, name)| is("panel", name)).map(|(panel, _)| panel),
            scope: key("scope"),
            filters: Filters {
                failures: is("failures", "1"),
                exits: is("exits", "1"),
                tool: get("tool"),
                slower_than: get("slower").and_then(|text| {
                    Length::from_fractional_milliseconds(crate::json::parse_decimal(text.as_bytes())?)
                }),
                part: Part::ALL.into_iter().find(|part| is("part", part.name())),
                same_as: key("same"),
                on_chain: is("chain", "1"),
                with_tokens: is("tokens", "1"),
                within: key("within"),
            },
        }
    }
}

impl Session {
    /// Moves to a place, and scrolls to its row as soon as that has been read.
    pub(crate) fn move_to(self, place: Place) {
        let selected = place.selected;
        self.place.set(place);
        selected.into_iter().for_each(|key| self.unfold_to(key));
    }
}
