//! Cutting text between characters, against Unicode's own rules.

use crate::derive::payload::one_line;
use unicode_segmentation::UnicodeSegmentation;

#[test]
fn a_cut_agrees_with_unicode_on_marks_emoji_flags_hangul_and_indic() {
    let family = "👨\u{200d}👩\u{200d}👧";
    let scotland = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
    for character in [
        "a",
        "中",
        "e\u{301}",
        "👍🏽",
        family,
        scotland,
        "🇨🇳",
        "1\u{fe0f}\u{20e3}",
        "\u{1112}\u{1161}\u{11ab}",
        "क्षि",
        "நி",
        "น้ำ",
    ] {
        let text = character.repeat(80);
        let kept: String = text.graphemes(true).take(71).collect();
        assert_eq!(one_line(&text.as_str().into(), 72), kept + "…", "{character}");
    }
}
