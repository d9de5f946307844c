//! The page that lists the tests stays true.

use std::{fs, path::Path};

#[test]
fn every_test_that_the_reliability_page_names_is_in_the_file_that_it_links_to() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let page = fs::read_to_string(docs.join("reliability.md")).unwrap();
    let links = page.lines().filter_map(|line| line.strip_prefix("- [`")?.split_once(')')?.0.split_once("`]("));
    let links = Vec::from_iter(links);
    assert!(!links.is_empty());
    for (test, file) in links {
        let source = fs::read_to_string(docs.join(file)).unwrap_or_default();
        let is_there = [format!("fn {test}("), format!("test(\"{test}\"")].iter().any(|start| source.contains(start));
        assert!(is_there, "{file} has no test `{test}`");
    }
}
