//! The files in a drop or a choice, with the folders that they lie in.

use js_sys::{Array, Function, Promise, Reflect};
use sublane::state::sources::{BlobSource, Unreadable};
use sublane_core::read::limits;
use sublane_core::read::source::File;
use sublane_core::snapshot::Instant;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, DataTransfer, FileList, FileSystemDirectoryEntry, FileSystemEntry};

fn property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

fn local_file(path: String, file: web_sys::File) -> File {
    let modified = Instant::from_milliseconds(file.last_modified());
    File { modified, ..File::new(path, BlobSource::from(Blob::from(file))) }
}

pub(super) fn listed(files: Option<FileList>) -> Vec<File> {
    let file = |file: web_sys::File| {
        let path = property(&file, "webkitRelativePath").as_string().filter(|path| !path.is_empty());
        local_file(path.unwrap_or_else(|| file.name()), file)
    };
    files.iter().flat_map(|files| (0..files.length()).filter_map(|place| files.get(place))).map(file).collect()
}

/// What was dropped, if there is a folder among it. It must be asked for during the event.
pub(super) fn dropped_with_folder(transfer: &DataTransfer) -> Option<Vec<FileSystemEntry>> {
    let items = transfer.items();
    let entries: Vec<_> =
        (0..items.length()).filter_map(|place| items.get(place)?.webkit_get_as_entry().ok()?).collect();
    entries.iter().any(FileSystemEntry::is_directory).then_some(entries)
}

/// Calls a method that answers by one of two callbacks.
async fn ask(object: &JsValue, method: &str) -> Result<JsValue, JsValue> {
    let method = property(object, method).unchecked_into::<Function>();
    JsFuture::from(Promise::new(&mut |resolve, reject| drop(method.call2(object, &resolve, &reject)))).await
}

/// Every file beneath some entries. It stops just past the limit on files, which opening them then names.
pub(super) async fn walk(mut entries: Vec<FileSystemEntry>) -> Vec<File> {
    let mut files = Vec::new();
    while let Some(entry) = entries.pop().filter(|_| files.len() <= limits::ARCHIVE_ENTRIES) {
        let path = entry.full_path().trim_start_matches('/').to_string();
        if !entry.is_directory() {
            files.push(match ask(&entry, "file").await {
                Ok(file) => local_file(path, file.unchecked_into()),
                Err(_) => File::new(path, Unreadable),
            });
            continue;
        }
        let reader = entry.unchecked_into::<FileSystemDirectoryEntry>().create_reader();
        // A folder is listed a part at a time, and an empty part ends it.
        loop {
            match ask(&reader, "readEntries").await.map(Array::unchecked_from_js) {
                Ok(part) if part.length() > 0 => entries.extend(part.iter().map(FileSystemEntry::unchecked_from_js)),
                Ok(_) => break,
                Err(_) => break files.push(File::new(path, Unreadable)),
            }
        }
    }
    files
}
