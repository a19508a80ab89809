//! The manual's commands that need a language's toolchain.

#[path = "../all/manual/output.rs"]
mod output;
#[path = "../all/manual/page.rs"]
mod page;
#[path = "../all/manual/reader.rs"]
mod reader;

use crate::author::Author;
use crate::harness::Scratch;

#[test]
fn commands_run_and_print_what_is_shown() {
    for page in page::Page::all() {
        let machine = Scratch::new();
        let folder = machine.project.clone();
        let author = Author { machine, folder };
        let tenter = author.tenter(&[]);
        let mut bash = author.machine.command("bash");
        bash.envs(
            tenter
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        );
        let runner = Some("tests/languages/manual.rs");
        let faults = reader::follow(&page, runner, &author.machine, bash);
        assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    }
}
