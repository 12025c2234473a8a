//! A search that follows the run on show, one slice of work at a time.

use super::open_run::OpenRun;
use super::timing::{BrowserClock, yield_to_browser};
use leptos::prelude::*;
use leptos::task::spawn_local;
use sublane_core::derive::search::{Filters, Search};
use sublane_core::pace::Pace;
use sublane_core::read::RunId;

#[derive(Clone, PartialEq)]
struct SearchTerms {
    run_id: RunId,
    text: String,
    filters: Filters,
}

/// Finds the rows that hold a text.
pub(super) fn use_text_search(run: OpenRun, text: Memo<String>) -> Memo<Search> {
    let terms = Memo::new(move |_| SearchTerms { run_id: run.id.get(), text: text.get(), filters: Filters::default() });
    use_search(run, terms)
}

/// Finds the rows that pass some filters.
pub(super) fn use_filter_search(run: OpenRun, filters: Memo<Filters>) -> Memo<Search> {
    let terms = Memo::new(move |_| SearchTerms { run_id: run.id.get(), text: String::new(), filters: filters.get() });
    use_search(run, terms)
}

/// The memo does one slice of work each time it runs, and is made to run again until the search is done.
fn use_search(run: OpenRun, terms: Memo<SearchTerms>) -> Memo<Search> {
    let next_slice = Trigger::new();
    let search = Memo::new_owning(move |last: Option<Search>| {
        let SearchTerms { run_id, text, filters } = terms.get();
        let unchanged = last.filter(|last| last.is_for(run_id, &text, &filters));
        let mut search = unchanged.unwrap_or_else(|| Search::new(&text, filters).of_run(run_id));
        if search.is_active() {
            next_slice.track();
            let pace = Pace::with_clock(&BrowserClock);
            run.with(|run| search.advance(run, || pace.is_due()));
        }
        let has_changed = true;
        (search, has_changed)
    });
    schedule_slices(search, next_slice);
    search
}

fn schedule_slices(search: Memo<Search>, next_slice: Trigger) {
    let is_scheduled = StoredValue::new(false);
    Effect::new(move || {
        if search.read().has_work_left() && !is_scheduled.get_value() {
            is_scheduled.set_value(true);
            spawn_local(async move {
                yield_to_browser().await;
                if !is_scheduled.is_disposed() {
                    is_scheduled.set_value(false);
                    next_slice.notify();
                }
            });
        }
    });
}
