//! Every text of a run that can be sent.

use super::masker::Masker;
use crate::json::Text;
use crate::pace::Pace;
use crate::snapshot::{About, Body, Call, NodeId, Snapshot};

/// Masks a run, and returns how many different secrets it held. Its nodes keep their places, so its index still serves.
pub(super) async fn mask(snapshot: &mut Snapshot, pace: &Pace<'_>) -> usize {
    let mut masker = Masker::default();
    mask_every_text(&mut masker, snapshot, pace).await;
    // A value that was found by its name may stand elsewhere with none.
    if masker.look_for_known_secrets() {
        mask_every_text(&mut masker, snapshot, pace).await;
    }
    masker.secret_count()
}

async fn mask_every_text(masker: &mut Masker, snapshot: &mut Snapshot, pace: &Pace<'_>) {
    mask_about(masker, &mut snapshot.about);
    for index in 0..snapshot.len() {
        let id = NodeId::from_index(index);
        // A clone shares its pages with the run on show, so a node is written to only if it has a secret.
        let mut body = snapshot[id].body.clone();
        let changes_before = masker.changes;
        mask_body(masker, &mut body);
        if masker.changes > changes_before {
            snapshot.edit(id).body = body;
        }
        pace.pause_if_due().await;
    }
    for warning in &mut snapshot.warnings.kept {
        masker.mask_string(&mut warning.message.english);
        masker.mask_string(&mut warning.message.chinese);
    }
}

fn mask_all<'a>(masker: &mut Masker, texts: impl IntoIterator<Item = &'a mut Text>) {
    for text in texts {
        masker.mask_text(text);
    }
}

fn mask_about(masker: &mut Masker, about: &mut About) {
    masker.mask_string(&mut about.format);
    mask_all(masker, [&mut about.title, &mut about.label, &mut about.id, &mut about.parent_session, &mut about.folder]);
    mask_all(masker, about.setups.iter_mut().map(|setup| &mut setup.text));
    for original in &mut about.originals {
        drop_cut_word(&mut original.title);
        masker.mask_string(&mut original.title);
        masker.mask_string(&mut original.id);
    }
}

/// Another session's title was cut before it came here, so its last word may be the start of a secret.
fn drop_cut_word(title: &mut String) {
    if title.ends_with('…') {
        let whole_words = title.trim_end_matches(|character: char| character.is_ascii_graphic() || character == '…');
        *title = format!("{whole_words}…");
    }
}

fn mask_body(masker: &mut Masker, body: &mut Body) {
    match body {
        Body::Turn { .. } | Body::Step { .. } | Body::Prompt => {}
        Body::Message(message) => mask_all(masker, &mut message.parts),
        Body::Session(child) => mask_all(masker, [&mut child.id, &mut child.label]),
        Body::Request(request) => {
            mask_all(masker, [&mut request.model, &mut request.provider, &mut request.effort]);
            mask_all(masker, [&mut request.reasoning, &mut request.failure]);
        }
        Body::Note(note) => {
            mask_all(masker, [&mut note.label, &mut note.model, &mut note.provider]);
            mask_all(masker, &mut note.parts);
        }
        Body::Call(call) => mask_call(masker, call),
    }
}

fn mask_call(masker: &mut Masker, call: &mut Call) {
    if let Some(masked_name) = call.name.as_deref().and_then(|name| masker.masked(name)) {
        call.name = Some(masked_name.into());
    }
    mask_all(masker, [&mut call.id, &mut call.arguments, &mut call.result]);
    let Some(details) = &mut call.details else { return };
    mask_all(masker, &mut details.more_results);
    mask_all(masker, &mut details.replacement);
    mask_all(masker, [&mut details.error_name, &mut details.error_code, &mut details.error_reason]);
    mask_all(masker, [&mut details.attributes, &mut details.changes, &mut details.model]);
    mask_all(masker, details.background.as_mut().map(|background| &mut background.outcome));
}
