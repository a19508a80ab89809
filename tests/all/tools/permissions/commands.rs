use super::*;

#[test]
fn only_commands_that_are_known_to_read_inside_run_unasked() {
    Court::new().check_commands(
        Mode::Default,
        [""; 3],
        &[
            (
                'Y',
                &[
                    "ls -la",
                    "pwd",
                    "echo /etc",
                    "head -n 3 f | tail -1 | wc -l",
                    "grep -rn x sub",
                    "find . -name '*.rs'",
                    "sort f && diff f sub/f",
                    "stat f; du -sh sub",
                    "which ls",
                    "date +%F",
                    "whoami",
                    "uname -a",
                    "sleep 1",
                    "true",
                    "cd sub && ls",
                    "sed -n 1,5p f",
                    "git status",
                    "git log --oneline -5",
                    "git diff",
                    "git branch",
                    "python3 --version",
                    "cat sub/f* 2>/dev/null",
                    "LC_ALL=C sort f",
                    "timeout 5 ls",
                    "printf '%s\\n' a",
                    "grep /api/users f",
                    "grep '[[:alpha:]]' f",
                ],
            ),
            (
                '?',
                &[
                    "find . -delete",
                    "find . -exec cat {} +",
                    "sort -o f f",
                    "sort -ro f f",
                    "sort --out=f f",
                    "sed -i s/a/b/ f",
                    "sed -n 'w out' f",
                    "sed -n '1e ls' f",
                    "git branch new",
                    "git diff --output=f",
                    "git -c core.pager=x log",
                    "awk 1 f",
                    "env",
                    "printenv",
                    "echo x > f",
                    "echo $VAR",
                    "echo $(ls)",
                    "for f in a; do echo a; done",
                    "FOO=1 ls",
                    "PATH=.; ls",
                    "./ls",
                    "uniq f sub/f",
                    "cat < ../outside/f",
                    "cat exit/f",
                    "cat e*/f",
                    "grep -f../outside/f f",
                    "cd .. && ls",
                    "ls() { make; }; ls",
                    "rg --pre make x",
                    "[\\\n[ 'a[$(make)]' -eq 1 ]]",
                    "printf %n PATH; ls",
                    "true {PATH}>/dev/null; ls",
                    "cd sub/../x",
                    "[[ 'a[$(make)]' -eq 1 ]]",
                    "cat /proc/self/cwd/f",
                    "echo 'open",
                ],
            ),
        ],
    );
}

#[test]
fn accept_edits_adds_plain_file_commands_inside() {
    Court::new().check_commands(
        Mode::AcceptEdits,
        [""; 3],
        &[
            (
                'Y',
                &[
                    "mkdir -p a/b",
                    "touch a",
                    "cp f g",
                    "cp f sub",
                    "rm -rf sub",
                    "rmdir x",
                    "sed -i s/a/b/ f",
                    "echo x > f",
                ],
            ),
            (
                '?',
                &[
                    "tee f",
                    "chmod +x f",
                    "ln -s f g",
                    "mv f g",
                    "rm -rf .",
                    "rm -rf .git",
                    "touch ../a",
                    "cp f exit",
                    "cp exit/f g",
                    "cp -t .. f",
                    "cp -r sub new && echo x > new/alias",
                    "rm $X",
                    "echo x > exit/f",
                    "sed -i 's/a/b/w ../a' f",
                ],
            ),
        ],
    );
}

#[test]
fn an_allow_rule_must_cover_every_part() {
    let allow = "Bash(git add *),Bash(git push:*),Bash(mkdir a1),Bash(cp * *.bak),Bash(touch *),Bash(find *)";
    Court::new().check_commands(
        Mode::Default,
        [allow, "", ""],
        &[
            (
                'Y',
                &[
                    "git add",
                    "git add f",
                    "git push",
                    "git push origin",
                    "mkdir a1",
                    "cp f f.bak",
                    "git add f && ls | wc -l",
                    "timeout 5 git add f",
                    "LANG=C git add f 2>&1",
                    "touch a",
                ],
            ),
            (
                '?',
                &[
                    "git addx",
                    "mkdir a1 a2",
                    "cp f g",
                    "git add f; make",
                    "FOO=1 git add f",
                    "env git add f",
                    "git add $(ls)",
                    "git add f > log",
                    "touch ../a",
                    "touch $X",
                    "sudo git add f",
                    "git add ${X@P}",
                    "for PATH in .; do git add f; done",
                    "./git add f",
                    "find . -exec make \\;",
                ],
            ),
        ],
    );
    Court::new().check_commands(
        Mode::Default,
        ["Bash", "", ""],
        &[('Y', &["touch ../a", "make $(ls) > log"])],
    );
}

#[test]
fn a_deny_rule_catches_any_part_and_what_cannot_be_told_is_asked() {
    Court::new().check_commands(
        Mode::BypassPermissions,
        ["", "", "Bash(rm *),Bash(git push:*)"],
        &[
            (
                'N',
                &[
                    "ls && rm f",
                    "ls; rm f",
                    "ls | rm f",
                    "ls\nrm f",
                    "(rm f)",
                    "echo $(rm f)",
                    "echo `rm f`",
                    "for f in a; do rm $f; done",
                    "FOO=1 rm f",
                    "timeout 5 rm f",
                    "nice rm f",
                    "nohup rm f",
                    "time rm f",
                    "env rm f",
                    "command rm f",
                    "ls | xargs rm",
                    "/bin/rm f",
                    "\\rm f",
                    "\"rm\" f",
                    "X=rm; $X f",
                    "bash -c \"rm f\"",
                    "eval \"rm f\"",
                    "git -C . push",
                    "git --no-pager push",
                ],
            ),
            ('?', &["$CMD f", "eval \"$CODE\"", "git $VERB"]),
            (
                'Y',
                &[
                    "echo rm f",
                    "rmdir x",
                    "git commit -m push",
                    "git add $FILE",
                    "echo $X",
                ],
            ),
        ],
    );
}

#[test]
fn a_read_deny_also_holds_for_links_writes_and_commands() {
    let court = Court::new();
    let rules = ["", "", "Read(*.key)"];
    for call in ["Read sub/alias", "Write vault.key", "Read ../outside/a.key"] {
        assert_eq!(
            court.decide(Mode::BypassPermissions, rules, HookVerdict::Pass, call),
            'N',
            "{call}"
        );
    }
    court.check_commands(
        Mode::Default,
        rules,
        &[
            (
                'N',
                &[
                    "cat vault.key",
                    "cat v*",
                    "wc < sub/alias",
                    "python3 x.py vault.key",
                ],
            ),
            ('?', &["grep -r x ."]),
            ('Y', &["grep x f", "ls", "echo vault.key"]),
        ],
    );
}
