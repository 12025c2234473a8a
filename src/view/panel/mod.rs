//! What stands beside the view when asked for: the inspector, the time account and the list of keys.

mod account;
pub(crate) mod export;
mod inspector;
pub(super) mod sessions;
mod tables;
mod value;

use super::Session;
use super::cell::Marks;
use super::controls::{all, button, dynamic, group, icon};
use super::keys;
use super::place::Panel;
use crate::derive::chain::critical_chain;
use crate::derive::{Key, Run};
use crate::snapshot::Revision;
use crate::sort::Sort;
use crate::view::browser::effect;
use crate::view::dom::element;
use crate::view::reactive::{Derived, State};
use gloo_timers::callback::Timeout;
use leptos::prelude::*;

pub(super) use account::open_account;

/// The account reads every row, so while events arrive it is redone no more often than this.
const ACCOUNT_MILLISECONDS: u32 = 400;

/// The panel, and the critical chain that the views should mark while it shows the account.
pub(super) fn panel(session: Session) -> (AnyView, Marks) {
    let open = Derived::new(move |_| session.place.read().panel);
    let is_wanted = Derived::new(move |_| open.get() == Some(Panel::Time) || session.place.read().filters.on_chain);
    let scope = Derived::new(move |_| session.place.read().scope);
    let pulse = paced_revision(session, is_wanted);
    let subject = Subject { session, scope, pulse };
    let chain = Derived::new(move |_| {
        let keys = |run: Run, scope| critical_chain(run, scope).iter().map(|id| run.outline()[*id].key).collect();
        let mut keys: Vec<Key> = if is_wanted.get() { subject.read(keys) } else { Vec::new() };
        keys.order_with(Ord::cmp);
        keys
    });
    let draw = move || {
        let (english, chinese, contents) = match open.get()? {
            Panel::Inspector => ("Inspector", "检查器", untrack(|| inspector::inspector(session))),
            Panel::Time => ("Where the time went", "时间去向", untrack(|| account::account(subject, chain))),
            Panel::Sessions => ("Sessions", "会话列表", sessions::list(session)),
            Panel::Export => ("Export", "导出", export::list(session)),
            Panel::Keys => ("Keys", "快捷键", keys::list(session)),
        };
        let name = move || session.pick(english, chinese);
        let close = button(session, "Close", "关闭").icon(icon::CLOSE).key("Esc").on(move || session.close_panel());
        let header = group("sl-panel-header", vec![element("h2", "").text(name).into_any(), close]);
        Some(
            element("section", "sl-panel")
                .bind("aria-label", name)
                .child(header)
                .child(element("div", "sl-panel-body").set("tabindex", "0").child(contents))
                .into_any(),
        )
    };
    (dynamic(draw), chain)
}

/// What the account is of.
#[derive(Clone, Copy)]
struct Subject {
    session: Session,
    scope: Derived<Option<Key>>,
    pulse: State<Revision>,
}

impl Subject {
    /// Reads the run and the scope, following the pulse and not each event.
    fn read<T>(self, read: impl FnOnce(Run, Option<crate::snapshot::NodeId>) -> T) -> T {
        self.pulse.track();
        let scope = self.scope.get();
        untrack(|| self.session.with_run(|run| read(run, scope.and_then(|key| run.outline().find(key)))))
    }
}

fn paced_revision(session: Session, is_wanted: Derived<bool>) -> State<Revision> {
    let (pulse, is_resting) = (State::new(Revision::default()), State::new(false));
    let timer = StoredValue::new_local(None::<Timeout>);
    effect(move || {
        if !is_wanted.get() || is_resting.get() || session.progress.read().is_some() {
            return;
        }
        let revision = session.snapshot.read().revision();
        if revision != pulse.get_untracked() {
            pulse.set(revision);
            is_resting.set(true);
            timer.set_value(Some(Timeout::new(ACCOUNT_MILLISECONDS, move || is_resting.set(false))));
        }
    });
    pulse
}

fn heading(text: String, actions: Vec<AnyView>) -> AnyView {
    group("sl-heading", vec![element("h3", "").child(text).into_any(), group("sl-buttons", actions)])
}

fn remark(text: String) -> AnyView {
    element("p", "sl-remark").child(text).into_any()
}

/// Names and their values, in two columns.
pub(super) fn facts(facts: Vec<(AnyView, AnyView)>) -> AnyView {
    let fact = |(name, value)| all![element("dt", "").child(name), element("dd", "").child(value)];
    element("dl", "sl-facts").child(facts.into_iter().map(fact).collect::<Vec<_>>()).into_any()
}
