//! The committed TypeScript types and JSON Schema must be what the Rust types give.

fn assert_current(path: &str, expected: &str) {
    let path = format!("../../../{path}");
    if std::env::var_os("PLUGYARD_GENERATE").is_some() {
        std::fs::write(&path, expected).expect("the generated file should be writable");
    }
    let committed = std::fs::read_to_string(&path).unwrap_or_default();
    assert!(committed == expected, "{path} is out of date: run `npm run generate`");
}

#[test]
fn typescript_types_are_current() {
    assert_current("ui/src/backend/api.generated.ts", &plugyard_api::typescript_bindings());
}

#[test]
fn json_schema_is_current() {
    let schema = format!("{:#}\n", plugyard_manifest::Manifest::json_schema());
    assert_current("manifests/plugin.schema.json", &schema);
}
