//! Where one character, as a reader sees it, ends and the next begins. Unicode's full tables would add 9 KB to the download,
//! so this covers marks, emoji, flags, Hangul and the Indic scripts, and errs towards keeping things together.

const JOINER: char = '\u{200d}';

fn is_flag_half(character: char) -> bool {
    ('\u{1f1e6}'..='\u{1f1ff}').contains(&character)
}

fn continues(previous: char, character: char) -> bool {
    // The Indic blocks are laid out alike: vowel signs at these places, and the mark that joins consonants at 0x4d.
    let indic = |character: char| ('\u{900}'..'\u{e00}').contains(&character).then_some(u32::from(character) % 0x80);
    // The standard library escapes every combining mark and every invisible character.
    let is_mark = character >= '\u{300}' && character.escape_debug().len() > 1;
    is_mark
        || matches!(character, '\u{1f3fb}'..='\u{1f3ff}' | '\u{1160}'..='\u{11ff}' | '\u{e33}' | '\u{eb3}')
        || matches!(indic(character), Some(1..=3 | 0x3e..=0x4f))
        || (!character.is_ascii() && (previous == JOINER || indic(previous) == Some(0x4d)))
}

/// The place in bytes at which each whole character starts.
pub(super) fn starts(text: &str) -> impl Iterator<Item = usize> {
    let (mut previous, mut is_half_open) = (' ', false);
    text.char_indices().filter_map(move |(at, character)| {
        let closes_flag = is_half_open && is_flag_half(character);
        is_half_open = is_flag_half(character) && !closes_flag;
        let is_continuation = continues(std::mem::replace(&mut previous, character), character) || closes_flag;
        (at == 0 || !is_continuation).then_some(at)
    })
}
