//! Version control other than git. The rules are git's, since the harm is the same.

use crate::rules::Rule::*;
use crate::tool::{Tool, tool};

pub static TOOLS: &[Tool] = &[
    tool("hg sl")
        .valued("-R --repository --cwd --config -r --rev -m --message")
        .forms(&[
            ("update|up|checkout|co|goto -C|--clean", DiscardChanges),
            ("revert -a|--all", DiscardChanges),
            ("revert * -C|--no-backup", DiscardFile),
            ("purge|clean !-p|--print", Clean),
            ("strip|rollback|prune", RewriteHistory),
            ("shelve -d|--delete|--cleanup", DropStash),
            ("push -f|--force", ForcePush),
        ]),
    tool("svn").valued("-m --message --depth").forms(&[
        ("revert -R|--recursive|--depth=infinity", DiscardChanges),
        ("revert * !-R|--recursive|--depth=infinity", DiscardFile),
        ("cleanup --remove-unversioned|--remove-ignored", Clean),
        ("delete|del|remove|rm .. *://*|^/*", DeleteRemoteRef),
    ]),
    // Whatever else it does can be undone from its log of operations.
    tool("jj").valued("-R --repository -m --message").forms(&[
        ("op|operation abandon", ExpireHistory),
        ("util gc --expire=now", ExpireHistory),
        ("git push --deleted", DeleteRemoteRef),
    ]),
    tool("bzr brz").forms(&[("clean-tree", Clean), ("push --overwrite", ForcePush)]),
    tool("fossil")
        .harmless("-n")
        .forms(&[("clean", Clean), ("revert END", DiscardChanges)]),
    tool("p4")
        .harmless("-n")
        .forms(&[("obliterate -y", RewriteHistory), ("clean", Clean)]),
    tool("dvc").forms(&[("destroy|gc !--dry", ExpireHistory)]),
];
