fn main() {
    // `include_dir!` does not tell Cargo what it has read, and a file that is new would go unnoticed.
    println!("cargo::rerun-if-changed=console/public");
    println!("cargo::rerun-if-changed=client/lib");
}
