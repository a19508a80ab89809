//! The examples at the end of each command's help.

use std::fmt::Write;

/// Ends the help of `command`, and of every command under it, with its examples.
pub fn attach(command: clap::Command) -> clap::Command {
    let mut help = match command.get_after_help() {
        Some(notes) => format!("{notes}\n\n"),
        None => String::new(),
    };
    let heading = command.get_styles().get_header();
    let examples = of(command.get_name());
    let _ = write!(help, "{heading}Examples:{heading:#}{examples}");
    command.after_help(help).mut_subcommands(attach)
}

/// Each line is one that a shell can run.
fn of(command: &str) -> &'static str {
    match command {
        "tenter" => {
            r#"
  tenter install claude-code         # guard the agent that you have
  tenter check 'git reset --hard'    # ask the guards, and run nothing
  tenter new my-guard --lang rust    # write a guard of your own
  tenter                             # talk to Tenter's own agent
  tenter -p "Fix the failing test" --allowedTools "Edit,Bash(cargo test *)"
  git diff | tenter -p "Review this" --output-format json"#
        }
        "check" => {
            r#"
  tenter check 'git reset --hard'
  tenter check --tool Read '{"file_path": ".env"}'
  tenter check --tool Bash '{"command": "env"}' --output 'TOKEN=...'
  tenter check --plugin my-guard.wasm 'sudo make install'"#
        }
        "hook" => {
            "
  tenter hook < event.json
  tenter hook --agent codex --plugins policy/plugins < event.json"
        }
        "install" => {
            "
  tenter install claude-code
  tenter install codex --dry-run          # show the change, and make none
  tenter install gemini --project         # for everyone who works on this project
  tenter install claude-code --managed    # for an administrator to deploy"
        }
        "uninstall" => {
            "
  tenter uninstall claude-code
  tenter uninstall gemini --project"
        }
        "doctor" => {
            "
  tenter doctor
  tenter doctor codex --json"
        }
        "mcp" => {
            "
  tenter mcp                             # as an MCP client starts it
  tenter mcp --plugins inventory.wasm    # with one more plugin's tools"
        }
        "serve" => {
            "
  tenter serve
  tenter serve --port 0 --token-file token    # on any free port"
        }
        "plugin" => {
            "
  tenter plugin list
  tenter plugin add my-guard.wasm --observe    # only log its verdicts, for now
  tenter plugin enable my-guard"
        }
        "list" => {
            "
  tenter plugin list
  tenter plugin list --json"
        }
        "inspect" => {
            "
  tenter plugin inspect shell-guard      # its rules and settings
  tenter plugin inspect my-guard.wasm    # what it wants, before you add it"
        }
        "add" => {
            r#"
  tenter plugin add my-guard.wasm
  tenter plugin add my-guard.wasm --project --observe
  tenter plugin add https://example.com/my-guard.wasm --sha256 "$digest""#
        }
        "remove" => {
            "
  tenter plugin remove my-guard
  tenter plugin remove my-guard --project --yes"
        }
        "enable" => {
            "
  tenter plugin enable my-guard
  tenter plugin enable shell-guard --system    # so that no user can switch it off"
        }
        "disable" => {
            "
  tenter plugin disable my-guard
  tenter plugin disable redact --project"
        }
        "observe" => {
            "
  tenter plugin observe my-guard
  tenter log --observed    # what it would have stopped"
        }
        "grant" => {
            "
  tenter plugin grant inventory    # all that it wants
  tenter plugin grant inventory --read '{project}/data' --http api.example.com"
        }
        "revoke" => {
            "
  tenter plugin revoke inventory    # all that it has
  tenter plugin revoke inventory --http api.example.com"
        }
        "log" => {
            "
  tenter log --verdict deny,ask --since 1d
  tenter log --follow --project .
  tenter log --summary --observed
  tenter log --summary fleet/*/*.jsonl"
        }
        "allow" => {
            r#"
  tenter log --verdict deny,ask --last 1    # shows the id
  tenter allow "$id""#
        }
        "trust" => {
            r#"
  tenter trust                       # review what is new, and answer
  tenter trust --show                # only review, and print the digest
  tenter trust --digest "$digest"    # in CI: trust the files if they are the reviewed ones"#
        }
        "new" => {
            "
  tenter new my-guard --lang python
  tenter new word-count --lang ts --kind tool"
        }
        "build" => {
            "
  tenter build                      # build it, and run its cases
  tenter build --install --watch    # and make each save live"
        }
        "test" => {
            "
  tenter test                                   # ./cases against the plugin whose project this is, or all
  tenter test cases --plugin my-guard.wasm      # one plugin, granted what it wants
  tenter test cases --plugins policy/plugins    # the bundled guards and a folder, and nothing else
  tenter test cases --only shell-guard --filter git"
        }
        "replay" => {
            "
  tenter replay ~/.claude/projects --since 30d --html report.html
  tenter replay history/ --plugins main/plugins --against branch/plugins
  tenter replay --save-cases cases/from-log.toml"
        }
        "completions" => {
            "
  tenter completions bash > ~/.local/share/bash-completion/completions/tenter
  tenter completions zsh > ~/.zfunc/_tenter    # a folder in your $fpath
  tenter completions fish > ~/.config/fish/completions/tenter.fish"
        }
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use crate::command_line::definition;

    fn check(command: &clap::Command) {
        let (name, examples) = (command.get_name(), super::of(command.get_name()));
        assert!(examples.contains(name), "no example shows {name}");
        for line in examples.lines().skip(1) {
            let words = shlex::split(line).unwrap().into_iter();
            let words = words
                .skip_while(|word| word != "tenter")
                .take_while(|word| !matches!(word.as_str(), "<" | ">"));
            match definition().try_get_matches_from(words) {
                // A mistyped subcommand would parse, as a prompt.
                Ok(matches) => assert!(
                    !matches.contains_id("prompt") || matches.get_flag("print"),
                    "{line}"
                ),
                Err(error) => panic!("{line}\n{error}"),
            }
        }
        let visible = command.get_subcommands().filter(|it| !it.is_hide_set());
        visible.for_each(check);
    }

    #[test]
    fn every_command_has_examples_and_each_parses() {
        check(&definition());
    }
}
