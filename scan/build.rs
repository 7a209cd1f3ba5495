fn main() {
    // `include_dir!` cannot tell Cargo about added files by itself.
    println!("cargo::rerun-if-changed=blocks");
}
