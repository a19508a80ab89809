//! Package runners, version managers, and tools that load an environment.

use super::{Runs, Wrapper, after_dashes, code_in, program, runs, tool};
use crate::options::lists;

const NPX: &str =
    "-p --package -w --workspace --registry --cache --prefix --node-options --userconfig";
const UV: &str = "--from --with -w --with-editable --with-requirements -p --python --project --package --extra --group \
    --only-group --no-group --env-file --index --index-url --default-index --extra-index-url --cache-dir --config-file";

/// Whether `yarn NAME` or `pnpm NAME` would run a package's program, and not a command or a script.
fn is_package_program(name: &str) -> bool {
    const OWN: &str = "add audit bin cache ci config create dedupe deploy dev doctor env fetch global help i import info init \
        install licenses link list ln login logout ls outdated pack patch plugin pm prune publish rebuild remove rm root set \
        setup store un uninstall unlink up update upgrade version view why \
        build check clean e2e fmt format generate lint preview release serve start t test typecheck watch";
    !lists(OWN, name) && !name.contains([':', '.'])
}

/// A package manager that also runs the programs of installed packages by their names.
fn package_manager(name: &'static str, valued: &'static str) -> Wrapper {
    Wrapper {
        chdir: "-C --dir --cwd",
        ..runs(Runs::Subcommand(name, is_package_program), valued)
    }
}

#[rustfmt::skip]
pub(super) fn lookup(name: &str) -> Option<Wrapper> {
    Some(match name {
        // JavaScript.
        "npx" | "npm exec" | "npm x" => Wrapper { code: "-c --call", ..runs(Runs::Package, NPX) },
        "npm" => tool("npm", "-w --workspace --prefix"),
        "pnpm" => package_manager("pnpm", "-F --filter --workspace-concurrency"),
        "pnpx" | "pnpm dlx" | "pnpm exec" => Wrapper { shell_flags: "-c --shell-mode", ..runs(Runs::Package, "--package -F --filter") },
        "yarn" | "yarn run" => package_manager("yarn", ""),
        "yarn workspace" => Wrapper { operands: 1, ..package_manager("yarn", "") },
        "yarn exec" => runs(Runs::Either, ""),
        "bun" | "bun run" => package_manager("bun", "-F --filter -e --eval -p --print -r --preload"),
        "bun exec" => runs(Runs::Code, ""),
        "bunx" | "bun x" | "yarn dlx" => runs(Runs::Package, "-p --package"),
        "corepack" => runs(Runs::Subcommand("corepack", |name| lists("npm npx pnpm yarn", name)), ""),
        "lerna" => tool("lerna", ""),
        "lerna exec" => runs(Runs::Code, "--scope --ignore --concurrency"),
        "cross-env" => Wrapper { assigns: true, ..program("") },
        "cross-env-shell" => Wrapper { assigns: true, ..runs(Runs::Code, "") },
        "env-cmd" => program("-f --file -e --environments -r"),
        "shx" => program(""),

        // Python.
        "uv" => Wrapper { chdir: "--directory", ..tool("uv", UV) },
        "uv run" => Wrapper { chdir: "--directory", ..program(UV) },
        "uv tool" => tool("uv tool", ""),
        "uvx" | "uv tool run" => Wrapper { chdir: "--directory", ..runs(Runs::Package, UV) },
        "pipx" => tool("pipx", ""),
        "pipx run" => runs(Runs::Package, "--spec --python --index-url --pip-args"),
        "poetry" => Wrapper { chdir: "-C --directory", ..tool("python-project", "-P --project") },
        "pipenv" | "pdm" | "hatch" | "rye" => tool("python-project", "-p --project -e --env --python"),
        "python-project run" => program("-p --project --venv"),
        "conda" | "mamba" | "micromamba" => tool("conda", "-n --name -p --prefix -r --root-prefix"),
        "conda run" => Wrapper { chdir: "--cwd", ..program("-n --name -p --prefix -r --root-prefix") },
        "pixi" => tool("pixi", ""),
        "pixi run" | "pixi exec" => runs(Runs::Either, "-e --environment --manifest-path -s --spec -c --channel"),

        // Other languages, and version managers.
        "bundle" | "bundler" | "composer" | "rbenv" | "pyenv" | "nodenv" | "goenv" | "asdf" | "cabal" | "stack" | "opam"
        | "carton" | "fnm" => tool("manager", ""),
        "manager exec" => runs(Runs::Either, "--gemfile --switch --using --package"),
        "rustup" => tool("rustup", ""),
        "nvm" => tool("nvm", ""),
        "rustup run" | "nvm exec" => Wrapper { operands: 1, ..program("") },
        "volta" => tool("volta", ""),
        "volta run" => Wrapper { env: "--env", ..program("--node --npm --pnpm --yarn") },
        "mise" | "rtx" => Wrapper { chdir: "-C --cd", ..tool("mise", "-E --env") },
        "mise exec" | "mise x" => Wrapper { chdir: "-C --cd", code: "-c --command", ..after_dashes("-j --jobs -E --env") },
        "cargo" => tool("cargo", "--config -Z"),
        "cargo watch" => code_in("-s --shell", "-x --exec -w --watch -i --ignore -d --delay"),

        // Environments.
        "direnv" => tool("direnv", ""),
        "direnv exec" => Wrapper { operands: 1, ..program("") },
        "nix" => tool("nix", "--extra-experimental-features --experimental-features"),
        "nix develop" | "nix shell" => Wrapper { command_after: "-c --command", ..after_dashes("") },
        "nix-shell" => code_in("--run --command", "-I -A --attr"),
        "guix" => tool("guix", ""),
        "devbox" | "devenv" | "flox" => tool("devshell", ""),
        "guix shell" | "devshell activate" => after_dashes(""),
        "devshell run" | "devshell shell" => runs(Runs::Either, "-c --config"),

        // Secrets and settings.
        "dotenv" | "dotenvx" => Wrapper { env: "-v", ..runs(Runs::Subcommand("secrets", |name| !lists("list get set unset encrypt decrypt", name)), "-e -f --file") },
        "doppler" | "op" | "infisical" | "railway" | "foreman" | "honcho" | "teller" => tool("secrets", ""),
        "secrets run" => Wrapper { code: "--command", ..program("-p --project -c --config -e --env --environment -f --env-file -s --service --path") },
        "aws-vault" | "chamber" => tool("vault", ""),
        "vault exec" => after_dashes("-d --duration"),
        "sops" => tool("sops", ""),
        "sops exec-env" | "sops exec-file" => Wrapper { operands: 1, ..runs(Runs::Code, "") },
        _ => return None,
    })
}
