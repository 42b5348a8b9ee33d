//! The imports of `src/` keep to the layers in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// From the top down. A folder may import only from those after it.
const LAYERS: &str = "cli serve publish explorer internals api puzzles prove catalogue query probe verify \
    generate remote store games kernels solve model search draw game values slabs table bits text sys progress error metric";
const FRONT_ENDS: [&str; 3] = ["cli", "serve", "publish"];
/// Beside the crate's root, a front end may use the public modules and three that know no games.
const OPEN_TO_FRONT_ENDS: [&str; 5] = ["game", "values", "text", "sys", "explorer"];

type Module = Vec<String>;

/// The code of each module, without its comments and its tests.
fn read_modules(folder: &Path, module: &Module, found: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let inner = if name == "mod" { module.clone() } else { inside(module, &name) };
        if path.is_dir() {
            read_modules(&path, &inner, found);
        } else if path.extension().is_some_and(|it| it == "rs")
            && !["tests", "lib", "main"].contains(&&*name)
        {
            let text = fs::read_to_string(path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            found.insert(
                inner,
                code.filter(|line| !line.trim().starts_with("//")).collect::<Vec<_>>().join("\n"),
            );
        }
    }
}

/// For each module, the others that its paths name.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut modules = BTreeMap::new();
    read_modules(Path::new("src"), &Vec::new(), &mut modules);
    let named = |module: &Module, path: &str| {
        let mut target = module.clone();
        for (place, word) in path.split("::").enumerate() {
            match word {
                "crate" if place == 0 => target.clear(),
                "super" => _ = target.pop(),
                "self" => {}
                _ if place == 0 && !module_exists(&modules, &target, word) => return None,
                _ if module_exists(&modules, &target, word) => target.push(word.to_owned()),
                _ => break,
            }
        }
        (path.contains("::") && !target.is_empty() && target != *module).then_some(target)
    };
    let paths = |(module, code): (&Module, &String)| {
        (module.clone(), paths_in(code).iter().filter_map(|path| named(module, path)).collect())
    };
    modules.iter().map(paths).collect()
}

/// Every word or path, with `a::{b, c}` spelled out as `a::b` and `a::c`.
fn paths_in(code: &str) -> Vec<String> {
    let words = |text: &str| -> Vec<String> {
        let is_gap = |letter: char| !(letter.is_alphanumeric() || "_:$".contains(letter));
        text.split(is_gap).map(str::to_owned).collect()
    };
    let mut pieces = code.split("::{");
    let mut paths = words(pieces.next().unwrap());
    for piece in pieces {
        let (prefix, (listed, rest)) = (paths.pop().unwrap(), piece.split_once('}').unwrap());
        let items = words(listed).into_iter().filter(|item| !item.is_empty());
        paths.extend(items.map(|item| format!("{prefix}::{item}")).chain(words(rest)));
    }
    paths
}

fn module_exists(modules: &BTreeMap<Module, String>, parent: &Module, name: &str) -> bool {
    modules.contains_key(&inside(parent, name))
}

#[test]
fn imports_run_downwards_and_front_ends_keep_to_the_public_interface() {
    let depth = |folder: &str| LAYERS.split_whitespace().position(|it| it == folder).expect(folder);
    let mut faults = Vec::new();
    for (module, targets) in imports() {
        for target in targets.iter().filter(|target| target[0] != module[0]) {
            let (from, to) = (&*module[0], &*target[0]);
            let is_closed = FRONT_ENDS.contains(&from) && !OPEN_TO_FRONT_ENDS.contains(&to);
            let names_a_game =
                to == "games" && target.len() > 1 && !["prove", "puzzles"].contains(&from);
            if depth(to) < depth(from) || is_closed || names_a_game {
                faults.push(format!("{} uses {}", module.join("/"), target.join("/")));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let imports = imports();
    let leads_back = |module: &Module, first: &Module| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![first]);
        while let Some(next) = pending.pop() {
            pending.extend(imports[next].iter().filter(|&target| seen.insert(target)));
        }
        seen.contains(module)
    };
    let mut faults = Vec::new();
    for (module, targets) in &imports {
        for target in targets.iter().filter(|target| leads_back(module, target)) {
            faults.push(format!("{} uses {}", module.join("/"), target.join("/")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn inside(parent: &Module, name: &str) -> Module {
    parent.iter().cloned().chain([name.to_owned()]).collect()
}
