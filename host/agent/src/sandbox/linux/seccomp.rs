//! The system-call filter. A network namespace does not keep a command from the host's Unix sockets.

use std::io;

use libc::{c_int, c_long};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use crate::sandbox::{Sandbox, unavailable};

/// The x32 ABI has the same calls again, with this bit set in their numbers.
const X32: c_long = 0x4000_0000;
/// A socket's type without its flags.
const SOCKET_TYPE: u64 = 0xf;

/// Classic BPF, as `bwrap --seccomp` takes it.
pub(super) fn program(sandbox: &Sandbox) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for step in compile(sandbox).map_err(unavailable)? {
        bytes.extend(step.code.to_ne_bytes());
        bytes.extend([step.jt, step.jf]);
        bytes.extend(step.k.to_ne_bytes());
    }
    Ok(bytes)
}

/// A program of another architecture, whose calls have other numbers, is killed.
fn compile(sandbox: &Sandbox) -> Result<BpfProgram, BackendError> {
    let refused = refused_calls(sandbox)?.into_iter();
    let in_both_abis = refused.flat_map(|(call, when)| [(call, when.clone()), (call | X32, when)]);
    SeccompFilter::new(
        in_both_abis.collect(),
        SeccompAction::Allow,
        SeccompAction::Errno(libc::EPERM.cast_unsigned()),
        std::env::consts::ARCH.try_into()?,
    )?
    .try_into()
}

/// Each call, and the arguments with which it is refused. With none listed, it always is.
fn refused_calls(sandbox: &Sandbox) -> Result<Vec<(c_long, Vec<SeccompRule>)>, BackendError> {
    let family = |family| argument(0, SeccompCmpOp::Eq, family);
    let kind = |kind| argument(1, SeccompCmpOp::MaskedEq(SOCKET_TYPE), kind);

    // A ring makes sockets without the calls below.
    let mut calls = vec![(libc::SYS_io_uring_setup, Vec::new())];
    // It reaches a virtual machine's host from any namespace.
    let mut families = vec![family(libc::AF_VSOCK)?];
    if !sandbox.all_unix_sockets && sandbox.unix_sockets.is_empty() {
        families.push(family(libc::AF_UNIX)?);
        // A pair of streams is harmless, but one end of a datagram pair can send to any path.
        let kinds = vec![kind(libc::SOCK_DGRAM)?, kind(libc::SOCK_RAW)?];
        calls.push((libc::SYS_socketpair, kinds));
    }
    calls.push((libc::SYS_socket, families));
    if !sandbox.local_binding {
        calls.push((libc::SYS_listen, Vec::new()));
    }
    Ok(calls)
}

fn argument(index: u8, test: SeccompCmpOp, value: c_int) -> Result<SeccompRule, BackendError> {
    let value = value.cast_unsigned().into();
    let condition = SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value)?;
    SeccompRule::new(vec![condition])
}
