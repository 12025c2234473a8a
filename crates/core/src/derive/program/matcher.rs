//! Finds the sites whose tool and arguments fit a sub-call.

use super::sites::{CallSite, CandidateSites};
use crate::json::Skim;
use crate::read::vocabulary::Vocabulary;
use crate::snapshot::Call;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

pub(super) struct SiteMatcher<'a> {
    sites: &'a [CallSite],
    indices_by_tool: BTreeMap<Option<&'a str>, Vec<usize>>,
    vocabulary: &'a Vocabulary,
    /// Kept so that equal answers share their memory.
    answers: FxHashSet<CandidateSites>,
}

impl<'a> SiteMatcher<'a> {
    pub fn new(sites: &'a [CallSite], vocabulary: &'a Vocabulary) -> Self {
        let mut indices_by_tool = BTreeMap::<_, Vec<_>>::new();
        for (index, site) in sites.iter().enumerate() {
            indices_by_tool.entry(site.tool.as_deref()).or_default().push(index);
        }
        Self { sites, indices_by_tool, vocabulary, answers: FxHashSet::default() }
    }

    pub fn candidates_for(&mut self, call: &Call) -> CandidateSites {
        let skim = Skim::of(&call.arguments);
        let arguments = skim.as_ref().map(Skim::root);
        let mut fitting = Vec::new();
        for (tool, indices) in &self.indices_by_tool {
            if let Some(logged) = (self.vocabulary.logged_argument)(*tool, call, arguments) {
                fitting.extend(indices.iter().filter(|index| self.sites[**index].arguments.may_be(&logged)));
            }
        }
        if let Some(known) = self.answers.get(fitting.as_slice()) {
            return known.clone();
        }
        let answer = CandidateSites::from(fitting);
        self.answers.insert(answer.clone());
        answer
    }
}
