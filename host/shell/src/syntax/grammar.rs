//! Runs brush-parser's grammar over the tokens, and turns its tree into ours.

use std::rc::Rc;
use std::sync::Arc;

use brush_parser::ast::{self, CompoundCommand};
use brush_parser::{ParserOptions, SourcePosition, SourceSpan, Token, parse_tokens};

use super::{Arm, Link, Node, Word};

/// The tokens of one text. A leaf is a word to the grammar, and is named by its index.
#[derive(Default)]
pub(super) struct Tokens {
    tokens: Vec<Token>,
    leaves: Vec<Option<Node>>,
    span: Option<SourceSpan>,
}

impl Tokens {
    pub fn operator(&mut self, text: &str) {
        let span = self.span();
        self.tokens.push(Token::Operator(text.to_owned(), span));
    }

    pub fn keyword(&mut self, text: &str) {
        let span = self.span();
        self.tokens.push(Token::Word(text.to_owned(), span));
    }

    pub fn leaf(&mut self, node: Node) {
        let span = self.span();
        self.tokens
            .push(Token::Word(self.leaves.len().to_string(), span));
        self.leaves.push(Some(node));
    }

    /// All tokens share a span. It ends after it starts, so that no two of them seem to touch.
    fn span(&mut self) -> SourceSpan {
        let end = || {
            Arc::new(SourcePosition {
                index: 1,
                ..SourcePosition::default()
            })
        };
        self.span
            .get_or_insert_with(|| SourceSpan {
                start: Arc::default(),
                end: end(),
            })
            .clone()
    }

    pub fn position(&self) -> usize {
        self.tokens.len()
    }

    /// Takes the tokens from `start` on, and returns their tree if they make one.
    pub fn parse_from(&mut self, start: usize) -> Option<Node> {
        let tokens = self.tokens.split_off(start);
        if let ([_], [only]) = (tokens.as_slice(), self.leaves.as_mut_slice()) {
            return only.take();
        }
        let program = parse_tokens(&tokens, &ParserOptions::default()).ok()?;
        drop(tokens);
        self.sequence(program.complete_commands.iter().flat_map(|list| &list.0))
    }

    /// The commands that are in no tree.
    pub fn into_commands(self) -> Vec<Node> {
        self.leaves.into_iter().flatten().collect()
    }

    fn take(&mut self, name: &str) -> Option<Node> {
        self.leaves.get_mut(name.parse::<usize>().ok()?)?.take()
    }

    fn take_words(&mut self, name: &str) -> Option<Vec<Word>> {
        match self.take(name)? {
            Node::Words(words) => Some(words),
            Node::Simple(simple) => Some(simple.words),
            _ => None,
        }
    }

    fn take_name(&mut self, name: &str) -> Option<String> {
        let [word] = <[Word; 1]>::try_from(self.take_words(name)?).ok()?;
        word.as_plain().map(str::to_owned)
    }

