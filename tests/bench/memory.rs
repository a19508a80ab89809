//! Peak resident memory, in MiB.

use std::fs;
use std::process::{Command, Stdio};

/// Of one more run of `command`, which is given `stdin`.
pub fn of_run(command: &Command, stdin: impl Into<Stdio>) -> f64 {
    // A child's peak starts from its parent's, so a small program must stand between.
    let report = tempfile::NamedTempFile::new().unwrap();
    let mut time = Command::new("/usr/bin/time");
    time.args(["--quiet", "--format=%M", "--output"])
        .arg(report.path())
        .arg(command.get_program())
        .args(command.get_args())
        .current_dir(command.get_current_dir().unwrap())
        .env_clear()
        .envs(command.get_envs().filter_map(|(k, v)| Some((k, v?))));
    time.stdin(stdin).output().unwrap();
    mebibytes(&fs::read_to_string(report).unwrap())
}

/// Of a process that is still running.
pub fn of_process(id: u32) -> f64 {
    let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    mebibytes(peak.unwrap().trim_end_matches("kB"))
}

/// Of this process, since the last call.
pub fn own() -> f64 {
    let peak = of_process(std::process::id());
    fs::write("/proc/self/clear_refs", "5").unwrap();
    peak
}

fn mebibytes(kibibytes: &str) -> f64 {
    kibibytes.trim().parse::<f64>().unwrap() / 1024.0
}
