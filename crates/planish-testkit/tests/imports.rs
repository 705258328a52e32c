//! Imports between the top-level modules of a crate point one way, in every crate of the workspace.
//!
//! A module imports another if it has a path into it, directly or through a `use` of the crate's root. The items that
//! the root defines count as one more module. Modules named `tests` may import anything.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, UseTree};
use walkdir::WalkDir;

const ROOT: &str = "crate";

/// For each module, the modules that it imports, each with one file and name that show it.
type Graph = BTreeMap<String, BTreeMap<String, String>>;

/// What the names in a crate's root stand for.
#[derive(Default)]
struct Root {
    modules: BTreeSet<String>,
    /// The module from which each used name comes, or `None` for another crate.
    used: BTreeMap<String, Option<String>>,
    /// The modules of each `use module::*`.
    globs: Vec<String>,
    defined: BTreeSet<String>,
    /// The items other than `mod` and `use`.
    code: TokenStream,
}

impl Root {
    fn parse(source: &str) -> Root {
        let items = syn::parse_file(source).unwrap().items;
        let mut root = Root::default();
        for item in &items {
            let name = match item {
                Item::Mod(module) => {
                    root.modules.insert(module.ident.to_string());
                    continue;
                }
                Item::Use(_) => continue,
                Item::Const(item) => Some(&item.ident),
                Item::Enum(item) => Some(&item.ident),
                Item::Fn(item) => Some(&item.sig.ident),
                Item::Macro(item) => item.ident.as_ref(),
                Item::Static(item) => Some(&item.ident),
                Item::Struct(item) => Some(&item.ident),
                Item::Trait(item) => Some(&item.ident),
                Item::Type(item) => Some(&item.ident),
                _ => None,
            };
            root.defined.extend(name.map(ToString::to_string));
            item.to_tokens(&mut root.code);
        }
        for item in &items {
            if let Item::Use(item) = item {
                root.add_use(&item.tree, None);
            }
        }
        root
    }

    /// `first` is the first segment of the path that leads to `tree`.
    fn add_use(&mut self, tree: &UseTree, first: Option<&str>) {
        let module = first.filter(|&first| self.modules.contains(first)).map(String::from);
        match tree {
            UseTree::Path(path) if path.ident == "crate" || path.ident == "self" => self.add_use(&path.tree, None),
            UseTree::Path(path) => self.add_use(&path.tree, Some(first.unwrap_or(&path.ident.to_string()))),
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(tree, first);
                }
            }
            UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { rename: ident, .. }) => {
                self.used.insert(ident.to_string(), module);
            }
            UseTree::Glob(_) => self.globs.extend(module),
        }
    }

    /// The modules that `crate::name` may be in.
    fn resolve(&self, name: &str) -> Vec<&str> {
        if let Some(module) = self.modules.get(name) {
            vec![module]
        } else if self.defined.contains(name) {
            vec![ROOT]
        } else if let Some(module) = self.used.get(name) {
            module.as_deref().into_iter().collect()
        } else if name == "*" {
            self.modules.iter().map(String::as_str).collect()
        } else {
            self.globs.iter().map(String::as_str).collect()
        }
    }
}

fn is(token: Option<&TokenTree>, text: &str) -> bool {
    token.is_some_and(|token| !matches!(token, TokenTree::Group(_)) && token.to_string() == text)
}

/// Adds each name that code `depth` modules down takes from the root. It reads tokens, so as to see into macros.
fn names_from_root(code: TokenStream, depth: usize, names: &mut BTreeSet<String>) {
    let tokens: Vec<TokenTree> = code.into_iter().collect();
    let opens_path = |at: usize, word: &str| is(tokens.get(at), word) && is(tokens.get(at + 1), ":");
    for (at, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            let is_module = group.delimiter() == Delimiter::Brace && at >= 2 && is(tokens.get(at - 2), "mod");
            if !(is_module && is(tokens.get(at - 1), "tests")) {
                names_from_root(group.stream(), depth + usize::from(is_module), names);
            }
        }
        // `::` is two tokens.
        let after_root = if opens_path(at, "crate") {
            at + 3
        } else if (0..depth).all(|step| opens_path(at + 3 * step, "super")) {
            at + 3 * depth
        } else {
            continue;
        };
        match tokens.get(after_root) {
            Some(TokenTree::Group(list)) => {
                let list: Vec<TokenTree> = list.stream().into_iter().collect();
                let paths = list.split(|token| is(Some(token), ","));
                names.extend(paths.filter_map(<[TokenTree]>::first).map(TokenTree::to_string));
            }
            name => names.extend(name.map(TokenTree::to_string)),
        }
    }
}

fn identifiers(code: TokenStream, names: &mut BTreeSet<String>) {
    for token in code {
        match token {
            TokenTree::Group(group) => identifiers(group.stream(), names),
            TokenTree::Ident(name) => _ = names.insert(name.to_string()),
            _ => {}
        }
    }
}

