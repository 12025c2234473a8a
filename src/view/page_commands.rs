//! What the stand-alone page adds to the viewer.

use leptos::prelude::*;
use sublane_core::present::commands::PageCommand;

/// The page provides this as context.
#[derive(Clone, Copy)]
pub struct PageCommands {
    /// Returns false if the command does not apply just now.
    pub perform: Callback<PageCommand, bool>,
    /// The page lists the sessions in a table of its own, so the viewer offers no panel for them.
    pub has_table: Signal<bool>,
}

pub(super) fn page_has_table() -> bool {
    use_context::<PageCommands>().is_some_and(|page| page.has_table.get())
}

pub(super) fn perform_in_page(command: PageCommand) -> bool {
    use_context::<PageCommands>().is_some_and(|page| page.perform.run(command))
}
