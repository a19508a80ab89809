//! `NO_COLOR` holds for every part of the screen.

use super::*;

#[test]
fn no_color_leaves_the_prompt_a_denial_a_question_and_markdown_plain() {
    for (no_color, styled) in [("", true), ("1", false)] {
        let scratch = Scratch::new();
        let script = json!([
            bash("git reset --hard"),
            bash("touch made"),
            says("# Done\nIt is **made**.")
        ]);
        let pane = Pane::open_with(&scratch, &[("NO_COLOR", no_color)], script, &[]);
        pane.enter("Tidy up");
        pane.shows(&["git.reset-hard", "[y/a/n]"]);
        pane.exchange("y", "It is");
        assert_eq!(pane.is_styled(), styled, "{}", pane.text());
    }
}
