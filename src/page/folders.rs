//! The files that the user has dropped or chosen, each with its path in the folder that it came in.

use js_sys::{Array, Function, Promise, Reflect};
use sublane::state::sources::{BlobSource, UnreadableSource};
use sublane_core::read::limits;
use sublane_core::read::source::File;
use sublane_core::snapshot::Instant;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, DataTransfer, FileList, FileSystemDirectoryEntry, FileSystemEntry};

pub(super) fn files_in(list: Option<FileList>) -> Vec<File> {
    let Some(list) = list else { return Vec::new() };
    let files = (0..list.length()).filter_map(|index| list.get(index));
    files.map(|file| local_file(path_of(&file), file)).collect()
}

/// What was dropped, if there is a folder among it. Call this during the event: the entries are gone afterwards.
pub(super) fn entries_if_any_folder(transfer: &DataTransfer) -> Option<Vec<FileSystemEntry>> {
    let items = transfer.items();
    let entry_at = |index| items.get(index)?.webkit_get_as_entry().ok()?;
    let entries: Vec<_> = (0..items.length()).filter_map(entry_at).collect();
    let has_folder = entries.iter().any(FileSystemEntry::is_directory);
    has_folder.then_some(entries)
}

/// Every file beneath some entries. Stops just past the limit on files, so that opening them reports that limit.
pub(super) async fn files_beneath(mut entries: Vec<FileSystemEntry>) -> Vec<File> {
    let mut files = Vec::new();
    while files.len() <= limits::ARCHIVE_ENTRIES
        && let Some(entry) = entries.pop()
    {
        let path = entry.full_path().trim_start_matches('/').to_string();
        if entry.is_directory() {
            if list_folder(entry.unchecked_ref(), &mut entries).await.is_err() {
                files.push(File::new(path, UnreadableSource));
            }
        } else {
            match call_with_callbacks(&entry, "file").await {
                Ok(file) => files.push(local_file(path, file.unchecked_into())),
                Err(_) => files.push(File::new(path, UnreadableSource)),
            }
        }
    }
    files
}

/// Adds what a folder holds to `entries`.
async fn list_folder(folder: &FileSystemDirectoryEntry, entries: &mut Vec<FileSystemEntry>) -> Result<(), JsValue> {
    let reader = folder.create_reader();
    // A folder is listed a part at a time, and an empty part ends it.
    loop {
        let part: Array = call_with_callbacks(&reader, "readEntries").await?.unchecked_into();
        if part.length() == 0 {
            return Ok(());
        }
        entries.extend(part.iter().map(FileSystemEntry::unchecked_from_js));
    }
}

fn path_of(file: &web_sys::File) -> String {
    let path_in_folder = property(file, "webkitRelativePath").as_string().unwrap_or_default();
    if path_in_folder.is_empty() { file.name() } else { path_in_folder }
}

fn local_file(path: String, file: web_sys::File) -> File {
    let modified = Instant::from_milliseconds(file.last_modified());
    let source = BlobSource::from(Blob::from(file));
    File { modified, ..File::new(path, source) }
}

/// Calls a method that takes one callback for success and one for failure.
async fn call_with_callbacks(object: &JsValue, method: &str) -> Result<JsValue, JsValue> {
    let method = property(object, method).unchecked_into::<Function>();
    let promise = Promise::new(&mut |resolve, reject| {
        let _ = method.call2(object, &resolve, &reject);
    });
    JsFuture::from(promise).await
}

fn property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}
