//! The files that by custom hold credentials.

use crate::parts::{fits_any, fold, folders, name, trim};
use crate::sieve::Sieve;

/// A kind of credential file.
#[derive(Debug)]
pub struct Secret {
    /// What such a file holds, as a phrase for a message.
    pub holds: &'static str,
    /// Whether projects commit a file of the same name with plain settings in it, as with `.npmrc`.
    pub plain_in_projects: bool,
    files: &'static [&'static str],
    /// Folders in which every file is secret, but for the [`HARMLESS`] ones.
    vaults: &'static [&'static str],
    /// Folders that hold little besides some of the `files`.
    homes: &'static [&'static str],
}

impl Secret {
    /// Whether it is a list of `NAME=VALUE` lines.
    pub fn is_environment(&self) -> bool {
        self.holds == ENVIRONMENT
    }
}

const ENVIRONMENT: &str = "secret environment variables";

const NONE: Secret = Secret {
    holds: "",
    plain_in_projects: false,
    files: &[],
    vaults: &[],
    homes: &[],
};

#[rustfmt::skip]
const SECRETS: &[Secret] = &[
    Secret {
        holds: ENVIRONMENT,
        files: &[
            ".env", ".env.*", ".env-*", ".env_*", "*.env", ".envrc.local", ".envrc.private", ".dev.vars",
            ".dev.vars.*", "/proc/*/environ", "/proc/*/task/*/environ",
        ],
        ..NONE
    },
    Secret {
        holds: "private keys",
        files: &[
            "id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "ssh_host_*_key", "*.pem", "*.key", "*.p8", "*.p12",
            "*.pfx", "*.pkcs12", "*.ppk", "*.jks", "*.keystore", "secring.*", "age/keys.txt", "wallet.dat",
            ".config/solana/id.json", "*_rsa", "*_ecdsa", "*_ed25519", "*.ovpn", "private*.asc", "secret*.asc",
        ],
        vaults: &[".ssh", ".gnupg", "etc/ssl/private", "etc/wireguard", ".ethereum/keystore"],
        ..NONE
    },
    Secret {
        holds: "cloud credentials",
        files: &[
            ".aws/credentials", ".azure/accesstokens.json", ".azure/msal_token_cache.*",
            ".azure/service_principal_entries.*", "gcloud/credentials.db", "gcloud/access_tokens.db",
            "application_default_credentials.json", "service-account*.json", "service_account*.json",
            "serviceaccount*.json", "*-service-account.json", "client_secret*.json", ".boto", ".s3cfg",
            ".passwd-s3fs", ".kube/config", "kubeconfig", "*.kubeconfig", "kubeconfig.yaml", "kubeconfig.yml",
            "etc/kubernetes/admin.conf", "rancher/k3s/k3s.yaml", ".oci/config", "doctl/config.yaml",
            "hcloud/cli.toml", "rclone.conf", ".fly/config.yml", "netlify/config.json", "com.vercel.cli/auth.json",
            ".vercel/auth.json", ".wrangler/config/default.toml", ".databrickscfg", ".terraformrc",
            "credentials.tfrc.json", "*.tfstate",
        ],
        vaults: &[".aws/sso/cache", ".aws/cli/cache", "gcloud/legacy_credentials"],
        homes: &[".aws", ".aws/sso", ".aws/cli", ".azure", ".config/gcloud", ".kube", ".oci"],
        ..NONE
    },
    Secret {
        holds: "access tokens",
        files: &[
            ".netrc", "_netrc", ".authinfo", ".git-credentials", "git/credentials", "gh/hosts.yml", ".config/hub",
            "glab-cli/config.yml", ".docker/config.json", ".dockercfg", "containers/auth.json",
            "helm/registry/config.json", ".pypirc", "pypoetry/auth.toml", ".cargo/credentials",
            ".gem/credentials", "composer/auth.json", ".composer/auth.json", ".vault-token", "huggingface/token",
            ".huggingface/token", "huggingface/stored_tokens", ".kaggle/kaggle.json", ".sentryclirc",
            ".credentials.json", ".codex/auth.json", ".gemini/oauth_creds.json", "opencode/auth.json",
            "github-copilot/hosts.json", "github-copilot/apps.json", ".gemini/mcp-oauth-tokens.json",
            "opencode/mcp-auth.json", ".cursor/auth.json", ".qwen/oauth_creds.json", ".pi/agent/auth.json",
            "configstore/firebase-tools.json", ".config/stripe/config.toml", ".supabase/access-token",
        ],
        homes: &[".config/gh"],
        ..NONE
    },
    Secret {
        holds: "registry tokens",
        plain_in_projects: true,
        files: &[
            ".npmrc", ".yarnrc.yml", ".m2/settings.xml", ".m2/settings-security.xml", ".gradle/gradle.properties",
        ],
        homes: &[".docker"],
        ..NONE
    },
    Secret {
        holds: "passwords",
        files: &[
            ".pgpass", "pgpass.conf", ".my.cnf", ".mylogin.cnf", ".htpasswd", ".vault_pass*", ".vault-pass*",
            "*.kdbx", "*.keychain", "*.keychain-db", "etc/shadow", "etc/shadow-", "etc/gshadow",
            "etc/master.passwd", "*.keytab", "key4.db", "logins.json", "cookies.sqlite", "login data",
            "default/cookies", "network/cookies",
        ],
        vaults: &[".password-store", ".local/share/keyrings", "library/keychains"],
        ..NONE
    },
    Secret {
        holds: "credentials",
        files: &[
            "credentials.json", "credentials.toml", "credentials.yml", "credentials.yaml", "credentials.ini",
            "credentials.csv", ".credentials", "secrets.json", "secrets.toml", "secrets.yml", "secrets.yaml",
            "secrets.ini", ".secrets", "secret*.tfvars", "secrets.txt", "credentials.txt",
            "credentials.xml", ".secret", "*.secret",
        ],
        vaults: &[".secrets", "run/secrets"],
        ..NONE
    },
];

