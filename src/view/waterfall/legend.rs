//! The key to the lanes' looks, and the patterns that hatch a bound in each colour.

use crate::state::{Screen, ScreenId};
use leptos::prelude::*;
use sublane_core::derive::account::Part;
use sublane_core::names::name_of;
use sublane_core::present::explain;
use sublane_core::present::lane::Paint;

/// Each colour, and the part of the time account whose name it is given.
const COLOURS: [(Paint, Part); 6] = [
    (Paint::Model, Part::Model),
    (Paint::Tools, Part::Tools),
    (Paint::Program, Part::Program),
    (Paint::Person, Part::Person),
    (Paint::Retry, Part::Retry),
    (Paint::Compaction, Part::Compaction),
];

#[component]
pub(super) fn Legend() -> impl IntoView {
    let screen = Screen::current();
    let patterns = Paint::ALL.map(|paint| hatch_pattern(screen.id, paint));
    let colours = COLOURS.map(|(paint, part)| {
        let class = format!("sl-paint-{}", name_of(paint));
        view! { <span class=class>{screen.label(explain::part(part))}</span> }
    });
    view! {
        <svg class="sl-definitions" aria-hidden="true">{patterns}</svg>
        <div class="sl-legend" aria-hidden="true">
            <span class="sl-colours">{colours}</span>
            <span class="sl-is-measured">{screen.words("measured", "已测量")}</span>
            <span class="sl-is-bound">{screen.words("at most", "至多")}</span>
            <span class="sl-is-running">{screen.words("running", "运行中")}</span>
            <span class="sl-is-unknown">{screen.words("unknown", "未知")}</span>
        </div>
    }
    .into_any()
}

fn hatch_pattern(screen_id: ScreenId, paint: Paint) -> impl IntoView {
    let paint = name_of(paint);
    view! {
        <pattern
            id=format!("{screen_id}-{paint}")
            width="6"
            height="6"
            patternUnits="userSpaceOnUse"
            patternTransform="rotate(45)"
        >
            <rect class=format!("sl-hatch sl-paint-{paint}") width="2.5" height="6" />
        </pattern>
    }
}
