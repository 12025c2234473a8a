//! The buttons that put the user's own prices before the list prices, and take them away.

use crate::state::sources::BlobSource;
use crate::state::{Screen, ViewState};
use crate::view::controls::Button;
use leptos::html::Input;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sublane_core::derive::cost::Prices;
use sublane_core::phrase::Words;
use sublane_core::read::source::File;
use web_sys::Blob;

/// Context: is told the table that the user has chosen, or `None` for the list prices.
#[derive(Clone, Copy)]
pub struct OnPricesChosen(pub Callback<Option<Vec<u8>>>);

#[component]
pub(super) fn PriceButtons() -> impl IntoView {
    let view = Screen::current().view;
    let on_chosen = use_context::<OnPricesChosen>();
    let input = NodeRef::<Input>::new();
    let choose_file = move || {
        if let Some(input) = input.get() {
            input.click();
        }
    };
    let read_file = move |_| {
        let Some(input) = input.get() else { return };
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        let file = File::new(file.name(), BlobSource::from(Blob::from(file)));
        input.set_value("");
        spawn_local(async move {
            if let Some(table) = view.read_prices(file).await {
                confirm_choice(view, on_chosen, Some(table));
            }
        });
    };
    let has_own_prices = move || *view.prices.read() != Prices::default();
    let reset_prices = move || {
        view.prices.set(Prices::default());
        confirm_choice(view, on_chosen, None);
    };
    view! {
        <div class="sl-links">
            <Button words=Words("Use my own prices…", "使用自己的价格…") class="sl-link" on_press=choose_file />
            <Show when=has_own_prices>
                <Button words=Words("Use list prices", "使用标价") class="sl-link" on_press=reset_prices />
            </Show>
            <input type="file" accept=".json" hidden node_ref=input on:change=read_file />
        </div>
    }
    .into_any()
}

/// The message about a table that was refused before no longer holds.
fn confirm_choice(view: ViewState, on_chosen: Option<OnPricesChosen>, table: Option<Vec<u8>>) {
    view.run.loader().set_refusal(None);
    if let Some(OnPricesChosen(callback)) = on_chosen {
        callback.try_run(table);
    }
}
