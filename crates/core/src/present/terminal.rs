//! Colours for text that goes to a terminal.

/// A variant's value is its code in an escape sequence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TerminalStyle {
    Bold = 1,
    Dim = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
}

#[derive(Clone, Copy)]
pub struct Terminal {
    pub has_colour: bool,
}

impl Terminal {
    pub fn paint(self, style: TerminalStyle, text: &str) -> String {
        if self.has_colour { format!("\u{1b}[{}m{text}\u{1b}[0m", style as u8) } else { text.into() }
    }
}
