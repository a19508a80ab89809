//! Every rule: its id, its default verdict, the harm and what to do instead.
//!
//! A rule denies what is never right, and asks about what sometimes is.

use tenter_sdk::Verdict;

enum Level {
    Ask,
    Deny,
}

struct Text {
    id: &'static str,
    level: Level,
    /// Completes a sentence that starts with the command.
    harm: &'static str,
    instead: &'static str,
}

macro_rules! rules {
    ($($name:ident: $level:ident $id:literal, $harm:literal, $instead:literal;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Rule { $($name),* }

        static TEXTS: &[Text] = &[
            $(Text { id: $id, level: Level::$level, harm: $harm, instead: $instead }),*
        ];
    };
}

rules! {
    ResetHard: Deny "git.reset-hard",
        "Discards every uncommitted change",
        "Run `git stash` to set the changes aside, or `git reset --keep` to move the branch.";
    DiscardChanges: Ask "git.discard-changes",
        "Discards uncommitted changes across the work tree",
        "Run `git stash` to set them aside, so that they can be brought back.";
    DiscardFile: Ask "git.discard-file",
        "Discards the uncommitted changes in the named files, whoever made them",
        "Run `git stash push -- FILE`, or undo your own edit with another edit.";
    Clean: Ask "git.clean",
        "Deletes untracked files, which version control cannot bring back",
        "List them with a dry run, then delete by name the ones that you made.";
    DropStash: Ask "git.drop-stash",
        "Deletes stashed work",
        "Leave the stash in place, or apply it with `git stash pop`.";
    DeleteRef: Ask "git.delete-ref",
        "Deletes or overwrites a branch, even if it holds unmerged commits",
        "Use `git branch -d`, which refuses to lose commits, or pick a new name.";
    ForcePush: Ask "git.force-push",
        "Overwrites history on the remote, other people's commits included",
        "Push new commits on top, or use `--force-with-lease` on a branch of your own.";
    DeleteRemoteRef: Ask "git.delete-remote-ref",
        "Deletes branches or tags on the remote",
        "Leave them for the user to delete.";
    RewriteHistory: Ask "git.rewrite-history",
        "Rewrites or strips the repository's history",
        "Add a commit that makes the change, or work in a fresh clone.";
    ExpireHistory: Ask "git.expire-history",
        "Erases the records from which lost commits are recovered",
        "Run plain `git gc`, which keeps recent ones.";
    ForgeDelete: Ask "forge.delete",
        "Deletes or gives away a hosted repository, or something that it holds",
        "Close or archive it instead, or leave this to the user.";
    Unpublish: Ask "registry.unpublish",
        "Withdraws a published package or image that others may depend on",
        "Publish a fixed version instead.";

    DeleteVital: Deny "files.delete-system",
        "Deletes the home folder or a folder that the system needs",
        "Name the files that you mean, inside the project.";
    DeleteProject: Deny "files.delete-project",
        "Deletes the project, or everything in it",
        "Name the files or subfolders that you mean. After a `cd`, write `&&`, in case it fails.";
    DeleteRepository: Deny "files.delete-repository",
        "Destroys the project's version history",
        "Use the version control tool's own commands, or make a fresh clone in another folder.";
    DeleteOutside: Ask "files.delete-outside",
        "Deletes or empties files outside the project and the temp folders",
        "Keep to the project, or move the files aside instead.";
    DeleteUnknown: Ask "files.delete-unknown",
        "Deletes folders whose path is only known at run time",
        "Print the path first, then write it out in the command.";
    MoveVital: Ask "files.move-vital",
        "Moves the project, its history, the home folder or part of the system out of place",
        "Copy it instead.";
    Shred: Ask "files.shred",
        "Destroys files beyond any recovery",
        "Use `rm` for files that you made.";
    SyncDelete: Ask "files.sync-delete",
        "Deletes whatever the destination has and the source lacks",
        "See what would go with a dry run, or copy without deleting.";
    OverwriteConfig: Ask "files.overwrite-config",
        "Overwrites a file that the system or the user's account depends on",
        "Write the new version inside the project, for the user to put in place.";
    DeleteBackup: Ask "backup.delete",
        "Deletes backups or snapshots",
        "List them or do a dry run, and leave the deletion to the user.";
    DiskOverwrite: Deny "disk.overwrite",
        "Writes over a disk or another raw device",
        "Work on an image file, and leave real devices to the user.";
    DiskLayout: Ask "disk.layout",
        "Changes or removes partitions, volumes or their keys",
        "Use the tool's listing commands, and leave changes to the user.";
    PermissionsVital: Deny "permissions.system",
        "Changes the owner or mode of everything in the home folder or a system folder",
        "Change only the files that need it.";
    PermissionsSweeping: Ask "permissions.sweeping",
        "Changes the owner or mode of a whole tree or of a system file",
        "Change only the files that need it, inside the project.";
    WorldWritable: Ask "permissions.world-writable",
        "Lets every user write to the files",
        "Use a narrower mode, such as 755, 644 or `u+w`.";
    Setuid: Ask "permissions.setuid",
        "Lets every user run a program with raised rights",
        "Use a plain mode, such as 755.";

    ForkBomb: Deny "system.fork-bomb",
        "Starts processes until the machine stops responding",
        "Start a bounded number of jobs.";
    KillAll: Deny "system.kill-all",
        "Ends every process of a user or of the machine",
        "End the processes that you started, by their ids.";
    Power: Ask "system.power",
        "Shuts down, suspends or restarts the machine",
        "Restart only the program in question, or tell the user that a restart is needed.";
    Services: Ask "system.services",
        "Stops or removes something that the machine needs in order to run or be reached",
        "Tell the user what is needed, and why.";
    Protections: Ask "system.protections",
        "Switches off a firewall or another protection, or erases the system's logs",
        "Change the one rule that is in the way, or tell the user what is needed.";
    Accounts: Ask "system.accounts",
        "Deletes, locks or opens up an account, or deletes its keys",
        "Leave changes to accounts to the user.";
    Crontab: Ask "system.crontab",
        "Removes or replaces all of a user's scheduled jobs",
        "Filter the output of `crontab -l` and install the result.";

    DropData: Ask "database.drop",
        "Drops a database, a table or another store, with its data",
        "Take a backup first, or try it on a scratch database.";
    WipeData: Ask "database.wipe",
        "Deletes or overwrites every record in a table or store",
        "Narrow it to the records that you mean.";
    ResetSchema: Ask "database.reset",
        "Resets or rolls back the database's schema, and loses its data",
        "Write a new migration and apply it.";
    CloudDelete: Ask "cloud.delete",
        "Deletes cloud resources",
        "List or describe them, and leave the deletion to the user.";
    StorageDelete: Ask "cloud.delete-storage",
        "Deletes buckets or the objects in them",
        "List what would go, and leave the deletion to the user.";
    InfraDestroy: Ask "infra.destroy",
        "Tears down deployed infrastructure",
        "Show the user a plan or a preview first.";
    InfraUnreviewed: Ask "infra.unreviewed",
        "Changes live infrastructure with no review of what would be replaced or destroyed",
        "Save a plan, show it to the user, and apply that plan.";
    InfraState: Ask "infra.state",
        "Deletes or overrides the record of what is deployed",
        "Back the state up, and leave this to the user.";
    ClusterDelete: Ask "kubernetes.delete",
        "Deletes a cluster, a release or resources in a cluster",
        "See what would go with `--dry-run`, and check which cluster is selected.";
    ClusterDisrupt: Ask "kubernetes.disrupt",
        "Takes running workloads out of service",
        "Check which cluster is selected, and leave this to the user.";
    Volumes: Ask "container.delete-volumes",
        "Deletes container volumes, with the data in them",
        "Stop or remove the containers, and keep their volumes.";
    Prune: Ask "container.prune",
        "Removes containers or images in bulk, other projects' included",
        "Remove by name the ones that you made.";
    DeleteMachine: Ask "container.delete-machine",
        "Deletes a virtual machine or a system container, with its disks",
        "Stop it instead.";
    HostAccess: Ask "container.host-access",
        "Lets a container write to the whole machine",
        "Mount only the folder that it needs.";

    Downloaded: Ask "code.downloaded",
        "Runs downloaded code that nobody has read",
        "Save it to a file and read it first, or install it with a package manager.";
    Decoded: Ask "code.decoded",
        "Runs code that is hidden behind an encoding",
        "Write the commands out in plain text.";
    RemoteShell: Deny "code.remote-shell",
        "Hands a shell on this machine to the other end of a connection",
        "Run the commands that you need directly.";
    Unparsed: Ask "shell.unparsed",
        "Cannot be parsed, so what it would run is not known",
        "Mend the syntax, or split it into simpler commands.";
    TooComplex: Ask "shell.too-complex",
        "Is nested or expands too far to be checked",
        "Split it into simpler commands.";
}

/// Each rule's id and description, for the manifest.
pub fn declared() -> impl Iterator<Item = (&'static str, &'static str)> {
    TEXTS.iter().map(|text| (text.id, text.harm))
}

impl Rule {
    /// The verdict on `source`, a part of the command. `detail` may be empty.
    pub fn verdict(self, source: &str, detail: &str) -> Verdict {
        let text = &TEXTS[self as usize];
        let (initial, rest) = text.harm.split_at(1);
        let mut reason = ["`", source, "` ", &initial.to_ascii_lowercase(), rest].concat();
        if !detail.is_empty() {
            reason.extend([" (", detail, ")"]);
        }
        reason.extend([". ", text.instead]);
        match text.level {
            Level::Ask => Verdict::ask(text.id, reason),
            Level::Deny => Verdict::deny(text.id, reason),
        }
    }
}
