//! The sandbox on Linux: bubblewrap's namespaces, a system-call filter, and a proxy as the only way out.

mod mounts;
mod namespace;
mod proxy;
mod seccomp;

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::path::PathBuf;
use std::sync::Arc;

use tokio::process::Command;

use self::mounts::Mounts;
use self::proxy::Proxy;
use super::unavailable;
use crate::permissions::{Permissions, wildcard};
use crate::tools::Capture;
use crate::tools::process::{self, Group};

/// In the sandbox's own network, where every port is free.
const PROXY_PORT: u16 = 3128;

/// What a sandboxed command needs on the outside for as long as it runs.
pub(crate) struct Jail {
    proxy: Proxy,
    permissions: Arc<Permissions>,
}

impl Jail {
    /// Starts `command` in a sandbox. It should wait for its input: only then is the proxy there.
    pub async fn spawn(
        command: &Command,
        permissions: &Arc<Permissions>,
    ) -> io::Result<(Group, Self)> {
        let mounts = tokio::task::spawn_blocking({
            let permissions = permissions.clone();
            move || Mounts::plan(&permissions)
        });
        let mounts = mounts.await?;
        let sandbox = permissions.sandbox();
        let filter = memory_file(&seccomp::program(sandbox)?)?;
        let arguments = memory_file(&mounts.arguments(sandbox.weaker_nested))?;
        let (info, info_writer) = io::pipe()?;

        let mut bwrap = process::command(find_bubblewrap(&mounts)?, &[]);
        bwrap.args(["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]);
        hand_over(&mut bwrap, "--args", &arguments);
        hand_over(&mut bwrap, "--seccomp", &filter);
        hand_over(&mut bwrap, "--info-fd", &info_writer);
        wrap(&mut bwrap, command, sandbox.local_binding);
        let group = Group::spawn(&mut bwrap).map_err(unavailable)?;
        drop(info_writer);

        let listener = tokio::task::spawn_blocking(|| namespace::listen(info, PROXY_PORT)).await?;
        match listener.and_then(|listener| Proxy::start(listener, permissions.clone())) {
            Ok(proxy) => Ok((
                group,
                Self {
                    proxy,
                    permissions: permissions.clone(),
                },
            )),
            Err(error) => {
                let mut complaint = Capture::default();
                let patience = tokio::time::sleep(std::time::Duration::from_secs(1));
                let _ = group.run(patience, |_, bytes| complaint.push(bytes)).await;
                Err(unavailable(format!(
                    "{error}. {}",
                    complaint.into_text().trim()
                )))
            }
        }
    }

    /// What the sandbox refused, for the model, less what `ignoreViolations` lists.
    pub fn report(&self, errors: &str) -> String {
        let ignored = &self.permissions.sandbox().ignored_violations;
        let counts = |what: &&str| {
            !ignored
                .iter()
                .any(|pattern| wildcard(&format!("*{pattern}*"), what))
        };
        let hosts = self.proxy.refused();
        let mut notes: Vec<String> = (hosts.iter().map(String::as_str).filter(counts))
            .map(|host| {
                format!("[The sandbox refused {host}: no WebFetch(domain:...) rule allows it.]")
            })
            .collect();
        if errors
            .lines()
            .filter(counts)
            .any(|line| line.contains("Read-only file system"))
        {
            notes.push(
                "[The sandbox refused a write outside the project, or to a protected path.]".into(),
            );
        }
        if errors.starts_with("bwrap: ") {
            notes.push(format!("[It did not run: {}.]", unavailable("see above")));
        }
        notes.join("\n")
    }
}

/// Not one that a sandboxed command could have put on `PATH`.
fn find_bubblewrap(mounts: &Mounts) -> io::Result<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders)
        .filter_map(|folder| folder.join("bwrap").canonicalize().ok())
        .find(|program| !mounts.is_writable(program))
        .ok_or_else(|| unavailable("bwrap is not on PATH"))
}

fn memory_file(content: &[u8]) -> io::Result<File> {
    let mut file = File::from(rustix::fs::memfd_create(
        "sandbox",
        rustix::fs::MemfdFlags::CLOEXEC,
    )?);
    file.write_all(content)?;
    file.rewind()?;
    Ok(file)
}

/// Lets this child alone inherit `file`, which must stay open until it is spawned.
fn hand_over(bwrap: &mut Command, flag: &str, file: &impl AsRawFd) {
    let number = file.as_raw_fd();
    bwrap.arg(flag).arg(number.to_string());
    // SAFETY: `fcntl` is async-signal-safe, and the caller keeps the descriptor open.
    unsafe {
        bwrap.pre_exec(move || {
            Ok(rustix::io::fcntl_setfd(
                BorrowedFd::borrow_raw(number),
                rustix::io::FdFlags::empty(),
            )?)
        })
    };
}

fn wrap(bwrap: &mut Command, command: &Command, local_binding: bool) {
    let command = command.as_std();
    bwrap.envs(
        command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    let proxy = format!("http://127.0.0.1:{PROXY_PORT}");
    let direct = if local_binding {
        "localhost,127.0.0.1,::1"
    } else {
        ""
    };
    for (name, value) in [
        ("http_proxy", &*proxy),
        ("https_proxy", &proxy),
        ("all_proxy", &proxy),
        ("no_proxy", direct),
    ] {
        bwrap.env(name, value).env(name.to_uppercase(), value);
    }
    if let Some(cwd) = command.get_current_dir() {
        bwrap.arg("--chdir").arg(cwd);
    }
    bwrap
        .arg("--")
        .arg(command.get_program())
        .args(command.get_args());
}
