//! The public components, and the frame that each stands in.

use super::Session;
use super::browser::{adopt, effect, listen, style_sheet};
use super::controls::{dynamic, group, unique_id};
use super::dom::element;
use super::notices::notices;
use super::place::Tab;
use super::reactive::{Derived, State};
use super::{keys, panel, toolbar, trajectory, waterfall};
use crate::phrase::Language;
use leptos::html::Div;
use leptos::prelude::*;

const STYLES: &str = concat!(
    include_str!("../../style/theme.css"),
    include_str!("../../style/frame.css"),
    include_str!("../../style/rows.css"),
    include_str!("../../style/waterfall.css"),
    include_str!("../../style/panel.css"),
);

thread_local! {
    static SHEET: Option<web_sys::CssStyleSheet> = style_sheet(STYLES);
}

/// Both views under tabs, with search, the inspector and the time account. It fills its parent and brings its styles.
///
/// ```no_run
/// use leptos::prelude::*;
/// use sublane::{Session, Sublane};
///
/// #[component]
/// fn Run(snapshot_json: Signal<String>) -> impl IntoView {
///     let session = Session::new();
///     Effect::new(move |_| session.set_snapshot(&snapshot_json.get()));
///     view! { <div style:height="600px"><Sublane session /></div> }
/// }
/// ```
#[component]
pub fn Sublane(
    /// The run to show.
    session: Session,
    /// `en` or `zh`. By default, the browser's language.
    #[prop(optional, into)]
    lang: MaybeProp<String>,
    /// `light` or `dark`. By default, the system's theme.
    #[prop(optional, into)]
    theme: MaybeProp<String>,
) -> impl IntoView {
    tabbed(session, lang, theme, ().into_any())
}

/// `banner` stands between the notices and the view.
pub(crate) fn tabbed(session: Session, lang: MaybeProp<String>, theme: MaybeProp<String>, banner: AnyView) -> AnyView {
    let (tab, id) = (Derived::new(move |_| session.place.read().tab), unique_id());
    let (side_panel, marks) = panel::panel(session);
    let shown = move || {
        let tab = tab.get();
        Some(untrack(|| {
            if tab == Tab::Trajectory {
                trajectory::trajectory(session, marks)
            } else {
                waterfall::waterfall(session, marks)
            }
        }))
    };
    let toolbar = toolbar::toolbar(session, tab, &id);
    let panel = element("div", "sl-main")
        .set("role", "tabpanel")
        .set("id", id.clone())
        .bind("aria-labelledby", move || format!("{id}-{}", tab.get().name()))
        .child(panel::sessions::parent(session))
        .child(dynamic(shown));
    frame(
        session,
        lang,
        theme,
        None,
        vec![toolbar, notices(session), banner, group("sl-body", vec![panel.into_any(), side_panel])],
    )
}

/// The numbered ledger alone. It fills its parent and brings its styles.
///
/// ```no_run
/// # use leptos::prelude::*;
/// # use sublane::{Session, Trajectory};
/// let session = Session::new();
/// mount_to_body(move || view! { <div style:height="400px"><Trajectory session theme="dark" /></div> });
/// ```
#[component]
pub fn Trajectory(
    /// The run to show.
    session: Session,
    /// `en` or `zh`. By default, the browser's language.
    #[prop(optional, into)]
    lang: MaybeProp<String>,
    /// `light` or `dark`. By default, the system's theme.
    #[prop(optional, into)]
    theme: MaybeProp<String>,
) -> impl IntoView {
    frame(
        session,
        lang,
        theme,
        Some(Tab::Trajectory),
        vec![notices(session), trajectory::trajectory(session, Derived::new(|_| Vec::new()))],
    )
}

/// The time lanes alone. It fills its parent and brings its styles.
///
/// ```no_run
/// # use leptos::prelude::*;
/// # use sublane::{Session, Waterfall};
/// let session = Session::new();
/// mount_to_body(move || view! { <div style:height="400px"><Waterfall session lang="zh" /></div> });
/// ```
#[component]
pub fn Waterfall(
    /// The run to show.
    session: Session,
    /// `en` or `zh`. By default, the browser's language.
    #[prop(optional, into)]
    lang: MaybeProp<String>,
    /// `light` or `dark`. By default, the system's theme.
    #[prop(optional, into)]
    theme: MaybeProp<String>,
) -> impl IntoView {
    frame(
        session,
        lang,
        theme,
        Some(Tab::Waterfall),
        vec![notices(session), waterfall::waterfall(session, Derived::new(|_| Vec::new()))],
    )
}

/// `alone` is the view that a frame without tabs holds.
fn frame(
    session: Session,
    lang: MaybeProp<String>,
    theme: MaybeProp<String>,
    alone: Option<Tab>,
    children: Vec<AnyView>,
) -> AnyView {
    // Keys move the clock by shares of its width, so any width will do.
    let clock = waterfall::Clock::new(session, Derived::new(|_| 1000.0));
    let (root, is_styled) = (NodeRef::<Div>::new(), State::new(false));
    effect(move || {
        if let Some((root, sheet)) = root.get().zip(SHEET.with(Clone::clone)) {
            adopt(&root, sheet);
            is_styled.set(true);
            let frame = web_sys::HtmlElement::from(root.clone());
            let enter = move || session.frame.set_value(Some(frame.clone()));
            enter();
            listen(&root, "focusin", move |_: web_sys::Event| enter());
            listen(&root, "keydown", move |event| keys::on_key(session, clock, alone, &event));
        }
    });
    Effect::new(move |had_one: Option<bool>| {
        let asked = lang.get();
        if asked.is_some() || had_one == Some(true) {
            session.language.set(
                Language::from_tag(&asked.clone().or(window().navigator().language()).unwrap_or_default())
                    .unwrap_or_default(),
            );
        }
        asked.is_some()
    });
    element("div", "sublane sl-root")
        .node_ref(root)
        .set("tabindex", "-1")
        .bind("hidden", move || !is_styled.get())
        .bind("lang", move || session.language().tag())
        .bind("data-theme", move || theme.get())
        .bind("aria-busy", move || session.progress.read().is_some().to_string())
        .child(children)
        .into_any()
}
