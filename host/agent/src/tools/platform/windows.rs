use std::fs::File;
use std::io;
use std::path::Path;

const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

pub fn detach(command: &mut tokio::process::Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

/// A new file inherits its folder's owner and access list.
pub fn copy_owner(_from: &cap_std::fs::Metadata, _to: &cap_std::fs::File) {}

pub fn open_found(path: &Path) -> io::Result<File> {
    File::open(path)
}
