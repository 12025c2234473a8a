//! Which lines of a program made each of its sub-calls. No log says, so it is inferred from the program's text, which
//! is never run. A line is ruled out only when it cannot have made the call.

mod arguments;
mod flow;
pub(crate) mod lexer;
mod matcher;
mod order;
mod pattern;
mod references;
mod sites;
mod syntax;

use super::Run;
use crate::json::{JsonKind, Skim, Text};
use crate::pace::{Pace, run_without_pauses};
use crate::read::vocabulary::Action;
use crate::snapshot::{NodeId, Purpose};
use matcher::SiteMatcher;
use rustc_hash::{FxBuildHasher, FxHashMap};
use sites::{CallSite, CandidateSites};
use syntax::Syntax;

/// A program with more bytes or call sites than these is not matched. Each sub-call is tried against each site.
pub(crate) const LARGEST_PROGRAM: usize = 256 << 10;
pub(crate) const MOST_SITES: usize = 500;
const LONGEST_CHARACTER_BYTES: usize = 4;
/// How much of some arguments is read to see whether they begin as a JSON object does.
const JSON_START_BYTES: usize = 32;

/// The program that a call runs, if it runs one.
pub fn source(run: Run, call: NodeId) -> Option<Text> {
    let call = run.node(call).call()?;
    let action = run.action(call);
    if call.purpose != Purpose::Program && action != Action::Program {
        return None;
    }
    let arguments = &call.arguments;
    let Some(skim) = Skim::of(arguments) else {
        let is_bare_program = !arguments.is_empty() && !begins_as_json_object(arguments);
        return is_bare_program.then(|| arguments.clone());
    };
    let fields = ["code", "script", "input"].map(|name| skim.root().get(name).only(JsonKind::String).text());
    fields.into_iter().find(|code| !code.is_empty())
}

fn begins_as_json_object(text: &Text) -> bool {
    let start = text.start(JSON_START_BYTES);
    let Some(after_brace) = start.trim_start().strip_prefix('{') else { return false };
    after_brace.trim_start().starts_with('"')
}

/// The candidate lines of one program's sub-calls.
pub struct SubCallLines {
    /// Each sub-call's index in `line_lists`. The sub-calls of a loop share one.
    list_by_sub_call: FxHashMap<NodeId, usize>,
    line_lists: Vec<Vec<u32>>,
}

impl SubCallLines {
    /// `None` if the call runs no program, or one that is over the limits or has a bracket or a string left open.
    pub fn of(run: Run, call: NodeId) -> Option<Self> {
        run_without_pauses(async |pace| Self::paced(run, call, pace).await)
    }

    pub async fn paced(run: Run<'_>, call: NodeId, pace: &Pace<'_>) -> Option<Self> {
        let sites = call_sites(run, call)?;
        let vocabulary = run.vocabulary(run.node(call).call()?);
        let mut matcher = SiteMatcher::new(&sites, vocabulary);
        let mut sub_calls = Vec::new();
        let mut candidates = Vec::new();
        for id in run.snapshot.children(Some(call)) {
            let Some(sub_call) = run.node(id).call() else { continue };
            sub_calls.push(id);
            candidates.push(matcher.candidates_for(sub_call));
            pace.tick().await;
        }
        if are_in_order_of_start(run, &sub_calls) {
            order::narrow(&mut candidates, &sites);
        }
        pace.pause_if_due().await;
        Some(Self::from_candidates(sub_calls, candidates, &sites, pace).await)
    }

    async fn from_candidates(
        sub_calls: Vec<NodeId>,
        by_sub_call: Vec<CandidateSites>,
        sites: &[CallSite],
        pace: &Pace<'_>,
    ) -> Self {
        let mut list_by_candidates = FxHashMap::default();
        let mut list_by_sub_call = FxHashMap::with_capacity_and_hasher(sub_calls.len(), FxBuildHasher);
        let mut line_lists = Vec::new();
        for (id, candidates) in sub_calls.into_iter().zip(by_sub_call) {
            let list = *list_by_candidates.entry(candidates).or_insert_with_key(|candidates| {
                line_lists.push(distinct_lines(candidates, sites));
                line_lists.len() - 1
            });
            list_by_sub_call.insert(id, list);
            pace.tick().await;
        }
        Self { list_by_sub_call, line_lists }
    }

    /// The lines that may have made a sub-call, from 1 and ascending. Empty if none fits.
    pub fn lines(&self, sub_call: NodeId) -> &[u32] {
        match self.list_by_sub_call.get(&sub_call) {
            Some(list) => &self.line_lists[*list],
            None => &[],
        }
    }
}

fn call_sites(run: Run, call: NodeId) -> Option<Vec<CallSite>> {
    // One character more than the limit shows whether the program is over it.
    let program = source(run, call)?.start(LARGEST_PROGRAM + LONGEST_CHARACTER_BYTES);
    if program.len() > LARGEST_PROGRAM {
        return None;
    }
    let syntax = Syntax::of(&program)?;
    sites::find(&syntax, MOST_SITES)
}

/// A log without starts lists calls as they ended.
fn are_in_order_of_start(run: Run, calls: &[NodeId]) -> bool {
    let starts = || calls.iter().map(|id| run.node(*id).logged_span().start());
    starts().all(|start| start.is_some()) && starts().is_sorted()
}

fn distinct_lines(candidates: &CandidateSites, sites: &[CallSite]) -> Vec<u32> {
    let mut lines: Vec<u32> = candidates.iter().map(|site| sites[*site].line).collect();
    lines.sort_unstable();
    lines.dedup();
    lines
}
