//! Opens what the user gives the page, and knows what each run was opened from.

use super::report::embedded_run;
use super::{address, server};
use leptos::prelude::*;
use leptos::task::spawn_local;
use sublane::state::sources::UrlSource;
use sublane::state::{SavedPlace, Screen};
use sublane_core::derive::Key;
use sublane_core::loader::{OpenRequest, PendingLoad, RunSource};
use sublane_core::present::place::Link;
use sublane_core::present::scroll::ScrollGoal;
use sublane_core::read::RunId;
use sublane_core::read::source::File;

const SAMPLE: &[u8] = include_bytes!("sample.jsonl");
const EMPTY_SNAPSHOT: &[u8] = br#"{"nodes":[]}"#;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum InputKind {
    Sample,
    /// The run that a report carries.
    Embedded,
    /// No run, since one is still to be chosen from a server's list.
    Nothing,
    LocalFile {
        name: String,
    },
    Url(String),
}

/// One thing that was given to the page.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct PageInput {
    /// Random. Tells two files of one name apart.
    pub id: u64,
    pub kind: InputKind,
}

impl PageInput {
    pub fn url(&self) -> Option<&str> {
        match &self.kind {
            InputKind::Url(url) => Some(url),
            _ => None,
        }
    }
}

struct RunInput {
    run_id: RunId,
    input: PageInput,
}

struct InputToOpen {
    files: Vec<File>,
    kind: InputKind,
    /// Where to put the user.
    link: Option<Link>,
    /// The file is still being written, and is followed once it has loaded.
    may_grow: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Opener {
    screen: Screen,
    /// What each open run was opened from.
    run_inputs: RwSignal<Vec<RunInput>>,
    /// The input of the run on show. A session chosen from a list has the same as the one before it.
    pub current_input: Memo<Option<PageInput>>,
}

impl Opener {
    pub fn new(screen: Screen) -> Self {
        let run_inputs = RwSignal::new(Vec::<RunInput>::new());
        let whole_run = screen.view.run.published_memo(|published| published.whole_run);
        let current_input = Memo::new(move |last: Option<&Option<PageInput>>| {
            let run_id = whole_run.get();
            match run_inputs.read().iter().find(|known| known.run_id == run_id) {
                Some(known) => Some(known.input.clone()),
                None => last.cloned().flatten(),
            }
        });
        Self { screen, run_inputs, current_input }
    }

    pub fn input_kind(self) -> Option<InputKind> {
        self.current_input.get().map(|input| input.kind)
    }

    pub fn shows_sample(self) -> bool {
        self.input_kind() == Some(InputKind::Sample)
    }

    /// Opens what the address names, or else the report's own run or the sample.
    pub fn open_address(self, link: Link) {
        if let Some(url) = address::parameter("src") {
            self.open_url(url, link);
        } else if let Some(run) = embedded_run() {
            self.open_bytes(run, InputKind::Embedded, link);
        } else if server::sessions_url().is_some() {
            self.open_bytes(EMPTY_SNAPSHOT.into(), InputKind::Nothing, link);
        } else {
            self.open_bytes(SAMPLE.into(), InputKind::Sample, link);
        }
    }

    fn open_url(self, url: String, link: Link) {
        let may_grow = address::parameter("follow").is_some();
        let name = address::parameter("name").unwrap_or_else(|| url.clone());
        let file = File::new(name, UrlSource { is_polled: may_grow.into(), ..UrlSource::of(&url) });
        self.open(InputToOpen { files: vec![file], kind: InputKind::Url(url), link: Some(link), may_grow });
    }

    fn open_bytes(self, bytes: Vec<u8>, kind: InputKind, link: Link) {
        let file = File::in_memory("", bytes);
        self.open(InputToOpen { files: vec![file], kind, link: Some(link), may_grow: false });
    }

    pub fn open_local(self, files: Vec<File>) {
        let name = files.first().map(|file| file.path.clone()).unwrap_or_default();
        self.open(InputToOpen { files, kind: InputKind::LocalFile { name }, link: None, may_grow: false });
    }

    fn open(self, to_open: InputToOpen) {
        let InputToOpen { files, kind, link, may_grow } = to_open;
        let view = self.screen.view;
        let session_key = link.as_ref().and_then(|link| link.session).map(|Key(key)| key);
        let opening = OpenRequest { may_grow, ..OpenRequest::from(RunSource::FromFiles { files, session_key }) };
        let loader = view.run.loader();
        let PendingLoad { run: run_id, reading } = loader.open(opening);
        let input = PageInput { id: js_sys::Math::random().to_bits(), kind };
        self.run_inputs.update(|run_inputs| {
            run_inputs.retain(|known| view.run.holds(known.run_id));
            run_inputs.push(RunInput { run_id, input });
        });
        if let Some(link) = link {
            view.set_tab(link.tab);
            let shown_id = loader.choose_subagent(run_id, link.subagent);
            let mut saved = SavedPlace::of_link(link, address::step_state().folded);
            if may_grow {
                saved.goal.get_or_insert(first_goal_when_following());
            }
            view.set_place(shown_id, saved);
        }
        spawn_local(async move {
            let is_open = reading.await == Ok(true);
            if is_open && may_grow && untrack(|| self.can_follow()) {
                loader.follow(run_id).await;
            }
        });
    }

    /// Only a single log at a URL can be followed. An archive does not grow.
    pub fn can_follow(self) -> bool {
        let is_single_log = self.screen.view.run.try_published(|published| published.origin.session.is_none());
        is_single_log == Some(true) && matches!(self.input_kind(), Some(InputKind::Url(_)))
    }

    pub fn toggle_following(self) {
        let run = self.screen.view.run;
        let Some(published) = run.try_published(Clone::clone) else { return };
        if !self.can_follow() || run.is_loading.get() {
            return;
        }
        let run_id = published.whole_run;
        if published.is_followed {
            address::set_parameter("follow", None);
            spawn_local(async move { run.loader().stop_following(run_id).await });
        } else {
            address::set_parameter("follow", Some("1"));
            spawn_local(async move { run.loader().follow(run_id).await });
        }
    }
}

/// The command follows every log that it opens, so there following says nothing of whether the run goes on.
fn first_goal_when_following() -> ScrollGoal {
    if server::is_command() { ScrollGoal::TailIfUnfinished } else { ScrollGoal::Tail }
}
