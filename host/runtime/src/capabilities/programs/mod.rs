//! Runs a granted program. This is a way out of the sandbox: the program has all the user's rights.

mod host;

use std::env;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use crate::sandbox::Charter;
use crate::{Options, platform};

/// How a program ended.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProgramExit {
    /// The exit status; 128 plus the signal's number if a signal ended it.
    pub code: i32,
    /// Its standard output.
    pub output: String,
    /// Its standard error.
    pub errors: String,
}

/// Ends a program and all that it started when dropped, as it is at the call's deadline.
struct Group(Option<u32>);

impl Drop for Group {
    fn drop(&mut self) {
        if let Some(leader) = self.0 {
            platform::end_process_group(leader);
        }
    }
}

async fn run(
    charter: &Charter,
    options: &Options,
    arguments: &[String],
    input: &str,
) -> io::Result<ProgramExit> {
    let search_path = search_path(options);
    let mut command = Command::new(find(&arguments[0], &search_path, options)?);
    command
        .args(&arguments[1..])
        .current_dir(&options.project)
        .env_clear();
    command
        .envs(platform::program_environment(&options.folders))
        .envs(super::variables(charter, options));
    command.env(
        "PATH",
        env::join_paths(search_path).map_err(io::Error::other)?,
    );
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true);
    platform::lead_process_group(command.as_std_mut());

    let mut child = command.spawn()?;
    let group = Group(child.id());
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let feed = async {
        if let Some(mut stdin) = stdin {
            // A program need not read its input.
            let _ = stdin.write_all(input.as_bytes()).await;
        }
        Ok(())
    };
    let wait = async {
        let status = child.wait().await;
        // What it left running would hold its pipes open.
        drop(group);
        status
    };
    let most_mib = charter.terms.limits.program_output_mib();
    let ((), status, output, errors) = tokio::try_join!(
        feed,
        wait,
        collect(stdout, most_mib),
        collect(stderr, most_mib)
    )?;
    Ok(ProgramExit {
        code: platform::exit_code(status),
        output,
        errors,
    })
}

async fn collect(pipe: Option<impl AsyncRead + Unpin>, most_mib: usize) -> io::Result<String> {
    let most = (most_mib as u64) << 20;
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        pipe.take(most + 1).read_to_end(&mut bytes).await?;
    }
    if bytes.len() as u64 > most {
        return Err(io::Error::other(format!(
            "it printed more than the limit of program-output-mib = {most_mib}"
        )));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The host's `PATH` without the folders that a project could fill, such as `node_modules/.bin`.
fn search_path(options: &Options) -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path)
        .filter(|folder| folder.is_absolute() && !is_in_project(folder, options))
        .collect()
}

fn find(program: &str, search_path: &[PathBuf], options: &Options) -> io::Result<PathBuf> {
    if program.contains(std::path::is_separator) {
        return Ok(options.project.join(program));
    }
    let name = format!("{program}{}", env::consts::EXE_SUFFIX);
    let mut files = search_path.iter().map(|folder| folder.join(&name));
    files
        .find(|file| file.metadata().is_ok_and(|metadata| platform::is_executable(&metadata)) && !is_in_project(file, options))
        .ok_or_else(|| io::Error::other("it is not on PATH outside the project; install it, or want and grant it by its path"))
}

/// A project that holds the home folder is no clone, and holds the user's own programs.
fn is_in_project(
    path: &Path,
    Options {
        project, folders, ..
    }: &Options,
) -> bool {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    !folders.home.starts_with(project)
        && (path.starts_with(project) || real(path).starts_with(real(project)))
}
