//! Programs whose output can be told from their words and their input.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::streams::Knowledge;
use super::{Call, Walker};
use crate::escapes::{Dialect, quote, unescape};
use crate::holes::has_holes;
use crate::limits::Fuel;
use crate::options::Options;
use crate::state::{Flow, State, Value, folder_key};
use crate::syntax::name_length;
use crate::{CommandId, Place, path};

impl Walker<'_> {
    /// Follows a program that runs no other.
    pub(super) fn printer(
        &mut self,
        id: CommandId,
        program: &str,
        call: &Call,
        mut state: State,
    ) -> Flow {
        let args = call.args();
        let text = match program {
            "mkdir" => return self.make_folders(call, state),
            "printf" => return self.printf(id, call, state),
            "mktemp" => Some(self.make_temp(call) + "\n"),
            "echo" | "pwd" if self.sink.is_none() => return Flow::success(state),
            _ if self.sink.is_none() => return Flow::either(state),
            "test" | "[" | "sleep" | "touch" | "shopt" | "umask" | "wait" => {
                return Flow::either(state);
            }
            "cat" => return self.concatenate(id, call, args, state),
            "tee" => return self.concatenate(id, call, &[], state),
            "echo" => Some(echo(args)),
            "pwd" => Some(format!("{}\n", call.cwd)),
            "dirname" | "basename" | "realpath" | "readlink" => self.path_tool(program, call),
            "which" | "command" | "type" => self.located(id, call),
            "base64" => self.decoded(args),
            _ => return self.lister(id, program, call, state),
        };
        let Some(text) = text else {
            return self.opaque(id, call, state);
        };
        let unfound = matches!(
            program,
            "which" | "command" | "type" | "realpath" | "readlink"
        )
        .then(|| state.clone());
        self.print(id, &text, Knowledge::Text, &mut state);
        match unfound {
            Some(failed) => Flow { ok: state, failed },
            None => Flow::success(state),
        }
    }

    /// Prints `files`, or else standard input.
    pub(super) fn concatenate(
        &mut self,
        id: CommandId,
        call: &Call,
        files: &[String],
        state: State,
    ) -> Flow {
        let stdin = ["-".to_owned()];
        let files = if files.is_empty() { &stdin } else { files };
        files.iter().fold(Flow::success(state), |flow, file| {
            match self.read_file(&call.cwd, file) {
                None => self.opaque(id, call, flow.merged()),
                Some(texts) => self.any_of(texts, flow.merged(), |walker, text, mut state| {
                    walker.print(id, &text, walker.knowledge_of(&text), &mut state);
                    Flow::success(state)
                }),
            }
        })
    }

    fn printf(&mut self, id: CommandId, call: &Call, mut state: State) -> Flow {
        let (options, words) = Options::leading(call.args(), "-v");
        let variable = options
            .value("-v")
            .filter(|name| name_length(name) == name.len());
        if variable.is_none() && self.sink.is_none() {
            return Flow::success(state);
        }
        let text = words
            .split_first()
            .and_then(|(format, args)| printf(format, args, &self.fuel));
        match (variable, text) {
            (Some(name), Some(text)) => state.set(name, Value::text(text)),
            (Some(name), None) => state.set(
                name,
                Value::text(self.unknown(&format!("${name}"), vec![id])),
            ),
            (None, Some(text)) => self.print(id, &text, Knowledge::Text, &mut state),
            (None, None) => return self.opaque(id, call, state),
        }
        Flow::success(state)
    }

    /// Links are not followed, here as everywhere.
    fn path_tool(&self, program: &str, call: &Call) -> Option<String> {
        let (options, operands) = Options::anywhere(call.args(), "");
        let (&named, suffix) = operands
            .split_first()
            .filter(|(named, _)| !has_holes(named))?;
        let text = match (program, suffix) {
            _ if options.has("-s -a -z --suffix --relative-to --relative-base") => return None,
            ("dirname", []) => path::dir_name(named).to_owned(),
            ("basename", [] | [_]) => {
                let name = path::base_name(named);
                name.strip_suffix(suffix.first().unwrap_or(&""))
                    .filter(|stem| !stem.is_empty())
                    .unwrap_or(name)
                    .to_owned()
            }
            ("realpath", []) => self.resolve(&call.cwd, named),
            ("readlink", []) if options.has("-f -e -m") => self.resolve(&call.cwd, named),
            _ => return None,
        };
        Some(text + "\n")
    }

    /// `$(which rm)` is `rm`, in a folder that is not known.
    fn located(&mut self, id: CommandId, call: &Call) -> Option<String> {
        let (options, [name]) = Options::leading(call.args(), "") else {
            return None;
        };
        let prints_path = options.has("-v -p -P") || self.program(call) == "which";
        prints_path.then(|| {
            format!(
                "{}/{}\n",
                self.unknown("$PATH", vec![id]),
                path::base_name(name)
            )
        })
    }

    fn decoded(&mut self, args: &[String]) -> Option<String> {
        let (options, files) = Options::anywhere(args, "");
        let [mut text] = <[String; 1]>::try_from(
            self.stdin_texts()
                .filter(|_| files.is_empty() && options.has("-d -D --decode"))?,
        )
        .ok()?;
        text.retain(|c| !c.is_ascii_whitespace());
        let text = String::from_utf8(STANDARD.decode(text).ok()?).ok()?;
        Some(self.holes.admit(&text).into_owned())
    }

    /// Makes up the name that `mktemp` would print.
    fn make_temp(&mut self, call: &Call) -> String {
        let (options, operands) = Options::anywhere(call.args(), "-p --suffix");
        let template = operands.first().copied().unwrap_or("tmp.XXXXXXXXXX");
        let name = match template.rsplit_once("XXX") {
            Some((start, end)) => format!(
                "{}{:06}{end}",
                start.trim_end_matches('X'),
                self.temp_paths.len() + 1
            ),
            None => format!("{template}.{:06}", self.temp_paths.len() + 1),
        } + options.value("--suffix").unwrap_or_default();
        let from_env = call
            .env
            .iter()
            .rfind(|(name, _)| name == "TMPDIR")
            .map(|(_, folder)| folder.as_str());
        let temp = from_env.unwrap_or(if self.frame.place == Place::Local {
            &self.temp
        } else {
            "/tmp"
        });
        let made = match options
            .value("-p --tmpdir")
            .filter(|folder| !folder.is_empty())
        {
            Some(folder) => format!("{}/{name}", folder.trim_end_matches('/')),
            None if operands.is_empty() || options.has("-t --tmpdir") => {
                format!("{}/{name}", temp.trim_end_matches('/'))
            }
            None => name,
        };
        self.temp_paths.insert(self.resolve(&call.cwd, &made));
        made
    }

    /// Where the user may write, `mkdir` leaves a folder that a later `cd` will find.
    fn make_folders(&mut self, call: &Call, state: State) -> Flow {
        let (options, folders) = Options::anywhere(call.args(), "-m --mode");
        let mut made = state.clone();
        let mut is_sure = options.has("-p --parents");
        for folder in folders {
            let folder = self.resolve(&call.cwd, folder);
            is_sure &= [&*self.project, &*self.home, &*self.temp, "/tmp"]
                .iter()
                .any(|own| path::is_within(&folder, own));
            made.set(&folder_key(&folder), Value::Unset);
        }
        if is_sure {
            Flow::success(made)
        } else {
            Flow {
                ok: made,
                failed: state,
            }
        }
    }
}

