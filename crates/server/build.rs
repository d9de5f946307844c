//! `include_dir!` does not tell Cargo what it has read, so a file that is new or changed would go unnoticed.

fn main() {
    println!("cargo::rerun-if-changed=console/public");
    println!("cargo::rerun-if-changed=client/lib");
}
