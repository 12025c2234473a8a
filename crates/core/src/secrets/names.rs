//! The names that say that a value is secret.

/// Every such name holds one of these.
pub(super) const KEYWORDS: [&str; 8] = ["pass", "pwd", "secret", "token", "credential", "key", "auth", "cookie"];

/// What a name ends in, in lower case and without its separators.
const ENDINGS: [(&str, NameKind); 22] = [
    ("password", NameKind::Password),
    ("passwd", NameKind::Password),
    ("passphrase", NameKind::Password),
    ("token", NameKind::Secret("token")),
    ("secret", NameKind::Secret("secret")),
    ("secretkeybase", NameKind::Secret("secret")),
    ("apikey", NameKind::Secret("api-key")),
    ("accesskey", NameKind::Secret("key")),
    ("accountkey", NameKind::Secret("key")),
    ("encryptionkey", NameKind::Secret("key")),
    ("licensekey", NameKind::Secret("key")),
    ("masterkey", NameKind::Secret("key")),
    ("privatekey", NameKind::Secret("key")),
    ("secretkey", NameKind::Secret("key")),
    ("signingkey", NameKind::Secret("key")),
    ("subscriptionkey", NameKind::Secret("key")),
    ("keydata", NameKind::Doubtful("key")),
    ("credential", NameKind::Doubtful("credentials")),
    ("credentials", NameKind::Doubtful("credentials")),
    ("auth", NameKind::Doubtful("credentials")),
    ("authorization", NameKind::Authorization),
    ("cookie", NameKind::Cookie),
];
/// These must be spelt just so, since `pwd` is also the working folder, and a compiler has passes.
const SHORT_PASSWORD_ENDINGS: [&str; 5] = ["Pwd", "_pwd", "_PWD", "_PASS", "db_pass"];
/// Words that may stand anywhere in a variable's name, as in `GITHUB_TOKEN_PROD`.
const VARIABLE_WORDS: [&str; 5] = ["KEY", "PASS", "PASSWORD", "SECRET", "TOKEN"];
const HARMLESS_VARIABLE_WORDS: [&str; 5] = ["CACHE", "HASH", "ID", "NAME", "PUBLIC"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NameKind {
    Password,
    Secret(&'static str),
    /// The name has other uses too, so its value is a secret only if it looks random.
    Doubtful(&'static str),
    Authorization,
    Cookie,
}

impl NameKind {
    pub fn of(name: &str) -> Option<Self> {
        let letters = name.to_ascii_lowercase().replace(['_', '-', '.', ' '], "");
        let letters = letters.trim_end_matches(char::is_numeric);
        if let Some((_, kind)) = ENDINGS.iter().find(|(ending, _)| letters.ends_with(ending)) {
            return Some(*kind);
        }
        if SHORT_PASSWORD_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            return Some(Self::Password);
        }
        if name == "pass" || name.ends_with("_pass") {
            return Some(Self::Doubtful("password"));
        }
        let has_any = |words: &[&str]| name.split('_').any(|word| words.contains(&word));
        (has_any(&VARIABLE_WORDS) && !has_any(&HARMLESS_VARIABLE_WORDS)).then_some(Self::Doubtful("secret"))
    }

    /// The name that a mask has.
    pub fn mask_name(self) -> &'static str {
        match self {
            Self::Password => "password",
            Self::Secret(name) | Self::Doubtful(name) => name,
            Self::Authorization => "authorization",
            Self::Cookie => "cookie",
        }
    }
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}
