//! A chat beside the two views and the inspector. All of them show one signal, and share one selection.

mod agent;
mod chat;

use chat::Chat;
use leptos::prelude::*;
use sublane::{HostSnapshot, Inspector, Scale, Session, Trajectory, Waterfall};

#[component]
fn Client() -> impl IntoView {
    let run = RwSignal::new(HostSnapshot::default());
    let session = Session::from_signal(run);
    let selected_id = Signal::derive(move || session.selected()?.call.map(|call| call.call_id));
    let on_select = move |call_id: String| session.select(call_id);
    view! {
        <main>
            <Chat run selected_id on_select />
            <div><Trajectory session /></div>
            <div class="inspector"><Inspector session /></div>
            <div><Waterfall session scale=Scale::Dispatch /></div>
        </main>
    }
}

fn main() {
    mount_to_body(Client);
}
