//! Shows the analysis, each plugin's verdict and the final one.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};
use tenter_runtime::policy::{Judgement, Opinion, Verdict, text};
use tenter_runtime::shell::{Analysis, Command, Input, Place, RedirectMode, Word, WordKind};

use crate::ui::{self, BOLD, DIM, WARNING, paint};

pub struct Report<'a> {
    pub analysis: Analysis,
    pub judgement: &'a Judgement,
    pub cwd: &'a Path,
}

impl Report<'_> {
    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let judgement = self.judgement;
        let report = json!({
            "verdict": judgement.verdict,
            "reason": judgement.reason(),
            "input": judgement.input,
            "output": judgement.output,
            "context": judgement.context,
            "plugins": judgement.opinions.iter().map(opinion_json).collect::<Value>(),
            "analysis": { "commands": self.analysis.commands, "gaps": self.analysis.gaps },
        });
        writeln!(out, "{report}")
    }

    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        self.write_analysis(out)?;
        let judgement = self.judgement;
        let width = judgement
            .opinions
            .iter()
            .map(|opinion| opinion.plugin.len())
            .max()
            .unwrap_or(0);
        for opinion in &judgement.opinions {
            write_opinion(out, opinion, width)?;
        }
        if judgement.opinions.is_empty() {
            writeln!(out, "{}", paint(DIM, "No plugin handles this call."))?;
        }
        writeln!(out)?;
        let changes = [
            ("input", judgement.input.as_ref().map(Value::to_string)),
            ("output", judgement.output.as_deref().map(String::from)),
        ];
        let context = judgement
            .context
            .iter()
            .map(|context| ("context", Some(context.clone())));
        for (label, text) in changes.into_iter().chain(context) {
            if let Some(text) = text {
                writeln!(
                    out,
                    "{} {}",
                    paint(BOLD, format!("{label}:")),
                    text::printable(&text)
                )?;
            }
        }
        writeln!(
            out,
            "{} {}",
            paint(BOLD, "verdict:"),
            paint(ui::style_of(judgement.verdict), judgement.verdict)
        )
    }

    fn write_analysis(&self, out: &mut impl Write) -> io::Result<()> {
        let Analysis { commands, gaps, .. } = &self.analysis;
        for command in commands {
            let depth =
                std::iter::successors(command.parent, |&parent| commands[parent as usize].parent)
                    .count();
            let label = paint(DIM, if depth == 0 { "runs" } else { "    " });
            writeln!(
                out,
                "{label} {:indent$}{}",
                "",
                self.spell_command(command),
                indent = 2 * depth
            )?;
        }
        for gap in gaps {
            writeln!(
                out,
                "{} {}",
                paint(WARNING, "gap "),
                text::printable(&format!("{}: {}", gap.detail, gap.source))
            )?;
        }
        if commands.is_empty() && gaps.is_empty() {
            Ok(())
        } else {
            writeln!(out)
        }
    }

    fn spell_command(&self, command: &Command) -> String {
        let mut parts: Vec<String> = command.words.iter().map(spell).collect();
        parts.extend(command.redirects.iter().map(|redirect| {
            let arrow = match redirect.mode {
                RedirectMode::Read => "<",
                RedirectMode::Write => ">",
                RedirectMode::Append => ">>",
            };
            format!("{arrow} {}", spell(&redirect.target))
        }));
        let place = match &command.place {
            Place::Local => (Path::new(&command.cwd.text) != self.cwd)
                .then(|| format!("in {}", command.cwd.text)),
            Place::Remote(host) => Some(format!("on {host}")),
            Place::Container(name) => Some(format!("in the container {name}")),
        };
        let input = match &command.stdin {
            Input::Inherited | Input::File(_) => None,
            Input::Text(_) => Some("given text".to_owned()),
            Input::Pipe(writers) => {
                let programs = writers
                    .iter()
                    .map(|&writer| self.analysis.commands[writer as usize].program.as_str());
                Some(format!(
                    "fed by {}",
                    programs.collect::<Vec<_>>().join(", ")
                ))
            }
        };
        parts.extend(
            place
                .into_iter()
                .chain(input)
                .map(|note| paint(DIM, format!("({note})"))),
        );
        parts.join(" ")
    }
}

fn spell(word: &Word) -> String {
    let mut text = word.text.replace('\n', "\\n");
    text::shorten(&mut text, 200);
    match word.kind {
        WordKind::Literal if text.is_empty() || text.contains(char::is_whitespace) => {
            text::printable(&text::shell_word(&text)).into_owned()
        }
        WordKind::Literal | WordKind::Glob => text::printable(&text).into_owned(),
        WordKind::Unknown => paint(WARNING, format!("‹{text}›")),
    }
}

fn write_opinion(out: &mut impl Write, opinion: &Opinion, width: usize) -> io::Result<()> {
    let name = paint(BOLD, format!("{:width$}", opinion.plugin));
    let observed = if opinion.observed {
        paint(DIM, " (observed only)")
    } else {
        String::new()
    };
    let mut line = |verdict: Verdict, why: String| {
        let line = format!(
            "{name}  {}{observed}  {}",
            paint(ui::style_of(verdict), verdict),
            text::printable(&why)
        );
        writeln!(out, "{}", line.trim_end())
    };
    if opinion.rulings.is_empty() {
        line(Verdict::Pass, opinion.failure.clone().unwrap_or_default())?;
    }
    for ruling in &opinion.rulings {
        let rule = if ruling.rule.is_empty() {
            String::new()
        } else {
            format!("{}: ", ruling.rule)
        };
        line(ruling.action.verdict(), rule + &ruling.reason)?;
    }
    opinion.printed.lines().try_for_each(|printed| {
        writeln!(out, "{:width$}  {}", "", paint(DIM, format!("| {printed}")))
    })
}

fn opinion_json(opinion: &Opinion) -> Value {
    let rulings = opinion.rulings.iter();
    json!({
        "name": opinion.plugin,
        "verdict": opinion.verdict(),
        "rulings": rulings.map(|ruling| json!({ "verdict": ruling.action.verdict(), "rule": ruling.rule, "reason": ruling.reason })).collect::<Value>(),
        "observed": opinion.observed,
        "failure": opinion.failure,
        "printed": opinion.printed,
    })
}
