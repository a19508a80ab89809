//! The functions, in any language, that do something of concern.

use crate::rules::Rule::{self, *};

/// What a function does with its arguments.
#[derive(Clone, Copy)]
pub enum Action {
    /// Runs them as a command.
    Runs,
    /// Deletes the folder that the first names.
    DeletesTree,
    /// Deletes the file that the first names, or the folder if an option says `recursive`.
    Deletes,
    /// Replaces what the first names.
    Writes,
    /// The same, if the second is a mode for writing.
    Opens,
    ChangesMode,
    /// Sends the first to a database.
    Queries,
    /// Deletes or changes every record, if the first is an empty filter.
    Filters,
    /// Runs the first as code of the same language.
    Evaluates,
    Breaks(Rule),
}

use Action::*;

/// Names, what else the script must mention for them to mean this, and what they do.
#[rustfmt::skip]
pub static CALLS: &[(&str, &str, Action)] = &[
    ("system popen Popen shell_exec passthru proc_open execSync execFileSync spawnSync getoutput \
        getstatusoutput check_call check_output capture2 capture3 popen3 execa execaSync system2", "", Runs),
    ("run call", "subprocess", Runs),
    ("exec spawn execFile", "child_process shelljs Bun pty", Runs),
    ("execute execv execvp execl execlp", "os.exec", Runs),
    ("Command run", "Deno.", Runs),
    ("script", "shell", Runs),
    ("rmtree rm_rf rm_r rmtreeSync remove_dir remove_entry remove_entry_secure remove_tree rimraf \
        rimrafSync emptyDir emptyDirSync", "", DeletesTree),
    ("remove removeSync", "fs-extra", DeletesTree),
    ("unlink unlinkSync rm rmSync rmdir rmdirSync rm_f", "", Deletes),
    ("remove removeSync", "os.remove Deno.", Deletes),
    ("delete", "File.delete", Deletes),
    ("writeFile writeFileSync writeTextFile file_put_contents write_text write_bytes truncateSync", "", Writes),
    ("write", "File.write Bun.write", Writes),
    ("open fopen openSync", "", Opens),
    ("chmod chmodSync", "", ChangesMode),
    ("execute executescript exec_driver_sql query exec prepare sql executeRawUnsafe", "", Queries),
    ("deleteMany delete_many updateMany update_many", "", Filters),
    ("remove", "db.", Filters),
    ("eval exec Function instance_eval runInThisContext", "", Evaluates),
    ("dropDatabase drop_database drop_collection dropCollection drop_all drop_table dropAllUsers", "", Breaks(DropData)),
    ("drop", "db. pymongo", Breaks(DropData)),
    ("flushall flushdb flushAll flushDb", "", Breaks(WipeData)),
    ("delete_bucket terminate_instances delete_db_instance delete_db_cluster delete_table delete_stack \
        delete_cluster", "boto", Breaks(CloudDelete)),
];

/// Names that show that a script downloads, decodes, reads its input or opens a connection.
pub const FETCHES: &str =
    "urlopen urlretrieve requests httpx urllib fetch https HTTP LWP URI curl_exec";
pub const DECODES: &str = "b64decode b32decode b85decode decodebytes decode64 decode_base64 \
    base64_decode atob fromhex unhexlify";
pub const READS_INPUT: &str = "stdin STDIN ARGF input";
pub const CONNECTS: &str = "socket Socket TCPSocket fsockopen connect createConnection";
