//! Tools that print a stored credential, and variables that hold one.

use tenter_sdk::shell::{Command, WordKind};

use crate::finding::{Origin, Rule};

/// A program, and the ways in which it prints a credential.
///
/// Each way lists what the arguments must hold, with `|` between choices. `!` in front means that
/// they must not hold it, and `*` at the end stands for any more text. Options may come anywhere.
#[rustfmt::skip]
const PRINTERS: &[(&str, &[&str])] = &[
    ("aws", &[
        "configure export-credentials",
        "configure get aws_secret_access_key|aws_session_token",
        "secretsmanager get-secret-value|batch-get-secret-value",
        "ssm get-parameter* --with-decryption",
        "ecr|ecr-public get-login*|get-authorization-token",
        "sts get-session-token|get-federation-token|assume-role*",
        "sso get-role-credentials", "eks get-token", "codeartifact get-authorization-token",
        "iam create-access-key", "kms decrypt", "rds generate-db-auth-token",
    ]),
    ("aws-vault", &["export"]),
    ("az", &[
        "account get-access-token", "keyvault secret show|download", "storage account keys list",
        "storage account show-connection-string", "acr credential show", "ad credential reset",
    ]),
    ("bw", &["get password|item|totp|notes", "list items", "export"]),
    ("cloudflared", &["tunnel token"]),
    ("docker-credential-desktop", &["get"]),
    ("docker-credential-osxkeychain", &["get"]),
    ("docker-credential-pass", &["get"]),
    ("docker-credential-secretservice", &["get"]),
    ("doctl", &["auth token", "kubeconfig show"]),
    ("doppler", &["secrets !set|delete|upload|--only-names", "configure get token"]),
    ("dotenv", &["list|get"]),
    ("dotenvx", &["get|keypair", "decrypt --stdout"]),
    ("fly", &["auth token"]),
    ("flyctl", &["auth token"]),
    ("gcloud", &["auth print-*", "secrets versions access", "config config-helper"]),
    ("gh", &["auth token", "auth status -t|--show-token", "config get oauth_token", "auth git-credential get"]),
    ("git", &["credential fill", "credential-* get"]),
    ("glab", &["auth status -t|--show-token", "config get token"]),
    ("gopass", &["show|cat"]),
    ("gpg", &["--export-secret-* !-o|--output*"]),
    ("gpg2", &["--export-secret-* !-o|--output*"]),
    ("heroku", &["auth:token|config|config:get|pg:credentials:url|redis:credentials"]),
    ("infisical", &["export", "secrets !set|delete"]),
    ("keyring", &["get"]),
    ("kubectl", KUBECTL),
    ("lpass", &["show|export"]),
    ("netlify", &["env:get", "env:list --plain|--json"]),
    ("nmcli", &["--show-secrets|show-password"]),
    ("oc", KUBECTL),
    ("op", &["read", "item get --reveal|--fields*|--field*|--otp|json|--format=json", "document get"]),
    ("pass", &["show|grep"]),
    ("pulumi", &["--show-secrets"]),
    ("rails", &["credentials:show"]),
    ("rclone", &["config show|dump"]),
    ("ansible-vault", &["view"]),
    ("secret-tool", &["lookup|search"]),
    ("security", &["find-* -w|-g|-gw|-wa|-ws|-ga|-gs", "dump-keychain", "export"]),
    ("sops", &["-d|--decrypt|decrypt !-i|--in-place|--output*"]),
    ("terraform", &["state pull"]),
    ("tofu", &["state pull"]),
    ("vault", VAULT),
    ("bao", VAULT),
    ("wg", &["showconf", "show private-key|dump"]),
];

const KUBECTL: &[&str] = &[
    "get secret|secrets|secret/*|secrets/* yaml|json|jsonpath*|go-template*|--template*",
    "config view --raw|--flatten",
    "create token",
    "whoami -t|--show-token",
    "view-secret",
];

const VAULT: &[&str] = &["kv get !metadata", "read !sys/*", "print token"];

/// How the name of a variable that holds a secret ends.
#[rustfmt::skip]
const SECRET_VARIABLES: &[&str] = &[
    "SECRET", "_TOKEN", "PASSWORD", "PASSWD", "API_KEY", "APIKEY", "ACCESS_KEY", "SECRET_KEY", "PRIVATE_KEY",
];

/// The credential that a command prints.
pub(crate) fn printed(command: &Command) -> Option<Origin> {
    let words = command.args();
    let variable =
        |name: &str| is_secret_variable(name).then(|| Origin::new(name, None, Rule::Variable));
    match command.program.as_str() {
        "printenv" => words.iter().find_map(|word| variable(&word.text)),
        "echo" | "printf" => words
            .iter()
            .filter(|word| word.kind == WordKind::Unknown && word.fed_by.is_empty())
            .flat_map(|word| word.text.split('$').skip(1))
            .find_map(|reference| variable(shown_variable(reference)?)),
        _ if let Some(script) = command.script() => {
            printed_variables(script.code).find_map(variable)
        }
        program => {
            let (_, ways) = PRINTERS.iter().find(|row| row.0 == program)?;
            let prints = ways.iter().any(|way| fits(command, way)) && !fits(command, "--help|help");
            prints.then(|| Origin::new(&command.source, None, Rule::Print))
        }
    }
}

/// The environment variables that a script prints whole.
fn printed_variables(code: &str) -> impl Iterator<Item = &str> {
    let reads = [
        "os.environ[",
        "os.environ.get(",
        "os.getenv(",
        "process.env.",
    ];
    let printed = ["print(", "console.log("]
        .into_iter()
        .flat_map(move |print| code.split(print).skip(1));
    // `node -p` prints its code's value.
    printed.chain([code]).filter_map(move |value| {
        let name = reads
            .iter()
            .find_map(|read| value.strip_prefix(read))?
            .trim_start_matches(['"', '\'']);
        let after = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let end = after.trim_start_matches(['"', '\'', ']', ')']);
        (end.is_empty() || end.starts_with([';', '\n']))
            .then_some(&name[..name.len() - after.len()])
    })
}

fn is_secret_variable(name: &str) -> bool {
    SECRET_VARIABLES.iter().any(|ending| name.ends_with(ending))
}

/// The variable whose whole value the text after a `$` gives. `${NAME:+set}` and `${#NAME}` do not.
fn shown_variable(reference: &str) -> Option<&str> {
    let braced = reference.strip_prefix('{');
    let text = braced.unwrap_or(reference);
    let after = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let is_whole = braced.is_none() || after.starts_with(['}', '-']) || after.starts_with(":-");
    is_whole.then_some(&text[..text.len() - after.len()])
}

fn fits(command: &Command, way: &str) -> bool {
    let is_given = |choice: &str| {
        command.args().iter().any(|word| {
            // `-oyaml`, `-o=yaml` and `--output=yaml` all say `yaml`.
            let format = ["--output=", "-o=", "-o"]
                .iter()
                .find_map(|option| word.text.strip_prefix(option));
            [Some(word.text.as_str()), format]
                .into_iter()
                .flatten()
                .any(|text| match choice.strip_suffix('*') {
                    Some(start) => text.starts_with(start),
                    None => text == choice,
                })
        })
    };
    way.split_ascii_whitespace()
        .all(|need| match need.strip_prefix('!') {
            Some(choices) => !choices.split('|').any(is_given),
            None => need.split('|').any(is_given),
        })
}
