//! Compares what a page shows with what was printed on a scratch machine.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::harness::Scratch;

/// What a page may show otherwise than it was printed.
static VARYING: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = [
        r"\.\.\.",
        r"\b[0-9a-f]{8}[0-9a-f-]*\b",
        r"\b\d{4}-\d\d-\d\d[ T][\d:.]+Z?",
        r" *\b[\d.]+ ?(µs|ms|s|KiB|MiB)\b *",
    ];
    Regex::new(&format!("({})+", kinds.join("|"))).unwrap()
});

/// Fails, with all that was printed, unless `shown` is a true account of it.
pub fn compare(scratch: &Scratch, shown: &str, printed: &str) -> Result<(), String> {
    let binary = Path::new(env!("CARGO_BIN_EXE_tenter"));
    let folders = [
        (&*scratch.project, "/home/dev/project"),
        (&scratch.cache, "/home/dev/.cache"),
        (&scratch.home, "/home/dev"),
        (&scratch.system, "/etc/tenter"),
        (binary.parent().unwrap(), "/home/dev/.local/bin"),
    ];
    let mut printed = each_line(printed, str::to_owned);
    for (real, shown) in folders {
        printed = printed.replace(real.to_str().unwrap(), shown);
    }
    let pattern = each_line(shown, |line| match line {
        "..." => line.to_owned(),
        _ => VARYING.replace_all(line, "[..]").into_owned(),
    });
    snapbox::Assert::new()
        .normalize_paths(false)
        .try_eq(None, printed.as_str().into(), pattern.into())
        .map_err(|_| format!("the page shows:\n{shown}but it printed:\n{printed}"))
}

/// A page keeps no white space at the end of a line or a block.
fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    let lines = text.trim_end().lines();
    lines.map(|line| change(line.trim_end()) + "\n").collect()
}