    fn sequence<'a>(
        &mut self,
        items: impl IntoIterator<Item = &'a ast::CompoundListItem>,
    ) -> Option<Node> {
        let nodes = items
            .into_iter()
            .map(|ast::CompoundListItem(chain, separator)| {
                let node = self.chain(chain)?;
                Some(match separator {
                    ast::SeparatorOperator::Async => Node::Subshell(node.into()),
                    ast::SeparatorOperator::Sequence => node,
                })
            });
        let mut nodes: Vec<Node> = nodes.collect::<Option<_>>()?;
        if nodes.len() == 1 {
            nodes.pop()
        } else {
            Some(Node::Sequence(nodes))
        }
    }

    fn chain(&mut self, chain: &ast::AndOrList) -> Option<Node> {
        let first = self.pipeline(&chain.first)?;
        if chain.additional.is_empty() {
            return Some(first);
        }
        let rest = chain.additional.iter().map(|item| match item {
            ast::AndOr::And(pipeline) => Some((Link::And, self.pipeline(pipeline)?)),
            ast::AndOr::Or(pipeline) => Some((Link::Or, self.pipeline(pipeline)?)),
        });
        Some(Node::Chain(first.into(), rest.collect::<Option<_>>()?))
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline) -> Option<Node> {
        let node = match pipeline.seq.as_slice() {
            [only] => self.command(only)?,
            stages => Node::Pipeline(
                stages
                    .iter()
                    .map(|stage| self.command(stage))
                    .collect::<Option<_>>()?,
            ),
        };
        Some(if pipeline.bang {
            Node::Not(node.into())
        } else {
            node
        })
    }

    fn command(&mut self, command: &ast::Command) -> Option<Node> {
        match command {
            ast::Command::Simple(ast::SimpleCommand {
                prefix: None,
                word_or_name: Some(leaf),
                suffix: None,
            }) => self.take(&leaf.value),
            ast::Command::Compound(compound, redirects) => {
                self.redirected(compound, redirects.as_ref())
            }
            ast::Command::Function(ast::FunctionDefinition { fname, body }) => {
                let body = self.redirected(&body.0, body.1.as_ref())?;
                Some(Node::Function(self.take_name(&fname.value)?, Rc::new(body)))
            }
            ast::Command::Simple(_) | ast::Command::ExtendedTest(..) => None,
        }
    }

    fn redirected(
        &mut self,
        compound: &CompoundCommand,
        redirects: Option<&ast::RedirectList>,
    ) -> Option<Node> {
        let node = self.compound(compound)?;
        match redirects.map(|list| list.0.as_slice()) {
            None => Some(node),
            Some([ast::IoRedirect::File(_, _, ast::IoFileRedirectTarget::Filename(leaf))]) => {
                let Node::Simple(redirects) = self.take(&leaf.value)? else {
                    return None;
                };
                Some(Node::Redirected(node.into(), redirects))
            }
            Some(_) => None,
        }
    }

    fn compound(&mut self, compound: &CompoundCommand) -> Option<Node> {
        Some(match compound {
            CompoundCommand::BraceGroup(group) => self.sequence(&group.list.0)?,
            CompoundCommand::Subshell(group) => {
                Node::Subshell(self.sequence(&group.list.0)?.into())
            }
            CompoundCommand::IfClause(clause) => self.if_clause(clause)?,
            CompoundCommand::CaseClause(clause) => {
                let subject = self.take(&clause.value.value)?;
                let arms = clause.cases.iter().map(|item| self.arm(item));
                Node::Case(subject.into(), arms.collect::<Option<_>>()?)
            }
            CompoundCommand::ForClause(clause) => {
                let values = match &clause.values {
                    Some(leaves) => Some(self.take_words(&leaves.first()?.value)?),
                    None => None,
                };
                let name = self.take_name(&clause.variable_name)?;
                Node::For(name, values, self.sequence(&clause.body.list.0)?.into())
            }
            CompoundCommand::WhileClause(clause) => Node::While(
                self.sequence(&clause.0.0)?.into(),
                self.sequence(&clause.1.list.0)?.into(),
            ),
            CompoundCommand::UntilClause(clause) => {
                let condition = Node::Not(self.sequence(&clause.0.0)?.into());
                Node::While(condition.into(), self.sequence(&clause.1.list.0)?.into())
            }
            // The lexer passes these on in other forms.
            CompoundCommand::Arithmetic(_)
            | CompoundCommand::ArithmeticForClause(_)
            | CompoundCommand::Coprocess(_) => return None,
        })
    }

    fn if_clause(&mut self, clause: &ast::IfClauseCommand) -> Option<Node> {
        let mut arms = vec![(
            self.sequence(&clause.condition.0)?,
            self.sequence(&clause.then.0)?,
        )];
        let mut otherwise = Node::NOTHING;
        for arm in clause.elses.iter().flatten() {
            let body = self.sequence(&arm.body.0)?;
            match &arm.condition {
                Some(condition) => arms.push((self.sequence(&condition.0)?, body)),
                None => otherwise = body,
            }
        }
        Some(Node::If(arms, otherwise.into()))
    }

    fn arm(&mut self, item: &ast::CaseItem) -> Option<Arm> {
        let patterns = self.take_words(&item.patterns.first()?.value)?;
        Some(Arm {
            matches_all: patterns
                .iter()
                .any(|pattern| pattern.as_plain() == Some("*")),
            patterns: Node::Words(patterns),
            body: self.sequence(item.cmd.iter().flat_map(|list| &list.0))?,
            falls_through: !matches!(item.post_action, ast::CaseItemPostAction::ExitCase),
        })
    }
}
