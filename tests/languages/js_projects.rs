//! What is particular to TypeScript and JavaScript, and the rules of `tenter build` that hold in
//! every language, which are cheapest to try in these.

use crate::author::Author;

fn plugin(body: &str) -> String {
    format!(
        "import * as tenter from 'tenter';\nexport default tenter.definePlugin({{ name: 'mine', {body} }});"
    )
}

#[test]
fn a_new_guard_is_live_after_three_commands() {
    crate::new_guard("js");
}

#[test]
fn a_new_tool_passes_its_cases() {
    crate::new_tool("js");
}

#[test]
fn a_mistake_stops_the_build_and_is_named() {
    let author = Author::starts("mine", &["--lang", "ts"]);
    let mistakes = [
        (plugin("version: 1"), "src/index.ts(2,"),
        (plugin("...{ preToolUze: {} }"), "pre-tool-uze"),
        ("export {};".to_owned(), "default"),
        (
            plugin("") + "throw new Error('too soon');",
            "src/index.ts:2",
        ),
        (plugin("") + "tenter.session();", "Call it in a handler"),
        (plugin("").replace("mine", "other"), "make them agree"),
    ];
    for (code, message) in mistakes {
        author.write("src/index.ts", code);
        assert_eq!(author.run(&["build"]).says(&[message]).code, 1);
    }
    assert!(!author.folder.join("build/mine.wasm").exists());
}

#[test]
fn a_build_is_installed_only_with_passing_cases_and_consent() {
    let author = Author::starts("mine", &["--lang", "js"]);
    let unasked = author.run(&["build", "--install"]);
    assert_eq!(unasked.says(&["needs a person"]).code, 1);

    author.write("src/index.js", plugin("preToolUse: { async handle() {} }"));
    author.run(&["test"]).says(&["index.js has changed"]);
    let failed = author.run(&["build", "--install", "--yes"]);
    assert_eq!(failed.says(&["cannot be async", "not installed"]).code, 1);
    assert!(!author.machine.user.join("plugins/mine.wasm").exists());
}

#[test]
fn a_project_cannot_grant_its_own_build_anything() {
    let author = Author::starts("mine", &["--lang", "js"]);
    let run = "preToolUse: { handle: () => void tenter.run(['touch', 'ran']) }";
    author.write(
        "src/index.js",
        plugin(&format!("wants: {{ run: ['touch ran'] }}, {run}")),
    );
    author.run(&["build", "--no-test"]).ok();
    author.write(
        "build/tenter.toml",
        "[plugin.mine.grants]\nrun = ['touch ran']",
    );
    assert_eq!(author.run(&["check", "ls"]).says(&["no grants"]).code, 3);
    author
        .run(&["check", "ls", "--plugin", "build/mine.wasm"])
        .ok();
}

#[test]
fn packages_files_random_numbers_and_the_console_work() {
    let author = Author::starts("mine", &["--lang", "js"]);
    author.write("package.json", r#"{ "dependencies": { "ms": "2.1.3" } }"#);
    let body = r#"wants: { write: ["{project}/notes"] },
        preToolUse: { handle: () => console.log("drew", { number: Math.random() }) },
        tools: { probe: { description: "", schema: { type: "object" }, run() {
            const { files } = tenter, text = "é🦀".repeat(200_000);
            files.createFolder("notes/more");
            files.write("notes/big", text);
            for (let round = 0; round < 300; round++) files.readText("notes/marked");
            const seen = [ms("1m"), files.readText("notes/big") === text, files.readText("notes/marked")];
            files.remove("notes/marked");
            try { files.readText("notes/marked") } catch (error) { seen.push(error.code) }
            return [...seen, files.list("notes")].join(" ");
        } } }"#;
    author.write(
        "src/index.js",
        plugin(body) + "import ms from 'ms'; console.log('early');",
    );
    let case = r#"given.files = { "notes/marked" = "\uFEFFplain" }
        [[case]]
        tool = "probe"
        input = {}
        result = "60000 true plain no-entry big,more""#;
    author.write("cases/mine.toml", case);
    author.run(&["build"]).ok();
    let draws = [(); 2].map(|()| author.run(&["check", "ls"]).ok());
    draws[0].says(&["early", "drew {\"number\":"]);
    assert_ne!(draws[0].stdout, draws[1].stdout);
}

#[test]
fn a_plugin_that_needs_settings_is_tested_with_its_wants_and_a_wrong_answer_fails() {
    let author = Author::starts("mine", &["--lang", "js"]);
    let body = r#"settings: { type: "object", required: ["program"] },
        wants: { verdicts: ["allow"] },
        rules: { known: "", unused: "" },
        preToolUse: { mentions: ["l"], handle: ({ command }) =>
            command === tenter.settings().program ? tenter.allow("known", "") : true }"#;
    author.write("src/index.js", plugin(body));
    let cases = r#"plugin.mine.settings.program = "ls"
        case = [
            { command = "ls", verdict = "allow" },
            { command = "pwd", verdict = "pass" },
            { command = "less", verdict = "deny", reason = "cannot answer [true]" },
        ]"#;
    author.write("cases/mine.toml", cases);
    author.run(&["build"]).ok().says(&["mine (unused)"]);
}
