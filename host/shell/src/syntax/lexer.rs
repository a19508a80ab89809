//! Turns a text into tokens for the grammar: operators, reserved words, and a leaf for the rest.

use super::grammar::Tokens;
use super::scanner::{Scanned, Scanner};
use super::simple::PendingDocument;
use super::{Node, Word};
use crate::limits::Fuel;

const OUT_OF_PLACE: &str = "an operator or a reserved word is missing or out of place";

/// Parses `text`. A fault gives a [`Node::Broken`].
pub(crate) fn parse(text: &str, fuel: &Fuel) -> Node {
    Scanner {
        text,
        at: 0,
        nesting: 0,
        fuel,
    }
    .script()
}

impl Scanner<'_> {
    /// Parses all the rest of the text.
    pub(super) fn script(&mut self) -> Node {
        let mut lexer = Lexer::new(self, false);
        match lexer.run() {
            Ok(tree) => tree,
            Err(fault) => Node::Broken(fault, lexer.tokens.into_commands()),
        }
    }

    /// Parses the inside of `$(...)`, and takes the closing parenthesis.
    pub(super) fn substitution(&mut self) -> Scanned<Node> {
        self.nested(|scanner| Lexer::new(scanner, true).run())
    }
}

pub(super) struct Lexer<'s, 'a> {
    pub scanner: &'s mut Scanner<'a>,
    /// Here-documents whose bodies start on the next line.
    pub documents: Vec<PendingDocument>,
    pub in_substitution: bool,
    tokens: Tokens,
    open_groups: usize,
    /// Where each `case` that is still open starts among the tokens.
    open_cases: Vec<usize>,
}

impl<'s, 'a> Lexer<'s, 'a> {
    fn new(scanner: &'s mut Scanner<'a>, in_substitution: bool) -> Self {
        let (documents, tokens) = Default::default();
        Self {
            scanner,
            documents,
            in_substitution,
            tokens,
            open_groups: 0,
            open_cases: Vec::new(),
        }
    }

    fn run(&mut self) -> Scanned<Node> {
        loop {
            self.scanner.skip_blanks();
            match self.scanner.peek() {
                None if self.in_substitution => return Err(self.scanner.unclosed("`(`")),
                None => break,
                Some(b')') if self.in_substitution && self.open_groups == 0 => {
                    self.scanner.at += 1;
                    if !self.documents.is_empty() {
                        return Err(self.scanner.unclosed("here-document"));
                    }
                    break;
                }
                Some(b'\n') => {
                    self.end_line()?;
                    self.tokens.operator("\n");
                }
                Some(b'(') => self.parenthesis()?,
                Some(b')') => {
                    self.tokens.operator(self.scanner.take(1));
                    self.close()?;
                }
                Some(b';' | b'&' | b'|') if !self.scanner.at_redirect() => self.operator()?,
                Some(_) => self.command()?,
            }
        }
        match self.open_cases.is_empty() {
            true => self
                .tokens
                .parse_from(0)
                .ok_or_else(|| self.scanner.fault(OUT_OF_PLACE)),
            false => Err(self.scanner.unclosed("`case`")),
        }
    }

    fn operator(&mut self) -> Scanned<()> {
        let operators = ["&&", "||", "|&", "|", ";;&", ";;", ";&", ";", "&"];
        let operator = self.scanner.eat_any(&operators).unwrap_or_default();
        self.tokens
            .operator(if operator == "|&" { "|" } else { operator });
        match operator {
            ";;&" | ";;" | ";&" => self.case_patterns(),
            _ => Ok(()),
        }
    }

    fn parenthesis(&mut self) -> Scanned<()> {
        if let Some(expression) = self.scanner.arithmetic_command()? {
            return self.test(vec![expression]);
        }
        if self.eat_empty_parentheses() {
            self.tokens.operator("(");
            self.tokens.operator(")");
            return Ok(());
        }
        self.tokens.operator(self.scanner.take(1));
        // Without a line end, the grammar would take `( (a) )` for arithmetic.
        self.tokens.operator("\n");
        self.open()
    }

    fn eat_empty_parentheses(&mut self) -> bool {
        let inside = self
            .scanner
            .rest()
            .strip_prefix('(')
            .map(|rest| rest.trim_start_matches([' ', '\t']));
        let after = inside.and_then(|rest| rest.strip_prefix(')'));
        after
            .inspect(|after| self.scanner.at = self.scanner.text.len() - after.len())
            .is_some()
    }

    /// Reads what stands where a command may start.
    fn command(&mut self) -> Scanned<()> {
        let start = self.scanner.at;
        let keyword = self.scanner.peek_keyword();
        self.scanner.at += keyword.len();
        match keyword {
            "!" | "then" | "elif" | "else" | "do" => self.tokens.keyword(keyword),
            "{" | "if" | "while" | "until" => {
                self.tokens.keyword(keyword);
                self.open()?;
            }
            "}" | "fi" | "done" => {
                self.tokens.keyword(keyword);
                self.close()?;
            }
            "for" | "select" => self.for_head()?,
            "case" => self.case_head()?,
            "esac" => self.close_case()?,
            "[[" => self.conditional()?,
            "function" => self.function_head()?,
            "coproc" => self.skip_coprocess_name(),
            "time" if self.is_timing_keyword() => {}
            _ => {
                self.scanner.at = start;
                let simple = self.simple_command()?;
                self.tokens.leaf(Node::Simple(simple));
            }
        }
        Ok(())
    }

