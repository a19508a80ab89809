//! Backups and snapshots, which are what is left when everything else has gone.

use crate::rules::Rule::*;
use crate::tool::{Tool, tool};

pub static TOOLS: &[Tool] = &[
    tool("restic rustic")
        .harmless("-n")
        .forms(&[("forget|prune", DeleteBackup), ("key remove", DeleteBackup)]),
    tool("borg borgmatic")
        .harmless("-n")
        .forms(&[("delete|prune|repo-delete|rdelete|recreate", DeleteBackup)]),
    tool("kopia").forms(&[("snapshot|blob|content delete|expire", DeleteBackup)]),
    tool("duplicity").forms(&[("remove-*|cleanup --force", DeleteBackup)]),
    tool("velero").forms(&[
        ("delete", DeleteBackup),
        ("backup*|schedule|restore delete", DeleteBackup),
    ]),
    tool("tmutil").forms(&[("delete*|thinlocalsnapshots|disable", DeleteBackup)]),
    tool("timeshift").forms(&[("--delete|--delete-all", DeleteBackup)]),
    tool("snapper wal-g barman").forms(&[("delete|remove|rm", DeleteBackup)]),
    tool("pgbackrest").forms(&[("stanza-delete|expire", DeleteBackup)]),
    tool("vssadmin wbadmin").forms(&[("delete", DeleteBackup)]),
];
