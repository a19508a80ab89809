//! Interpreters: judges the code that each would run, and where that comes from.

use tenter_sdk::shell::interpreter::{Language, Source};
use tenter_sdk::shell::{Word, WordKind};

use crate::origin::input_feeders;
use crate::rules::Rule::Downloaded;
use crate::run::Run;
use crate::script;
use crate::wildcard::{base_name, listed};

/// Tools that are usually started as scripts, and have rows of their own.
const SCRIPT_TOOLS: &str = "manage.py artisan console ace rails rake wp jenkins-cli.jar bfg.jar";

pub fn check(run: &Run) {
    if let ("java", [option, jar, arguments @ ..]) = (run.program, run.words)
        && option.text == "-jar"
    {
        return as_tool(run, jar, arguments);
    }
    let Some(interpreter) = run.command.interpreter() else {
        return;
    };
    let language = interpreter.language;
    match interpreter.source {
        Source::Inline(pieces) => {
            for (code, word) in pieces {
                check_code(run, language, code, word);
            }
        }
        Source::Module(name) => run.judge_as(name, interpreter.arguments),
        Source::File(file) if listed("http://* https://*", &file.text) => {
            run.report_with(Downloaded, &file.text);
        }
        Source::File(file) => {
            if let Some(content) = run.command.content_of(file) {
                check_code(run, language, &content.text, content);
            }
            as_tool(run, file, interpreter.arguments);
        }
        Source::Input => match run.command.input() {
            Some(input) => check_code(run, language, &input.text, input),
            None => run.report_origin(input_feeders(run.command)),
        },
    }
}

fn as_tool(run: &Run, script: &Word, arguments: &[Word]) {
    let name = base_name(&script.text);
    if listed(SCRIPT_TOOLS, name) {
        run.judge_as(name, arguments);
    }
}

fn check_code(run: &Run, language: Language, code: &str, word: &Word) {
    // A downloaded value in the midst of written code is data to it.
    if word.kind != WordKind::Unknown || code.is_empty() || code.starts_with(['$', '`', '<']) {
        run.report_origin(&word.fed_by);
    }
    script::check(run, language, code);
}
