//! What the user has chosen to see of the listed sessions' profile.

use crate::page::table::storage;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use sublane_core::derive::calendar::DayRange;
use sublane_core::derive::profile::set::WorkKey;
use sublane_core::derive::profile::{FrameKey, ProfileMeasure};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProfileChoices {
    pub is_shown: bool,
    pub measure: ProfileMeasure,
    pub frame: FrameKey,
    pub days: DayRange,
    pub stacked_by: WorkKey,
}

impl ProfileChoices {
    /// A signal that outlasts a reload.
    pub fn stored() -> RwSignal<Self> {
        let choices = RwSignal::new(storage::load::<Self>(storage::PROFILE_KEY).unwrap_or_default());
        Effect::new(move || storage::save(storage::PROFILE_KEY, &choices.get()));
        choices
    }
}
