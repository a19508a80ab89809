//! Tenter's entries in an agent's settings: what they are, and putting them in and taking them out.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::{Map, Value, json};
use tenter_dialects::wiring::{HOOK_PROGRAM, command_words, is_own_entry};
use tenter_runtime::policy::{Hook, text};

use super::{Scope, Target};

const PROGRAM: &str = "tenter";
const SERVER: &str = "tenter";

/// The programs that the entries name.
pub struct Programs {
    tenter: String,
    /// The slim program, if it is to be had.
    hook: Option<String>,
}

impl Programs {
    /// A project's settings are shared, so they name whichever `tenter` is on each person's PATH.
    pub fn for_scope(scope: Scope) -> anyhow::Result<Programs> {
        if scope == Scope::Project {
            return Ok(Programs {
                tenter: PROGRAM.to_owned(),
                hook: None,
            });
        }
        let running = env::current_exe()?.canonicalize()?;
        // A package manager's link outlives an upgrade, and the file that it points to does not.
        let linked =
            on_path(PROGRAM).filter(|link| link.canonicalize().is_ok_and(|file| file == running));
        let tenter = match linked {
            Some(link) => link,
            // There a canonical path starts with `\\?\`, which not every shell can run.
            None if cfg!(windows) => env::current_exe()?,
            None => running,
        };
        ensure!(
            tenter.file_stem().is_some_and(|name| name == PROGRAM),
            "{} must be named {PROGRAM}, so that its entries can be told from others; rename it",
            tenter.display()
        );
        let hook = tenter.with_file_name(executable(HOOK_PROGRAM));
        let word = |path: &Path| {
            path.to_str()
                .map(str::to_owned)
                .context("Tenter's path is not UTF-8; move it")
        };
        Ok(Programs {
            hook: hook.is_file().then(|| word(&hook)).transpose()?,
            tenter: word(&tenter)?,
        })
    }

    /// The hook's command line for `event`, which ends with `flags`.
    pub fn command(&self, target: Target, (event, hook): (&str, Hook), flags: &str) -> String {
        let mut words = match &self.hook {
            Some(program) => vec![program.as_str()],
            None => vec![&self.tenter, "hook"],
        };
        // Cursor and Copilot run Claude Code's hooks too, so there the payload must decide.
        if target != Target::ClaudeCode && !flags.contains(" --agent") {
            words.extend(["--agent", target.agent().name()]);
        }
        // Even with no payload to go by, a stop must not be blocked.
        if is_stop(hook) && !flags.contains(" --event") {
            words.extend(["--event", event]);
        }
        shell_line(words) + flags
    }
}

/// The first program of this name on the PATH.
pub fn on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(executable(name)))
        .find(|file| file.is_absolute() && file.is_file())
}

fn executable(name: &str) -> String {
    [name, env::consts::EXE_SUFFIX].concat()
}

/// The events that Tenter is wired to, by the agent's names. The one before a tool comes first.
pub fn events(target: Target) -> &'static [(&'static str, Hook)] {
    const CLAUDE: &[(&str, Hook)] = &[
        ("PreToolUse", Hook::PreToolUse),
        ("PostToolUse", Hook::PostToolUse),
        ("UserPromptSubmit", Hook::PromptSubmit),
        ("Stop", Hook::Stop),
        ("SubagentStop", Hook::SubagentStop),
        ("SessionStart", Hook::SessionStart),
        ("SessionEnd", Hook::SessionEnd),
        ("PostToolUseFailure", Hook::PostToolUse),
    ];
    match target {
        Target::ClaudeCode => CLAUDE,
        Target::Codex => &CLAUDE[..CLAUDE.len() - 1],
        Target::Gemini => &[
            ("BeforeTool", Hook::PreToolUse),
            ("AfterTool", Hook::PostToolUse),
            ("BeforeAgent", Hook::PromptSubmit),
            ("AfterAgent", Hook::Stop),
            ("SessionStart", Hook::SessionStart),
            ("SessionEnd", Hook::SessionEnd),
        ],
    }
}

/// Whether the agent is told to block this hook's event when the hook cannot run.
pub fn fails_closed(target: Target, hook: Hook) -> bool {
    target != Target::Gemini
        && matches!(
            hook,
            Hook::PreToolUse | Hook::PostToolUse | Hook::PromptSubmit
        )
}

/// How many of the agent's units of time make a second.
pub fn ticks_in_a_second(target: Target) -> u64 {
    if target == Target::Gemini { 1000 } else { 1 }
}

/// Whether a group of hooks fires for every tool.
pub fn matches_all(group: &Value) -> bool {
    matches!(group["matcher"].as_str(), None | Some("" | "*" | ".*"))
}

fn is_stop(hook: Hook) -> bool {
    matches!(hook, Hook::Stop | Hook::SubagentStop)
}