fn echo(args: &[String]) -> String {
    let is_flags = |arg: &&String| {
        arg.strip_prefix('-')
            .is_some_and(|flags| !flags.is_empty() && flags.chars().all(|c| "neE".contains(c)))
    };
    let (flags, words) = args.split_at(args.iter().take_while(is_flags).count());
    let flags = flags.concat();
    let mut text = words.join(" ");
    if flags.rfind('e') > flags.rfind('E') {
        text = unescape(&text, Dialect::Echo);
    }
    if flags.contains('n') {
        text
    } else {
        text + "\n"
    }
}

/// What `printf` prints, if its format has only plain conversions.
fn printf(format: &str, args: &[String], fuel: &Fuel) -> Option<String> {
    let mut text = String::new();
    let mut args = args.iter();
    loop {
        let unused = args.len();
        let mut rest = format;
        while let Some((before, after)) = rest.split_once('%') {
            text.push_str(&unescape(before, Dialect::C));
            let conversion = after.chars().next()?;
            let arg = if conversion == '%' {
                "%"
            } else {
                args.next().map_or("", String::as_str)
            };
            match conversion {
                's' | '%' => text.push_str(arg),
                'b' => text.push_str(&unescape(arg, Dialect::Echo)),
                'q' => text.push_str(&quote(arg)),
                'd' | 'i' if has_holes(arg) => text.push_str(arg),
                'd' | 'i' => text.push_str(
                    arg.parse::<i64>()
                        .is_ok_and(|number| number.to_string() == arg)
                        .then_some(arg)?,
                ),
                _ => return None,
            }
            rest = &after[1..];
        }
        text.push_str(&unescape(rest, Dialect::C));
        if args.len() == 0 || args.len() == unused || !fuel.spend(format.len()) {
            return Some(text);
        }
    }
}
