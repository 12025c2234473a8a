//! One section of the inspector, such as a call's arguments or its result.

use super::diff::Diffs;
use super::long_text::{FIRST_BYTES, LongText};
use super::markdown::Prose;
use super::parts::{Heading, remark, toggle};
use super::payload::PayloadView;
use crate::state::Screen;
use crate::view::browser::copy_to_clipboard;
use crate::view::controls::{Button, Icon};
use leptos::either::Either;
use leptos::prelude::*;
use sublane_core::json::Text;
use sublane_core::names::name_of;
use sublane_core::phrase::{Words, say};
use sublane_core::present::section::{Section, SectionKind};

const MOST_PARTS: usize = 200;
const FIRST_PROGRAM_BYTES: usize = 4 * FIRST_BYTES;

#[component]
pub(super) fn SectionView(section: Section) -> impl IntoView {
    let screen = Screen::current();
    let kind = section.kind;
    let is_raw = RwSignal::new(false);
    let is_open = RwSignal::new(!section.is_secondary);
    let is_secondary = section.is_secondary;
    let has_raw_form = section.has_raw_form();
    let unlisted_parts = section.parts.len().saturating_sub(MOST_PARTS);
    let section = StoredValue::new(section);
    let show_button =
        move || view! { <Button words=Words("Show", "显示") pressed=is_open on_press=move || toggle(is_open) /> };
    let copy = move || copy_to_clipboard(screen, &section.read_value().as_logged());
    let contents = move || section_contents(section.get_value(), is_raw);
    view! {
        <div data-section=name_of(kind)>
            <Heading words=kind.label()>
                <Show when=move || has_raw_form && is_open.get()>
                    <Button words=Words("Raw", "原文") pressed=is_raw on_press=move || toggle(is_raw) />
                </Show>
                {is_secondary.then(show_button)}
                <Show when=move || !section.read_value().parts.is_empty()>
                    <Button words=kind.copy_label() icon=Icon::Copy on_press=copy />
                </Show>
            </Heading>
            <Show when=move || is_open.get()>{contents}</Show>
            {move || unlisted_parts_remark(screen, unlisted_parts)}
        </div>
    }
    .into_any()
}

fn section_contents(section: Section, is_raw: RwSignal<bool>) -> impl IntoView {
    let Section { kind, parts, edits, is_prose, .. } = section;
    if kind == SectionKind::Diff {
        return Either::Left(view! { <Diffs edits /> });
    }
    let part_view = |text: Text| match kind {
        SectionKind::Program => program_text(text),
        SectionKind::Command => command_text(text),
        _ if is_prose && !is_raw.get() => view! { <Prose text /> }.into_any(),
        _ => view! { <PayloadView text is_raw=is_raw.get() /> }.into_any(),
    };
    Either::Right(parts.into_iter().take(MOST_PARTS).map(part_view).collect_view())
}

fn program_text(text: Text) -> AnyView {
    view! {
        <div class="sl-value sl-program">
            <LongText text first_bytes=FIRST_PROGRAM_BYTES is_code=true />
        </div>
    }
    .into_any()
}

fn command_text(text: Text) -> AnyView {
    view! {
        <div class="sl-value sl-command">
            <LongText text first_bytes=FIRST_BYTES />
        </div>
    }
    .into_any()
}

fn unlisted_parts_remark(screen: Screen, count: usize) -> Option<impl IntoView> {
    if count == 0 {
        return None;
    }
    let language = screen.language.get();
    let text =
        say!(language, "{count} more parts; copy to get them all.", "另有 {count} 个部分，复制即可获得全部内容。");
    Some(remark(text))
}
