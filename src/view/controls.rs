//! Controls that the toolbar, the panels and the page share.

use super::commands::perform;
use crate::state::Screen;
use leptos::either::Either;
use leptos::prelude::*;
use sublane_core::derive::changes::LineCounts;
use sublane_core::phrase::Words;
use sublane_core::present::cell::{MarkedPiece, MarkedText};
use sublane_core::present::commands::Command;
use sublane_core::present::label::{Label, LineCountTexts};

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Close,
    Copy,
    Folder,
    Sessions,
    Export,
    Up,
    Down,
    Filter,
    Failure,
    Question,
    Theme,
    Globe,
    Minus,
    Plus,
    ZoomToSelection,
    ShowAll,
    FitRows,
    Changes,
    Play,
    Pause,
}

impl Icon {
    /// Strokes on a 16 by 16 grid.
    fn strokes(self) -> &'static str {
        match self {
            Self::Close => "M4 4l8 8M12 4l-8 8",
            Self::Copy => "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
            Self::Folder => "M2 3.5h4l1.5 2H14v7H2z",
            Self::Sessions => "M2.5 3h11v10h-11zM6 3v10",
            Self::Export => "M8 2.5v8M5 7.5l3 3 3-3M3 13.5h10",
            Self::Up => "M4 10l4-4 4 4",
            Self::Down => "M4 6l4 4 4-4",
            Self::Filter => "M2.5 4h11M4.5 8h7M6.5 12h3",
            Self::Failure => "M8 2.5l6 11H2zM8 7v2.5M8 11.5v.01",
            Self::Question => "M5.5 5.5a2.5 2.5 0 114 2C8.5 8.2 8 8.6 8 10M8 13v.01",
            Self::Theme => "M8 2a6 6 0 100 12A6 6 0 008 2v12M9.5 3v10M11 3.5v9M12.5 5v6",
            Self::Globe => "M8 2a6 6 0 100 12A6 6 0 008 2C4.5 5 4.5 11 8 14c3.5-3 3.5-9 0-12M2 8h12",
            Self::Minus => "M3.5 8h9",
            Self::Plus => "M3.5 8h9M8 3.5v9",
            Self::ZoomToSelection => "M2.5 5.5v-3h3M10.5 2.5h3v3M13.5 10.5v3h-3M5.5 13.5h-3v-3M6 8h4",
            Self::ShowAll => "M2 3.5v9M14 3.5v9M4.5 8h7M6.5 6l-2 2 2 2M9.5 6l2 2-2 2",
            Self::FitRows => "M2.5 4h4M5.5 8h5M9.5 12h4",
            Self::Changes => "M3.5 2h6l3 3v9h-9zM6 6.5h4M8 4.5v4M6 11.5h4",
            Self::Play => "M5 3l8 5-8 5z",
            Self::Pause => "M5.5 3.5v9M10.5 3.5v9",
        }
    }
}

/// A button with fixed words, whose tooltip gives the key of its `command`.
#[component]
pub fn Button(
    #[prop(into)] words: Signal<Words>,
    /// Shown in place of the words, which stay as its name.
    #[prop(optional, into)]
    icon: MaybeProp<Icon>,
    /// Performed on a press, unless there is an `on_press`.
    #[prop(optional)]
    command: Option<Command>,
    #[prop(optional, into)] on_press: Option<Callback<()>>,
    #[prop(optional, into)] pressed: Option<Signal<bool>>,
    /// The CSS classes.
    #[prop(default = "sl-button")]
    class: &'static str,
) -> impl IntoView {
    let screen = Screen::current();
    let press = move |_| {
        if let Some(on_press) = on_press {
            on_press.run(());
        } else if let Some(command) = command {
            perform(screen, command);
        }
    };
    let button = move || {
        let name = screen.say(words.get());
        let icon = icon.get();
        let hidden_name = icon.is_some().then_some(name);
        let title = match command.and_then(Command::hint) {
            Some(key) => Some(format!("{name} ({key})")),
            None => hidden_name.map(String::from),
        };
        let content = match icon {
            Some(icon) => Either::Left(icon_svg(icon)),
            None => Either::Right(name),
        };
        view! {
            <button
                type="button"
                class=class
                class:sl-icon=icon.is_some()
                title=title
                aria-label=hidden_name
                aria-pressed=pressed.map(|pressed| pressed.get().to_string())
                on:click=press
            >
                {content}
            </button>
        }
    };
    button.into_any()
}

fn icon_svg(icon: Icon) -> impl IntoView {
    view! { <svg viewBox="0 0 16 16" aria-hidden="true"><path d=icon.strokes() /></svg> }
}

/// A button that looks like a link. Its words come from the log, or hold a figure.
#[component]
pub fn LinkButton(#[prop(into)] text: String, #[prop(into)] on_press: Callback<()>) -> impl IntoView {
    view! { <button type="button" class="sl-link" on:click=move |_| on_press.run(())>{text}</button> }.into_any()
}

/// Text with the search's hits marked. The text is never parsed as HTML.
pub fn marked_text(MarkedText { mut pieces }: MarkedText) -> impl IntoView {
    let piece_view = |MarkedPiece { text, is_hit }| {
        if is_hit { Either::Left(view! { <mark>{text}</mark> }) } else { Either::Right(text) }
    };
    // Text with no hit is a single text node.
    if let [MarkedPiece { text, is_hit: false }] = &mut pieces[..] {
        return Either::Left(std::mem::take(text));
    }
    Either::Right(pieces.into_iter().map(piece_view).collect_view())
}

/// Lines added and removed, such as `+6 −3`.
pub(crate) fn line_counts(counts: LineCounts) -> impl IntoView {
    let LineCountTexts { added, removed } = Label::counts(counts);
    view! {
        <span class="sl-counted">
            <span class="sl-added">{added}</span>
            " "
            <span class="sl-removed">{removed}</span>
        </span>
    }
}
