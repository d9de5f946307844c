//! The source files of a crate do not import each other in a circle.
//!
//! A file imports another if it writes a path, in a `use` or in its code, to an item that the other defines. Declaring a
//! module and re-exporting from it are no imports: a path through a re-export leads to the file that defines the item.
//! Method calls and names that come in by `*` are not seen.

#![allow(clippy::indexing_slicing, clippy::unwrap_used, reason = "these are tests")]

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use proc_macro2::{TokenStream, TokenTree};

/// Crates that are not checked, since they have a circle.
const TANGLED: &[&str] =
    &["audit", "character", "core", "duel", "engine", "game", "json", "runtime", "testkit", "turnlog"];

/// The segments of a path. As the name of a file's module, it begins below `crate`.
type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    /// What `use` has given a name here.
    names: BTreeMap<String, Segments>,
    /// Every path in the file, but for those that it only re-exports.
    paths: Vec<Segments>,
}

fn is(token: Option<&TokenTree>, text: &str) -> bool {
    token.is_some_and(|token| !matches!(token, TokenTree::Group(_)) && token.to_string() == text)
}

impl Module {
    fn of(source: &str) -> Self {
        let mut module = Self::default();
        // Unit tests stand last, and may use anything.
        let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        module.read_code(code.parse().unwrap());
        module
    }

    fn read_code(&mut self, code: TokenStream) {
        let tokens: Vec<_> = code.into_iter().collect();
        let mut rest = tokens.as_slice();
        while let Some(token) = rest.first() {
            let mut length = 1;
            match token {
                TokenTree::Group(group) => self.read_code(group.stream()),
                TokenTree::Ident(word) if word == "use" && !is(rest.get(1), "<") => {
                    length = rest.iter().position(|token| is(Some(token), ";")).unwrap();
                    let before = &tokens[..tokens.len() - rest.len()];
                    let is_re_export = before.iter().rev().take(2).any(|token| is(Some(token), "pub"));
                    self.read_use(Vec::new(), &rest[1..length], is_re_export);
                }
                TokenTree::Ident(word) => {
                    let mut path = vec![word.to_string()];
                    while is(rest.get(length), ":")
                        && is(rest.get(length + 1), ":")
                        && let Some(TokenTree::Ident(segment)) = rest.get(length + 2)
                    {
                        path.push(segment.to_string());
                        length += 3;
                    }
                    // A lone word in lower case may be a variable that is called like a module.
                    if path.len() > 1 || path[0].starts_with(char::is_uppercase) {
                        self.paths.push(path);
                    }
                }
                _ => {}
            }
            rest = &rest[length..];
        }
    }

    fn read_use(&mut self, mut path: Segments, tree: &[TokenTree], is_re_export: bool) {
        let mut alias = None;
        for token in tree {
            match token {
                TokenTree::Group(group) => {
                    let branches: Vec<_> = group.stream().into_iter().collect();
                    for branch in branches.split(|token| is(Some(token), ",")).filter(|branch| !branch.is_empty()) {
                        self.read_use(path.clone(), branch, is_re_export);
                    }
                    return;
                }
                TokenTree::Ident(word) if word == "as" => {
                    alias = tree.last().map(TokenTree::to_string);
                    break;
                }
                TokenTree::Ident(word) if word != "self" || path.is_empty() => path.push(word.to_string()),
                _ => {}
            }
        }
        if !is_re_export {
            self.paths.push(path.clone());
        }
        self.names.insert(alias.unwrap_or_else(|| path.last().unwrap().clone()), path);
    }
}

#[derive(Default)]
struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    fn read_folder(&mut self, folder: &Path, parent: &[String]) {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let name = if matches!(stem, "lib" | "mod") { parent.to_vec() } else { [parent, &[stem.into()]].concat() };
            if path.is_dir() {
                self.read_folder(&path, &name);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                self.0.insert(name, Module::of(&fs::read_to_string(&path).unwrap()));
            }
        }
    }

    /// The module that defines what `path` names in the module `from`. Nothing if that is no item of this crate.
    fn home_of(&self, from: &Segments, path: &[String]) -> Option<Segments> {
        let (first, rest) = path.split_first()?;
        let child = [from.as_slice(), std::slice::from_ref(first)].concat();
        let next = match first.as_str() {
            "crate" => Vec::new(),
            "self" => from.clone(),
            "super" => from.split_last()?.1.to_vec(),
            _ if self.0.contains_key(&child) && !rest.is_empty() => child,
            _ => match self.0[from].names.get(first) {
                Some(target)
                    if target[0] != *first || self.0.contains_key(&child) && rest.is_empty() && target.len() > 1 =>
                {
                    return self.home_of(from, &[target, rest].concat());
                }
                _ if self.0.contains_key(&child) => return None,
                _ => return Some(from.clone()),
            },
        };
        self.home_of(&next, rest)
    }

    /// One circle, as in `a -> b -> a`.
    fn circle(&self) -> Option<String> {
        let mut imports = BTreeMap::new();
        for (name, module) in &self.0 {
            let homes = module.paths.iter().filter_map(|path| self.home_of(name, path));
            imports.insert(name.clone(), homes.filter(|home| home != name).collect::<BTreeSet<_>>());
        }
        // A module that imports none of those that are left is in no circle.
        while let Some(leaf) = imports.iter().find(|(_, homes)| homes.is_empty()).map(|(name, _)| name.clone()) {
            imports.remove(&leaf);
            for homes in imports.values_mut() {
                homes.remove(&leaf);
            }
        }
        let mut walk = vec![imports.keys().next()?];
        loop {
            let next = imports[walk[walk.len() - 1]].first()?;
            let start = walk.iter().position(|&seen| seen == next);
            walk.push(next);
            if let Some(start) = start {
                let names: Vec<_> = walk[start..].iter().map(|name| format!("::{}", name.join("::"))).collect();
                return Some(names.join(" -> "));
            }
        }
    }
}

#[test]
fn the_checked_crates_have_no_circle() {
    let mut circles = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates")).unwrap() {
        let folder = entry.unwrap().path();
        let name = folder.file_name().unwrap().to_str().unwrap();
        let mut modules = Crate::default();
        modules.read_folder(&folder.join("src"), &[]);
        if let Some(circle) = modules.circle()
            && !TANGLED.contains(&name)
        {
            circles.push(format!("{name}: {circle}"));
        }
    }
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    let circle_with = |b: &str| {
        let files =
            [(vec![], "mod a; mod b; pub use a::A;"), (vec!["a".into()], "use crate::b::B;"), (vec!["b".into()], b)];
        Crate(files.into_iter().map(|(name, source)| (name, Module::of(source))).collect()).circle()
    };
    for b in ["use crate::A;", "use super::{a::{A as Other}};", "use crate::a::{self}; fn f() { m!(a::g()) }"] {
        assert_eq!(circle_with(b).as_deref(), Some("::a -> ::b -> ::a"), "{b}");
    }
    assert_eq!(circle_with("use std::a::A; /** [`crate::A`] */ fn f(a: A) {}"), None);
}
