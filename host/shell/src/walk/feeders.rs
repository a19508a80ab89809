//! Programs that turn their input into the arguments of a command: `xargs` and `parallel`.

use super::shells::Start;
use super::streams::Stdin;
use super::{Call, Walker};
use crate::CommandId;
use crate::escapes::{Dialect, quote, unescape};
use crate::holes::DROPPED;
use crate::limits::Fuel;
use crate::options::Options;
use crate::state::{Flow, State};

const XARGS_VALUED: &str = "-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -R -S -s --max-chars --process-slot-var";
const PARALLEL_VALUED: &str = "-a --arg-file -C --colsep -d --delimiter -I -j --jobs -L -n --max-args -N -P -S --sshlogin \
    --block --delay --env --halt --joblog --load --memfree --results --retries --tagstring --timeout --tmpdir --wd --workdir";

/// Splits at blanks, but not inside quotes or after a backslash.
fn split_blanks(text: &str) -> Vec<String> {
    let (mut items, mut item, mut quote) = (Vec::new(), None::<String>, None);
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match (c, quote) {
            (' ' | '\t' | '\n' | '\0', None) => items.extend(item.take()),
            ('\\', None) => item.get_or_insert_default().extend(chars.next()),
            ('\'' | '"', None) => (quote, item) = (Some(c), item.or(Some(String::new()))),
            _ if quote == Some(c) => quote = None,
            _ => item.get_or_insert_default().push(c),
        }
    }
    items.extend(item);
    items
}

fn split_at(text: &str, delimiter: char) -> Vec<String> {
    text.split([delimiter, '\n'])
        .filter(|item| !item.is_empty())
        .map(str::to_owned)
        .collect()
}

