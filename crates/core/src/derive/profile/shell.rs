//! Splits a shell script into its simple commands. It reads enough of `sh` and PowerShell to find what is run.

use std::iter::Peekable;
use std::str::Chars;

/// A program with its arguments, without their quotes and without redirections.
#[derive(Default)]
pub(super) struct SimpleCommand {
    pub words: Vec<String>,
    /// It reads the output of the command before it.
    pub is_piped: bool,
}

pub(super) fn simple_commands(script: &str) -> Vec<SimpleCommand> {
    let mut lexer = ShellLexer {
        rest: script.chars().peekable(),
        commands: Vec::new(),
        current: SimpleCommand::default(),
        document_ends: Vec::new(),
    };
    while let Some(&next) = lexer.rest.peek() {
        lexer.read_from(next);
    }
    lexer.end_command();
    lexer.commands
}

struct ShellLexer<'a> {
    rest: Peekable<Chars<'a>>,
    commands: Vec<SimpleCommand>,
    current: SimpleCommand,
    /// The last lines of the here-documents that begin after this line.
    document_ends: Vec<String>,
}

impl ShellLexer<'_> {
    fn read_from(&mut self, next: char) {
        match next {
            '\n' => {
                self.rest.next();
                self.end_command();
                self.skip_documents();
            }
            '|' => {
                self.rest.next();
                self.end_command();
                self.current.is_piped = self.rest.next_if_eq(&'|').is_none();
            }
            ';' | '&' | '(' | ')' => {
                self.rest.next();
                self.end_command();
            }
            '<' | '>' => self.skip_redirection(),
            '#' => while self.rest.next_if(|character| *character != '\n').is_some() {},
            _ if next.is_whitespace() => {
                self.rest.next();
            }
            _ => self.add_word(),
        }
    }

    fn end_command(&mut self) {
        if !self.current.words.is_empty() {
            self.commands.push(std::mem::take(&mut self.current));
        }
    }

    fn add_word(&mut self) {
        let word = self.word();
        let is_descriptor =
            matches!(self.rest.peek(), Some('<' | '>')) && word.bytes().all(|byte| byte.is_ascii_digit());
        if !is_descriptor && !word.is_empty() {
            self.current.words.push(word);
        }
    }

    fn skip_redirection(&mut self) {
        let mut operator = String::new();
        while let Some(character) = self.rest.next_if(|character| "<>&-".contains(*character)) {
            operator.push(character);
        }
        while self.rest.next_if_eq(&' ').is_some() {}
        let target = self.word();
        if matches!(operator.as_str(), "<<" | "<<-") {
            self.document_ends.push(target);
        }
    }

    fn skip_documents(&mut self) {
        for end in std::mem::take(&mut self.document_ends) {
            while self.rest.peek().is_some() {
                let line: String = self.rest.by_ref().take_while(|character| *character != '\n').collect();
                if line.trim() == end {
                    break;
                }
            }
        }
    }

    fn word(&mut self) -> String {
        let mut word = String::new();
        while let Some(character) = self.rest.next_if(|character| !ends_word(*character)) {
            match character {
                '\'' | '"' | '`' => self.add_quoted(character, &mut word),
                '\\' => self.add_escaped(&mut word),
                '$' | '=' | '@' if self.rest.peek() == Some(&'(') => {
                    word.push(character);
                    self.skip_parentheses();
                }
                _ => word.push(character),
            }
        }
        word
    }

    /// A backslash before a letter is kept, since it is most likely part of a Windows path.
    fn add_escaped(&mut self, word: &mut String) {
        match self.rest.next_if(|character| !character.is_alphanumeric() && *character != '.') {
            Some('\n') => {}
            Some(escaped) => word.push(escaped),
            None => word.push('\\'),
        }
    }

    fn add_quoted(&mut self, quote: char, word: &mut String) {
        while let Some(character) = self.rest.next() {
            match character {
                _ if character == quote => break,
                '\\' if quote == '"' => self.add_escaped(word),
                '$' if quote == '"' && self.rest.peek() == Some(&'(') => {
                    word.push(character);
                    self.skip_parentheses();
                }
                _ => word.push(character),
            }
        }
    }

    /// Skips from an opening parenthesis to the one that closes it.
    fn skip_parentheses(&mut self) {
        let mut depth = 0_usize;
        for character in self.rest.by_ref() {
            match character {
                '(' => depth += 1,
                ')' if depth == 1 => break,
                ')' => depth -= 1,
                _ => {}
            }
        }
    }
}

fn ends_word(character: char) -> bool {
    character.is_whitespace() || ";&|()<>".contains(character)
}
