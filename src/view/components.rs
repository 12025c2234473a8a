//! The public components.

use super::browser::language_of;
use super::frame::{Frame, FrameHooks};
use super::props::{Lang, Theme};
use crate::state::Session;
use leptos::prelude::*;
use sublane_core::export::report::Row;
use sublane_core::names::name_of;
use sublane_core::present::place::{Scale, Tab};

/// Both views under tabs, with search, the inspector and the time account. It fills its parent and brings its styles.
///
/// ```no_run
/// use leptos::prelude::*;
/// use sublane::{HostSnapshot, Session, Sublane};
///
/// #[component]
/// fn Run(snapshot: Signal<HostSnapshot>) -> impl IntoView {
///     view! { <div style:height="600px"><Sublane session=Session::from_signal(snapshot) /></div> }
/// }
/// ```
#[component]
pub fn Sublane(
    /// The run to show.
    session: Session,
    /// By default, the browser's language.
    #[prop(optional, into)]
    lang: MaybeProp<Lang>,
    /// By default, the system's theme.
    #[prop(optional, into)]
    theme: MaybeProp<Theme>,
    /// The tab to show. The user can change it.
    #[prop(optional, into)]
    tab: MaybeProp<Tab>,
    /// The Waterfall's scale. The user can change it.
    #[prop(optional, into)]
    scale: MaybeProp<Scale>,
    /// Called with each new selection: the row, or `None` if it is not a numbered one.
    #[prop(optional, into)]
    on_select: Option<Callback<Option<Row>>>,
    /// Called when the user asks for older history, which is offered while the snapshot says that there is some.
    #[prop(optional, into)]
    on_need_older: Option<Callback<()>>,
) -> impl IntoView {
    follow_prop(tab, move |tab| session.view().set_tab(tab));
    follow_prop(scale, move |scale| session.view().ask_for_scale(Some(scale)));
    in_frame(session, lang, theme, None, on_select, on_need_older)
}

/// The numbered ledger alone. It fills its parent and brings its styles.
///
/// ```no_run
/// # use leptos::prelude::*;
/// # use sublane::{Session, Theme, Trajectory};
/// let session = Session::new();
/// mount_to_body(move || view! { <div style:height="400px"><Trajectory session theme=Theme::Dark /></div> });
/// ```
#[component]
pub fn Trajectory(
    /// The run to show.
    session: Session,
    /// As for [`Sublane`].
    #[prop(optional, into)]
    lang: MaybeProp<Lang>,
    /// As for [`Sublane`].
    #[prop(optional, into)]
    theme: MaybeProp<Theme>,
    /// As for [`Sublane`].
    #[prop(optional, into)]
    on_select: Option<Callback<Option<Row>>>,
    /// As for [`Sublane`].
    #[prop(optional, into)]
    on_need_older: Option<Callback<()>>,
) -> impl IntoView {
    in_frame(session, lang, theme, Some(Tab::Trajectory), on_select, on_need_older)
}

/// The time lanes alone. It fills its parent and brings its styles.
///
/// ```no_run
/// # use leptos::prelude::*;
/// # use sublane::{Lang, Scale, Session, Waterfall};
/// let session = Session::new();
/// let lang = RwSignal::new(Lang::Zh);
/// mount_to_body(move || view! { <div style:height="400px"><Waterfall session lang scale=Scale::Clock /></div> });
/// ```
#[component]
pub fn Waterfall(
    /// The run to show.
    session: Session,
    /// As for [`Sublane`].
    #[prop(optional, into)]
    lang: MaybeProp<Lang>,
    /// As for [`Sublane`].
    #[prop(optional, into)]
    theme: MaybeProp<Theme>,
    /// As for [`Sublane`].
    #[prop(optional, into)]
    scale: MaybeProp<Scale>,
    /// As for [`Sublane`].
    #[prop(optional, into)]
    on_select: Option<Callback<Option<Row>>>,
    /// As for [`Sublane`].
    #[prop(optional, into)]
    on_need_older: Option<Callback<()>>,
) -> impl IntoView {
    follow_prop(scale, move |scale| session.view().ask_for_scale(Some(scale)));
    in_frame(session, lang, theme, Some(Tab::Waterfall), on_select, on_need_older)
}

/// Applies a prop each time that it changes. In between, the user's own choice stands.
fn follow_prop<T: Clone + PartialEq + Send + Sync + 'static>(prop: MaybeProp<T>, apply: impl Fn(T) + 'static) {
    let value = Memo::new(move |_| prop.get());
    Effect::new(move || {
        if let Some(value) = value.get() {
            apply(value);
        }
    });
}

/// `only_tab` is the view of a component that has no tabs.
fn in_frame(
    session: Session,
    lang: MaybeProp<Lang>,
    theme: MaybeProp<Theme>,
    only_tab: Option<Tab>,
    on_select: Option<Callback<Option<Row>>>,
    on_need_older: Option<Callback<()>>,
) -> AnyView {
    if let Some(on_select) = on_select {
        report_selections(session, on_select);
    }
    let language = Signal::derive(move || {
        let tag = lang.get().map(|lang| name_of(lang).to_string());
        language_of(tag)
    });
    let theme = MaybeProp::derive(move || theme.get().map(|theme| name_of(theme).to_string()));
    let screen = session.screen(language, only_tab);
    let hooks = FrameHooks { on_need_older, ..FrameHooks::default() };
    // The type is erased, or a host would have to raise the compiler's recursion limit.
    view! { <Frame screen theme hooks /> }.into_any()
}

fn report_selections(session: Session, on_select: Callback<Option<Row>>) {
    Effect::watch(
        move || session.view().selected.get(),
        move |_, _, _| {
            let row = untrack(|| session.selected());
            on_select.run(row);
        },
        false,
    );
}
