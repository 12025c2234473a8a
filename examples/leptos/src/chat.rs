//! The client's own chat pane. Each call is a button that selects it.

use crate::agent::answer;
use leptos::ev::SubmitEvent;
use leptos::html::Button;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sublane::HostSnapshot;
use sublane::host::{Block, Content, Node, SubCall};

#[derive(Clone, Copy)]
struct ChatState {
    run: RwSignal<HostSnapshot>,
    selected_id: Signal<Option<String>>,
    on_select: Callback<String>,
}

#[component]
pub fn Chat(
    run: RwSignal<HostSnapshot>,
    selected_id: Signal<Option<String>>,
    #[prop(into)] on_select: Callback<String>,
) -> impl IntoView {
    let chat = ChatState { run, selected_id, on_select };
    let prompt = RwSignal::new("Check the project".to_string());
    let send = move |event: SubmitEvent| {
        event.prevent_default();
        spawn_local(answer(prompt.get(), run));
    };
    view! {
        <section class="chat" aria-label="Chat">
            <div class="messages" role="log">
                <For each=move || 0..run.read().nodes.len() key=|index| *index let:index>
                    {node_view(chat, &run.read_untracked().nodes[index])}
                </For>
            </div>
            <form on:submit=send>
                <input aria-label="Prompt" required bind:value=prompt />
                <button disabled=move || run.read().running>"Send"</button>
            </form>
        </section>
    }
}

fn node_view(chat: ChatState, node: &Node) -> AnyView {
    match node {
        Node::User(message) => match message.content.first() {
            Some(Content::Text { text }) => view! { <p class="prompt">{text.clone()}</p> }.into_any(),
            _ => ().into_any(),
        },
        Node::Assistant(reply) => reply.blocks.iter().map(|block| block_view(chat, block)).collect_view().into_any(),
        _ => ().into_any(),
    }
}

fn block_view(chat: ChatState, block: &Block) -> AnyView {
    match block.clone() {
        Block::Text { text } => view! { <p>{text}</p> }.into_any(),
        Block::ToolCall { call_id, name, .. } => {
            let parent = call_id.clone();
            view! {
                <div class="calls">
                    <CallButton chat call=ChatCall { call_id, name } />
                    <For each=move || sub_calls(chat, &parent) key=Clone::clone let:call>
                        <CallButton chat call />
                    </For>
                </div>
            }
            .into_any()
        }
        _ => ().into_any(),
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ChatCall {
    call_id: String,
    name: String,
}

fn sub_calls(chat: ChatState, parent: &str) -> Vec<ChatCall> {
    let run = chat.run.read();
    let entries = run.code_dispatches.get(parent).into_iter().flatten();
    entries.filter_map(|entry| chat_call(entry)).collect()
}

fn chat_call(entry: &SubCall) -> Option<ChatCall> {
    match entry {
        SubCall::Running(call) => Some(ChatCall { call_id: call.call_id.clone(), name: format!("{}…", call.name) }),
        SubCall::Settled(result) => {
            let name = result.call.as_ref()?.name.clone();
            Some(ChatCall { call_id: result.call_id.clone(), name })
        }
    }
}

#[component]
fn CallButton(chat: ChatState, call: ChatCall) -> impl IntoView {
    let call_id = StoredValue::new(call.call_id);
    let is_selected = Memo::new(move |_| chat.selected_id.get() == Some(call_id.get_value()));
    let button = NodeRef::<Button>::new();
    Effect::new(move || {
        if let Some(button) = button.get()
            && is_selected.get()
        {
            button.scroll_into_view_with_bool(false);
        }
    });
    view! {
        <button
            type="button"
            node_ref=button
            aria-pressed=move || is_selected.get().to_string()
            on:click=move |_| chat.on_select.run(call_id.get_value())
        >
            {call.name}
        </button>
    }
}
