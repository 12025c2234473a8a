//! The public face of the state.

use super::host_selection::HostSelection;
use super::open_run::OpenRun;
use super::view_state::ViewState;
use leptos::prelude::*;
use sublane_core::Error;
use sublane_core::derive::Index;
use sublane_core::export::report::Row;
use sublane_core::export::{ExportKind, report_builder};
use sublane_core::loader::OpenRequest;
use sublane_core::phrase::Language;
use sublane_core::present::place::Scale;
use sublane_core::present::selection::Selection;
use sublane_core::read::formats::host::{HostDiffer, HostMirror};
use sublane_core::read::source::File;
use sublane_core::read::{EventSide, Status};
use sublane_core::secrets::Secrets;
use sublane_core::snapshot::Snapshot;
use sublane_core::snapshot::host::HostSnapshot;

/// A handle to one run and the user's place in it. Give it to [`Sublane`](crate::Sublane), or to
/// [`Trajectory`](crate::Trajectory) and [`Waterfall`](crate::Waterfall), which then share one selection.
///
/// Like a signal it is `Copy`, and lives as long as the reactive owner that made it. After that its methods do nothing.
#[derive(Clone, Copy)]
pub struct Session {
    view: ViewState,
    host_selection: HostSelection,
    selected: Memo<Option<Row>>,
    status: Memo<Status>,
    last_host_snapshot: StoredValue<LastHostSnapshot>,
}

/// What is kept of a host's last snapshot, so that only the changes in its next one are read.
#[derive(Default)]
struct LastHostSnapshot {
    shared: HostDiffer,
    mirror: HostMirror,
}

impl LastHostSnapshot {
    fn replace_with(&mut self, next: &HostSnapshot) -> Result<Snapshot, Error> {
        let change = self.shared.change_to(next);
        self.mirror.apply(&change)
    }
}

