//! Remembers what the text writes to files, in case it runs or reads them later.

use std::collections::BTreeSet;

use super::shells::is_stdin;
use super::streams::Stdin;
use super::{Call, Walker};
use crate::holes::{DROPPED, QUESTION};
use crate::limits::{self, Fuel};
use crate::options::Options;
use crate::{CommandId, RedirectMode, WrittenFile, path};

const CURL_VALUED: &str = "-o --output --output-dir --url -A -b -c -C -d -D -e -E -F -H -K -m -r -T -u -w -x -X \
    --header --data --user --request --retry --max-time --connect-timeout --proto";
const WGET_VALUED: &str =
    "-O --output-document -P --directory-prefix -o -a -e -i -t -T -U -w --header";

/// The name under which a download is saved by default.
fn download_name(url: &str) -> &str {
    path::base_name(url.split(['?', QUESTION, '#']).next().unwrap_or(url))
}

impl Walker<'_> {
    /// Where `target` leads from `cwd`.
    pub(super) fn resolve(&self, cwd: &str, target: &str) -> String {
        match self.fuel.spend(cwd.len() + target.len()) {
            true => self.holes.resolve(cwd, target),
            false => DROPPED.into(),
        }
    }

    /// What the file at `path` may hold, if this text wrote it.
    pub(super) fn file_texts(&self, path: &str) -> Option<Vec<String>> {
        let texts = self
            .files
            .get(&(self.frame.place.clone(), path.to_owned()))?;
        self.fuel
            .spend(texts.iter().map(|text| text.len() + Fuel::ITEM).sum())
            .then(|| texts.clone())
    }

    /// What a program finds in the file that it is given as `named`.
    pub(super) fn read_file(&self, cwd: &str, named: &str) -> Option<Vec<String>> {
        match named {
            _ if is_stdin(named) => self.stdin_texts(),
            _ if self.files.is_empty() => None,
            _ => self.file_texts(&self.resolve(cwd, named)),
        }
    }

    /// Notes that one of `texts` is written. The write may lie on a branch, so older texts stay.
    pub(super) fn write_file(&mut self, path: String, texts: &[String], mode: RedirectMode) {
        let held = self
            .files
            .entry((self.frame.place.clone(), path))
            .or_default();
        for text in texts {
            if !self.fuel.spend((text.len() + 1) * (held.len() + 1)) {
                return;
            }
            let is_full = held.len() == limits::OUTPUTS;
            match held.as_mut_slice() {
                earlier @ [_, ..] if mode == RedirectMode::Append => {
                    earlier.iter_mut().for_each(|held| held.push_str(text))
                }
                earlier if earlier.contains(text) => {}
                [.., last] if is_full => last.extend(["\n", text]),
                _ => held.push(text.clone()),
            }
        }
    }

    /// The written files that `call` names or reads.
    pub(super) fn written_files(&self, call: &Call) -> Vec<WrittenFile> {
        if self.files.is_empty() {
            return Vec::new();
        }
        let program = call.words.first().filter(|name| name.contains('/'));
        let names = program
            .into_iter()
            .chain(call.args())
            .map(|word| match word.split_once('=') {
                Some((option, value)) if option.starts_with('-') => value,
                _ => word,
            });
        let mut paths: BTreeSet<String> = names.map(|name| self.resolve(&call.cwd, name)).collect();
        if let Stdin::File { path, .. } = &self.frame.stdin {
            paths.insert(path.to_string());
        }
        let mut files = Vec::new();
        for path in paths {
            for text in self.file_texts(&path).unwrap_or_default() {
                files.push(WrittenFile {
                    path: self.word(&path).text,
                    content: self.word(&text),
                });
            }
        }
        files
    }

    /// Notes the files that a program writes by its own means.
    pub(super) fn note_writes(&mut self, id: CommandId, program: &str, call: &Call) {
        let args = call.args();
        let mut mode = RedirectMode::Write;
        let mut texts = None;
        let mut targets: Vec<String> = Vec::new();
        match program {
            "curl" => {
                let (options, urls) = Options::anywhere(args, CURL_VALUED);
                let urls = urls.into_iter().chain(options.values("--url"));
                let keeps_names = options.has("-O --remote-name --remote-name-all");
                let remote = urls.filter(|_| keeps_names).map(download_name);
                let folder =
                    self.resolve(&call.cwd, options.value("--output-dir").unwrap_or_default());
                let names = options
                    .values("-o --output")
                    .chain(remote)
                    .filter(|&name| name != "-");
                targets.extend(names.map(|name| self.resolve(&folder, name)));
            }
            "wget" => {
                let (options, urls) = Options::anywhere(args, WGET_VALUED);
                let folder = self.resolve(
                    &call.cwd,
                    options.value("-P --directory-prefix").unwrap_or_default(),
                );
                match options.value("-O --output-document") {
                    Some(name) => targets.push(name.to_owned()),
                    None => targets.extend(
                        urls.into_iter()
                            .map(|url| self.resolve(&folder, download_name(url))),
                    ),
                }
            }
            "scp" => {
                let (_, mut sources) = Options::anywhere(args, "-c -F -i -J -l -o -P -S");
                let target = sources.pop().unwrap_or_default();
                // The target may be a file or a folder.
                for (_, source) in sources.iter().filter_map(|source| source.split_once(':')) {
                    targets.extend([
                        format!("{target}/{}", path::base_name(source)),
                        target.to_owned(),
                    ]);
                }
            }
            "tee" | "sponge" => {
                let (options, names) = Options::anywhere(args, "");
                mode = if options.has("-a --append") {
                    RedirectMode::Append
                } else {
                    mode
                };
                texts = self.stdin_texts();
                targets.extend(names.into_iter().map(str::to_owned));
            }
            "dd" => {
                texts = self.read_file(
                    &call.cwd,
                    args.iter()
                        .find_map(|arg| arg.strip_prefix("if="))
                        .unwrap_or("-"),
                );
                targets.extend(
                    args.iter()
                        .filter_map(|arg| arg.strip_prefix("of="))
                        .map(str::to_owned),
                );
            }
            "cp" | "mv" | "install" | "ln" if !self.files.is_empty() => self.note_copies(call),
            _ => {}
        }
        targets.retain(|target| target != "-" && target != "/dev/null");
        if targets.is_empty() {
            return;
        }
        let texts = texts.unwrap_or_else(|| vec![self.output_of(id, call)]);
        for target in targets {
            self.write_file(self.resolve(&call.cwd, &target), &texts, mode);
        }
    }

    fn note_copies(&mut self, call: &Call) {
        let (options, mut sources) =
            Options::anywhere(call.args(), "-t --target-directory -m --mode -o -g -S");
        let Some(target) = options
            .value("-t --target-directory")
            .or_else(|| sources.pop())
        else {
            return;
        };
        let target = self.resolve(&call.cwd, target);
        for source in sources {
            let Some(texts) = self.read_file(&call.cwd, source) else {
                continue;
            };
            // The target may be a file or a folder.
            for path in [
                self.resolve(&target, path::base_name(source)),
                target.clone(),
            ] {
                self.write_file(path, &texts, RedirectMode::Write);
            }
        }
    }
}
