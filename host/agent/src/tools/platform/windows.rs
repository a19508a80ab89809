use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};

const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

pub fn detach(command: &mut tokio::process::Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

pub fn kill_group(leader: u32) {
    let leader = leader.to_string();
    // It fails only if the tree is gone already.
    let _ = Command::new("taskkill")
        .args(["/F", "/T", "/PID", &leader])
        .output();
}

pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or(1)
}

/// A new file inherits its folder's owner and access list.
pub fn copy_owner(_from: &cap_std::fs::Metadata, _to: &cap_std::fs::File) {}

pub fn open_found(path: &Path) -> io::Result<File> {
    File::open(path)
}
