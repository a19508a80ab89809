//! One-time passes: a person lets one refused call through.
//!
//! A pass is an empty file named by the refusal's fingerprint. Whoever deletes it has spent it, so
//! of any number of processes only one can.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use crate::log::{Refusal, is_wording};
use crate::subject::Subject;
use crate::{Error, Folders, files, platform};

/// The plugin and the rule of an objection that a pass would lift.
pub(crate) type Objection = (std::sync::Arc<str>, String);

/// The user's one-time passes.
#[derive(Clone, Debug)]
pub struct Passes {
    folder: PathBuf,
    key_file: PathBuf,
}

impl Passes {
    /// How long a pass that is not used lasts.
    pub const LIFETIME: Duration = Duration::from_mins(10);

    /// The passes in these folders.
    pub fn new(folders: &Folders) -> Passes {
        Passes {
            folder: folders.state.join("passes"),
            key_file: folders.state.join("passes.key"),
        }
    }

    /// Lets the next call through that is refused just as this one was. Passes do not add up.
    pub fn issue(&self, refusal: &Refusal) -> Result<(), Error> {
        let name = &refusal.fingerprint;
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Error::io("write", &self.folder)(
                ErrorKind::InvalidInput.into(),
            ));
        }
        for old in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if !is_fresh(&old.path()) {
                // One that stays behind is of no use to anybody.
                let _ = fs::remove_file(old.path());
            }
        }
        files::publish(&self.folder.join(name), b"", |_| Ok(()))
    }

    /// Names the refusal of this call for these objections, and spends its pass if there is one.
    pub(crate) fn present(
        &self,
        subject: &Subject,
        objections: &[Objection],
    ) -> Result<Refusal, Error> {
        let key = self.key().map_err(Error::io("read", &self.key_file))?;
        let mut fingerprint = files::digest(&[identity(subject, objections), key].concat());
        fingerprint.truncate(32);
        let pass = self.folder.join(&fingerprint);
        let passed = is_fresh(&pass) && fs::remove_file(&pass).is_ok();
        Ok(Refusal {
            fingerprint,
            passed,
        })
    }

    /// Without a key, a fingerprint in the log would confirm a guess at a password that was masked.
    fn key(&self) -> io::Result<Vec<u8>> {
        match fs::read(&self.key_file) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            read => return read,
        }
        platform::create_private_folder(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(uuid::Uuid::new_v4().as_bytes())?;
        // If another process came first, its key is the one to use.
        let _ = file.persist_noclobber(&self.key_file);
        fs::read(&self.key_file)
    }
}

/// All that a pass is bound to. Resolved paths are part of it, since a link can be moved.
fn identity(subject: &Subject, objections: &[Objection]) -> Vec<u8> {
    let session = &subject.event.session;
    let call = subject.event.call().map(|call| {
        let mut input = call.input.clone();
        if let Value::Object(fields) = &mut input {
            fields.retain(|key, _| !is_wording(call.kind(), key));
        }
        input.sort_all_objects();
        (&call.name, input)
    });
    let resolved = subject.paths().iter().map(|path| &path.resolved);
    let places = [&session.project, &session.cwd].into_iter().chain(resolved);
    let places = places.map(|path| {
        path.as_os_str()
            .as_encoded_bytes()
            .escape_ascii()
            .to_string()
    });
    let identity = json!([call, Vec::from_iter(places), objections]);
    identity.to_string().into_bytes()
}

fn is_fresh(pass: &Path) -> bool {
    let issued = pass.metadata().and_then(|pass| pass.modified());
    issued.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < Passes::LIFETIME))
}
