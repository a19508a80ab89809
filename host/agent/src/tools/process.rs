//! Child processes that get no model key, and that leave nothing running.

use std::ffi::OsStr;
use std::io;
use std::process::Stdio;
use std::time::Duration;

use tenter_runtime::support::{end_process_group, exit_code};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{Child, Command};

use super::platform;

/// What pays for the model. No command, hook or MCP server inherits these.
pub(crate) const MODEL_CREDENTIALS: &[&str] = &[
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_CUSTOM_HEADERS",
    "CLAUDE_CODE_OAUTH_TOKEN",
];

/// How long output is still read once a group has ended. Only a daemon that left it takes so long.
const DRAIN: Duration = Duration::from_millis(500);

/// A variable as a child would see it.
pub(crate) fn variable(name: &str, env: &[(String, String)]) -> Option<String> {
    let added = env
        .iter()
        .rfind(|(key, _)| key == name)
        .map(|(_, value)| value.clone());
    added
        .or_else(|| std::env::var(name).ok())
        .filter(|_| !MODEL_CREDENTIALS.contains(&name))
}

/// A command with piped streams and `env` added to its environment.
pub(crate) fn command(program: impl AsRef<OsStr>, env: &[(String, String)]) -> Command {
    let mut command = Command::new(program);
    command.envs(env.iter().cloned()).env("CLAUDECODE", "1");
    for name in MODEL_CREDENTIALS {
        command.env_remove(name);
    }
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// A child and all that it starts. Dropping this ends them.
pub(crate) struct Group {
    pub child: Child,
    leader: Option<u32>,
}

/// Which stream some output came from.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Out,
    Err,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        platform::detach(command);
        let child = command.spawn()?;
        Ok(Self {
            leader: child.id(),
            child,
        })
    }

    /// Passes on output until the leader exits or `stop` resolves, and then ends the group.
    /// Gives the exit code, or what `stop` gave.
    pub async fn run<T>(
        mut self,
        stop: impl Future<Output = T>,
        mut sink: impl FnMut(Stream, &[u8]),
    ) -> Result<i32, T> {
        let (mut out, mut err) = (self.child.stdout.take(), self.child.stderr.take());
        let mut output = std::pin::pin!(async {
            let (mut out_buffer, mut err_buffer) = (vec![0; 1 << 16], vec![0; 1 << 16]);
            while out.is_some() || err.is_some() {
                tokio::select! {
                    n = read(&mut out, &mut out_buffer) => sink(Stream::Out, &out_buffer[..n]),
                    n = read(&mut err, &mut err_buffer) => sink(Stream::Err, &err_buffer[..n]),
                }
            }
        });
        let mut ended = std::pin::pin!(async move {
            let end = tokio::select! {
                status = self.child.wait() => Ok(status.map_or(1, exit_code)),
                why = stop => Err(why),
            };
            drop(self);
            end
        });
        tokio::select! {
            () = &mut output => ended.await,
            end = &mut ended => {
                let _ = tokio::time::timeout(DRAIN, output).await;
                end
            }
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if let Some(leader) = self.leader {
            end_process_group(leader);
        }
    }
}

/// Reads what there is. At the end of the stream it gives 0 once, and after that never resolves.
async fn read(stream: &mut Option<impl AsyncRead + Unpin>, buffer: &mut [u8]) -> usize {
    let Some(open) = stream else {
        return std::future::pending().await;
    };
    let count = open.read(buffer).await.unwrap_or(0);
    if count == 0 {
        *stream = None;
    }
    count
}
