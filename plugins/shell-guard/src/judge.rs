//! Walks an analysis, and gathers the rules that it breaks.

use std::cell::{Cell, OnceCell, RefCell};

use tenter_sdk::shell::{Analysis, Command, Gap, GapKind, Place, analyse_text};
use tenter_sdk::{Call, Verdict};

use crate::origin::Origins;
use crate::rules::Rule;
use crate::run::Run;
use crate::zones::Zones;
use crate::{families, script};

/// How many pieces of shell text inside scripts are followed in one call, and how deep.
const MAX_INNER_TEXTS: usize = 1000;
const MAX_DEPTH: usize = 4;
/// The most bytes of a path or a statement that a reason quotes.
const MAX_DETAIL: usize = 120;

/// One verdict for each rule that the call breaks, about the first part that breaks it.
pub fn judge(call: &Call) -> Vec<Verdict> {
    let case = Case {
        call,
        zones: OnceCell::new(),
        findings: RefCell::default(),
        inner_texts: Cell::new(0),
    };
    Scope::new(&case, call.shell(), None).walk();
    let findings = case.findings.into_inner();
    findings.into_iter().map(|(_, verdict)| verdict).collect()
}

/// What lasts for the whole call.
struct Case<'a> {
    call: &'a Call,
    zones: OnceCell<Zones>,
    findings: RefCell<Vec<(Rule, Verdict)>>,
    inner_texts: Cell<usize>,
}

/// One analysis: the call's own, or that of shell text inside a script.
pub struct Scope<'a> {
    case: &'a Case<'a>,
    pub analysis: &'a Analysis,
    pub origins: Origins<'a>,
    outer: Option<Outer<'a>>,
}

/// The command that holds a piece of shell text.
#[derive(Clone, Copy)]
struct Outer<'a> {
    source: &'a str,
    place: &'a Place,
    depth: usize,
    /// A script computes part of the text, so its syntax is only a guess.
    is_computed: bool,
}

impl<'a> Scope<'a> {
    fn new(case: &'a Case<'a>, analysis: &'a Analysis, outer: Option<Outer<'a>>) -> Self {
        Scope {
            case,
            analysis,
            origins: Origins::new(analysis),
            outer,
        }
    }

    fn walk(&self) {
        for command in &self.analysis.commands {
            let run = Run::new(self, command);
            families::check_any(&run);
            run.judge_as(&command.program, command.args());
        }
        for gap in &self.analysis.gaps {
            self.check_gap(gap);
        }
        families::check_fork_bomb(self);
    }

    fn check_gap(&self, gap: &Gap) {
        match gap.kind {
            GapKind::Syntax if self.outer.is_some_and(|outer| outer.is_computed) => {}
            GapKind::Syntax => self.report(Rule::Unparsed, &gap.source, &gap.detail),
            GapKind::Limit => self.report(Rule::TooComplex, &gap.source, &gap.detail),
            GapKind::UnknownCode => {
                let runner = gap.parent.map(|parent| self.analysis.command(parent));
                let source = runner.map_or(&gap.source, |runner| &runner.source);
                let place = runner.map_or(&Place::Local, |runner| &runner.place);
                if let Some((rule, origin)) = self.origins.of(&gap.fed_by, place) {
                    self.report(rule, source, &["from ", origin].concat());
                }
            }
        }
    }

    /// Judges shell text that `command` would run.
    pub fn judge_text(&self, command: &Command, text: &str) {
        let outer = Outer {
            source: self.outer.map_or(&command.source, |outer| outer.source),
            place: self.place_of(command),
            depth: self.outer.map_or(1, |outer| outer.depth + 1),
            is_computed: text.contains(script::UNKNOWN),
        };
        let count = &self.case.inner_texts;
        count.set(count.get() + 1);
        if outer.depth > MAX_DEPTH || count.get() > MAX_INNER_TEXTS {
            return self.report(Rule::TooComplex, &command.source, "");
        }
        let analysis = analyse_text(text, &command.cwd.text);
        Scope::new(self.case, &analysis, Some(outer)).walk();
    }

    pub fn report(&self, rule: Rule, source: &str, detail: &str) {
        let mut findings = self.case.findings.borrow_mut();
        if findings.iter().all(|(found, _)| *found != rule) {
            let (source, detail) = match self.outer {
                Some(outer) if detail.is_empty() => (outer.source, source),
                Some(outer) => (outer.source, detail),
                None => (source, detail),
            };
            let detail = &detail[..detail.floor_char_boundary(MAX_DETAIL)];
            findings.push((rule, rule.verdict(source, detail)));
        }
    }

    pub fn place_of<'b>(&'b self, command: &'b Command) -> &'b Place {
        match (&command.place, self.outer) {
            (Place::Local, Some(outer)) => outer.place,
            (place, _) => place,
        }
    }

    pub fn zones(&self) -> &Zones {
        self.case.zones.get_or_init(Zones::new)
    }

    pub fn call(&self) -> &Call {
        self.case.call
    }
}
