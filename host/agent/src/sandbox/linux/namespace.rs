//! Listens inside a sandbox's network from outside it, so that no helper has to run in there.
//!
//! A socket stays in the namespace in which it was made. A short-lived child joins the sandbox's,
//! makes one, and hands it back.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut, PipeReader};
use std::mem::MaybeUninit;
use std::net::{Ipv4Addr, SocketAddrV4, TcpListener};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;

use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
};

/// `NS_GET_USERNS` in linux/nsfs.h.
const GET_OWNER: libc::Ioctl = 0xb701;
const BACKLOG: i32 = 128;

/// `info` is where bubblewrap writes what `--info-fd` asks for.
pub(super) fn listen(info: PipeReader, port: u16) -> io::Result<TcpListener> {
    let info = serde_json::Deserializer::from_reader(info)
        .into_iter::<serde_json::Value>()
        .next();
    let process = info
        .transpose()?
        .and_then(|info| info["child-pid"].as_u64());
    let process = process.ok_or_else(|| io::Error::other("bubblewrap did not start"))?;
    let socket = socket_in(File::open(format!("/proc/{process}/ns/net"))?)?;
    // Not loopback's address, which may not be up yet; the namespace has no other.
    net::bind(&socket, &SocketAddrV4::new(Ipv4Addr::UNSPECIFIED, port))?;
    net::listen(&socket, BACKLOG)?;
    Ok(socket.into())
}

fn socket_in(network: File) -> io::Result<OwnedFd> {
    // SAFETY: the request takes no argument, and gives a new descriptor that nothing else owns.
    let owner =
        unsafe { OwnedFd::from_raw_fd(checked(libc::ioctl(network.as_raw_fd(), GET_OWNER))?) };
    let (ours, theirs) = UnixStream::pair()?;
    let in_child = move || {
        // SAFETY: both descriptors are open, and after `fork` the process has the one thread that `setns` needs.
        unsafe {
            checked(libc::setns(owner.as_raw_fd(), libc::CLONE_NEWUSER))?;
            checked(libc::setns(network.as_raw_fd(), libc::CLONE_NEWNET))?;
        }
        let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
        let socket = net::socket_with(AddressFamily::INET, SocketType::STREAM, flags, None)?;
        let sockets = [socket.as_fd()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut message = SendAncillaryBuffer::new(&mut space);
        message.push(SendAncillaryMessage::ScmRights(&sockets));
        net::sendmsg(
            &theirs,
            &[IoSlice::new(&[0])],
            &mut message,
            SendFlags::empty(),
        )?;
        // SAFETY: `_exit` is async-signal-safe. No program is to run with these rights.
        unsafe { libc::_exit(0) }
    };
    let mut child = std::process::Command::new("/bin/true");
    // SAFETY: the closure makes only system calls, and allocates nothing.
    unsafe { child.pre_exec(in_child) }.status()?;

    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut message = RecvAncillaryBuffer::new(&mut space);
    let flags = RecvFlags::CMSG_CLOEXEC | RecvFlags::DONTWAIT;
    net::recvmsg(&ours, &mut [IoSliceMut::new(&mut [0])], &mut message, flags)?;
    let socket = message.drain().find_map(|part| match part {
        RecvAncillaryMessage::ScmRights(mut sockets) => sockets.next(),
        _ => None,
    });
    socket.ok_or_else(|| io::Error::other("no socket came back from the sandbox's network"))
}

fn checked(result: libc::c_int) -> io::Result<libc::c_int> {
    if result < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}
