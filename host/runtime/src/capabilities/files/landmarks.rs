//! Finds out where things really are, so that the rules hold under every name.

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
    let mut links: Vec<PathBuf> = [&project, &home]
        .into_iter()
        .flat_map(|folder| links_in(disk, folder))
        .collect();
    if !terms.grants.write.is_empty() {
        let mut own = options.own_folders();
        if options.stand_ins.is_none() {
            own.extend(Survey::take(options).places());
        }
        landmarks.protected = own
            .iter()
            .flat_map(|path| [path.clone(), disk.real(path)])
            .collect();
        let settings = AGENT_SETTINGS
            .iter()
            .chain(&[".git/hooks", ".git/config", ".claude/hooks"]);
        links.extend(settings.flat_map(|name| [project.join(name), home.join(name)]));
    }
    let with_target =
        |link: PathBuf| Some((disk.real(&link), link)).filter(|(target, link)| target != link);
    landmarks.links = links
        .into_iter()
        .filter_map(with_target)
        .map(|(target, link)| (link, target))
        .collect();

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
