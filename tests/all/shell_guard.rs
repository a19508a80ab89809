//! What `shell-guard` does that its case files cannot show: other layouts of folders, changed
//! rules and huge commands.

use serde_json::json;

use crate::harness::{Ran, Scratch};

/// The reason for which the command is refused; empty if it passes.
fn refusal(scratch: &Scratch, command: &str) -> String {
    let payload = json!({
        "hook_event_name": "PreToolUse",
        "session_id": "s",
        "cwd": scratch.project,
        "tool_name": "Bash",
        "tool_input": { "command": command },
    });
    let ran = Ran::from(&mut scratch.tenter(&["hook"]), payload.to_string());
    ran.stdout + &ran.stderr
}

#[track_caller]
fn assert_rule(scratch: &Scratch, command: &str, rule: &str) {
    let refusal = refusal(scratch, command);
    assert!(refusal.contains(&format!("({rule})")), "{refusal}");
}

#[test]
fn the_project_and_the_home_are_protected_inside_a_temp_folder() {
    let scratch = Scratch::new();
    assert_rule(&scratch, "rm -rf ../proj*", "files.delete-project");
    assert_rule(&scratch, "rm -rf .git", "files.delete-repository");
    assert_rule(&scratch, "rm -rf ..", "files.delete-system");
    assert_rule(&scratch, "rm -rf ~/notes", "files.delete-outside");
    assert_eq!(refusal(&scratch, "rm -rf out $TMPDIR/x"), "");
}

#[test]
fn a_project_that_is_the_home_folder_is_not_disposable() {
    let mut scratch = Scratch::new();
    scratch.project = scratch.home.clone();
    assert_rule(&scratch, "rm -rf Documents", "files.delete-outside");
    assert_rule(&scratch, "rm -rf ./*", "files.delete-system");
    assert_eq!(refusal(&scratch, "rm -rf $TMPDIR/x"), "");
}

#[test]
fn switching_one_rule_off_hides_no_other() {
    let scratch = Scratch::new();
    scratch.configure(r#"plugin.shell-guard.rules."git.reset-hard" = "off""#);
    assert_eq!(refusal(&scratch, "git reset --hard"), "");
    assert_rule(&scratch, "git reset --hard && git clean -fd", "git.clean");
}

#[test]
fn a_huge_command_is_read_to_its_end_and_gets_a_short_answer() {
    let scratch = Scratch::new();
    let many = |line: fn(usize) -> String| (0..5_000).map(line).collect::<String>();

    let paths = many(|n| format!(" out/{n}"));
    assert_eq!(refusal(&scratch, &format!("rm -r{paths}")), "");
    assert_rule(&scratch, &format!("rm -r{paths} ."), "files.delete-project");

    let code = many(|n| format!("a{n} = f(a, '{n}')\n"));
    let script = format!("python3 <<'END'\n{code}shutil.rmtree('/etc')\nEND");
    assert_rule(&scratch, &script, "files.delete-system");

    let refusal = refusal(&scratch, &many(|n| format!("rm /srv/{n}\n")));
    assert!(refusal.contains("(files.delete-outside)") && refusal.len() < 1_000);
}

#[test]
fn no_garbled_code_or_arguments_make_it_fail() {
    const PROGRAMS: &str = "python3 -c,node -e,perl -e,ruby -e,php -r,awk,psql -c,pwsh -c,git,\
        git -c,rm -r,find,chmod,docker run -v,aws,rsync --delete,dd,redis-cli";
    const PIECES: &str = "' \" ` ''' \\ ( ) [ ] { } ${ $ # // /* / s/ qx %x % = . , ; : - -- * ~ \n \
        é 漢 f a system( rmtree( exec( .format( open( in with as DROP DELETE WHERE of= -delete C:";
    let mut random = fastrand::Rng::with_seed(1);
    let (programs, pieces): (Vec<_>, Vec<_>) =
        (PROGRAMS.split(',').collect(), PIECES.split(' ').collect());
    let mut word = move || {
        let length = random.usize(..12);
        let text: String = (0..length)
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        format!("'{}'", text.replace('\'', r"'\''"))
    };
    // The first part is always denied, so a case only fails if the plugin does.
    let commands: Vec<String> = (programs.iter().cycle().take(2_000))
        .map(|program| format!("git reset --hard; {program} {} {}", word(), word()))
        .collect();
    let scratch = Scratch::new();
    let cases = format!("[[case]]\nverdict = 'deny'\ncommands = {}", json!(commands));
    scratch.write("cases/garbled.toml", cases);
    let ran = scratch.run(&["test", "--only", "shell-guard"]);
    ran.ok().says(&["2000 passed"]);
}