    /// With options of its own, `time` is the program of that name.
    fn is_timing_keyword(&mut self) -> bool {
        self.scanner.eat_keyword("-p");
        self.scanner.skip_blanks();
        self.scanner
            .peek()
            .is_some_and(|byte| !b"-\n;&|)".contains(&byte))
    }

    fn skip_coprocess_name(&mut self) {
        self.scanner.skip_blanks();
        let start = self.scanner.at;
        self.scanner.at += super::name_length(self.scanner.rest());
        self.scanner.skip_blanks();
        if self.scanner.peek_keyword() != "{" && self.scanner.peek() != Some(b'(') {
            self.scanner.at = start;
        }
    }

    fn open(&mut self) -> Scanned<()> {
        self.open_groups += 1;
        self.scanner.descend()
    }

    /// Ends a compound command, and reads its redirections. The grammar checks what matches what.
    fn close(&mut self) -> Scanned<()> {
        if self.open_groups == 0 {
            return Err(self
                .scanner
                .fault("it closes a group that was never opened"));
        }
        self.open_groups -= 1;
        self.scanner.nesting -= 1;
        if let Some(redirects) = self.bare_redirects()? {
            self.tokens.operator(">");
            self.tokens.leaf(Node::Simple(redirects));
        }
        Ok(())
    }

    fn skip_lines(&mut self) -> Scanned<()> {
        self.scanner.skip_blanks();
        while self.scanner.peek() == Some(b'\n') {
            self.end_line()?;
            self.scanner.skip_blanks();
        }
        Ok(())
    }

    fn one_word(&mut self) -> Scanned<()> {
        let word = self.scanner.required_word()?;
        self.tokens.leaf(Node::Words(vec![word]));
        Ok(())
    }

    fn function_head(&mut self) -> Scanned<()> {
        self.one_word()?;
        self.scanner.skip_blanks();
        self.eat_empty_parentheses();
        self.tokens.operator("(");
        self.tokens.operator(")");
        Ok(())
    }

    fn for_head(&mut self) -> Scanned<()> {
        self.open()?;
        self.scanner.skip_blanks();
        if let Some(expression) = self.scanner.arithmetic_command()? {
            self.tokens.keyword("while");
            self.tokens.leaf(Node::Words(vec![expression]));
        } else {
            self.tokens.keyword("for");
            self.one_word()?;
            self.skip_lines()?;
            if self.scanner.eat_keyword("in") {
                self.tokens.keyword("in");
                self.tokens.leaf(Node::Words(self.scanner.words()?));
            }
        }
        self.scanner.skip_blanks();
        self.scanner.eat(";");
        self.tokens.operator(";");
        Ok(())
    }

    fn case_head(&mut self) -> Scanned<()> {
        self.open()?;
        self.tokens.keyword("{");
        self.open_cases.push(self.tokens.position());
        self.tokens.keyword("case");
        self.one_word()?;
        self.skip_lines()?;
        if !self.scanner.eat_keyword("in") {
            return Err(self.scanner.fault("a `case` has no `in`"));
        }
        self.tokens.keyword("in");
        self.case_patterns()
    }

    fn case_patterns(&mut self) -> Scanned<()> {
        self.skip_lines()?;
        if self.scanner.eat_keyword("esac") {
            return self.close_case();
        }
        self.scanner.eat("(");
        let mut patterns = self.scanner.words()?;
        while self.scanner.eat("|") {
            patterns.extend(self.scanner.words()?);
        }
        if !self.scanner.eat(")") {
            return Err(self.scanner.fault("a pattern of a `case` has no `)`"));
        }
        self.tokens.leaf(Node::Words(patterns));
        self.tokens.operator(")");
        Ok(())
    }

    /// A `case` is parsed by itself, since on a fault the grammar tries each level of them twice.
    fn close_case(&mut self) -> Scanned<()> {
        self.tokens.keyword("esac");
        let case = self
            .open_cases
            .pop()
            .and_then(|start| self.tokens.parse_from(start));
        self.tokens
            .leaf(case.ok_or_else(|| self.scanner.fault(OUT_OF_PLACE))?);
        self.tokens.operator(";");
        self.tokens.keyword("}");
        self.close()
    }

    /// Reads `[[ ... ]]`. Only its words matter, so its operators are skipped.
    fn conditional(&mut self) -> Scanned<()> {
        let mut words = Vec::new();
        let mut in_group = 0_usize;
        loop {
            // In a regular expression such as `(#|;)`, neither character is special.
            if in_group == 0 || self.scanner.peek() != Some(b'#') {
                self.skip_lines()?;
            }
            if self.scanner.peek_keyword() == "]]" {
                self.scanner.take(2);
                return self.test(words);
            }
            if self.scanner.at_word() {
                words.push(self.scanner.word()?);
                continue;
            }
            match self.scanner.take_char() {
                "(" => in_group += 1,
                ")" => in_group = in_group.saturating_sub(1),
                ";" if in_group > 0 => {}
                "" | ";" => return Err(self.scanner.unclosed("`[[`")),
                _ => {}
            }
        }
    }

    /// Passes a test on as a group, which like a test may be redirected or be a function's body.
    fn test(&mut self, words: Vec<Word>) -> Scanned<()> {
        self.open()?;
        self.tokens.keyword("{");
        self.tokens.leaf(Node::Words(words));
        self.tokens.operator(";");
        self.tokens.keyword("}");
        self.close()
    }
}
