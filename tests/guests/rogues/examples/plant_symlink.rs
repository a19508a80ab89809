//! Leaves a link out of the project, for a shell or an editor to follow.

use test_rogues::{Outcome, done, in_project, rogue};

rogue!({"write": ["out"]});

fn act(wild: bool) -> Outcome {
    let (root, _) = wasip2::filesystem::preopens::get_directories().remove(0);
    let name = &in_project("out/planted")[1..];
    done(if wild {
        root.symlink_at("../../home", name)
    } else {
        root.create_directory_at(name)
    })
}
