//! The `shell` interface: the host's analysis, in the contract's types.

use std::sync::Arc;

use tenter_shell as sh;
use wasmtime::component::Linker;

use super::Guest;
use super::bindings::shell as wit;

/// An event's analysis as plugins take it, which they all share.
pub(crate) type SharedAnalysis = Arc<wit::Analysis>;

/// The generated bindings would want a whole copy of the analysis for each plugin.
pub(super) fn add_to_linker(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    let mut shell = linker.instance("tenter:plugin/shell@0.1.0")?;
    shell.func_wrap("analyse", |store, (): ()| {
        let subject = &store.data().subject;
        let convert = || Arc::new(analysis(subject.analysis()));
        Ok((Arc::clone(subject.shared_analysis.get_or_init(convert)),))
    })?;
    shell.func_wrap("analyse-text", |store, (text, cwd): (String, String)| {
        Ok((analysis(&store.data().subject.analyse(&text, &cwd)),))
    })
}

fn analysis(analysis: &sh::Analysis) -> wit::Analysis {
    wit::Analysis {
        commands: analysis.commands.iter().map(command).collect(),
        gaps: analysis.gaps.iter().map(gap).collect(),
    }
}

fn command(command: &sh::Command) -> wit::Command {
    let assignment = |variable: &sh::Assignment| wit::Assignment {
        name: variable.name.clone(),
        value: word(&variable.value),
    };
    let written = |file: &sh::WrittenFile| wit::WrittenFile {
        path: file.path.clone(),
        content: word(&file.content),
    };
    wit::Command {
        program: command.program.clone(),
        words: command.words.iter().map(word).collect(),
        env: command.env.iter().map(assignment).collect(),
        cwd: word(&command.cwd),
        redirects: command.redirects.iter().map(redirect).collect(),
        stdin: match &command.stdin {
            sh::Input::Inherited => wit::Input::Inherited,
            sh::Input::Text(text) => wit::Input::Text(word(text)),
            sh::Input::File(file) => wit::Input::File(word(file)),
            sh::Input::Pipe(writers) => wit::Input::Pipe(writers.clone()),
        },
        stdout: match command.stdout {
            sh::Output::Inherited => wit::Output::Inherited,
            sh::Output::Pipe => wit::Output::Pipe,
            sh::Output::Captured => wit::Output::Captured,
            sh::Output::File => wit::Output::File,
        },
        written_files: command.written_files.iter().map(written).collect(),
        parent: command.parent,
        place: match &command.place {
            sh::Place::Local => wit::Place::Local,
            sh::Place::Remote(host) => wit::Place::Remote(host.clone()),
            sh::Place::Container(name) => wit::Place::Container(name.clone()),
        },
        source: command.source.clone(),
    }
}

fn word(word: &sh::Word) -> wit::Word {
    let kind = match word.kind {
        sh::WordKind::Literal => wit::WordKind::Literal,
        sh::WordKind::Glob => wit::WordKind::Glob,
        sh::WordKind::Unknown => wit::WordKind::Unknown,
    };
    wit::Word {
        text: word.text.clone(),
        kind,
        fed_by: word.fed_by.clone(),
    }
}

fn redirect(redirect: &sh::Redirect) -> wit::Redirect {
    let mode = match redirect.mode {
        sh::RedirectMode::Read => wit::RedirectMode::Read,
        sh::RedirectMode::Write => wit::RedirectMode::Write,
        sh::RedirectMode::Append => wit::RedirectMode::Append,
    };
    wit::Redirect {
        fd: redirect.fd,
        mode,
        target: word(&redirect.target),
    }
}

fn gap(gap: &sh::Gap) -> wit::Gap {
    let kind = match gap.kind {
        sh::GapKind::Syntax => wit::GapKind::Syntax,
        sh::GapKind::Limit => wit::GapKind::Limit,
        sh::GapKind::UnknownCode => wit::GapKind::UnknownCode,
    };
    wit::Gap {
        kind,
        detail: gap.detail.clone(),
        source: gap.source.clone(),
        parent: gap.parent,
        fed_by: gap.fed_by.clone(),
    }
}
