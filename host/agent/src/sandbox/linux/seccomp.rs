//! The system-call filter. A network namespace does not keep a command from the host's Unix sockets.

use std::io;

use crate::sandbox::{Sandbox, unavailable};

/// Offsets into `struct seccomp_data`.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const FIRST_ARGUMENT: u32 = 16;
const SECOND_ARGUMENT: u32 = 24;

/// Marks the calls of the x32 ABI, which have other numbers.
const X32: u32 = 0x4000_0000;
/// A socket's type without its flags.
const SOCKET_TYPE: u32 = 0xf;
const REFUSE: u32 = libc::SECCOMP_RET_ERRNO | libc::EPERM as u32;

/// Classic BPF, as `bwrap --seccomp` takes it.
pub(super) fn program(sandbox: &Sandbox) -> io::Result<Vec<u8>> {
    // `AUDIT_ARCH_*` in linux/audit.h.
    let architecture = match std::env::consts::ARCH {
        "x86_64" => 0xc000_003e,
        "aarch64" if cfg!(target_endian = "little") => 0xc000_00b7,
        other => return Err(unavailable(format!("it has no filter for {other}"))),
    };
    let refuse = || finish(REFUSE);
    let when_call = |number: libc::c_long, then: &[Step]| {
        [
            &[load(NUMBER)],
            &when(libc::BPF_JEQ, number as u32, then)[..],
        ]
        .concat()
    };
    let mut steps = vec![
        load(ARCHITECTURE),
        step(libc::BPF_JMP | libc::BPF_JEQ, 1, 0, architecture),
        refuse(),
    ];
    steps.push(load(NUMBER));
    steps.extend(when(libc::BPF_JGE, X32, &[refuse()]));
    // A ring makes sockets without the calls below.
    steps.extend(when_call(libc::SYS_io_uring_setup, &[refuse()]));
    let refuse_family = |family: libc::c_int| {
        let check = when(libc::BPF_JEQ, family as u32, &[refuse()]);
        when_call(
            libc::SYS_socket,
            &[&[load(FIRST_ARGUMENT)], &check[..]].concat(),
        )
    };
    // It reaches a virtual machine's host from any namespace.
    steps.extend(refuse_family(libc::AF_VSOCK));
    if !sandbox.all_unix_sockets && sandbox.unix_sockets.is_empty() {
        steps.extend(refuse_family(libc::AF_UNIX));
        // A pair of streams is harmless, but one end of a datagram pair can send to any path.
        let mut check = vec![
            load(SECOND_ARGUMENT),
            step(libc::BPF_ALU | libc::BPF_AND, 0, 0, SOCKET_TYPE),
        ];
        check.extend(when(libc::BPF_JEQ, libc::SOCK_DGRAM as u32, &[refuse()]));
        check.extend(when(libc::BPF_JEQ, libc::SOCK_RAW as u32, &[refuse()]));
        steps.extend(when_call(libc::SYS_socketpair, &check));
    }
    if !sandbox.local_binding {
        steps.extend(when_call(libc::SYS_listen, &[refuse()]));
    }
    steps.push(finish(libc::SECCOMP_RET_ALLOW));
    Ok(steps.concat())
}

/// One `struct sock_filter`.
type Step = [u8; 8];

fn step(code: u32, skip_if_true: u8, skip_if_false: u8, operand: u32) -> Step {
    let ([a, b], [c, d, e, f]) = ((code as u16).to_ne_bytes(), operand.to_ne_bytes());
    [a, b, skip_if_true, skip_if_false, c, d, e, f]
}

fn load(offset: u32) -> Step {
    step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0, offset)
}

fn finish(verdict: u32) -> Step {
    step(libc::BPF_RET, 0, 0, verdict)
}

/// Runs `then` if what was loaded compares so with `operand`, and else skips it.
fn when(comparison: u32, operand: u32, then: &[Step]) -> Vec<Step> {
    [
        &[step(
            libc::BPF_JMP | comparison,
            0,
            then.len() as u8,
            operand,
        )],
        then,
    ]
    .concat()
}
