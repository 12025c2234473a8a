//! Gets the profile of each session in the table, and adds up those that are listed.

use crate::page::table::source::TableSource;
use leptos::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use sublane::state::timing::{BrowserClock, Task, local_zone};
use sublane_core::derive::Key;
use sublane_core::derive::calendar::DayRange;
use sublane_core::derive::cost::Prices;
use sublane_core::derive::profile::session::PackedProfile;
use sublane_core::derive::profile::set::SetProfile;
use sublane_core::history::feed::RowProfile;
use sublane_core::history::profiles::member_of;
use sublane_core::history::{FigureMaker, History, Survey, SurveyDetail};
use sublane_core::pace::Pace;
use sublane_core::present::table::{ProjectNames, SessionEntry};

#[derive(Clone, Copy)]
pub(super) struct SessionProfiles {
    by_entry_id: StoredValue<FxHashMap<String, PackedProfile>>,
    /// How many have come so far, with those that came again.
    pub read_count: RwSignal<usize>,
    /// What `read_count` was when the last had come. `None` until then.
    settled_count: RwSignal<Option<usize>>,
}

impl SessionProfiles {
    pub fn new(source: TableSource, prices: RwSignal<Prices>) -> Self {
        let profiles = Self {
            by_entry_id: StoredValue::default(),
            read_count: RwSignal::default(),
            settled_count: RwSignal::default(),
        };
        // Until all are read, a session may still hold work that proves to be another's.
        let has_read_all = Memo::new(move |_| source.has_read_all());
        let may_begin =
            Memo::new(move |had_begun| has_read_all.get() || (had_begun == Some(&true) && !source.is_local()));
        Effect::new(move |_: Option<Option<Task>>| {
            profiles.by_entry_id.write_value().clear();
            profiles.read_count.set(0);
            profiles.settled_count.set(None);
            if !may_begin.get() {
                return None;
            }
            Some(match source.local_history.get() {
                Some(history) => Task::spawn(profiles.read_history(history, prices.get())),
                None => Task::spawn(source.keep_asking_server(
                    "profiles?".into(),
                    move |found| profiles.store(found),
                    move || profiles.settle(),
                )),
            })
        });
        profiles
    }

    async fn read_history(self, history: Arc<History>, prices: Prices) {
        let pace = Pace::with_clock(&BrowserClock);
        let mut survey = Survey::new(
            history.clone(),
            history.family_indexes(),
            FigureMaker::new(prices, local_zone),
            SurveyDetail::Profile,
        );
        while let Some(result) = survey.next(&pace).await {
            let id = Key(history.sessions[result.session_index].key).to_string();
            self.store(vec![RowProfile { id, profile: result.profile().cloned() }]);
            pace.pause_if_due().await;
        }
        self.settle();
    }

    fn store(self, found: Vec<RowProfile>) {
        *self.read_count.write() += found.len();
        let mut by_entry_id = self.by_entry_id.write_value();
        for RowProfile { id, profile } in found {
            match profile {
                Some(profile) => by_entry_id.insert(id, profile),
                None => by_entry_id.remove(&id),
            };
        }
    }

    fn settle(self) {
        let count = Some(self.read_count.get_untracked());
        if self.settled_count.get_untracked() != count {
            self.settled_count.set(count);
        }
    }

    /// `None` until the profiles have come.
    pub fn sum_of(
        self,
        source: TableSource,
        listed: Memo<Vec<Arc<SessionEntry>>>,
        days: Memo<DayRange>,
    ) -> ReadSignal<Option<Arc<SetProfile>>> {
        let (set, set_sum) = signal(None);
        Effect::new(move |_: Option<Option<Task>>| {
            if self.settled_count.get().is_none() {
                set_sum.set(None);
                return None;
            }
            let adding = self.add_up(listed.get(), source.projects.get(), days.get());
            Some(Task::spawn(async move {
                set_sum.try_set(Some(Arc::new(adding.await)));
            }))
        });
        set
    }

    async fn add_up(self, listed: Vec<Arc<SessionEntry>>, projects: ProjectNames, days: DayRange) -> SetProfile {
        let pace = Pace::with_clock(&BrowserClock);
        let mut set = SetProfile::of_days(days);
        for entry in listed {
            let profile = self.by_entry_id.try_with_value(|by_id| by_id.get(&entry.id)?.unpack());
            match profile.flatten() {
                Some(profile) => set.add(member_of(&entry.overview, &projects), &profile),
                None if entry.error.is_some() && !entry.overview.totals.gaps.lacks_work() => {}
                None => set.add_unreadable_log(),
            }
            pace.pause_if_due().await;
        }
        set
    }
}
