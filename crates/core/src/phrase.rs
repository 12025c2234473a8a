//! Words for people. Both languages stand side by side where they are used, so neither can be forgotten.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    #[default]
    English,
    Chinese,
}

impl Language {
    /// Reads a BCP 47 tag. `None` for a language that has no translation.
    pub fn from_tag(tag: &str) -> Option<Self> {
        let primary_subtag = tag.split(['-', '_']).next()?;
        match primary_subtag.to_ascii_lowercase().as_str() {
            "en" => Some(Self::English),
            "zh" => Some(Self::Chinese),
            _ => None,
        }
    }

    pub fn tag(self) -> &'static str {
        self.pick("en", "zh-Hans")
    }

    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}

/// A fixed label, in English and in Chinese.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words(pub &'static str, pub &'static str);

impl Words {
    pub fn say(self, language: Language) -> &'static str {
        let Self(english, chinese) = self;
        language.pick(english, chinese)
    }
}

/// A sentence made before the language is known, such as a reader's warning.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phrase {
    pub english: String,
    pub chinese: String,
}

impl Phrase {
    pub fn say(&self, language: Language) -> &str {
        language.pick(&self.english, &self.chinese)
    }

    /// Puts the file or address that the sentence is about before it.
    pub fn about(&self, location: &str) -> Self {
        if location.is_empty() {
            return self.clone();
        }
        let Self { english, chinese } = self;
        Self { english: format!("{location}: {english}"), chinese: format!("{location}：{chinese}") }
    }
}

impl From<Words> for Phrase {
    fn from(Words(english, chinese): Words) -> Self {
        Self { english: english.into(), chinese: chinese.into() }
    }
}

/// Makes a [`Phrase`] from two format strings.
#[macro_export]
macro_rules! phrase {
    ($english:literal, $chinese:literal) => {
        $crate::phrase::Phrase { english: format!($english), chinese: format!($chinese) }
    };
}

/// Formats one of two strings, by language.
#[macro_export]
macro_rules! say {
    ($language:expr, $english:literal, $chinese:literal) => {
        std::fmt::format($language.pick(format_args!($english), format_args!($chinese)))
    };
}

pub use {phrase, say};

/// A count with its noun: `1 turn`, `2,048 turns`, `2 轮`.
pub fn count_with_noun(language: Language, count: usize, english: &str, chinese: &str) -> String {
    let number = group_digits(count as u64);
    let plural = if count == 1 { "" } else { "s" };
    say!(language, "{number} {english}{plural}", "{number} {chinese}")
}

/// A whole number with its thousands marked.
pub fn group_digits(number: u64) -> String {
    let mut digits = number.to_string();
    let mut position = digits.len();
    while position > 3 {
        position -= 3;
        digits.insert(position, ',');
    }
    digits
}
