//! Bad plugin files and bad configurations: each is named with its cause and its mend.

use std::fs;

use crate::harness::{Ran, Scratch, guest, patch, plugin, puppet};

fn no_sudo() -> Vec<u8> {
    plugin("no-sudo-rust")
}

#[track_caller]
fn denied(scratch: &Scratch, command: &str) -> Ran {
    let ran = scratch.run(&["check", command]);
    ran.says(&["verdict: deny"]);
    ran
}

#[test]
fn a_file_that_never_loaded_denies_calls_until_it_is_disabled() {
    let empty_component = b"\0asm\x0d\0\x01\0".to_vec();
    for (wasm, cause) in [
        (
            no_sudo()[..5000].to_vec(),
            "it is truncated; copy or build it again",
        ),
        (Vec::new(), "it is empty"),
        (
            b"\0asm\x01\0\0\0".to_vec(),
            "it is a core module, not a component; build it",
        ),
        (b"version https://git-lfs".to_vec(), "it is not WebAssembly"),
        (empty_component, "does not export the `describe` interface"),
        (
            patch(no_sudo(), "@0.1.0", "@0.7.0"),
            "built for tenter:plugin@0.7.0, and this Tenter has tenter:plugin@0.1.0",
        ),
        (
            patch(no_sudo(), "tenter:plugin/shell", "tenter:plugin/smell"),
            "tenter:plugin/smell",
        ),
        (
            patch(
                no_sudo(),
                "tenter:plugin/pre-tool-use",
                "tenter:plugin/pre-tool-fun",
            ),
            "needs the `pre-tool-use` interface",
        ),
        (patch(no_sudo(), "no-sudo", "No Sudo"), "lower-case letters"),
    ] {
        let scratch = Scratch::new();
        let file = scratch.install("my guard", wasm);
        denied(&scratch, "ls").says(&[
            file.to_str().unwrap(),
            cause,
            "tenter plugin disable 'my guard'",
        ]);
        scratch.configure("plugin.'my guard'.enabled = false");
        assert_eq!(scratch.run(&["check", "ls"]).ok().stderr, "");
    }
}

#[test]
fn a_bad_replacement_leaves_the_last_good_build_serving_in_one_shot_mode() {
    let scratch = Scratch::new();
    let file = scratch.install("guard", no_sudo());
    denied(&scratch, "sudo ls");

    fs::write(&file, &no_sudo()[..5000]).unwrap();
    denied(&scratch, "sudo ls").says(&[
        "was rejected: it is truncated",
        "last good build goes on serving",
        "sudo: ",
    ]);
    scratch.run(&["check", "ls"]).ok();

    // Today's terms apply to it, and it does not outlive its file.
    scratch.configure("plugin.no-sudo.rules.sudo = 'ask'");
    assert_eq!(scratch.check(&["sudo ls"])["verdict"], "ask");
    scratch.configure("");
    fs::remove_file(&file).unwrap();
    scratch.run(&["check", "sudo ls"]).ok();
}