/// Wires each event to Tenter. An entry that is there already is brought up to date where it
/// stands, since Codex knows a trusted hook by its position.
pub fn add_hooks(
    settings: &mut Map<String, Value>,
    target: Target,
    programs: &Programs,
) -> anyhow::Result<()> {
    let hooks = table(settings, "hooks")?;
    for &(event, hook) in events(target) {
        let groups = hooks.entry(event).or_insert(json!([])).as_array_mut();
        let groups = groups.with_context(|| format!("`hooks.{event}` is not a list"))?;
        let old = groups
            .iter()
            .flat_map(handlers)
            .find(|handler| is_own_entry(handler));
        let handler = match old {
            // Somebody chose `tenter serve`.
            Some(old) if old.get("url").is_some() => old.clone(),
            old => {
                let command = programs.command(
                    target,
                    (event, hook),
                    &old.map(chosen_flags).unwrap_or_default(),
                );
                handler(target, hook, command)
            }
        };
        let mut unplaced = Some(handler);
        replace_own(groups, |group_matches_all| {
            unplaced.take_if(|_| group_matches_all)
        });
        groups.extend(unplaced.map(|handler| json!({ "hooks": [handler] })));
    }
    Ok(())
}

/// Takes Tenter's hooks out, and whatever held nothing else.
pub fn remove_hooks(settings: &mut Map<String, Value>) {
    prune(settings, "hooks", |groups| {
        groups.as_array_mut().is_some_and(|groups| {
            let had_any = !groups.is_empty();
            replace_own(groups, |_| None);
            had_any && groups.is_empty()
        })
    });
}

/// Registers `tenter mcp`. An entry that is there already keeps all but its program.
pub fn add_server(
    settings: &mut Map<String, Value>,
    target: Target,
    programs: &Programs,
) -> anyhow::Result<()> {
    let servers = table(settings, target.servers_key())?;
    if let Some(server) = servers.values_mut().find(|server| is_own_entry(server)) {
        if server.get("args").is_some() {
            server["command"] = programs.tenter.as_str().into();
        }
        return Ok(());
    }
    ensure!(
        !servers.contains_key(SERVER),
        "another MCP server is named {SERVER}; rename it"
    );
    let mut server = json!({ "command": programs.tenter, "args": ["mcp"] });
    if target == Target::Codex {
        // Codex gives a server only the variables that are listed.
        server["env_vars"] = json!(["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"]);
    }
    servers.insert(SERVER.to_owned(), server);
    Ok(())
}

pub fn remove_server(settings: &mut Map<String, Value>, target: Target) {
    prune(settings, target.servers_key(), |server| {
        is_own_entry(server)
    });
}

/// The handlers of one group.
pub fn handlers(group: &Value) -> &[Value] {
    group["hooks"].as_array().map_or(&[], Vec::as_slice)
}

fn handler(target: Target, hook: Hook, command: String) -> Value {
    let mut handler = json!({ "type": "command", "command": command });
    // Both are longer than Tenter's own deadlines. Agents give a session's end a moment, whatever is asked.
    if hook != Hook::SessionEnd {
        let seconds = if is_stop(hook) { 600 } else { 60 };
        handler["timeout"] = (seconds * ticks_in_a_second(target)).into();
    }
    if fails_closed(target, hook) {
        handler["onFailure"] = "block".into();
    }
    handler
}

/// The end of a command line from the first flag that somebody added by hand, such as `--plugins`.
/// It stays text, so that a `~` or a variable in it is still expanded.
fn chosen_flags(handler: &Value) -> String {
    let line = match command_words(handler).filter(|_| handler.get("args").is_some()) {
        Some(words) => shell_line(words.iter().map(String::as_str)),
        None => handler["command"].as_str().unwrap_or_default().to_owned(),
    };
    let start = [" --plugin", " --deadline"]
        .iter()
        .filter_map(|flag| line.find(flag))
        .min();
    start.map_or("", |start| &line[start..]).to_owned()
}

fn shell_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words
        .into_iter()
        .map(text::shell_word)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Puts what `replacement` gives in place of each of Tenter's handlers. It is told whether the
/// handler's group matches every tool. A group that this empties goes too.
fn replace_own(groups: &mut Vec<Value>, mut replacement: impl FnMut(bool) -> Option<Value>) {
    groups.retain_mut(|group| {
        if !handlers(group).iter().any(is_own_entry) {
            return true;
        }
        let replace = |handler: &Value| {
            if is_own_entry(handler) {
                replacement(matches_all(group))
            } else {
                Some(handler.clone())
            }
        };
        group["hooks"] = handlers(group).iter().filter_map(replace).collect();
        !handlers(group).is_empty()
    });
}

fn table<'a>(
    settings: &'a mut Map<String, Value>,
    key: &str,
) -> anyhow::Result<&'a mut Map<String, Value>> {
    let table = settings.entry(key).or_insert(json!({})).as_object_mut();
    table.with_context(|| format!("`{key}` is not an object"))
}

/// Removes what `is_spent` picks from the table under `key`, and the table if that empties it.
fn prune(
    settings: &mut Map<String, Value>,
    key: &str,
    mut is_spent: impl FnMut(&mut Value) -> bool,
) {
    if let Some(Value::Object(table)) = settings.get_mut(key)
        && !table.is_empty()
    {
        table.retain(|_, value| !is_spent(value));
        if table.is_empty() {
            settings.shift_remove(key);
        }
    }
}
