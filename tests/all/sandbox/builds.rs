//! Compiling, `init` snapshots, and the cache that keeps them.

use std::collections::BTreeSet;
use std::fs::{self, File, FileTimes};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use super::rogues::from_wat;
use super::{configure_alone, kill_after, limited, outcome};
use crate::harness::{Ran, Scratch, guest};

/// A tiny plugin that asks with its number, as four digits.
fn numbered(number: u32) -> Vec<u8> {
    from_wat(
        "tiny",
        "{}",
        &format!("(data (i32.const 128) \"{number:04}\")"),
    )
}

fn cold_with(name: &str, wasm: &[u8]) -> Scratch {
    let scratch = Scratch::cold();
    configure_alone(&scratch, "");
    scratch.install(name, wasm);
    scratch
}

#[track_caller]
fn answer(scratch: &Scratch) -> String {
    outcome(&mut scratch.tenter(&["check", "--json", "ls"])).unwrap()
}

fn cached(scratch: &Scratch) -> Vec<PathBuf> {
    let entries = ["builds", "index"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(scratch.cache.join("tenter").join(folder)).unwrap());
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn init_runs_once_for_all_processes_and_again_when_the_settings_change() {
    let scratch = cold_with("starter", &guest("starter"));
    // Each compilation would draw its own number.
    let answers: BTreeSet<String> = std::thread::scope(|scope| {
        let processes: Vec<_> = (0..6).map(|_| scope.spawn(|| answer(&scratch))).collect();
        processes
            .into_iter()
            .map(|process| process.join().unwrap())
            .collect()
    });
    assert_eq!(answers, BTreeSet::from([answer(&scratch)]));
    assert!(answer(&scratch).starts_with("hello "));

    configure_alone(&scratch, "[plugin.starter.settings]\ngreeting = \"hi\"");
    assert!(answer(&scratch).starts_with("hi "));
    assert_eq!(answer(&scratch), answer(&scratch));
}

#[test]
fn an_init_that_keeps_a_handle_runs_in_each_call_and_one_that_fails_denies() {
    let scratch = Scratch::new();
    scratch.install("starter", guest("starter"));
    configure_alone(&scratch, "[plugin.starter.settings]\ngreeting = \"print\"");
    assert_ne!(answer(&scratch), answer(&scratch));
    scratch.run(&["check", "ls"]).says(&["starting", "judging"]);

    configure_alone(&scratch, "[plugin.starter.settings]\ngreeting = \"fail\"");
    scratch
        .run(&["check", "ls"])
        .says(&["its `init` failed", "no such greeting", "verdict: deny"]);
}

#[test]
fn a_damaged_cache_entry_is_rebuilt() {
    let scratch = cold_with("tiny", &numbered(1));
    assert_eq!(answer(&scratch), "0001");
    let damages: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.fill(0xcc),
    ];
    for file in cached(&scratch) {
        for damage in damages {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(&file, bytes).unwrap();
            assert_eq!(answer(&scratch), "0001", "{}", file.display());
        }
    }
}

#[test]
fn old_entries_and_litter_are_removed_but_never_a_last_good_build() {
    let scratch = cold_with("tiny", &numbered(1));
    answer(&scratch);
    scratch.install("tiny", numbered(2));
    answer(&scratch);
    scratch.install("tiny", "broken");
    assert_eq!(answer(&scratch), "0002");
    let litter = ["builds", "index"].map(|folder| {
        scratch.write(
            scratch.cache.join(format!("tenter/{folder}/.tmpAb12Cd")),
            "half",
        )
    });

    let long_ago = SystemTime::now() - Duration::from_secs(400 * 24 * 60 * 60);
    for file in cached(&scratch)
        .into_iter()
        .chain([scratch.cache.join("tenter/swept")])
    {
        let file = File::open(file).unwrap();
        let modified = file.metadata().unwrap().modified().unwrap().min(long_ago);
        file.set_times(
            FileTimes::new()
                .set_accessed(long_ago)
                .set_modified(modified),
        )
        .unwrap();
    }
    // Another folder's new plugin starts a sweep, with the user's folder left out of the run.
    let mut options = scratch.options();
    (options.isolated, options.plugins) =
        (true, vec![scratch.write("other/tiny.wasm", numbered(3))]);
    tenter_runtime::Host::open(options).unwrap();

    let files_of = |number| {
        let digest = tenter_runtime::files::digest(&numbered(number));
        cached(&scratch)
            .iter()
            .filter(|file| file.to_str().unwrap().contains(&digest))
            .count()
    };
    assert_eq!([1, 2, 3].map(files_of), [0, 4, 4]);
    assert!(litter.iter().all(|file| !file.exists()));
    assert_eq!(answer(&scratch), "0002");
}

#[test]
fn killing_a_process_as_it_fills_the_cache_loses_no_build() {
    let scratch = cold_with("tiny", &numbered(0));
    let started = Instant::now();
    answer(&scratch);
    let one_run = started.elapsed();
    // It is old, so that no run waits for it as for a copy in progress.
    let broken = scratch.write("broken", "broken");
    let installed = scratch.user.join("plugins/tiny.wasm");
    for number in 1..=30 {
        scratch.install("tiny", numbered(number));
        kill_after(&mut scratch.tenter(&["check", "ls"]), one_run * number / 25);

        fs::remove_file(&installed).unwrap();
        std::os::unix::fs::symlink(&broken, &installed).unwrap();
        let last_good: u32 = answer(&scratch).parse().unwrap();
        assert!(
            last_good == number || last_good == number - 1,
            "{last_good} after {number}"
        );

        fs::remove_file(&installed).unwrap();
        scratch.install("tiny", numbered(number));
        assert_eq!(answer(&scratch), format!("{number:04}"));
    }
}

#[test]
fn an_oversize_file_is_refused_unread() {
    let scratch = cold_with("tiny", &numbered(1));
    File::create(scratch.install("huge", ""))
        .unwrap()
        .set_len(1 << 40)
        .unwrap();
    scratch.run(&["check", "ls"]).says(&[
        "larger than the limit of 128 MiB",
        "0001",
        "verdict: deny",
    ]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_compile_bomb_ends_only_the_compiler() {
    // Each level instantiates the one below twice, and the compiler flattens them all.
    let level = |below: u32| {
        format!(
            "(component $c{} (instance (instantiate $c{below})) (instance (instantiate $c{below})))",
            below + 1
        )
    };
    let levels: String = (0..40).map(level).collect();
    let bomb = format!(
        "(component (component $c0 (core module $m) (core instance (instantiate $m))) {levels} (instance (instantiate $c40)))"
    );
    let scratch = cold_with("tiny", &numbered(1));
    answer(&scratch);
    scratch.install("bomb", wat::parse_str(bomb).unwrap());
    // The compiler keeps a limit that is lower than its own, which makes this quick.
    let check = || {
        Ran::from(
            &mut limited(&scratch, "-d 200000", &scratch.tenter(&["check", "ls"])),
            "",
        )
    };
    check().says(&[
        "bomb.wasm did not load",
        "the compiler stopped",
        "0001",
        "verdict: deny",
    ]);
    check().says(&["is tried again after 10 minutes", "0001"]);
}
