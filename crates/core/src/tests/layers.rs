//! The order of the folders, and that no files import each other in a circle.

use super::support::in_repository;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// From the ground up. Those in one entry stand side by side.
type Layers = &'static [&'static [&'static str]];

const CORE_LAYERS: Layers = &[
    &["hash", "names", "pace", "phrase"],
    &["error"],
    &["json"],
    &["snapshot"],
    &["read", "secrets"],
    &["derive"],
    &["present"],
    &["export"],
    &["history"],
    &["analyze", "loader"],
];
const ROOT_LAYERS: Layers = &[&["state"], &["view"], &["page"]];

const SOURCE_FOLDERS: [&str; 4] = ["crates/core/src", "src", "crates/engine/src", "crates/elements/src"];

/// A path such as `crate::read::File`, as its names.
type Module = Vec<String>;

/// The other files that each file uses.
type Imports<'a> = BTreeMap<&'a Module, BTreeSet<Module>>;

fn read_modules(folder: &Path, module: &Module, sources: &mut BTreeMap<Module, String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = [module.clone(), vec![name.into()]].concat();
        if path.is_dir() && name != "tests" {
            read_modules(&path, &inner, sources);
        } else if path.extension().is_some_and(|ending| ending == "rs") && name != "main" {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
            let own_module = if matches!(name, "mod" | "lib") { module.clone() } else { inner };
            sources.insert(own_module, code);
        }
    }
}

/// Every path in some code, with the braces of `use` multiplied out.
fn paths(code: &str) -> Vec<Module> {
    let mut found = Vec::new();
    let mut prefixes = vec![Module::new()];
    let mut path = Module::new();
    let mut word = String::new();
    // `§` stands for `::`, so that the code can be read a character at a time.
    for character in code.replace("::", "§").chars().chain([';']) {
        if character.is_alphanumeric() || character == '_' {
            word.push(character);
            continue;
        }
        let opens_group = character == '{' && word.is_empty() && !path.is_empty();
        if !word.is_empty() {
            path.push(std::mem::take(&mut word));
        }
        if character == '§' {
            continue;
        }
        let whole = [prefixes.last().unwrap().clone(), path.clone()].concat();
        if opens_group {
            prefixes.push(whole);
        } else if !path.is_empty() && whole.len() > 1 {
            found.push(whole);
        }
        if character == '}' && prefixes.len() > 1 {
            prefixes.pop();
        }
        path.clear();
    }
    found
}

struct Crate {
    /// Each file's code, without its comments.
    sources: BTreeMap<Module, String>,
}

impl Crate {
    fn read(folder: &str) -> Self {
        let mut sources = BTreeMap::new();
        read_modules(&in_repository(folder), &Module::new(), &mut sources);
        Self { sources }
    }

    /// The file that defines what a path names, through any re-exports.
    fn resolve(&self, from: &Module, path: &[String]) -> Option<Module> {
        let mut module = from.clone();
        for (index, name) in path.iter().enumerate() {
            let inner = [module.clone(), vec![name.clone()]].concat();
            match name.as_str() {
                "crate" => module.clear(),
                "super" => {
                    module.pop();
                }
                "self" => {}
                _ if self.sources.contains_key(&inner) => module = inner,
                _ if index == 0 => return None,
                _ => return self.follow_re_export(&module, name).or(Some(module)),
            }
        }
        Some(module)
    }

    /// The file that defines `name`, if `module` only re-exports it.
    fn follow_re_export(&self, module: &Module, name: &String) -> Option<Module> {
        let items = self.sources[module].split(';');
        let exports = items.filter(|item| item.contains("pub use") || item.contains(") use"));
        let export = exports.flat_map(paths).find(|export| export.last() == Some(name))?;
        self.resolve(module, &export)
    }

    fn imports(&self) -> Imports<'_> {
        let mut imports = Imports::new();
        for (module, code) in &self.sources {
            let mut used: BTreeSet<Module> = paths(code).iter().filter_map(|path| self.resolve(module, path)).collect();
            used.remove(module);
            imports.insert(module, used);
        }
        imports
    }
}

/// Returns how many imports cross from one folder to another.
fn check_layers(source_folder: &str, layers: Layers) -> usize {
    let layer = |module: &Module| layers.iter().position(|names| names.contains(&&*module[0])).expect(&module[0]);
    let source = Crate::read(source_folder);
    let mut seen = 0;
    for (module, imports) in source.imports().into_iter().filter(|(module, _)| !module.is_empty()) {
        for other in imports.iter().filter(|other| other.first().is_some_and(|folder| *folder != module[0])) {
            assert!(layer(other) < layer(module), "{} uses {}", module.join("/"), other.join("/"));
            seen += 1;
        }
    }
    seen
}

#[test]
fn a_folder_uses_only_those_before_it() {
    assert!(check_layers("crates/core/src", CORE_LAYERS) > 300);
    assert!(check_layers("src", ROOT_LAYERS) > 20);
}

#[test]
fn the_core_knows_no_browser_and_the_engine_no_leptos() {
    let manifest = |name: &str| std::fs::read_to_string(in_repository(&format!("crates/{name}/Cargo.toml"))).unwrap();
    for dependency in ["leptos", "web-sys", "js-sys", "wasm-bindgen"] {
        assert!(!manifest("core").contains(dependency), "the core depends on {dependency}");
    }
    for dependency in ["leptos", "web-sys", "\nsublane ="] {
        assert!(!manifest("engine").contains(dependency), "the engine depends on {dependency}");
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    for folder in SOURCE_FOLDERS {
        check_for_circles(&Crate::read(folder));
    }
}

/// A file that uses none of those left, or that none of them uses, is in no circle.
fn is_in_no_circle(module: &Module, left: &Imports) -> bool {
    let uses_none = left[module].iter().all(|other| !left.contains_key(other));
    uses_none || left.values().all(|imports| !imports.contains(module))
}

fn check_for_circles(source: &Crate) {
    let mut left = source.imports();
    while let Some(free) = left.keys().copied().find(|module| is_in_no_circle(module, &left)) {
        left.remove(free);
    }
    let mut circle = Vec::new();
    for (module, imports) in &left {
        let used_in_circle = imports.iter().filter(|other| left.contains_key(other));
        let used: Vec<_> = used_in_circle.map(|other| other.join("/")).collect();
        circle.push(format!("{} uses {used:?}", module.join("/")));
    }
    assert_eq!(circle, Vec::<String>::new());
}
