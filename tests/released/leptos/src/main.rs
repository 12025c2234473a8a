//! A host that owns its run in a signal, and shows it live.

mod run;

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use run::Run;
use sublane::{Session, Sublane};

/// Each tool's name, and how many milliseconds it waits.
const TOOLS: [(&str, u32); 3] = [("read", 300), ("grep", 800), ("bash", 2000)];

/// Stands in for an agent: one program that calls the tools in parallel.
fn run_program(run: RwSignal<Run>) {
    let program = run.write().start_program();
    for (name, milliseconds) in TOOLS {
        spawn_local(async move {
            let call = run.write().start_call(program, name);
            TimeoutFuture::new(milliseconds).await;
            run.write().end_call(program, call);
        });
    }
}

#[component]
fn App() -> impl IntoView {
    let run = RwSignal::new(Run::default());
    let session = Session::new();
    let (refusal, set_refusal) = signal(None);
    Effect::new(move || {
        let shown = session.set_snapshot(&run.read().snapshot().to_string());
        set_refusal.set(shown.err().map(|error| error.to_string()));
    });
    run_program(run);
    view! {
        <button disabled=move || run.read().is_running() on:click=move |_| run_program(run)>"Run another program"</button>
        <p role="alert">{refusal}</p>
        <div style:height="80vh"><Sublane session /></div>
    }
}

fn main() {
    mount_to_body(App);
}
