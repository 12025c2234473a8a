//! The public components.

use super::browser::language_of;
use super::inspector::lone_inspector;
use super::lone_view::{lone_trajectory, lone_waterfall};
use super::older::OlderHistory;
use super::profile::lone_profile;
use super::props::{Lang, Theme};
use super::viewer::whole_viewer;
use crate::state::{Screen, Session, Viewer};
use leptos::prelude::*;
use sublane_core::export::report::Row;
use sublane_core::names::name_of;
use sublane_core::present::place::{Scale, Tab};

/// Both views and the profile under tabs, with search, the inspector and the time account. It fills its parent and brings its styles.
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
    /// Called with each selection that the user makes: the row, or `None` if it is not a numbered one.
    #[prop(optional, into)]
    on_select: Option<Callback<Option<Row>>>,
    /// Called when the user asks for older history, which is offered while the snapshot says that there is some.
    #[prop(optional, into)]
    on_need_older: Option<Callback<()>>,
) -> impl IntoView {
    follow_prop(tab, move |tab| session.view().set_tab(tab));
    follow_prop(scale, move |scale| session.view().ask_for_scale(Some(scale)));
    report_selections(session, on_select);
    let screen = screen_for(session, lang, session.view().tab.into());
    whole_viewer(screen, Viewer::with_session_list(screen), theme_name(theme), older_history(on_need_older))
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
    report_selections(session, on_select);
    let screen = screen_for(session, lang, Tab::Trajectory.into());
    lone_trajectory(screen, theme_name(theme), older_history(on_need_older))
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
    report_selections(session, on_select);
    let screen = screen_for(session, lang, Tab::Waterfall.into());
    lone_waterfall(screen, theme_name(theme), older_history(on_need_older))
}

/// All that the log holds on the selected row. It fills its parent and brings its styles.
///
/// ```no_run
/// # use leptos::prelude::*;
/// # use sublane::{Inspector, Session, Trajectory};
/// let session = Session::new();
/// mount_to_body(move || view! {
///     <div style:height="400px"><Trajectory session /></div>
///     <div style:height="300px"><Inspector session /></div>
/// });
/// ```
#[component]
pub fn Inspector(
    /// The run whose selected row is shown.
    session: Session,
    /// As for [`Sublane`].
    #[prop(optional, into)]
    lang: MaybeProp<Lang>,
    /// As for [`Sublane`].
    #[prop(optional, into)]
    theme: MaybeProp<Theme>,
) -> impl IntoView {
    let screen = screen_for(session, lang, Tab::Trajectory.into());
    lone_inspector(screen, theme_name(theme))
}

/// The run's time, cost and tokens by their causes. A row that is chosen in it is selected in the session's views. It
/// fills its parent and brings its styles.
///
/// ```no_run
/// # use leptos::prelude::*;
/// # use sublane::{Profile, Session};
/// let session = Session::new();
/// mount_to_body(move || view! { <div style:height="500px"><Profile session /></div> });
/// ```
#[component]
pub fn Profile(
    /// The run to show.
    session: Session,
    /// As for [`Sublane`].
    #[prop(optional, into)]
    lang: MaybeProp<Lang>,
    /// As for [`Sublane`].
    #[prop(optional, into)]
    theme: MaybeProp<Theme>,
) -> impl IntoView {
    let screen = screen_for(session, lang, Tab::Profile.into());
    lone_profile(screen, theme_name(theme))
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

fn screen_for(session: Session, lang: MaybeProp<Lang>, tab: Signal<Tab>) -> Screen {
    let language = Signal::derive(move || {
        let tag = lang.get().map(|lang| name_of(lang).to_string());
        language_of(tag)
    });
    Screen::new(session.view(), language, tab)
}

fn theme_name(theme: MaybeProp<Theme>) -> MaybeProp<String> {
    MaybeProp::derive(move || theme.get().map(|theme| name_of(theme).to_string()))
}

fn older_history(on_need_older: Option<Callback<()>>) -> OlderHistory {
    OlderHistory { on_need_older, ..OlderHistory::default() }
}

fn report_selections(session: Session, on_select: Option<Callback<Option<Row>>>) {
    if let Some(on_select) = on_select {
        session.on_user_selection(move |row| on_select.run(row));
    }
}
