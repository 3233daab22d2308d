//! Each layer of the engine imports only those below it.

use std::fs;
use std::path::{Path, PathBuf};

/// From the lowest up. `docs/architecture.md` says what each is for.
const LAYERS: [&str; 19] = [
    "parameters",
    "random",
    "sync",
    "model",
    "engine::store",
    "engine::propagate",
    "engine::learn",
    "propagators",
    "presolve",
    "load",
    "structure",
    "lp",
    "search",
    "counting",
    "subsolvers",
    "portfolio",
    "api",
    "testing",
    "lib",
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// The place in `LAYERS` of the layer in which the path `module` begins.
fn layer_of(module: &str) -> Option<usize> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    LAYERS
        .iter()
        .position(|layer| module.strip_prefix(layer).is_some_and(|rest| !rest.starts_with(is_word)))
}

/// Each source file's module path, such as `engine::store::mod`, and its lines but for comments.
fn modules() -> Vec<(String, Vec<String>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |path: PathBuf| {
        let module = path.strip_prefix(&root).unwrap().with_extension("");
        let names: Vec<_> = module.iter().map(|name| name.to_string_lossy()).collect();
        let text = fs::read_to_string(&path).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        (names.join("::"), code.map(String::from).collect())
    };
    sources(&root).into_iter().map(read).filter(|(module, _)| module != "engine::mod").collect()
}

#[test]
fn imports_only_go_down() {
    let mut imports = 0;
    for (module, lines) in modules() {
        let own = layer_of(&module).unwrap_or_else(|| panic!("{module} is in no layer"));
        let is_top_of_layer = module == LAYERS[own] || module == format!("{}::mod", LAYERS[own]);
        for line in lines {
            // These would leave a layer without naming the other one.
            let escapes =
                line.contains("super::super") || (is_top_of_layer && line.starts_with("use super"));
            assert!(!escapes, "{module} must name the layer in `{line}`");
            for path in line.split("crate::").skip(1) {
                let used =
                    layer_of(path).unwrap_or_else(|| panic!("{module} names no layer in `{line}`"));
                assert!(used <= own, "{module} imports the higher layer {}", LAYERS[used]);
                imports += 1;
            }
        }
    }
    assert!(imports > 100, "only {imports} imports were read");
}

#[test]
fn subsolvers_do_not_import_each_other() {
    let method = |module: &str| {
        let name = module.strip_prefix("subsolvers::")?.split("::").next()?;
        ferz_csp::testing::subsolvers().find(|&known| known == name)
    };
    for (module, lines) in modules() {
        let Some(own) = method(&module) else { continue };
        for other in ferz_csp::testing::subsolvers().filter(|&other| other != own) {
            let uses = |line: &String| line.contains(&format!("::{other}::"));
            assert!(!lines.iter().any(uses), "{module} imports {other}");
        }
    }
}
