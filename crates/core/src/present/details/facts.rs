//! The inspector's list of facts about one node.

use crate::derive::Run;
use crate::derive::calendar::Zone;
use crate::derive::cost::Prices;
use crate::derive::figure::Figure;
use crate::derive::models::Speed;
use crate::derive::totals::Totals;
use crate::json::Text;
use crate::phrase::{Language, Words, group_digits, say};
use crate::present::date;
use crate::present::payload::{escape_controls, one_line};
use crate::present::row::{format_speed, requests_of};
use crate::present::{duration, money, totals};
use crate::snapshot::{Body, Instant, Node, NodeId};

const VALUE_CHARACTERS: usize = 200;
const NANOSECONDS_IN_A_MILLISECOND: i64 = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct NodeFact {
    pub name: &'static str,
    pub value: String,
}

/// Each fact that a node has.
pub(super) fn of(run: Run, id: NodeId, zone: Zone, prices: &Prices, language: Language) -> Vec<NodeFact> {
    let node = run.node(id);
    let sums = match node.body {
        Body::Step { .. } => Totals::of_nodes(run, requests_of(run, id), prices),
        _ => Totals::of_nodes(run, run.family(Some(id)), prices),
    };
    let mut list = FactList { language, facts: Vec::new() };
    list.add_outcome(node);
    list.add_times(node, zone);
    list.add_counts_inside(run, id);
    list.add_names(node);
    list.add_tokens(node, &sums);
    if let Some(found) = Speed::of(run, &[id]) {
        list.add(Words("Tokens a second", "每秒 token 数"), &format_speed(found));
    }
    list.add_cost(&sums, prices);
    list.facts
}

struct FactList {
    language: Language,
    facts: Vec<NodeFact>,
}

impl FactList {
    fn add(&mut self, name: Words, value: &str) {
        self.facts.push(NodeFact { name: name.say(self.language), value: escape_controls(value) });
    }

    fn add_text_if_any(&mut self, name: Words, text: &Text) {
        if !text.is_empty() {
            self.add(name, &one_line(text, VALUE_CHARACTERS));
        }
    }

    fn add_count_if_any(&mut self, name: Words, count: Option<Figure<u64>>) {
        if count.is_some_and(|count| count.value > 0) {
            self.add(name, &totals::count(count));
        }
    }

    fn add_outcome(&mut self, node: &Node) {
        if node.failed() {
            self.add(Words("Status", "状态"), self.language.pick("✕ failed", "✕ 失败"));
        }
        let Some(call) = node.call() else { return };
        if let Some(details) = &call.details {
            let texts = [&details.error_name, &details.error_code, &details.error_reason];
            let logged = texts.into_iter().filter(|text| !text.is_empty());
            let pieces: Vec<String> = logged.map(|text| one_line(text, VALUE_CHARACTERS)).collect();
            if !pieces.is_empty() {
                self.add(Words("Error", "错误"), &pieces.join(" · "));
            }
        }
        if let Some(code) = call.exit_code() {
            self.add(Words("Exit code", "退出码"), &code.to_string());
        }
    }

    fn add_times(&mut self, node: &Node, zone: Zone) {
        if let Some(length) = node.work_span().length()
            && length >= duration::MINUTE
        {
            self.add(Words("Exactly", "精确时长"), &duration::exact(length));
        }
        if let Some(start) = node.span.start() {
            self.add(Words("Start", "开始"), &stamp(start, zone));
        }
        if let Some(wait) = node.first_token_wait() {
            let wait = duration::precise(wait, node.bound);
            let value = say!(self.language, "after {wait}", "{wait} 之后");
            self.add(Words("First token", "首个 token"), &value);
        }
        if let Some(end) = node.span.end() {
            let name = if node.takes_time() { Words("End", "结束") } else { Words("Written", "写入时间") };
            self.add(name, &stamp(end, zone));
        }
    }

    fn add_counts_inside(&mut self, run: Run, id: NodeId) {
        let calls = run.outline().calls_beneath(id);
        if calls > 0 {
            self.add(Words("Calls inside", "内含调用"), &group_digits(calls as u64));
        }
        let failures = run.outline().failures_beneath(id);
        if failures > 0 {
            self.add(Words("Failures inside", "内含失败"), &group_digits(failures as u64));
        }
    }

    fn add_names(&mut self, node: &Node) {
        if let Some(call) = node.call() {
            self.add_text_if_any(Words("Call id", "调用 ID"), &call.id);
        }
        if let Some(request) = node.request() {
            self.add_text_if_any(Words("Model", "模型"), &request.model);
        }
        if let Some(note) = node.note() {
            self.add_text_if_any(Words("Label", "标签"), &note.label);
        }
    }

    fn add_tokens(&mut self, node: &Node, sums: &Totals) {
        let heading = Words("Tokens", "Token 用量");
        let has_tokens = sums.tokens().is_some();
        let is_step = matches!(node.body, Body::Step { .. });
        if !has_tokens && node.request().is_some() {
            self.add(heading, self.language.pick("not logged", "未记录"));
        } else if has_tokens && node.usage().is_none() && !is_step {
            self.add(heading, self.language.pick("of all that ran beneath it", "含其下运行的全部内容"));
        }

        let tokens = sums.tokens_by_kind();
        if has_tokens {
            self.add(Words("Input tokens", "输入 token"), &totals::count(tokens.input));
        }
        self.add_count_if_any(Words("Read from cache", "缓存读取"), tokens.cache_read);
        self.add_count_if_any(Words("Written to cache", "缓存写入"), tokens.cache_write);
        if has_tokens {
            self.add(Words("Output tokens", "输出 token"), &totals::count(tokens.output));
        }
        self.add_count_if_any(Words("Of those, reasoning", "其中推理"), tokens.reasoning);
    }

    fn add_cost(&mut self, sums: &Totals, prices: &Prices) {
        if sums.tokens().is_some() {
            let estimate = money::estimate(sums.cost());
            let explanation = money::explanation(sums, prices, self.language);
            self.add(Words("Cost", "费用"), &format!("{estimate}\n{explanation}"));
        }
    }
}

/// An instant in milliseconds. A date is also written in local time and in RFC 3339.
fn stamp(instant: Instant, zone: Zone) -> String {
    let milliseconds = duration::write_decimal(instant.nanoseconds(), NANOSECONDS_IN_A_MILLISECOND);
    if instant.is_date() {
        format!("{}\n{}\n{milliseconds}", date::millisecond(instant, zone), instant.to_rfc_3339())
    } else {
        format!("{milliseconds} ms")
    }
}
