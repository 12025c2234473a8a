//! An application that renders on a server can take the components.

#![cfg(feature = "ssr")]

use leptos::prelude::*;
use sublane::{HostSnapshot, Session, Status, Sublane, Theme};

#[test]
fn the_frame_is_rendered_empty_and_can_be_dropped_on_another_thread() {
    let owner = Owner::new();
    let html = owner.with(|| {
        let session = Session::from_signal(RwSignal::new(HostSnapshot::default()));
        session.append(r#"{"type":"turn/start","seq":0,"time":1000,"data":{"turn":1}}"#).unwrap();
        assert_eq!(session.status(), Status::Following);
        view! { <Sublane session theme=Theme::Dark /> }.to_html()
    });
    assert!(html.contains(r#"data-theme="dark""#) && !html.contains("sl-toolbar"), "{html}");
    std::thread::spawn(move || owner.cleanup()).join().unwrap();
}

#[test]
fn nothing_turns_client_side_rendering_on() {
    let arguments = "tree --package sublane-server-test --features ssr --target all --edges features --invert leptos";
    let tree = std::process::Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    let tree = String::from_utf8(tree.stdout).unwrap();
    assert!(tree.contains(r#"leptos feature "ssr""#) && !tree.contains(r#"leptos feature "csr""#), "{tree}");
}
