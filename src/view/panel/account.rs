//! Where the time went, for the session, a turn or a call. Each figure leads to its rows.

use super::{Subject, facts, heading, remark, tables};
use crate::derive::account::{Account, Part};
use crate::derive::chain::longest_links;
use crate::derive::details::{has_account, short_name};
use crate::derive::row::total_usage;
use crate::derive::search::Filters;
use crate::derive::{Key, Run, duration, tools};
use crate::json::hundredths;
use crate::phrase::{Language, counted, grouped, say};
use crate::snapshot::{Length, NodeId};
use crate::view::Session;
use crate::view::cell::{Marks, span};
use crate::view::controls::{all, dynamic, group, labelled_button};
use crate::view::dom::element;
use crate::view::place::{Panel, Scale, Tab};
use crate::view::reactive::Derived;
use leptos::prelude::*;

const CHAIN_LINKS_LISTED: usize = 5;

/// Opens the account: of the selected row if that has one, else of the session.
pub(in crate::view) fn open_account(session: Session) {
    let selected = session.selected.get_untracked();
    let scope = selected.filter(|_| untrack(|| session.with_node(selected, has_account)) == Some(true));
    session.place.update(|place| (place.panel, place.scope) = (Some(Panel::Time), scope));
}

impl Subject {
    /// A figure that, when pressed, leaves only its rows in the view.
    pub(super) fn leading_to(self, label: String, filters: Filters) -> AnyView {
        labelled_button("sl-link", label, None, move || {
            let mut place = self.session.place.write();
            place.filters = Filters { within: self.scope.get_untracked(), ..filters.clone() };
            // Requests and waits are rows only on the clock.
            if filters.with_tokens
                || filters.part.is_some_and(|part| !matches!(part, Part::Tools | Part::Program | Part::Other))
            {
                (place.tab, place.scale) = (Tab::Waterfall, Some(Scale::Clock));
            }
        })
    }

    pub(super) fn going_to(self, label: String, key: Key) -> AnyView {
        labelled_button("sl-link", label, None, move || self.session.go_to(key))
    }
}

pub(super) fn account(subject: Subject, chain: Marks) -> AnyView {
    let session = subject.session;
    let account = Derived::new(move |_| subject.read(Account::of));
    let parts = move || Some(parts(subject, &account.read(), session.language()));
    all![
        scopes(subject),
        dynamic(parts),
        critical_chain(subject, chain),
        tables::by_tool(subject),
        tables::repeated(subject),
        dynamic(move || tokens(subject)),
    ]
}

/// The session, and the turn and parent that hold the selection.
fn scopes(subject: Subject) -> AnyView {
    let session = subject.session;
    let choices = Derived::new(move |_| {
        let around = |run: Run, id: NodeId| {
            let parent = std::iter::once(id).chain(run.snapshot.ancestors(id)).find(|id| has_account(run, *id));
            let mut ids: Vec<NodeId> = [Some(run.outline()[id].turn), parent].into_iter().flatten().collect();
            ids.dedup();
            ids.into_iter()
                .map(|id| (Some(run.outline()[id].key), short_name(run, id, session.language())))
                .collect::<Vec<_>>()
        };
        let mut choices = vec![(None, session.pick("Session", "会话").to_string())];
        for choice in [session.selected.get(), subject.scope.get()]
            .into_iter()
            .flat_map(|key| session.with_node(key, around))
            .flatten()
        {
            if !choices.contains(&choice) {
                choices.push(choice);
            }
        }
        choices
    });
    dynamic(move || {
        let choice = |(scope, label)| {
            labelled_button("sl-button", label, Some(scope == subject.scope.get()), move || {
                session.place.write().scope = scope
            })
        };
        Some(group("sl-segments", choices.get().into_iter().map(choice).collect()))
    })
}