fn import_graph(root_file: &Path) -> Graph {
    let (root, folder) = (Root::parse(&fs::read_to_string(root_file).unwrap()), root_file.parent().unwrap());
    let mut graph = Graph::new();
    let mut add = |module: &str, file: &Path, names: BTreeSet<String>| {
        for name in names {
            for imported in root.resolve(&name).into_iter().filter(|&imported| imported != module) {
                let imports = graph.entry(module.into()).or_default();
                imports.entry(imported.into()).or_insert(format!("{} uses `{name}`", file.display()));
            }
        }
    };

    let mut names = BTreeSet::new();
    identifiers(root.code.clone(), &mut names);
    names.retain(|name| root.modules.contains(name) || root.used.contains_key(name));
    add(ROOT, root_file.strip_prefix(folder).unwrap(), names);

    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        let file = path.strip_prefix(folder).unwrap();
        let stem = file.with_extension("");
        let modules: Vec<&str> = stem.iter().filter_map(|part| part.to_str()).filter(|&part| part != "mod").collect();
        if path != root_file && file.extension() == Some("rs".as_ref()) && !modules.contains(&"tests") {
            let mut names = BTreeSet::new();
            names_from_root(fs::read_to_string(&path).unwrap().parse().unwrap(), modules.len(), &mut names);
            add(modules[0], file, names);
        }
    }
    graph
}

/// The shortest chain of imports from `start` back to it.
fn cycle_through<'a>(graph: &'a Graph, start: &'a str) -> Option<Vec<&'a str>> {
    let (mut chains, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(chain) = chains.pop_front() {
        for next in graph.get(*chain.last()?).into_iter().flat_map(BTreeMap::keys) {
            let longer = [&chain[..], &[next.as_str()]].concat();
            if next == start {
                return Some(longer);
            }
            if seen.insert(next) {
                chains.push_back(longer);
            }
        }
    }
    None
}

/// Describes a cycle for each module that is in one, without repeats.
fn cycles(root_file: &Path) -> Vec<String> {
    let graph = import_graph(root_file);
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    for cycle in graph.keys().filter_map(|start| cycle_through(&graph, start)) {
        if seen.insert(BTreeSet::from_iter(cycle.clone())) {
            let causes: Vec<&str> = cycle.windows(2).map(|pair| graph[pair[0]][pair[1]].as_str()).collect();
            found.push(format!("{}: {}", cycle.join(" -> "), causes.join(", ")));
        }
    }
    found
}

#[test]
fn no_crate_has_a_cycle_of_imports() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let mut crates = vec![PathBuf::from("xtask")];
    for folder in ["crates", "examples"] {
        let entries = fs::read_dir(workspace.join(folder)).unwrap();
        crates.extend(entries.map(|entry| Path::new(folder).join(entry.unwrap().file_name())));
    }
    crates.retain(|folder| workspace.join(folder).join("Cargo.toml").exists());
    crates.sort();
    assert!(crates.contains(&"crates/planish-opt".into()), "{crates:?}");

    let mut report = String::new();
    for folder in crates {
        let roots = ["src/lib.rs", "src/main.rs"].map(|root| workspace.join(&folder).join(root));
        for cycle in cycles(roots.iter().find(|root| root.exists()).unwrap()) {
            report += &format!("\n{}: {cycle}", folder.display());
        }
    }
    assert!(report.is_empty(), "these modules import each other:{report}");
}

/// The cycles of a crate in which `high` imports `low`, the root calls `high`, and `low/inner.rs` has this code.
fn cycles_with(code: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("low")).unwrap();
    for (file, text) in [
        ("lib.rs", "mod high; mod low; pub use high::{A, B as C}; pub use std::fmt; fn top() { high::f() }"),
        ("high.rs", "use crate::low::inner;"),
        ("low/mod.rs", "pub mod inner;"),
        ("low/inner.rs", code),
    ] {
        fs::write(folder.path().join(file), text).unwrap();
    }
    cycles(&folder.path().join("lib.rs"))
}

#[test]
fn a_planted_cycle_is_found() {
    for code in [
        "use crate::high::A;",
        "use crate::{fmt, high::{A, B}};",
        "use crate::C;",
        "use crate::*;",
        "use super::super::high;",
        "mod deeper { use super::super::super::A; }",
        "fn f() { assert!(crate::high::f()) }",
    ] {
        let found = cycles_with(code);
        assert!(found.len() == 1 && found[0].starts_with("high -> low -> high: "), "{code} gives {found:?}");
    }
    let through_root = cycles_with("fn f() { crate::top() }");
    assert!(through_root[0].starts_with("crate -> high -> low -> crate: "), "{through_root:?}");
}

#[test]
fn what_is_no_import_makes_no_cycle() {
    for code in ["use super::high;", "use crate::fmt;", "/// [`crate::A`]\nfn f() {}", "mod tests { use crate::A; }"] {
        assert_eq!(cycles_with(code), [""; 0], "{code}");
    }
}
