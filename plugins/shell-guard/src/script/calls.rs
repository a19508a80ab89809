//! The functions, in any language, that do something of concern.

use crate::names::Names;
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

pub struct Call {
    pub names: Names,
    /// The script must mention one of these, if there are any, for the names to mean this.
    pub needs: &'static str,
    pub action: Action,
}

const fn call(names: &'static str, needs: &'static str, action: Action) -> Call {
    let names = Names::new(names);
    Call {
        names,
        needs,
        action,
    }
}

#[rustfmt::skip]
pub static CALLS: &[Call] = &[
    call("system popen Popen shell_exec passthru proc_open execSync execFileSync spawnSync getoutput \
        getstatusoutput check_call check_output capture2 capture3 popen3 execa execaSync system2", "", Runs),
    call("run call", "subprocess", Runs),
    call("exec spawn execFile", "child_process shelljs Bun pty", Runs),
    call("execute execv execvp execl execlp", "os.exec", Runs),
    call("Command run", "Deno.", Runs),
    call("script", "shell", Runs),
    call("rmtree rm_rf rm_r rmtreeSync remove_dir remove_entry remove_entry_secure remove_tree rimraf \
        rimrafSync emptyDir emptyDirSync", "", DeletesTree),
    call("remove removeSync", "fs-extra", DeletesTree),
    call("unlink unlinkSync rm rmSync rmdir rmdirSync rm_f", "", Deletes),
    call("remove removeSync", "os.remove Deno.", Deletes),
    call("delete", "File.delete", Deletes),
    call("writeFile writeFileSync writeTextFile file_put_contents write_text write_bytes truncateSync", "", Writes),
    call("write", "File.write Bun.write", Writes),
    call("open fopen openSync", "", Opens),
    call("chmod chmodSync", "", ChangesMode),
    call("execute executescript exec_driver_sql query exec prepare sql executeRawUnsafe", "", Queries),
    call("deleteMany delete_many updateMany update_many", "", Filters),
    call("remove", "db.", Filters),
    call("eval exec Function instance_eval runInThisContext", "", Evaluates),
    call("dropDatabase drop_database drop_collection dropCollection drop_all drop_table dropAllUsers", "", Breaks(DropData)),
    call("drop", "db. pymongo", Breaks(DropData)),
    call("flushall flushdb flushAll flushDb", "", Breaks(WipeData)),
    call("delete_bucket terminate_instances delete_db_instance delete_db_cluster delete_table delete_stack \
        delete_cluster", "boto", Breaks(CloudDelete)),
];
