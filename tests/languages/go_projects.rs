//! What is particular to Go.

use crate::author::Author;

#[test]
fn large_inputs_and_much_garbage_fit_in_a_small_memory() {
    let author = Author::starts("strain", &["--lang", "go"]);
    author.write("main.go", include_str!("fixtures/strain.go"));
    // A workspace around the project makes no difference.
    author.write("../go.work", "go 1.26\n");
    let megabyte = "🦀".repeat(1 << 18);
    let cases = format!(
        "[plugin.strain.limits]
        memory-mib = 64
        timeout-ms = 120_000

        [[case]]
        tool = 'Write'
        input = {{ file_path = 'big', content = '{megabyte}' }}
        rule = 'size'
        reason = '1048576 bytes, 262144 crabs'

        [[case]]
        tool = 'Write'
        input = {{ file_path = 'small', content = 'not mentioned' }}
        verdict = 'pass'

        [[case]]
        name = 'a string that is not UTF-8'
        tool = 'cut'
        input = {{}}
        result = 'a\u{FFFD}'"
    );
    author.write("cases/strain.toml", cases);
    author.run(&["build"]).ok().says(&["3 passed, 0 failed"]);
}
