//! The theme and language switches. Both follow the system until the user chooses, and the choice is remembered.

use super::address;
use leptos::prelude::*;
use leptos_use_preferences::use_preferred_dark;
use sublane::view::browser::language_of;
use sublane_core::phrase::Language;

const THEME_KEY: &str = "sublane.theme";
const LANGUAGE_KEY: &str = "sublane.lang";

#[derive(Clone, Copy)]
pub(super) struct Settings {
    language: RwSignal<Language>,
    /// `None` follows the system.
    is_dark: RwSignal<Option<bool>>,
    is_system_dark: Signal<bool>,
}

impl Settings {
    pub fn new() -> Self {
        let chosen_tag = address::parameter("lang").or_else(|| load_setting(LANGUAGE_KEY));
        let known_tag = chosen_tag.filter(|tag| Language::from_tag(tag).is_some());
        let language = RwSignal::new(language_of(known_tag));
        let is_dark = RwSignal::new(load_setting(THEME_KEY).map(|theme| theme == "dark"));
        Effect::new(move || set_root_attribute("lang", Some(language.get().tag())));
        Effect::new(move || set_root_attribute("data-sublane-theme", is_dark.get().map(theme_name)));
        Self { language, is_dark, is_system_dark: use_preferred_dark() }
    }

    pub fn language(self) -> Signal<Language> {
        self.language.into()
    }

    /// Switching back to the system's theme goes back to following it.
    pub fn switch_theme(self) {
        let is_system_dark = self.is_system_dark.get();
        let is_dark = !self.is_dark.get().unwrap_or(is_system_dark);
        let choice = if is_dark == is_system_dark { None } else { Some(is_dark) };
        self.is_dark.set(choice);
        save_setting(THEME_KEY, choice.map(theme_name));
    }

    pub fn switch_language(self) {
        let other_language = self.language.get().pick(Language::Chinese, Language::English);
        self.language.set(other_language);
        save_setting(LANGUAGE_KEY, Some(other_language.tag()));
        address::set_parameter("lang", None);
    }
}

fn theme_name(is_dark: bool) -> &'static str {
    if is_dark { "dark" } else { "light" }
}

fn load_setting(key: &str) -> Option<String> {
    let storage = window().local_storage().ok()??;
    storage.get_item(key).ok()?
}

fn save_setting(key: &str, value: Option<&str>) {
    let Ok(Some(storage)) = window().local_storage() else { return };
    let _ = match value {
        Some(value) => storage.set_item(key, value),
        None => storage.remove_item(key),
    };
}

fn set_root_attribute(name: &str, value: Option<&str>) {
    let Some(root) = document().document_element() else { return };
    let _ = match value {
        Some(value) => root.set_attribute(name, value),
        None => root.remove_attribute(name),
    };
}
