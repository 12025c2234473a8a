//! Which lines of a program made each of its sub-calls. No log says, so it is inferred from the program's text, which
//! is never run. A line is ruled out only when it cannot have made the call.

mod arguments;
mod flow;
pub(crate) mod lexer;
mod order;
mod sites;
mod syntax;

use super::Run;
use crate::json::{Kind, Skim, Text};
use crate::pace::{Pace, at_once};
use crate::read::vocabulary::{Action, Vocabulary};
use crate::snapshot::{Call, NodeId, Purpose};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use sites::{Candidates, Site};
use std::collections::BTreeMap;
use syntax::Syntax;

/// A program with more bytes or call sites than these is not matched. Each sub-call is tried against each site.
pub(crate) const LARGEST_PROGRAM: usize = 256 << 10;
pub(crate) const MOST_SITES: usize = 500;

/// The program that a call runs, if it runs one.
pub fn source(run: Run, call: NodeId) -> Option<Text> {
    let runs_program = |call: &&Call| call.purpose == Purpose::Program || run.meaning(call).1 == Action::Program;
    let arguments = &run.node(call).call().filter(runs_program)?.arguments;
    let Some(skim) = Skim::of(arguments) else {
        let is_broken_json =
            arguments.start(32).trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
        return (!arguments.is_empty() && !is_broken_json).then(|| arguments.clone());
    };
    let fields = ["code", "script", "input"].map(|name| skim.root().get(name).only(Kind::String).text());
    fields.into_iter().find(|code| !code.is_empty())
}

/// The candidate lines of one program's sub-calls.
pub struct Sites {
    /// Each sub-call's place in `lines`. Those of a loop share one.
    places: FxHashMap<NodeId, usize>,
    lines: Vec<Vec<u32>>,
}

impl Sites {
    /// `None` if the call runs no program, or one that is over the limits or has a bracket or a string left open.
    pub fn of(run: Run, call: NodeId) -> Option<Self> {
        at_once(async |pace| Self::paced(run, call, pace).await)
    }

    pub async fn paced(run: Run<'_>, call: NodeId, pace: &Pace<'_>) -> Option<Self> {
        let source = source(run, call)?.start(LARGEST_PROGRAM + 4);
        let syntax = Syntax::of(Some(&*source).filter(|source| source.len() <= LARGEST_PROGRAM)?)?;
        let sites = sites::find(&syntax, MOST_SITES)?;
        let mut matcher = Matcher::new(&sites, run.meaning(run.node(call).call()?).0);
        let sub_calls = run.snapshot.children(Some(call)).filter_map(|id| Some((id, run.node(id).call()?)));
        let mut ids = Vec::new();
        let mut candidates = Vec::new();
        for (id, call) in sub_calls {
            ids.push(id);
            candidates.push(matcher.fitting(call));
            pace.tick().await;
        }
        // A log without starts lists calls as they ended.
        let starts = ids.iter().map(|id| run.node(*id).logged_span().start());
        if starts.clone().all(|start| start.is_some()) && starts.is_sorted() {
            order::narrow(&mut candidates, &sites);
        }
        pace.breathe().await;
        let mut known = FxHashMap::default();
        let mut lines = Vec::new();
        let mut place_of = |fitting: Candidates| {
            *known.entry(fitting).or_insert_with_key(|fitting| {
                let mut own: Vec<_> = fitting.iter().map(|site| sites[*site].line).collect();
                own.sort_unstable();
                own.dedup();
                lines.push(own);
                lines.len() - 1
            })
        };
        let mut places = FxHashMap::with_capacity_and_hasher(ids.len(), FxBuildHasher);
        for (id, fitting) in ids.into_iter().zip(candidates) {
            places.insert(id, place_of(fitting));
            pace.tick().await;
        }
        Some(Self { places, lines })
    }

    /// The lines that may have made a sub-call, from 1 and ascending. Empty if none fits.
    pub fn lines(&self, sub_call: NodeId) -> &[u32] {
        self.places.get(&sub_call).map_or(&[], |place| &self.lines[*place])
    }
}

/// Finds the sites whose tool and arguments fit a sub-call.
struct Matcher<'a> {
    sites: &'a [Site],
    by_tool: BTreeMap<Option<&'a str>, Vec<usize>>,
    vocabulary: &'a Vocabulary,
    /// Equal answers share their memory.
    answers: FxHashSet<Candidates>,
}

impl<'a> Matcher<'a> {
    fn new(sites: &'a [Site], vocabulary: &'a Vocabulary) -> Self {
        let mut by_tool = BTreeMap::<_, Vec<_>>::new();
        for (place, site) in sites.iter().enumerate() {
            by_tool.entry(site.tool.as_deref()).or_default().push(place);
        }
        Self { sites, by_tool, vocabulary, answers: FxHashSet::default() }
    }

    fn fitting(&mut self, call: &Call) -> Candidates {
        let logged = Skim::of(&call.arguments);
        let mut fitting = Vec::new();
        let logged = logged.as_ref().map(Skim::root);
        for (tool, places) in &self.by_tool {
            if let Some(given) = (self.vocabulary.given)(*tool, call, logged) {
                fitting.extend(places.iter().filter(|place| self.sites[**place].arguments.may_be(&given)));
            }
        }
        self.answers.get(&*fitting).cloned().unwrap_or_else(|| {
            let answer = Candidates::from(fitting);
            self.answers.insert(answer.clone());
            answer
        })
    }
}
