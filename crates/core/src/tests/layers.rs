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
    &["read"],
    &["derive"],
    &["present"],
    &["export"],
    &["history"],
    &["analyze", "loader"],
];
const ROOT_LAYERS: Layers = &[&["state"], &["view"], &["page"]];

const SOURCE_FOLDERS: [&str; 4] = ["crates/core/src", "src", "crates/engine/src", "crates/elements/src"];

type Module = Vec<String>;

fn read_modules(folder: &Path, module: &Module, sources: &mut BTreeMap<Module, String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = [module.clone(), vec![name.into()]].concat();
        if path.is_dir() && name != "tests" {
            read_modules(&path, &inner, sources);
        } else if path.extension().is_some_and(|ending| ending == "rs") && name != "main" {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
            sources.insert(if matches!(name, "mod" | "lib") { module.clone() } else { inner }, code);
        }
    }
}

/// Every path in some code, with the braces of `use` multiplied out.
fn paths(code: &str) -> Vec<Module> {
    let mut found = Vec::new();
    let mut prefixes = vec![Module::new()];
    let mut path = Module::new();
    let mut word = String::new();
    for character in code.replace("::", "§").chars().chain([';']) {
        if character.is_alphanumeric() || character == '_' {
            word.push(character);
            continue;
        }
        let opens_group = character == '{' && word.is_empty() && !path.is_empty();
        path.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
        let whole = [prefixes.last().unwrap().clone(), path.clone()].concat();
        match character {
            '§' => continue,
            _ if opens_group => prefixes.push(whole),
            _ if !path.is_empty() && whole.len() > 1 => found.push(whole),
            _ => {}
        }
        if character == '}' && prefixes.len() > 1 {
            prefixes.pop();
        }
        path.clear();
    }
    found
}

struct Crate(BTreeMap<Module, String>);

impl Crate {
    fn read(folder: &str) -> Self {
        let mut sources = BTreeMap::new();
        read_modules(&in_repository(folder), &Module::new(), &mut sources);
        Self(sources)
    }

    /// The file that defines what a path names, through any re-exports.
    fn resolve(&self, from: &Module, path: &[String]) -> Option<Module> {
        let mut module = from.clone();
        for (place, name) in path.iter().enumerate() {
            let inner = [module.clone(), vec![name.clone()]].concat();
            match name.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.0.contains_key(&inner) => module = inner,
                _ if place == 0 => return None,
                _ => {
                    let exports =
                        self.0[&module].split(';').filter(|item| item.contains("pub use") || item.contains(") use"));
                    let export = exports.flat_map(paths).find(|export| export.last() == Some(name));
                    return export.and_then(|export| self.resolve(&module, &export)).or(Some(module));
                }
            }
        }
        Some(module)
    }

    fn imports(&self) -> BTreeMap<&Module, BTreeSet<Module>> {
        let of = |module: &Module, code: &str| {
            paths(code).iter().filter_map(|path| self.resolve(module, path)).filter(|other| other != module).collect()
        };
        self.0.iter().map(|(module, code)| (module, of(module, code))).collect()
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

fn check_for_circles(source: &Crate) {
    let mut left = source.imports();
    // A file that uses none of those left, or that none of them uses, is in no circle.
    while let Some(free) = left.keys().copied().find(|module| {
        left[module].iter().all(|other| !left.contains_key(other))
            || left.values().all(|imports| !imports.contains(*module))
    }) {
        left.remove(free);
    }
    let circle = left.iter().map(|(module, imports)| {
        let used: Vec<_> =
            imports.iter().filter(|other| left.contains_key(other)).map(|other| other.join("/")).collect();
        format!("{} uses {used:?}", module.join("/"))
    });
    assert_eq!(circle.collect::<Vec<_>>(), Vec::<String>::new());
}
