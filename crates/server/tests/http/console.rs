use std::{fs, path::Path};

use crate::support::Running;

fn files_in(folder: &Path) -> Vec<std::path::PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[tokio::test]
async fn every_file_of_the_console_is_served_without_a_token_under_a_strict_policy() {
    let server = Running::new().await;
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("console/public");

    for file in files_in(&root) {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        let path = if name == "index.html" { "/".to_owned() } else { format!("/console/{name}") };
        let answer = server.stranger.get(&path).await;
        assert_eq!(answer.text, fs::read_to_string(&file).unwrap(), "{name} is not embedded");
        let policy = answer.headers["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"));
    }
}
