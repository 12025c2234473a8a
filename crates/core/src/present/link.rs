//! A link as text. Users keep links, so these names must stay readable.

use super::duration;
use super::place::{Link, Panel, Place, Tab};
use crate::derive::Key;
use crate::derive::search::Filters;
use crate::names::{name_of, named};
use crate::snapshot::{Instant, Interval, Length};
use rustc_hash::FxHashMap;

/// The value of `panel` that stands for the table of sessions.
const TABLE: &str = "table";

impl Link {
    pub fn to_text(&self) -> String {
        let place = &self.place;
        let filters = &self.place.filters;
        let flag = |is_set: bool| is_set.then(|| "1".to_string());
        let key = |key: Option<Key>| key.map(|key| key.to_string());
        let panel = place.panel.map(name_of).or(place.shows_table.then_some(TABLE));
        let fields = [
            ("session", key(self.session)),
            ("tab", (self.tab != Tab::default()).then(|| name_of(self.tab).into())),
            ("scale", place.scale.map(|scale| name_of(scale).into())),
            ("row", key(place.selected)),
            ("top", key(self.top)),
            (
                "zoom",
                place.zoom.map(|zoom| {
                    if zoom == Interval::ALL {
                        "all".into()
                    } else {
                        format!("{}-{}", zoom.start().nanoseconds(), zoom.end().nanoseconds())
                    }
                }),
            ),
            ("q", Some(place.query.clone()).filter(|query| !query.is_empty())),
            ("panel", panel.map(Into::into)),
            ("scope", key(place.scope.filter(|_| place.panel == Some(Panel::Time)))),
            ("base", place.base.clone()),
            ("failures", flag(filters.failures)),
            ("exits", flag(filters.exits)),
            ("tool", filters.tool.clone()),
            ("slower", filters.slower_than.map(duration::milliseconds)),
            ("part", filters.part.map(|part| name_of(part).into())),
            ("same", key(filters.same_as)),
            ("chain", flag(filters.on_chain)),
            ("tokens", flag(filters.with_tokens)),
            ("model", filters.model.clone()),
            ("within", key(filters.within)),
        ];
        let given = fields.into_iter().filter_map(|(name, value)| Some((name, value?)));
        form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish()
    }

    /// What cannot be understood is left at its default, so that a link cut short still opens.
    pub fn from_text(text: &str) -> Self {
        let fields: FxHashMap<_, _> = form_urlencoded::parse(text.trim_start_matches('#').as_bytes()).collect();
        let get = |name: &str| fields.get(name).map(|value| &**value);
        let flag = |name: &str| get(name) == Some("1");
        let key = |name: &str| Key::from_text(get(name)?);
        let instant = |text: &str| Instant::from_nanoseconds(text.parse().ok()?);
        let filters = Filters {
            failures: flag("failures"),
            exits: flag("exits"),
            tool: get("tool").map(Into::into),
            slower_than: get("slower").and_then(|text| Length::from_fractional_milliseconds(text.parse().ok()?)),
            part: get("part").and_then(named),
            same_as: key("same"),
            on_chain: flag("chain"),
            with_tokens: flag("tokens"),
            within: key("within"),
            model: get("model").map(Into::into),
        };
        let zoom = get("zoom").and_then(|zoom| zoom.split_once('-'));
        let place = Place {
            scale: get("scale").and_then(named),
            selected: key("row"),
            zoom: zoom
                .and_then(|(start, end)| Interval::new(instant(start)?, instant(end)?))
                .or((get("zoom") == Some("all")).then_some(Interval::ALL)),
            query: get("q").unwrap_or_default().into(),
            panel: get("panel").and_then(named),
            scope: key("scope"),
            base: get("base").map(Into::into),
            shows_table: get("panel") == Some(TABLE),
            filters,
        };
        Self { session: key("session"), tab: get("tab").and_then(named).unwrap_or_default(), top: key("top"), place }
    }
}
