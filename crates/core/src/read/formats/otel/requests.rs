//! One model request from the spans that tell of it. Two instrumentations can trace it, nested or side by side.

use super::attributes::Sort;
use super::hierarchy::Placed;
use super::span::Traced;
use crate::json::Text;
use crate::snapshot::{Request, Usage};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Exchange {
    pub request: Request,
    pub prompt: Vec<Text>,
    pub reply: Vec<Text>,
}

impl Exchange {
    /// Takes what is still missing from another span of the same request.
    fn learn(&mut self, span: &Traced, usage: Option<Usage>) {
        let request = &mut self.request;
        let told = &span.attributes;
        fill(&mut self.prompt, &told.prompt);
        fill(&mut self.reply, &told.reply);
        request.model = told.answered_by.clone().or(request.model.clone()).or(told.model.clone());
        let first_token =
            span.span.start().zip(told.first_token_wait).map(|(start, wait)| start.shifted(wait.nanoseconds()));
        request.first_token = request.first_token.or(first_token.filter(|first| Some(*first) <= span.span.end()));
        request.provider = request.provider.clone().or(told.provider.clone());
        // Often only one of them says how much was cached.
        let detail = |usage: Usage| (usage.cache_read, usage.cache_write, usage.reasoning);
        if request
            .usage
            .zip(usage)
            .is_none_or(|(known, other)| known.total() == other.total() && detail(other) > detail(known))
        {
            request.usage = usage.or(request.usage);
        }
    }
}

fn fill(known: &mut Vec<Text>, told: &[Text]) {
    if known.is_empty() {
        *known = told.to_vec();
    }
}

fn overlap(earlier: &Traced, later: &Traced) -> bool {
    earlier.span.end().zip(later.span.start()).is_none_or(|(end, start)| start < end || earlier.span == later.span)
}

/// A trace's requests, each under the span that stands for it: the innermost, and of twins the first.
/// Tokens that a request takes from another span are taken off that span.
pub(super) fn gather(
    spans: &[Traced],
    placed: &mut [Placed],
    by_start: &[usize],
    top_down: &[usize],
) -> FxHashMap<usize, Exchange> {
    let mut exchanges = FxHashMap::<usize, Exchange>::default();
    let mut by_response = FxHashMap::default();
    // The first and last request beneath each span, each with its place in time.
    let mut wrapped = FxHashMap::<usize, [(usize, usize); 2]>::default();
    for (place, &index) in by_start.iter().enumerate() {
        let span = &spans[index];
        if span.attributes.sort != Sort::Model || placed[index].has_model_beneath {
            continue;
        }
        let known = by_response.get(&span.attributes.id.hash()).copied();
        let twin = known.filter(|(_, first)| !span.attributes.id.is_empty() && overlap(&spans[*first], span));
        let (place, first) = twin.unwrap_or((place, index));
        by_response.insert(span.attributes.id.hash(), (place, first));
        wrapped.insert(index, [(place, first); 2]);
        let usage = placed[index].usage.take();
        let exchange = exchanges.entry(first).or_default();
        exchange.learn(span, usage);
        if first == index {
            (exchange.request.failed, exchange.request.failure) =
                (span.attributes.failed, span.attributes.failure.clone());
        }
    }
    for &index in top_down.iter().rev() {
        let (span, Some(&[first, last])) = (&spans[index], wrapped.get(&index)) else { continue };
        if span.attributes.sort == Sort::Tool {
            continue;
        }
        fill(&mut exchanges.entry(first.1).or_default().prompt, &span.attributes.prompt);
        if span.attributes.sort == Sort::Model && placed[index].has_model_beneath {
            let exchange = exchanges.entry(last.1).or_default();
            fill(&mut exchange.reply, &span.attributes.reply);
            if first == last {
                let own = placed[index].usage.take();
                exchange.learn(span, own.or(exchange.request.usage.and(span.attributes.usage)));
            }
        }
        if let Some(parent) = placed[index].parent {
            let all = wrapped.entry(parent).or_insert([first, last]);
            *all = [all[0].min(first), all[1].max(last)];
        }
    }
    exchanges
}