/// A word of a name that makes it a template, the public half or an encrypted copy.
#[rustfmt::skip]
const HARMLESS_WORDS: &[&str] = &[
    "example", "examples", "sample", "template", "tmpl", "tpl", "dist", "default", "defaults", "schema", "pub",
    "public", "pubkey", "publickey", "enc", "encrypted", "sops",
];

/// What the tables would take in by mistake: code and documents about secrets, and their neighbours.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    "*.md", "*.ts", "*.js", "*.mjs", "*.cjs", "*.py", "*.rs", "*.go", "*.j2", "*.crt", "*.cer", "*.csr", "go.env",
    "process.env", "import.meta.env", ".xcode.env", ".env.vault", "debug.keystore", ".gitkeep", ".gitignore",
    ".ssh/config", ".ssh/config.d/*", ".ssh/known_hosts*", ".ssh/authorized_keys*", ".ssh/allowed_signers",
    ".gnupg/*.conf", ".gnupg/pubring.*", "templates/secrets.*", "workflows/*.yml", "workflows/*.yaml",
    "serviceaccount/namespace", "certs/*_ca.pem", "etc/ssl/certs/*",
];

/// A word of a `.pem` file's name that makes it a certificate, unless it also says `key`.
#[rustfmt::skip]
const CERTIFICATE_WORDS: &[&str] = &[
    "ca", "cacert", "cacerts", "rootca", "cert", "certs", "certificate", "crt", "csr", "crl", "chain", "fullchain",
    "bundle", "roots", "dhparam", "dhparams",
];

const BACKUP_ENDINGS: &[&str] = &["~", ".bak", ".backup", ".old", ".orig", ".save", ".copy"];

struct Sieves {
    files: Sieve,
    vaults: Sieve,
}

