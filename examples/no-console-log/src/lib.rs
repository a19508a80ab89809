//! Sends the model back to work while the source files granted to it still hold `console.log`.

use std::fs;
use std::path::Path;

use tenter_sdk::{Objection, Plugin, Result, Stop};
use walkdir::WalkDir;

const SOURCE_EXTENSIONS: [&str; 6] = ["js", "jsx", "mjs", "cjs", "ts", "tsx"];

fn judge(_: &Stop) -> Result<Option<Objection>> {
    let project = tenter_sdk::session().project;
    let mut places = Vec::new();
    for entry in WalkDir::new(Path::new(&project).join("src")).sort_by_file_name() {
        let entry = entry?;
        let extension = entry.path().extension().unwrap_or_default();
        if !entry.file_type().is_file()
            || !SOURCE_EXTENSIONS.iter().any(|source| extension == *source)
        {
            continue;
        }
        let name = entry.path().strip_prefix(&project)?.display();
        for (index, line) in String::from_utf8_lossy(&fs::read(entry.path())?)
            .lines()
            .enumerate()
        {
            if line.contains("console.log") {
                places.push(format!("{name}:{}", index + 1));
            }
        }
    }
    let reason = format!(
        "Remove console.log before you finish: {}",
        places.join(", ")
    );
    Ok((!places.is_empty()).then(|| Objection::new("console-log", reason)))
}

tenter_sdk::plugin!(
    Plugin::new("no-console-log")
        .rule("console-log", "console.log left in a source file")
        .wants_read("{project}/src")
        .stop(judge)
);
