//! The session on `docs/interactive.md`, in a real terminal.

use serde_json::json;

use super::pane::Pane;
use crate::harness::Scratch;
use crate::manual::output::compare;
use crate::manual::page::Page;

#[test]
fn the_screen_is_as_the_manual_shows_it() {
    let page = Page::read("docs/interactive.md");
    let [block] = page.blocks_by(Some("tests/all/interactive/manual.rs"))[..] else {
        panic!("the page shows other sessions than this test plays");
    };
    let scratch = Scratch::new();
    let file = "src/ratio.rs";
    scratch.write(
        file,
        "pub fn ratio(a: u32, b: u32) -> u32 {\n    a / b\n}\n",
    );
    let edit = json!({"file_path": file, "old_string": "a / b", "new_string": "a.checked_div(b).unwrap_or(0)"});
    let turns = json!([
        {"tool": "Read", "input": {"file_path": file}},
        [{"text": "The divisor is never checked."}, {"tool": "Edit", "input": edit}],
        {"text": "A divisor of zero now gives 0."},
    ]);
    let pane = Pane::open(&scratch, turns, &[]);
    pane.enter("Fix the division by zero");
    pane.ends_with("Allow? [y/a/n]");
    let screen = pane.exchange("y", "now gives 0");
    let shown = block.steps().remove(0).output.unwrap();
    compare(&scratch, &shown, &screen).unwrap_or_else(|fault| panic!("{block}: {fault}"));
}
