//! The offer of older history, which a host answers.

use super::controls::Button;
use crate::state::Screen;
use leptos::prelude::*;
use sublane_core::phrase::Words;

#[derive(Clone, Copy, Default)]
pub struct OlderHistory {
    /// `None` if the host cannot load any.
    pub on_need_older: Option<Callback<()>>,
    /// Offers older history, whatever the snapshot says.
    pub has_more: MaybeProp<bool>,
}

impl OlderHistory {
    fn is_offered(self, screen: Screen) -> bool {
        if self.on_need_older.is_none() {
            return false;
        }
        self.has_more.get() == Some(true) || screen.view.run.with(|run| run.snapshot.about.has_more)
    }

    pub(super) fn ask_if_offered(self, screen: Screen) {
        if let Some(on_need_older) = self.on_need_older
            && untrack(|| self.is_offered(screen))
        {
            on_need_older.run(());
        }
    }
}

#[component]
pub(super) fn LoadOlder() -> impl IntoView {
    let screen = Screen::current();
    let older = expect_context::<OlderHistory>();
    view! {
        <Show when=move || older.is_offered(screen)>
            <div class="sl-older">
                <Button words=Words("Load older", "加载更早的记录") on_press=move || older.ask_if_offered(screen) />
            </div>
        </Show>
    }
    .into_any()
}
