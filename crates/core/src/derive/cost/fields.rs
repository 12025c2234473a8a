//! Checks the JSON values of a table of prices, and words the error that names a bad one.

use crate::error::{Error, error};
use crate::json::{JsonKind, Value};

pub(super) fn read_string(value: Value) -> Result<String, Error> {
    let text = value.string().into_owned();
    if text.is_empty() {
        return Err(invalid(value, "must be a string that is not empty", "必须是非空字符串"));
    }
    Ok(text)
}

/// Names are compared in lower case.
pub(super) fn read_name(value: Value) -> Result<String, Error> {
    Ok(read_string(value)?.to_lowercase())
}

pub(super) fn read_list<T>(value: Value, read_item: impl Fn(Value) -> Result<T, Error>) -> Result<Vec<T>, Error> {
    if value.kind() != JsonKind::List {
        return Err(invalid(value, "must be a list", "必须是列表"));
    }
    value.items().map(read_item).collect()
}

/// `None` if the value is absent.
pub(super) fn read_optional<T>(value: Value, read: impl FnOnce(Value) -> Result<T, Error>) -> Result<Option<T>, Error> {
    if value.exists() { read(value).map(Some) } else { Ok(None) }
}

pub(super) fn required<'a>(object: Value<'a>, field: &str) -> Result<Value<'a>, Error> {
    let value = object.get(field);
    if !value.exists() {
        return Err(invalid_at(&format!("{}.{field}", object.path()), "is missing", "缺失"));
    }
    Ok(value)
}

pub(super) fn check_object(value: Value) -> Result<(), Error> {
    if value.kind() != JsonKind::Object {
        return Err(invalid(value, "must be an object", "必须是对象"));
    }
    Ok(())
}

/// Checks that a value is an object with no fields but those in `known`, which has spaces between their names.
pub(super) fn check_fields(value: Value, known: &str) -> Result<(), Error> {
    check_object(value)?;
    for field in value.fields() {
        if !is_among(&String::from_utf8_lossy(field.key().raw()), known) {
            return Err(invalid(field, "is not a known field", "不是已知字段"));
        }
    }
    Ok(())
}

/// `keys` has spaces between its keys.
pub(super) fn is_among(key: &str, keys: &str) -> bool {
    keys.split(' ').any(|known| known == key)
}

pub(super) fn invalid(value: Value, english: &str, chinese: &str) -> Error {
    invalid_at(&value.path(), english, chinese)
}

fn invalid_at(path: &str, english: &str, chinese: &str) -> Error {
    error!(Invalid, "In the table of prices, {path} {english}.", "价格表中的 {path} {chinese}。")
}
