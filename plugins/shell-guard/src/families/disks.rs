//! File systems, partitions, volumes and their keys.

use crate::rules::Rule::{self, *};
use crate::run::Run;
use crate::tool::{Tool, tool};
use crate::wildcard::listed;

pub static TOOLS: &[Tool] = &[
    tool("mkfs mke2fs mkswap mkdosfs mkntfs mkexfatfs newfs newfs_apfs newfs_hfs newfs_msdos")
        .harmless("-V|--version")
        .check(|run| {
            // For other file systems, `-n` names the volume.
            if !(listed("mke2fs mkfs.ext?", run.program) && run.args.has("-n")) {
                on_device(run, DiskOverwrite);
            }
        }),
    tool("blkdiscard nwipe sg_format sg_sanitize").check(|run| on_device(run, DiskOverwrite)),
    tool("ddrescue").forms(&[("* /dev/* !/dev/null", DiskOverwrite)]),
    tool("wipefs").harmless("-n|--no-act").check(|run| {
        if run.args.has("-a --all -o --offset") {
            on_device(run, DiskOverwrite);
        }
    }),
    tool("badblocks").forms(&[("-w", DiskOverwrite)]),
    tool("hdparm").forms(&[(
        "--security-erase*|--trim-sector-ranges*|--write-sector|--sanitize-*erase",
        DiskOverwrite,
    )]),
    tool("nvme").forms(&[(
        "format|sanitize|delete-ns|write|write-zeroes",
        DiskOverwrite,
    )]),
    tool("fdisk gdisk cfdisk cgdisk")
        .harmless("-l|--list|-x|--list-details|-s")
        .check(|run| on_device(run, DiskLayout)),
    tool("sfdisk")
        .harmless("-l|--list|-d|--dump|-J|--json|-s|--show-*|-F|--list-*|-V|--verify|-n|--no-act")
        .check(|run| on_device(run, DiskLayout)),
    tool("sgdisk").harmless("-P|--pretend").check(|run| {
        if run.is("-z|-Z|--zap*|-o|--clear|-d|--delete|-n|--new|-R|--replicate|-l|--load-backup") {
            on_device(run, DiskLayout);
        }
    }),
    tool("parted").harmless("-l|--list").check(|run| {
        if run.is(".. rm|mklabel|mktable|mkpart|mkfs|resize*") || run.is("* END") {
            on_device(run, DiskLayout);
        }
    }),
    tool("gpart gpt").forms(&[("destroy|delete|remove", DiskLayout)]),
    tool("lvremove vgremove pvremove lvreduce vgreduce pvcreate")
        .harmless("-t|--test")
        .forms(&[("", DiskLayout)]),
    tool("lvresize")
        .valued("-L --size -l --extents")
        .forms(&[("-L=-*|--size=-*|-l=-*|--extents=-* !-t|--test", DiskLayout)]),
    tool("lvm").forms(&[(
        "lvremove|vgremove|pvremove|lvreduce|vgreduce|pvcreate",
        DiskLayout,
    )]),
    tool("mdadm").forms(&[(
        "--zero-superblock|-S|--stop|-C|--create|-r|--remove|-f|--fail",
        DiskLayout,
    )]),
    tool("dmsetup").forms(&[("remove|remove_all|wipe_table|clear", DiskLayout)]),
    tool("cryptsetup").forms(&[(
        "luksFormat|erase|luksErase|luksKillSlot|luksRemoveKey|reencrypt",
        DiskLayout,
    )]),
    tool("zfs")
        .harmless("-n")
        .forms(&[("destroy|rollback", DiskLayout)]),
    tool("zpool")
        .harmless("-n")
        .forms(&[("destroy|labelclear|remove|create", DiskLayout)]),
    tool("btrfs").forms(&[
        ("sub*|dev* del*|remove", DiskLayout),
        ("check --repair|--init-*", DiskLayout),
    ]),
    tool("diskutil").forms(&[
        (
            "erase*|zeroDisk|randomDisk|secureErase|reformat",
            DiskOverwrite,
        ),
        ("partitionDisk|splitPartition|mergePartitions", DiskLayout),
        (
            "apfs|ap|cs|coreStorage|appleRAID delete*|erase*",
            DiskLayout,
        ),
    ]),
    tool("asr").forms(&[("restore --erase", DiskOverwrite)]),
    tool("ceph").forms(&[(".. delete|rm|purge|destroy", StorageDelete)]),
    tool("rbd").forms(&[
        ("rm|remove", StorageDelete),
        ("snap|trash rm|purge", StorageDelete),
    ]),
];

/// Reports the rule, unless the program only works on image files in the project or a temp folder.
fn on_device(run: &Run, rule: Rule) {
    for word in &run.args.operands {
        let target = run.target(word);
        if target.path.starts_with("/dev/") && !target.is_disposable() {
            run.report_with(rule, &target.path);
        } else if !target.is_disposable() {
            run.report_with(DiskLayout, &target.path);
        }
    }
}
