//! Copy as Markdown. The text is made to be sent, so it is made from a masked copy of the run.

use super::browser::{copy_and_announce, copy_to_clipboard};
use super::commands::NOTHING_TO_COPY;
use crate::state::Screen;
use crate::state::timing::BrowserClock;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sublane_core::derive::{Key, Run};
use sublane_core::pace::Pace;
use sublane_core::phrase::phrase;
use sublane_core::present::digest::excerpt;
use sublane_core::present::findings::FindingLine;
use sublane_core::secrets::count_masks;

pub(super) fn copy_selected_row(screen: Screen) {
    let selected = screen.view.selected.get_untracked();
    let language = screen.language.get_untracked();
    copy_markdown(screen, async move |run, _| {
        let id = run.outline().find(selected?)?;
        Some(excerpt::of_row(run, id, language))
    });
}

/// `scope` is the turn or call that the finding is about.
pub(super) fn copy_finding(screen: Screen, scope: Option<Key>, finding: FindingLine) {
    let language = screen.language.get_untracked();
    let prices = screen.view.prices.get_untracked();
    copy_markdown(screen, async move |run, pace| {
        excerpt::of_finding_again(run, scope, &finding, &prices, language, pace).await
    });
}

fn copy_markdown(screen: Screen, write: impl AsyncFnOnce(Run, &Pace) -> Option<String> + 'static) {
    let mut frozen = screen.view.run.freeze_now();
    let secrets = untrack(|| screen.view.secrets());
    spawn_local(async move {
        let pace = Pace::with_clock(&BrowserClock);
        frozen.prepare_to_send(secrets, &pace).await;
        let Some(markdown) = write(frozen.as_run(), &pace).await else { return screen.announce(NOTHING_TO_COPY) };
        match count_masks(&markdown) {
            0 => copy_to_clipboard(screen, &markdown),
            1 => {
                copy_and_announce(screen, &markdown, phrase!("Copied, with 1 secret masked", "已复制，遮蔽了 1 个机密"))
            }
            count => {
                let message = phrase!("Copied, with {count} secrets masked", "已复制，遮蔽了 {count} 个机密");
                copy_and_announce(screen, &markdown, message);
            }
        }
    });
}
