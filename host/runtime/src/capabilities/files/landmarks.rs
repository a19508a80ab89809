//! Finds out where things really are, so that the rules hold under every name.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use tenter_policy::{AGENT_SETTINGS, FileRules, Landmarks, paths};

use super::disk::Disk;
use crate::Options;
use crate::loading::Survey;
use crate::sandbox::Charter;

pub(super) fn rules(
    disk: &Disk,
    Charter {
        manifest, terms, ..
    }: &Charter,
    options: &Options,
) -> FileRules {
    let (project, home) = (
        disk.real(&options.project),
        disk.real(&options.folders.home),
    );
    let mut landmarks = Landmarks {
        private: vec![
            disk.real(&options.folders.state),
            disk.real(&options.folders.cache),
        ],
        project: project.clone(),
        home: home.clone(),
        ..Landmarks::default()
    };
    if !terms.grants.write.is_empty() {
        let mut own = options.own_folders();
        if options.stand_ins.is_none() {
            own.extend(Survey::take(options).places());
        }
        let settings = AGENT_SETTINGS
            .iter()
            .chain(&[".git/hooks", ".git/config", ".claude/hooks"]);
        own.extend(settings.flat_map(|name| [project.join(name), home.join(name)]));
        let passed = RefCell::new(Vec::new());
        let read_link = |link: &Path| {
            disk.read_link(link)
                .inspect(|_| passed.borrow_mut().push(link.to_owned()))
        };
        landmarks.protected = own
            .iter()
            .map(|path| paths::resolve(Path::new("/"), path, &read_link))
            .collect();
        landmarks.links_to_protected = passed.into_inner();
    }
    let links = [&project, &home]
        .into_iter()
        .flat_map(|folder| links_in(disk, folder));
    landmarks.links = links.map(|link| (link.clone(), disk.real(&link))).collect();

    // The operator's own links are followed. One in the project came with the clone, and could turn
    // a grant of `data` into a grant of anything.
    let read_link = |path: &Path| {
        disk.read_link(path)
            .filter(|_| !path.starts_with(&project) || home.starts_with(&project))
    };
    FileRules::new(&manifest.wants, &terms.grants, landmarks, &|base| {
        paths::resolve(Path::new("/"), base, &read_link)
    })
}

fn links_in(disk: &Disk, folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = disk
        .folder(folder)
        .and_then(|folder| folder.entries())
        .into_iter()
        .flatten()
        .flatten();
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()))
        .map(|entry| folder.join(entry.file_name()))
}