fn parts(subject: Subject, account: &Account, language: Language) -> AnyView {
    let Some(wall) = account.wall else {
        return remark(
            language
                .pick(
                    "No stretch of time was observed here, so there is none to split.",
                    "此处没有观测到任何时间段，因此无法拆分。",
                )
                .into(),
        );
    };
    let at_least = if account.is_partial { "≥ " } else { "" };
    let total = group(
        "sl-subject",
        vec![
            span("sl-name", language.pick("Wall time", "总耗时").into()),
            span("sl-exact", format!("{at_least}{}", duration::exact(wall))),
        ],
    );
    let present = || Part::ALL.into_iter().zip(account.parts).filter(|(_, length)| *length > Length::ZERO);
    let segment = |(part, length): (Part, Length)| {
        element("span", "")
            .set("data-part", part.name())
            .set("style:flex-grow", hundredths(length.share_of(wall) * 100.0))
            .into_any()
    };
    let line = |(part, length): (Part, Length)| {
        let link = subject.leading_to(part.label(language).into(), Filters { part: Some(part), ..Filters::default() });
        let percent = (length.share_of(wall) * 100.0).round() as u32;
        let percent = if percent == 0 { "<1%".into() } else { format!("{percent}%") };
        element("div", "sl-part")
            .set("data-part", part.name())
            .child(link)
            .child(span("sl-figure", duration::exact(length)))
            .child(span("sl-aside", percent))
            .into_any()
    };
    let mut remarks = Vec::new();
    if account.is_partial {
        remarks.push(
            language
                .pick(
                    "Not every start and end was observed: this covers the first stamp to the last.",
                    "并非所有起止都被观测到：此处统计的是首个到最后一个时间戳。",
                )
                .into(),
        );
    }
    if account.idle > Length::ZERO {
        let idle = duration::brief(account.idle);
        remarks.push(say!(
            language,
            "{idle} of idle time between turns is left out.",
            "轮次之间的 {idle} 空闲时间未计入。"
        ));
    }
    all![
        total,
        group("sl-stack", present().map(segment).collect()),
        group("sl-parts", present().map(line).collect()),
        remarks.into_iter().map(remark).collect::<Vec<_>>(),
    ]
}

fn critical_chain(subject: Subject, chain: Marks) -> AnyView {
    dynamic(move || {
        let (language, chain) = (subject.session.language(), chain.read());
        let all = subject.leading_to(
            counted(language, chain.len(), "call", "个调用"),
            Filters { on_chain: true, ..Filters::default() },
        );
        let longest = subject.read(|run, _| {
            let links = longest_links(run, chain.iter().filter_map(|key| run.outline().find(*key)));
            let line = |(figure, id): &(tools::Figure, NodeId)| {
                let link = subject.going_to(short_name(run, *id, language), run.outline()[*id].key);
                group("sl-part", vec![link, span("sl-figure", duration::bounded(figure.length, figure.at_most))])
            };
            links.iter().take(CHAIN_LINKS_LISTED).map(line).collect()
        });
        let note = remark(
            language
                .pick(
                    "The calls that set the length, marked at the left edge of the view. The longest:",
                    "决定总时长的调用，已在视图左缘标出。其中最长的：",
                )
                .into(),
        );
        (!chain.is_empty()).then(|| {
            all![
                heading(language.pick("Critical chain", "关键链").into(), vec![all]),
                note,
                group("sl-parts sl-chain", longest),
            ]
        })
    })
}

fn tokens(subject: Subject) -> Option<AnyView> {
    let language = subject.session.language();
    let usage = subject.read(|run, scope| {
        total_usage(
            run,
            run.outline().within(scope).iter().copied().filter(|id| scope.is_some() || !run.node(*id).inherited),
        )
    });
    let title = heading(language.pick("Tokens", "Token 用量").into(), Vec::new());
    let Some(usage) = usage else {
        return subject
            .scope
            .get()
            .is_none()
            .then(|| all![title, remark(language.pick("The log reports no usage.", "日志未记录用量。").into())]);
    };
    let lines = [
        ("input", "Input, not cached", "输入（未缓存）", usage.input),
        ("cache-read", "Read from cache", "缓存读取", usage.cache_read),
        ("cache-write", "Written to cache", "缓存写入", usage.cache_write),
        ("output", "Output", "输出", usage.output),
    ];
    let line = |(name, english, chinese, count): (&'static str, &'static str, &'static str, u64)| {
        let link = subject
            .leading_to(language.pick(english, chinese).into(), Filters { with_tokens: true, ..Filters::default() });
        (
            link,
            element("span", "sl-figure")
                .set("data-tokens", name)
                .set("data-value", count.to_string())
                .child(grouped(count))
                .into_any(),
        )
    };
    Some(all![title, facts(lines.map(line).into())])
}
