//! The theme and language switches. Both follow the system until the user chooses, and the choice is remembered.

use super::address::{parameter, set_parameter};
use leptos::prelude::*;
use leptos_use_preferences::use_preferred_dark;
use sublane::view::browser::language_of;
use sublane_core::phrase::Language;

const THEME: &str = "sublane.theme";
const LANGUAGE: &str = "sublane.lang";

fn recall(name: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(name).ok()?
}

fn remember(name: &str, value: Option<&str>) {
    if let Ok(Some(storage)) = window().local_storage() {
        let _ = value.map_or_else(|| storage.remove_item(name), |value| storage.set_item(name, value));
    }
}

fn set_on_root(name: &str, value: Option<&str>) {
    if let Some(root) = document().document_element() {
        let _ = value.map_or_else(|| root.remove_attribute(name), |value| root.set_attribute(name, value));
    }
}

#[derive(Clone, Copy)]
pub(super) struct Settings {
    language: RwSignal<Language>,
    /// `None` follows the system.
    is_dark: RwSignal<Option<bool>>,
    is_system_dark: Signal<bool>,
}

fn theme_name(is_dark: bool) -> &'static str {
    if is_dark { "dark" } else { "light" }
}

impl Settings {
    pub fn new() -> Self {
        let tag = parameter("lang").or_else(|| recall(LANGUAGE)).filter(|tag| Language::from_tag(tag).is_some());
        let language = RwSignal::new(language_of(tag));
        let is_dark = RwSignal::new(recall(THEME).map(|theme| theme == theme_name(true)));
        Effect::new(move || set_on_root("lang", Some(language.get().tag())));
        Effect::new(move || set_on_root("data-sublane-theme", is_dark.get().map(theme_name)));
        Self { language, is_dark, is_system_dark: use_preferred_dark() }
    }

    pub fn language(self) -> Signal<Language> {
        self.language.into()
    }

    /// Switching back to the system's theme goes back to following it.
    pub fn switch_theme(self) {
        let is_system_dark = self.is_system_dark.get();
        let is_dark = Some(!self.is_dark.get().unwrap_or(is_system_dark)).filter(|is_dark| *is_dark != is_system_dark);
        self.is_dark.set(is_dark);
        remember(THEME, is_dark.map(theme_name));
    }

    pub fn switch_language(self) {
        let language = self.language.get().pick(Language::Chinese, Language::English);
        self.language.set(language);
        remember(LANGUAGE, Some(language.tag()));
        set_parameter("lang", None);
    }
}