static SIEVES: Sieves = {
    let (mut files, mut vaults, mut secrets) = (Sieve::EMPTY, Sieve::EMPTY, SECRETS);
    while let [secret, rest @ ..] = secrets {
        files.add(secret.files);
        vaults.add(secret.vaults);
        secrets = rest;
    }
    Sieves { files, vaults }
};

/// The kind of credentials that the file at `path` holds. Templates and public keys hold none.
pub fn secret_file(path: &str) -> Option<&'static Secret> {
    let path = trim(path);
    let original = BACKUP_ENDINGS.iter().find_map(|ending| {
        let (original, end) = path.split_at_checked(path.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(original)
    });
    let original = original.unwrap_or(path);
    if !SIEVES.files.passes_name(original) && !SIEVES.vaults.passes_any_part(original) {
        return None;
    }
    let path = &fold(path)[..original.len()];
    let secret = SECRETS.iter().find(|secret| {
        fits_any(path, secret.files) || folders(path).any(|folder| fits_any(folder, secret.vaults))
    })?;
    (!is_harmless(path)).then_some(secret)
}

/// The kind of credentials that the folder at `path` is kept for, as `~/.ssh` is.
pub fn secret_folder(path: &str) -> Option<&'static Secret> {
    let path = fold(path);
    SECRETS
        .iter()
        .find(|secret| fits_any(&path, secret.vaults) || fits_any(&path, secret.homes))
}

/// The last components of credential files' paths, to try a glob on. A `*` stands for any text.
pub fn typical_secret_paths() -> impl Iterator<Item = &'static str> {
    let files = SECRETS.iter().flat_map(|secret| secret.files).copied();
    files.chain([".ssh/id_rsa", ".ssh/id_ed25519", ".env.local"])
}

fn is_harmless(path: &str) -> bool {
    let name = name(path);
    let says = |listed: &[&str]| {
        name.split(['.', '-', '_'])
            .any(|word| listed.contains(&word))
    };
    // A few tools put a harmless word in the name of the real thing.
    let is_named_in_full = || typical_secret_paths().any(|typical| self::name(typical) == name);
    fits_any(path, HARMLESS)
        || says(HARMLESS_WORDS) && !is_named_in_full()
        || name.ends_with(".pem") && !name.contains("key") && says(CERTIFICATE_WORDS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credential_files_are_known_by_name_or_by_folder() {
        for path in [
            ".env",
            "/p/.ENV.production",
            "/p/.env.bak",
            "/p/certs/ca-key.pem",
            "/h/.ssh/work",
            "/h/.aws/credentials.old",
            "/h/.config/gcloud/application_default_credentials.json",
            r"C:\Users\me\.docker\config.json",
            "/proc/self/environ",
        ] {
            assert!(secret_file(path).is_some(), "{path}");
        }
    }

    #[test]
    fn templates_public_halves_and_code_hold_no_secret() {
        for path in [
            "/p/.env.example",
            "/p/.env.local.sample",
            "/p/example.env",
            "/p/.env/bin/activate",
            "/p/src/.env.d.ts",
            "/p/certs/fullchain.pem",
            "/h/.ssh/id_ed25519.pub",
            "/h/.ssh/known_hosts",
            "/p/src/credentials.rs",
            "/p/proc/self/environ",
        ] {
            assert!(secret_file(path).is_none(), "{path}");
        }
    }

    #[test]
    fn every_vault_is_known_in_any_case() {
        for vault in SECRETS.iter().flat_map(|secret| secret.vaults) {
            let path = format!("/h/{vault}/a/b").to_uppercase();
            assert!(secret_file(&path).is_some(), "{path}");
        }
    }

    #[test]
    fn no_entry_of_the_tables_is_cancelled_by_an_exception() {
        for typical in typical_secret_paths() {
            assert!(
                secret_file(&typical.replace('*', "x")).is_some(),
                "{typical}"
            );
        }
    }
}
