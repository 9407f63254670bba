fn main() {
    // The catalog is compiled in, and cargo would not notice a new file there by itself.
    println!("cargo::rerun-if-changed=../../../manifests/catalog");
}