impl Walker<'_> {
    /// `text` with `item` in place of each `mark`.
    pub(super) fn replace(&self, text: &str, mark: &str, item: &str) -> String {
        match self
            .fuel
            .spend(Fuel::ITEM + text.len() + text.matches(mark).count().saturating_mul(item.len()))
        {
            true => text.replace(mark, item),
            false => DROPPED.into(),
        }
    }

    /// What the command `id` may read from `file`.
    fn feed(&mut self, id: CommandId, call: &Call, file: &str) -> Vec<String> {
        self.read_file(&call.cwd, file)
            .unwrap_or_else(|| vec![self.unknown("$INPUT", vec![id])])
    }

    pub(super) fn xargs(&mut self, id: CommandId, call: &Call, state: State) -> Flow {
        let (options, template) = Options::leading(call.args(), XARGS_VALUED);
        if options.has("--help --version") {
            return self.opaque(id, call, state);
        }
        let echo = ["echo".to_owned()];
        let template = if template.is_empty() { &echo } else { template };
        let mark = options
            .value("-I -J -i --replace")
            .map(|mark| if mark.is_empty() { "{}" } else { mark });
        let delimiter = match options.value("-d --delimiter") {
            Some(delimiter) => unescape(delimiter, Dialect::C).chars().next(),
            None => options.has("-0 --null").then_some('\0'),
        };
        let file = options.value("-a --arg-file");
        let texts = self.feed(id, call, file.unwrap_or("-"));
        let batch_size = options
            .value("-n --max-args")
            .and_then(|count| count.parse().ok())
            .filter(|&count| count > 0);
        let stdin = if file.is_some() {
            self.frame.stdin.clone()
        } else {
            Stdin::Inherited
        };
        self.any_of(texts, state, |walker, text, mut state| {
            let mut batches: Vec<Vec<String>> = match (delimiter, mark) {
                (Some(delimiter), _) => vec![split_at(&text, delimiter)],
                (None, Some(_)) => vec![
                    text.lines()
                        .map(|line| split_blanks(line).join(" "))
                        .filter(|line| !line.is_empty())
                        .collect(),
                ],
                (None, None) if options.has("-L -l") => text.lines().map(split_blanks).collect(),
                (None, None) => vec![split_blanks(&text)],
            };
            if let Some(size) = mark.map(|_| 1).or(batch_size) {
                batches = batches
                    .concat()
                    .chunks(size)
                    .map(<[String]>::to_vec)
                    .collect();
            }
            batches.resize(batches.len().max(1), Vec::new());
            for batch in batches {
                if walker.fuel.is_spent() {
                    break;
                }
                let words = match (mark, batch.first()) {
                    (Some(mark), Some(item)) => template
                        .iter()
                        .map(|word| walker.replace(word, mark, item))
                        .collect(),
                    _ => [template, &batch].concat(),
                };
                let child = call.child(words);
                state = walker
                    .in_frame(
                        |frame| frame.stdin = stdin.clone(),
                        |walker| walker.run_child(id, &child, state),
                    )
                    .merged();
            }
            Flow::either(state)
        })
    }

    pub(super) fn parallel(&mut self, id: CommandId, call: &Call, mut state: State) -> Flow {
        let (options, rest) = Options::leading(call.args(), PARALLEL_VALUED);
        if options.has("--help --version --dry-run --dryrun --citation") {
            return self.opaque(id, call, state);
        }
        let is_separator = |word: &String| word.starts_with(":::");
        let (template, lists) =
            rest.split_at(rest.iter().position(is_separator).unwrap_or(rest.len()));
        let mut sources: Vec<Vec<String>> = Vec::new();
        for list in lists.chunk_by(|_, next| !is_separator(next)) {
            match list[0].starts_with("::::") {
                true => sources.extend(
                    list[1..]
                        .iter()
                        .map(|file| split_at(&self.feed(id, call, file).join("\n"), '\0')),
                ),
                false => sources.push(list[1..].to_vec()),
            }
        }
        if sources.is_empty() {
            sources.push(split_at(
                &self
                    .feed(id, call, options.value("-a --arg-file").unwrap_or("-"))
                    .join("\n"),
                '\0',
            ));
        }
        let template = match options.has("-q --quote") {
            true => template
                .iter()
                .map(|word| {
                    if word == "{}" {
                        word.clone()
                    } else {
                        quote(word)
                    }
                })
                .collect(),
            false => template.to_vec(),
        }
        .join(" ");
        let mark = options
            .value("-I")
            .filter(|mark| !mark.is_empty())
            .unwrap_or("{}");
        let jobs = sources.iter().fold(1_usize, |jobs, source| {
            jobs.saturating_mul(source.len().max(1))
        });
        for job in 0..jobs {
            let mut stride = job;
            let mut items: Vec<&str> = Vec::new();
            for source in sources.iter().rev().filter(|source| !source.is_empty()) {
                items.push(&source[stride % source.len()]);
                stride /= source.len();
            }
            items.reverse();
            if !self.fuel.spend(
                items.iter().map(|item| item.len()).sum::<usize>()
                    + (sources.len() + 1) * Fuel::ITEM,
            ) {
                break;
            }
            let code = self.job(&template, mark, &items);
            state = self
                .in_frame(
                    |frame| frame.stdin = Stdin::Inherited,
                    |walker| walker.shell_code(id, call, &Start::default(), &code, state),
                )
                .merged();
        }
        Flow::either(state)
    }

    /// The code that `parallel` runs for one set of items. Without a template, they are the code.
    fn job(&self, template: &str, mark: &str, items: &[&str]) -> String {
        if template.is_empty() {
            return items.join(" ");
        }
        let quoted: Vec<String> = items.iter().map(|item| quote(item)).collect();
        let all = quoted.join(" ");
        let mut code = [mark, "{.}", "{/}", "{//}", "{/.}"]
            .iter()
            .fold(template.to_owned(), |code, mark| {
                self.replace(&code, mark, &all)
            });
        for (at, item) in quoted.iter().enumerate() {
            code = self.replace(&code, &format!("{{{}}}", at + 1), item);
        }
        if code == template {
            format!("{code} {all}")
        } else {
            code
        }
    }
}