fn default_scale(index: &Index) -> Scale {
    if index.needs_clock() { Scale::Clock } else { Scale::Dispatch }
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

impl Session {
    /// An empty session.
    pub fn new() -> Self {
        Self::with_first_scale(default_scale)
    }

    /// `first_scale` chooses the scale on which a run opens.
    #[doc(hidden)]
    pub fn with_first_scale(first_scale: fn(&Index) -> Scale) -> Self {
        // Effects need an executor, and a session may be made before anything is mounted.
        #[cfg(target_arch = "wasm32")]
        let _ = any_spawner::Executor::init_wasm_bindgen();
        let view = ViewState::new(OpenRun::new(), first_scale);
        Self {
            view,
            host_selection: HostSelection::new(view),
            selected: Memo::new(move |_| view.run.with_node(view.selected.get(), report_builder::row).flatten()),
            last_host_snapshot: StoredValue::default(),
            status: view.run.published_memo(|published| published.status.clone()),
        }
    }

    /// A session that shows a host's snapshot, and follows it as it changes. If one is refused, the last good one
    /// stays on show under a message.
    pub fn from_signal(snapshot: impl Into<Signal<HostSnapshot>>) -> Self {
        let session = Self::new();
        let snapshot = snapshot.into();
        Effect::new(move || {
            if let Err(refusal) = session.set_host_snapshot(&snapshot.read()) {
                session.view.run.loader().set_refusal(Some(refusal));
            }
        });
        session
    }

    /// Shows a host's snapshot. Folds, selection and scroll position are kept. Only the entries that it does not share
    /// with the last one are read.
    ///
    /// # Errors
    ///
    /// If a value is out of range, such as a negative time. The error names it, and the last good snapshot stays.
    pub fn set_host_snapshot(&self, snapshot: &HostSnapshot) -> Result<(), Error> {
        if let Some(result) = self.last_host_snapshot.try_update_value(|last| last.replace_with(snapshot)) {
            self.view.run.loader().show_snapshot(result?);
        }
        Ok(())
    }

    /// Shows a host's snapshot, given as JSON. Folds, selection and scroll position are kept.
    ///
    /// # Errors
    ///
    /// If a field is of the wrong type. The error names it, and the last good snapshot stays on show.
    pub fn set_snapshot(&self, json: &str) -> Result<(), Error> {
        let is_another_run = false;
        self.view.run.loader().set_snapshot(json, is_another_run)
    }

    /// Adds live events, as JSON lines or a JSON array, after those so far. An event seen before is skipped. During a
    /// load they wait for it.
    ///
    /// # Errors
    ///
    /// If none of the text is an event, or the session shows a snapshot, which events cannot extend.
    pub fn append(&self, events: &str) -> Result<(), Error> {
        self.add_events(EventSide::Newer, events)
    }

    /// Adds older events before those so far. The row at the top of the view stays where it is.
    ///
    /// # Errors
    ///
    /// As for [`Session::append`].
    pub fn prepend(&self, events: &str) -> Result<(), Error> {
        self.add_events(EventSide::Older, events)
    }

    fn add_events(&self, side: EventSide, events: &str) -> Result<(), Error> {
        let mut receiver = self.view.run.loader().add_events(side, events.into())?;
        match receiver.try_recv() {
            Ok(Some(result)) => result,
            // The events are waiting for a load, or their run is gone.
            Ok(None) | Err(_) => Ok(()),
        }
    }

    /// Opens a log or a snapshot from its bytes, plain or packed. Its first rows show while the rest is read.
    ///
    /// # Errors
    ///
    /// If nothing in it can be read, or it is over a limit. What was open stays open, under the same message.
    pub async fn load(&self, bytes: Vec<u8>) -> Result<(), Error> {
        let opening = OpenRequest::of(File::in_memory("", bytes));
        let loading = self.view.run.loader().open(opening).reading;
        loading.await?;
        Ok(())
    }

    /// Sets a table of prices, as JSON, which goes before the built-in list prices. `None` takes it away.
    ///
    /// # Errors
    ///
    /// If a field is wrong. The error names it, and the prices stay as they were.
    pub fn set_prices(&self, json: Option<&str>) -> Result<(), Error> {
        self.view.set_prices(json)
    }

    /// Selects a row by its call's id or by its number, unfolds what hides it, and scrolls to it. `None` selects nothing.
    ///
    /// A row that the run does not have yet is selected when it arrives, unless the user selects another first. No
    /// `on_select` is called.
    ///
    /// ```no_run
    /// let session = sublane::Session::new();
    /// session.select("call-1");
    /// session.select(3);
    /// session.select(None);
    /// ```
    pub fn select(&self, selection: impl Into<Selection>) {
        self.host_selection.request(self.view, selection.into());
    }

    /// The selected row, if it is a numbered one. Reading it is tracked, as a signal's value is.
    pub fn selected(&self) -> Option<Row> {
        self.selected.try_get().flatten()
    }

    /// How whole the run is. Reading it is tracked, as a signal's value is.
    pub fn status(&self) -> Status {
        self.status.try_get().unwrap_or_default()
    }

    /// The whole run as text, once the inputs given so far are applied. A picture is on the present scale, in English.
    /// Keys and passwords of known shapes are masked.
    ///
    /// # Errors
    ///
    /// If another run takes the place of the load that it waits for, or there is no memory for the text.
    pub fn export(&self, kind: ExportKind) -> impl Future<Output = Result<String, Error>> + use<> {
        self.view.run.export(self.view.export_of(kind, Language::English), Secrets::Masked)
    }

    /// [`Session::export`] with nothing masked.
    ///
    /// # Errors
    ///
    /// As for [`Session::export`].
    pub fn export_with_secrets(&self, kind: ExportKind) -> impl Future<Output = Result<String, Error>> + use<> {
        self.view.run.export(self.view.export_of(kind, Language::English), Secrets::Kept)
    }

    #[doc(hidden)]
    pub fn view(self) -> ViewState {
        self.view
    }

    /// Calls back with each selection that the host did not make itself.
    #[doc(hidden)]
    pub fn on_user_selection(self, callback: impl Fn(Option<Row>) + 'static) {
        self.host_selection.on_user_selection(self.view, move || callback(self.selected()));
    }

    /// The selection that waits for its row.
    #[doc(hidden)]
    pub fn waiting_selection(self) -> Option<Selection> {
        self.host_selection.waiting.get_untracked()
    }

    /// Says that the present selection is one that the host knows of.
    #[doc(hidden)]
    pub fn mark_selection_known(self) {
        self.host_selection.mark_quiet(self.view.selected.get_untracked());
    }
}
