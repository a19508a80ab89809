//! `wit/manifest.schema.json` is generated from the Rust types, so a change to it shows in review.

use std::{env, fs};

#[test]
fn the_published_manifest_schema_is_current() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../wit/manifest.schema.json"
    );
    let schema = serde_json::to_string_pretty(&schemars::schema_for!(tenter_policy::Manifest))
        .unwrap()
        + "\n";
    if env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(path, &schema).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == schema,
        "run this test with UPDATE_SCHEMA=1"
    );
}
