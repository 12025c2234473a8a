//! A comparison of two groups of runs, in words and dots, which the page and the command both lay out.

use super::lines::{ComparisonLine, Unit, name_and_unit};
use super::sheet::SIDES;
use crate::derive::compare::{ComparedAmount, Direction, GroupAmounts, GroupChange, Measure, Noise};
use crate::derive::totals::Totals;
use crate::phrase::{Language, Words, count_with_noun, say};
use crate::present::duration::DASH;
use crate::present::totals::why_not_whole;
use crate::snapshot::Bound;

#[derive(Clone, PartialEq)]
pub struct GroupRun {
    pub name: String,
    pub totals: Totals,
}

#[derive(Clone, PartialEq)]
pub struct GroupComparison {
    /// The base's runs, then the other's.
    pub groups: [Vec<GroupRun>; 2],
    /// How many sessions were left out because they did no work.
    idle_sessions: usize,
}

/// One total of both groups.
pub struct GroupLine {
    /// The medians, and the change between them.
    pub medians: ComparisonLine,
    pub noise: Noise,
    /// `31s to 1m 58s`
    pub spreads: [String; 2],
    pub dots: [Vec<RunDot>; 2],
    /// Where each group's median lies among the dots.
    pub median_positions: [Option<f64>; 2],
}

/// A run whose figure is known.
pub struct RunDot {
    /// An index into its group.
    pub run: usize,
    /// From 0, for the least figure of either group, to 1 for the greatest.
    pub position: f64,
    pub figure: String,
    pub is_bound: bool,
}

impl GroupComparison {
    pub fn new(mut groups: [Vec<GroupRun>; 2]) -> Self {
        let mut idle_sessions = 0;
        for runs in &mut groups {
            // A log that was cut short or cannot be read may have been a run, so it stays, with unknown figures.
            idle_sessions += runs.extract_if(.., |run| !run.totals.has_work() && !run.totals.gaps.lacks_work()).count();
        }
        Self { groups, idle_sessions }
    }

    pub fn change(&self, measure: Measure) -> GroupChange {
        GroupChange(self.groups.each_ref().map(|runs| GroupAmounts::of(measure, runs.iter().map(|run| &run.totals))))
    }

    pub fn lines(&self, language: Language) -> [GroupLine; 4] {
        Measure::ALL.map(|measure| GroupLine::of(measure, &self.change(measure), language))
    }

    /// `5 runs`
    pub fn sizes(&self, language: Language) -> [String; 2] {
        self.groups.each_ref().map(|runs| count_with_noun(language, runs.len(), "run", "次运行"))
    }

    pub fn remarks(&self, language: Language) -> Vec<String> {
        let method = if self.change(Measure::Time).noise() == Noise::TooFewRuns {
            language.pick(
                "These groups cannot show noise, which takes four runs on each side.",
                "这两组无法显示噪声：每组至少需要四次运行。",
            )
        } else {
            language.pick(
                "Beyond noise means that a two-sided rank test at 5% tells the groups apart.",
                "“超出噪声”指双侧秩检验（5%）能区分这两组。",
            )
        };
        let mut remarks = vec![method.to_string()];
        if self.idle_sessions > 0 {
            let sessions = count_with_noun(language, self.idle_sessions, "session", "个会话");
            remarks.push(say!(language, "Left out: {sessions} with no work.", "已略去没有工作的 {sessions}。"));
        }
        for (side, runs) in SIDES.into_iter().zip(&self.groups) {
            let totals: Totals = runs.iter().map(|run| run.totals).sum();
            if let Some(why) = why_not_whole(&totals, language) {
                let side = side.say(language);
                remarks.push(say!(language, "{side}: {why}", "{side}：{why}"));
            }
        }
        remarks
    }
}

impl GroupLine {
    fn of(measure: Measure, change: &GroupChange, language: Language) -> Self {
        let (name, unit) = name_and_unit(measure);
        let GroupChange(groups) = change;
        let scale = DotScale::of(change);
        let noise = change.noise();
        let mut medians = ComparisonLine::new(name.say(language), change.medians(), unit, language);
        // A change that may be noise is not coloured as better or worse.
        if matches!(noise, Noise::Within | Noise::Undecided) {
            medians.direction = Direction::Undecided;
        }
        Self {
            medians,
            noise,
            spreads: groups.each_ref().map(|group| spread_text(group, unit, language)),
            dots: groups.each_ref().map(|group| scale.dots(group, unit)),
            median_positions: groups.each_ref().map(|group| group.median().map(|median| scale.position(median))),
        }
    }

    /// The change between the medians, and whether it is noise.
    pub fn verdict(&self, language: Language) -> String {
        let change = &self.medians.change;
        let words = match self.noise {
            _ if self.dots.iter().any(Vec::is_empty) => return change.clone(),
            Noise::TooFewRuns => return change.clone(),
            Noise::Beyond => Words("beyond noise", "超出噪声"),
            Noise::Within => Words("within noise", "在噪声范围内"),
            Noise::Undecided => Words("may be noise", "可能是噪声"),
        };
        let noise = words.say(language);
        say!(language, "{change}, {noise}", "{change}，{noise}")
    }
}

fn spread_text(group: &GroupAmounts, unit: Unit, language: Language) -> String {
    let Some(spread) = group.spread() else { return DASH.into() };
    let [least, greatest] = spread.map(|amount| unit.write(amount));
    if least == greatest { least } else { say!(language, "{least} to {greatest}", "{least} 至 {greatest}") }
}

struct DotScale {
    least: f64,
    greatest: f64,
}

impl DotScale {
    fn of(GroupChange(groups): &GroupChange) -> Self {
        let values = groups.iter().flat_map(|group| group.0.iter().flatten()).map(|amount| amount.value);
        Self { least: values.clone().fold(f64::INFINITY, f64::min), greatest: values.fold(0.0, f64::max) }
    }

    fn position(&self, amount: ComparedAmount) -> f64 {
        let width = self.greatest - self.least;
        if width > 0.0 { ((amount.value - self.least) / width).clamp(0.0, 1.0) } else { 0.0 }
    }

    fn dots(&self, group: &GroupAmounts, unit: Unit) -> Vec<RunDot> {
        let mut dots = Vec::new();
        for (run, amount) in group.0.iter().enumerate() {
            let Some(amount) = *amount else { continue };
            let is_bound = amount.bound != Bound::Exact;
            dots.push(RunDot { run, position: self.position(amount), figure: unit.write(amount), is_bound });
        }
        dots
    }
}
