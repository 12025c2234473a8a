//! Controls that the toolbar, the panels and the page share.

use super::commands::perform;
use crate::state::Screen;
use leptos::either::Either;
use leptos::prelude::*;
use sublane_core::derive::changes::LineCounts;
use sublane_core::phrase::Words;
use sublane_core::present::cell::Marked;
use sublane_core::present::commands::Command;
use sublane_core::present::label::Label;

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
    Target,
    Whole,
    Fit,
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
            Self::Target => "M2.5 5.5v-3h3M10.5 2.5h3v3M13.5 10.5v3h-3M5.5 13.5h-3v-3M6 8h4",
            Self::Whole => "M2 3.5v9M14 3.5v9M4.5 8h7M6.5 6l-2 2 2 2M9.5 6l2 2-2 2",
            Self::Fit => "M2.5 4h4M5.5 8h5M9.5 12h4",
            Self::Changes => "M3.5 2h6l3 3v9h-9zM6 6.5h4M8 4.5v4M6 11.5h4",
            Self::Play => "M5 3l8 5-8 5z",
            Self::Pause => "M5.5 3.5v9M10.5 3.5v9",
        }
    }
}

/// A button with fixed words. It performs its command and hints at that one's key, unless `on_press` does the work.
#[component]
pub fn Button(
    #[prop(into)] words: Signal<Words>,
    /// Shown in place of the words, which stay as its name.
    #[prop(optional, into)]
    icon: MaybeProp<Icon>,
    #[prop(optional)] command: Option<Command>,
    #[prop(optional, into)] on_press: Option<Callback<()>>,
    #[prop(optional, into)] pressed: Option<Signal<bool>>,
    #[prop(default = "sl-button")] look: &'static str,
) -> impl IntoView {
    let screen = Screen::current();
    let press = move |_| match (on_press, command) {
        (Some(on_press), _) => on_press.run(()),
        (None, Some(command)) => drop(perform(screen, command)),
        (None, None) => {}
    };
    let button = move || {
        let name = screen.say(words.get());
        let icon = icon.get();
        let title = match command.and_then(Command::hint) {
            Some(key) => Some(format!("{name} ({key})")),
            None => icon.map(|_| name.into()),
        };
        let face = match icon {
            Some(icon) => {
                Either::Left(view! { <svg viewBox="0 0 16 16" aria-hidden="true"><path d=icon.strokes() /></svg> })
            }
            None => Either::Right(name),
        };
        view! {
            <button
                type="button"
                class=look
                class:sl-icon=icon.is_some()
                title=title
                aria-label=icon.map(|_| name)
                aria-pressed=pressed.map(|pressed| pressed.get().to_string())
                on:click=press
            >
                {face}
            </button>
        }
    };
    button.into_any()
}

/// A button that reads as a link. Its words come from the log, or hold a figure.
#[component]
pub fn Link(#[prop(into)] text: String, #[prop(into)] on_press: Callback<()>) -> impl IntoView {
    view! { <button type="button" class="sl-link" on:click=move |_| on_press.run(())>{text}</button> }.into_any()
}

/// Text with its hits marked. It is only ever set as text.
pub fn marked(Marked(mut pieces): Marked) -> impl IntoView {
    let piece = |(text, is_hit): (String, bool)| {
        if is_hit { Either::Left(view! { <mark>{text}</mark> }) } else { Either::Right(text) }
    };
    match &mut pieces[..] {
        [(text, false)] => Either::Left(std::mem::take(text)),
        _ => Either::Right(pieces.into_iter().map(piece).collect_view()),
    }
}

/// `+6 −3`
pub(crate) fn line_counts(counts: LineCounts) -> impl IntoView {
    let [added, removed] = Label::counts(counts);
    view! { <span class="sl-counted"><span class="sl-added">{added}</span> " " <span class="sl-removed">{removed}</span></span> }
}
