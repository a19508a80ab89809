//! Which files hold credentials.

use std::path::Path;

/// Whether the file at `path` is one that by custom holds credentials. Templates and public keys do not.
pub fn is_secret_file(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if matches!(
        extension,
        "example" | "sample" | "template" | "dist" | "pub"
    ) {
        return false;
    }
    name == ".env"
        || name.starts_with(".env.")
        || matches!(extension, "pem" | "key" | "p12" | "pfx")
        || matches!(
            name.as_str(),
            "id_rsa" | "id_ecdsa" | "id_ed25519" | ".netrc" | ".git-credentials"
        )
}
