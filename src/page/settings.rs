//! The theme and language switches. Both follow the system until the user chooses, and the choice is remembered.

use super::address::{parameter, set_parameter};
use crate::Session;
use crate::phrase::Language;
use crate::view::browser::effect;
use crate::view::controls::{button, icon};
use leptos::prelude::*;

const THEME: &str = "sublane.theme";
const LANGUAGE: &str = "sublane.lang";
const THEME_ATTRIBUTE: &str = "data-sublane-theme";

fn recall(name: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(name).ok()?
}

fn remember(name: &str, value: Option<&str>) {
    if let Ok(Some(storage)) = window().local_storage() {
        let _ = value.map_or_else(|| storage.remove_item(name), |value| storage.set_item(name, value));
    }
}

fn set_theme(theme: Option<&str>) {
    if let Some(root) = document().document_element() {
        let _ = theme
            .map_or_else(|| root.remove_attribute(THEME_ATTRIBUTE), |theme| root.set_attribute(THEME_ATTRIBUTE, theme));
    }
}

/// Switching back to the system's theme goes back to following it.
pub(super) fn switch_theme() {
    let is_system_dark =
        window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|query| query.matches());
    let chosen = document().document_element().and_then(|root| root.get_attribute(THEME_ATTRIBUTE));
    let is_dark = chosen.map_or(is_system_dark, |theme| theme == "dark");
    let theme = (is_dark == is_system_dark).then_some(if is_dark { "light" } else { "dark" });
    set_theme(theme);
    remember(THEME, theme);
}

pub(super) fn switch_language(session: Session) {
    let language = session.language.get_untracked().pick(Language::Chinese, Language::English);
    session.language.set(language);
    remember(LANGUAGE, Some(language.tag()));
    set_parameter("lang", None);
}

pub(super) fn switches(session: Session) -> [AnyView; 2] {
    set_theme(recall(THEME).as_deref());
    if let Some(language) = parameter("lang").or_else(|| recall(LANGUAGE)).and_then(|tag| Language::from_tag(&tag)) {
        session.language.set(language);
    }
    effect(move || {
        let _ = document().document_element().map(|root| root.set_attribute("lang", session.language().tag()));
    });
    [
        button(session, "中文", "English").icon(icon::GLOBE).key("L").on(move || switch_language(session)),
        button(session, "Switch between light and dark", "切换浅色与深色").icon(icon::THEME).key("T").on(switch_theme),
    ]
}
