//! From text to a tree.
//!
//! brush-parser supplies the grammar: lists, pipelines and compound commands. The tokens that it
//! gets are made here, in one pass that also bounds the nesting. Its own tokenizer and word parser
//! recurse without a bound, take exponential time on nested expansions, and keep a global cache.

mod arithmetic;
mod grammar;
mod lexer;
mod scanner;
mod simple;
mod words;

use std::cell::OnceCell;
use std::rc::Rc;

use crate::{GapKind, RedirectMode};

pub(crate) use lexer::parse;

/// A command, simple or compound.
#[derive(Clone, Debug)]
pub(crate) enum Node {
    Simple(Simple),
    /// Words that are expanded but not run: `[[ ]]`, `(( ))`, and the heads of `case` and `for`.
    Words(Vec<Word>),
    Sequence(Vec<Node>),
    /// `a && b || c`
    Chain(Box<Node>, Vec<(Link, Node)>),
    Not(Box<Node>),
    Pipeline(Vec<Node>),
    /// `( )`, or a command in the background.
    Subshell(Box<Node>),
    /// Conditions with their bodies, then the `else`.
    If(Vec<(Node, Node)>, Box<Node>),
    Case(Box<Node>, Vec<Arm>),
    /// The variable, its values (by default the arguments) and the body.
    For(String, Option<Vec<Word>>, Box<Node>),
    /// The condition and the body.
    While(Box<Node>, Box<Node>),
    Function(String, Rc<Node>),
    /// A compound command, and a bare redirection that applies to all of it.
    Redirected(Box<Node>, Simple),
    /// Text that could not be parsed, and the commands found before the fault.
    Broken(Fault, Vec<Node>),
}

impl Node {
    pub const NOTHING: Self = Self::Sequence(Vec::new());
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Link {
    And,
    Or,
}

/// One arm of a `case`.
#[derive(Clone, Debug)]
pub(crate) struct Arm {
    pub patterns: Node,
    pub body: Node,
    /// It is `*)`.
    pub matches_all: bool,
    /// It ends with `;&` or `;;&`.
    pub falls_through: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Simple {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    pub source: Rc<str>,
}

#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    /// What stands before the `=`: `name`, `name+` or `name[]`.
    pub target: String,
    pub index: Option<Word>,
    pub value: Assigned,
}

#[derive(Clone, Debug)]
pub(crate) enum Assigned {
    Text(Word),
    List(Vec<Word>),
}

#[derive(Clone, Debug)]
pub(crate) struct Redirect {
    pub fd: u32,
    pub target: Target,
}

#[derive(Clone, Debug)]
pub(crate) enum Target {
    File(RedirectMode, Word),
    /// `>&` or `<&`: another descriptor, though `>&file` names a file.
    Copy(Word),
    HereString(Word),
    /// Filled in when the lexer reaches the end of the line.
    HereDocument(Rc<OnceCell<Word>>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Word(pub Vec<Part>);

impl Word {
    /// The text, if it has no quotes and no expansions.
    pub fn as_plain(&self) -> Option<&str> {
        match self.0.as_slice() {
            [Part::Plain(text)] => Some(text),
            _ => None,
        }
    }

    /// Adds unquoted or quoted text.
    pub fn push_text(&mut self, text: &str, quoted: bool) {
        match (self.0.last_mut(), quoted) {
            (Some(Part::Plain(last)), false) | (Some(Part::Quoted(last)), true) => {
                last.push_str(text)
            }
            (_, false) => self.0.push(Part::Plain(text.to_owned())),
            (_, true) => self.0.push(Part::Quoted(text.to_owned())),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Part {
    Plain(String),
    Quoted(String),
    Expansion(Rc<Expansion>),
}

#[derive(Debug)]
pub(crate) struct Expansion {
    pub kind: ExpansionKind,
    pub quoted: bool,
    /// How it was written, to show if its value is unknown.
    pub written: String,
}

#[derive(Debug)]
pub(crate) enum ExpansionKind {
    Parameter(Parameter),
    Arithmetic(Word),
    /// `$(...)` or backticks.
    Output(Node),
    /// `<(...)`
    ReadFrom(Node),
    /// `>(...)`
    WriteTo(Node),
}

/// `${name[index]<operator><operand>/<replacement>}`, of which all but the name may be missing.
#[derive(Debug, Default)]
pub(crate) struct Parameter {
    /// The `#` of a length or the `!` of an indirection.
    pub sigil: Option<char>,
    pub name: String,
    pub index: Option<Word>,
    pub operator: &'static str,
    pub operand: Word,
    pub replacement: Word,
}

/// Why a text has no tree.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub kind: GapKind,
    pub detail: String,
    pub source: String,
}

/// The length of the variable name that `text` starts with.
pub(crate) fn name_length(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes()
        .take_while(|&b| b.is_ascii_alphanumeric() || b == b'_')
        .count()
}

/// Splits `name=value`, `name+=value` or `name[index]=value` at the `=`.
pub(crate) fn split_assignment(text: &str) -> Option<(&str, &str)> {
    let mut end = Some(name_length(text)).filter(|&length| length > 0)?;
    if text[end..].starts_with('[') {
        end += text[end..].find(']')? + 1;
    }
    end += usize::from(text[end..].starts_with('+'));
    Some((&text[..end], text[end..].strip_prefix('=')?))
}

/// Whether `program` is a builtin that takes assignments as its arguments.
pub(crate) fn is_declaration(program: &str) -> bool {
    matches!(
        program,
        "export" | "local" | "declare" | "typeset" | "readonly"
    )
}