#[test]
fn a_replacement_that_refuses_todays_settings_leaves_the_last_good_build_serving() {
    let scratch = Scratch::new();
    scratch.install("p", puppet(1));
    scratch.configure("plugin.puppet-001.settings.pre = [['x', 'ask', 'the old build']]");
    assert_eq!(scratch.check(&["x"])["verdict"], "ask");

    scratch.install(
        "p",
        patch(puppet(1), r#""type": "array""#, r#""type": "null" "#),
    );
    scratch
        .run(&["check", "x"])
        .says(&["does not start with today's settings", "verdict: ask"]);
    scratch.configure("");
    assert!(
        !scratch
            .run(&["check", "x"])
            .ok()
            .stderr
            .contains("rejected")
    );
}

#[test]
fn two_plugins_of_one_name_both_guard_and_only_the_rightful_one_has_its_grants() {
    let scratch = Scratch::new();
    let owner = scratch.install("puppet-001", puppet(1));
    let impostor = scratch.install("a-stranger", patch(puppet(1), "build 000", "build 666"));
    scratch.configure(
        "[plugin.puppet-001]\ngrants.verdicts = ['allow']\nsettings.pre = [['', 'allow', 'so']]",
    );
    let ran = scratch.run(&["check", "--json", "ls"]);
    ran.says(&[
        impostor.to_str().unwrap(),
        owner.to_str().unwrap(),
        "Remove or rename one",
    ]);
    let report = ran.json();
    let puppets = report["plugins"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|plugin| plugin["name"] == "puppet-001");
    assert_eq!(
        puppets
            .map(|plugin| plugin["verdict"].as_str().unwrap())
            .collect::<Vec<_>>(),
        ["pass", "allow"]
    );
}

#[test]
fn of_two_tools_with_one_name_the_later_is_not_offered() {
    let scratch = Scratch::new();
    scratch.install("a", puppet(1));
    let later = scratch.install("b", patch(puppet(2), "echo_002", "echo_001"));
    scratch.run(&["check", "ls"]).ok().says(&[
        later.to_str().unwrap(),
        "its tool echo_001 is not offered, since puppet-001 has one",
    ]);
}

#[test]
fn a_broken_configuration_denies_calls_and_names_the_line() {
    let scratch = Scratch::new();
    scratch.install("a", puppet(1));
    for (config, cause) in [
        (
            "\n[plugin.shell-guard]\nenabeld = false",
            "line 3: unknown field `enabeld`, expected one of `enabled`",
        ),
        ("[plugins.shell-guard]", "line 1: unknown field `plugins`"),
        ("plugin.a.mode = 'watch'", "expected `observe` or `enforce`"),
        ("plugin.a.limits.timeout-ms = 0", "nonzero"),
        ("[plugin.a", "line 1"),
        (
            "plugin.puppet-001.settings.pre = 1",
            "at /pre, 1 is not of type \"array\"",
        ),
        (
            "plugin.shell-guard.settings.colour = 1",
            "[plugin.shell-guard.settings]",
        ),
    ] {
        scratch.configure(config);
        denied(&scratch, "ls").says(&[scratch.user.join("tenter.toml").to_str().unwrap(), cause]);
    }
}

#[test]
fn a_mistyped_plugin_or_rule_name_is_pointed_out() {
    let scratch = Scratch::new();
    scratch.configure(
        "plugin.shel-guard.mode = 'observe'\nplugin.shell-guard.rules.'git.reset' = 'off'",
    );
    scratch.run(&["check", "ls"]).ok().says(&[
        "no plugin is called shel-guard",
        "shell-guard has no rule git.reset;",
    ]);
}

#[test]
fn files_as_people_save_them_work_and_editors_litter_is_ignored() {
    let scratch = Scratch::new();
    scratch.install("règle de l'équipe (1)", no_sudo());
    for litter in [
        ".guard.wasm.swp",
        "._guard.wasm",
        ".#guard.wasm",
        "guard.wasm~",
        "guard.wasm.part",
        "4913",
    ] {
        scratch.write(scratch.user.join("plugins").join(litter), "litter");
    }
    scratch.configure("\u{feff}[plugin.no-sudo.rules]\r\nsudo = \"ask\"\r\n");
    let ran = scratch.run(&["check", "--json", "sudo ls"]);
    assert_eq!(
        (ran.json()["verdict"].as_str(), ran.stderr.as_str()),
        (Some("ask"), "")
    );
}

#[test]
fn a_mistyped_plugins_folder_is_an_error() {
    let ran = Scratch::new().run(&["check", "--plugins", "plugnis", "ls"]);
    assert_eq!(ran.says(&["cannot read the plugins in", "plugnis"]).code, 1);
}

#[cfg(unix)]
#[test]
fn a_fifo_in_a_plugins_place_is_refused_without_waiting() {
    let scratch = Scratch::new();
    scratch.fifo(".tenter/plugins/pipe.wasm");
    denied(&scratch, "ls").says(&["pipe.wasm", "not an ordinary file"]);
}

#[cfg(unix)]
#[test]
fn compiled_code_is_read_only_from_a_private_folder_outside_the_project() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::cold();
    let inside = Ran::from(
        scratch
            .tenter(&["check", "ls"])
            .env("XDG_CACHE_HOME", scratch.project.join(".cache")),
        "",
    );
    assert_eq!(inside.says(&["is inside the project"]).code, 1);

    scratch.run(&["check", "ls"]).ok();
    let cache = scratch.cache.join("tenter");
    assert_eq!(
        cache.metadata().unwrap().permissions().mode() & 0o777,
        0o700
    );
    fs::set_permissions(&cache, fs::Permissions::from_mode(0o777)).unwrap();
    assert_eq!(
        scratch
            .run(&["check", "ls"])
            .says(&["is open to other users"])
            .code,
        1
    );
}

#[test]
fn a_lean_guard_imports_no_wasi_and_still_shows_what_it_prints() {
    let (scratch, lean) = (Scratch::new(), guest("lean"));
    assert_eq!(memchr::memmem::find(&lean, b"wasi:"), None);
    scratch.install("lean", lean);
    scratch.run(&["check", "ls"]).ok().says(&["judging ls"]);
    denied(&scratch, "panic").says(&["panicked at", "as it was told"]);
}

#[test]
fn a_lean_guard_that_wants_what_it_left_out_is_refused() {
    let scratch = Scratch::new();
    scratch.install("overreaching", guest("overreaching"));
    denied(&scratch, "ls").says(&["use `plugin!`"]);
}

#[test]
fn the_default_guards_are_lean() {
    for name in ["redact", "shell-guard", "secret-guard", "self-guard"] {
        let mut bundled = tenter_bundled::BUNDLE.plugins.iter();
        let wasm = bundled.find(|plugin| plugin.name == name).unwrap().wasm;
        assert_eq!(memchr::memmem::find(wasm, b"wasi:"), None, "{name}");
    }
}
