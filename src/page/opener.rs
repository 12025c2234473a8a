//! Opens what the user gives the page, and knows what each run was opened from.

use super::address::{offered, parameter, set_parameter};
use super::report::embedded_run;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sublane::state::Screen;
use sublane::state::sources::Address;
use sublane_core::loader::{Files, Opening};
use sublane_core::present::place::Link;
use sublane_core::present::scroll::Goal;
use sublane_core::read::RunId;
use sublane_core::read::source::File;

const SAMPLE: &[u8] = include_bytes!("sample.jsonl");

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Opened {
    Sample,
    /// The run that a report carries.
    Embedded,
    /// No run, since one is still to be chosen from a server's list.
    Nothing,
    File(String),
    Address(String),
}

/// One thing that was given to the page. Its number tells two files of one name apart.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Given {
    pub number: u64,
    pub opened: Opened,
}

#[derive(Clone, Copy)]
pub(super) struct Opener {
    screen: Screen,
    /// What each run was opened from. A session chosen from a list has the same as the one before it.
    given: RwSignal<Vec<(RunId, Given)>>,
    pub current: Memo<Option<Given>>,
}

impl Opener {
    pub fn new(screen: Screen) -> Self {
        let given = RwSignal::new(Vec::<(RunId, Given)>::new());
        let current = Memo::new(move |last: Option<&Option<Given>>| {
            let shown = screen.view.run.id.get();
            given.read().iter().find(|(run, _)| *run == shown).map(|(_, given)| given.clone()).or_else(|| last?.clone())
        });
        Self { screen, given, current }
    }

    pub fn opened(self) -> Option<Opened> {
        self.current.get().map(|given| given.opened)
    }

    fn open(self, files: Vec<File>, opened: Opened, link: Option<Link>, may_grow: bool) {
        let view = self.screen.view;
        let session = link.as_ref().and_then(|link| link.session);
        let loader = view.run.loader();
        let (run, loaded) = loader.open(Opening { may_grow, ..Files::Given(files, session.map(|key| key.0)).into() });
        self.given.update(|given| {
            given.retain(|(run, _)| view.run.holds(*run));
            given.push((run, Given { number: js_sys::Math::random().to_bits(), opened }));
        });
        if let Some(link) = link {
            let goal = link.goal().or(may_grow.then_some(Goal::Tail));
            view.set_tab(link.tab);
            view.set_place(run, link.place, goal);
        }
        spawn_local(async move {
            if loaded.await == Ok(true) && may_grow && untrack(|| self.can_follow()) {
                loader.follow(run).await;
            }
        });
    }

    /// Opens what the address names, or else the report's own run or the sample.
    pub fn open_address(self, link: Link) {
        let Some(url) = parameter("src") else {
            let (bytes, opened) = match (embedded_run(), offered("sessions")) {
                (Some(run), _) => (run, Opened::Embedded),
                (_, Some(_)) => (br#"{"nodes":[]}"#.into(), Opened::Nothing),
                _ => (SAMPLE.into(), Opened::Sample),
            };
            return self.open(vec![File::in_memory("", bytes)], opened, Some(link), false);
        };
        let may_grow = parameter("follow").is_some();
        let name = parameter("name").unwrap_or_else(|| url.clone());
        let file = File::new(name, Address { is_polled: may_grow, ..Address::of(&url) });
        self.open(vec![file], Opened::Address(url), Some(link), may_grow);
    }

    pub fn open_local(self, files: Vec<File>) {
        let name = files.first().map(|file| file.path.clone()).unwrap_or_default();
        self.open(files, Opened::File(name), None, false);
    }

    /// An archive does not grow.
    pub fn can_follow(self) -> bool {
        let is_log = self.screen.view.run.try_published(|published| published.origin.history.is_none()) == Some(true);
        is_log && matches!(self.opened(), Some(Opened::Address(_)))
    }

    pub fn toggle_following(self) {
        let run = self.screen.view.run;
        let Some((id, was_followed)) = run.try_published(|published| (published.run, published.is_followed)) else {
            return;
        };
        if self.can_follow() && !run.is_loading.get() {
            set_parameter("follow", (!was_followed).then_some("1"));
            spawn_local(async move {
                if was_followed { run.loader().stop_following(id).await } else { run.loader().follow(id).await }
            });
        }
    }
}
