//! The chart of spend or working time by day, stacked by project, model or agent.

use super::words::total_text;
use crate::derive::calendar::Day;
use crate::derive::profile::ProfileMeasure;
use crate::derive::profile::set::{SetProfile, WorkGroup, WorkKey};
use crate::derive::totals::Totals;
use crate::phrase::Language;
use crate::present::payload::escape_controls;
use rustc_hash::FxHashMap;

/// The smaller series are drawn as one more.
const MOST_SERIES: usize = 5;
/// With more days than this, each bar is of several.
const MOST_BARS: usize = 120;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DayChart {
    /// The largest first.
    pub series: Vec<Series>,
    /// In order, with one for a day that has no work too.
    pub bars: Vec<DayBar>,
    /// The figure of the tallest bar.
    pub top: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    pub total: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DayBar {
    pub first_day: Day,
    pub last_day: Day,
    /// By series, as shares of the tallest bar.
    pub heights: Vec<f64>,
    /// The days and their figures, on a line each. Empty for a bar with no work.
    pub title: String,
}

fn value_of(totals: &Totals, measure: ProfileMeasure) -> f64 {
    let value = match measure {
        ProfileMeasure::Time => totals.time().map(|time| time.value.milliseconds()),
        ProfileMeasure::Cost => totals.cost().map(|cost| cost.value),
        ProfileMeasure::Tokens => totals.tokens().map(|tokens| tokens.value as f64),
    };
    value.unwrap_or(0.0)
}

impl DayChart {
    /// Work with no date is in the series' totals, and in no bar.
    pub fn of(set: &SetProfile, key: WorkKey, measure: ProfileMeasure, language: Language) -> Self {
        let groups = set.groups(&[WorkKey::Day, key]);
        let days = || groups.iter().filter_map(|group| group.label.day);
        let Some((Day(first), Day(last))) = days().min().zip(days().max()) else { return Self::default() };
        let (series, index_by_name) = series_of(set, key, measure, language);
        let day_count = last.abs_diff(first) as usize + 1;
        let days_per_bar = day_count.div_ceil(MOST_BARS);
        let mut stacks = vec![vec![Totals::default(); series.len()]; day_count.div_ceil(days_per_bar)];
        for group in &groups {
            if let Some(Day(day)) = group.label.day
                && let Some(series_index) = index_by_name.get(&group.label.value(key))
            {
                stacks[day.abs_diff(first) as usize / days_per_bar][*series_index] += group.totals;
            }
        }
        let sums = stacks.iter().map(|stack| stack.iter().copied().sum::<Totals>());
        let tallest =
            sums.max_by(|one, other| value_of(one, measure).total_cmp(&value_of(other, measure))).unwrap_or_default();
        let mut bars = Vec::new();
        for (stack, first_day) in stacks.iter().zip((first..).step_by(days_per_bar)) {
            let last_day = Day((first_day + days_per_bar as i32 - 1).min(last));
            let height =
                |totals: &Totals| value_of(totals, measure) / value_of(&tallest, measure).max(f64::MIN_POSITIVE);
            let mut bar = DayBar {
                first_day: Day(first_day),
                last_day,
                heights: stack.iter().map(height).collect(),
                title: String::new(),
            };
            bar.title = title_of(&bar, stack, &series, measure);
            bars.push(bar);
        }
        Self { series, bars, top: total_text(&tallest, measure) }
    }
}

/// The series, and the index of each value's.
fn series_of(
    set: &SetProfile,
    key: WorkKey,
    measure: ProfileMeasure,
    language: Language,
) -> (Vec<Series>, FxHashMap<Option<String>, usize>) {
    let mut groups: Vec<WorkGroup> = set.groups(&[key]);
    groups.retain(|group| value_of(&group.totals, measure) > 0.0);
    groups.sort_by(|first, second| value_of(&second.totals, measure).total_cmp(&value_of(&first.totals, measure)));
    let indexes = groups.iter().enumerate().map(|(index, group)| (group.label.value(key), index.min(MOST_SERIES)));
    let (named, rest) = groups.split_at(groups.len().min(MOST_SERIES));
    let mut series = Vec::new();
    for group in named {
        let name = group
            .label
            .value(key)
            .map_or(language.pick("(not logged)", "（未记录）").into(), |name| escape_controls(&name));
        series.push(Series { name, total: total_text(&group.totals, measure) });
    }
    if !rest.is_empty() {
        let totals: Totals = rest.iter().map(|group| group.totals).sum();
        series.push(Series { name: language.pick("The rest", "其余").into(), total: total_text(&totals, measure) });
    }
    (series, indexes.collect())
}

fn title_of(bar: &DayBar, stack: &[Totals], series: &[Series], measure: ProfileMeasure) -> String {
    let sum: Totals = stack.iter().copied().sum();
    if value_of(&sum, measure) == 0.0 {
        return String::new();
    }
    let DayBar { first_day, last_day, .. } = bar;
    let days = if first_day == last_day { first_day.to_string() } else { format!("{first_day} – {last_day}") };
    let mut lines = vec![format!("{days}: {}", total_text(&sum, measure))];
    for (series, totals) in series.iter().zip(stack).filter(|(_, totals)| value_of(totals, measure) > 0.0) {
        lines.push(format!("{} {}", series.name, total_text(totals, measure)));
    }
    lines.join("\n")
}
