//! Defines an interface's functions when the first plugin imports it. Defining all of WASI ahead
//! would be a tenth of a one-shot hook's time.

use std::sync::Mutex;

use wasmtime::Engine;
use wasmtime::component::{Component, HasSelf, InstancePre, Linker, ResourceTable};
use wasmtime_wasi::cli::{WasiCli, WasiCliView};
use wasmtime_wasi::clocks::{WasiClocks, WasiClocksView};
use wasmtime_wasi::p2::bindings::{cli, clocks, filesystem, io, random, sockets};
use wasmtime_wasi::random::{WasiRandom, WasiRandomView};
use wasmtime_wasi::sockets::{WasiSockets, WasiSocketsView};
use wasmtime_wasi_http::p2::bindings::http;
use wasmtime_wasi_http::{WasiHttp, WasiHttpView};

use super::{Guest, bindings};
use crate::capabilities::HasFiles;
use crate::support::lock;

type Define = fn(&mut Linker<Guest>) -> wasmtime::Result<()>;
type Table = HasSelf<ResourceTable>;
type Own = HasSelf<Guest>;

/// Every interface that a plugin may import.
#[rustfmt::skip]
const INTERFACES: &[(&str, Define)] = &[
    ("tenter:plugin/event", |l| bindings::event::add_to_linker::<_, Own>(l, |guest| guest)),
    ("tenter:plugin/host", |l| bindings::host::add_to_linker::<_, Own>(l, |guest| guest)),
    ("tenter:plugin/shell", super::shell::add_to_linker),
    ("tenter:plugin/state", |l| bindings::state::add_to_linker::<_, Own>(l, |guest| guest)),
    ("tenter:plugin/programs", |l| bindings::programs::add_to_linker::<_, Own>(l, |guest| guest)),
    ("tenter:plugin/http", |l| bindings::http::add_to_linker::<_, Own>(l, |guest| guest)),
    ("wasi:io/error", |l| io::error::add_to_linker::<_, Table>(l, |guest| &mut guest.table)),
    ("wasi:io/poll", |l| io::poll::add_to_linker::<_, Table>(l, |guest| &mut guest.table)),
    ("wasi:io/streams", |l| io::streams::add_to_linker::<_, Table>(l, |guest| &mut guest.table)),
    ("wasi:cli/environment", |l| cli::environment::add_to_linker::<_, WasiCli>(l, Guest::cli)),
    ("wasi:cli/exit", |l| cli::exit::add_to_linker::<_, WasiCli>(l, Guest::cli)),
    ("wasi:cli/stdin", |l| cli::stdin::add_to_linker::<_, WasiCli>(l, Guest::cli)),
    ("wasi:cli/stdout", |l| cli::stdout::add_to_linker::<_, WasiCli>(l, Guest::cli)),
    ("wasi:cli/stderr", |l| cli::stderr::add_to_linker::<_, WasiCli>(l, Guest::cli)),
    ("wasi:cli/terminal-input", |l| cli::terminal_input::add_to_linker::<_, WasiCli>(l, Guest::cli)),
    ("wasi:cli/terminal-output", |l| cli::terminal_output::add_to_linker::<_, WasiCli>(l, Guest::cli)),
    ("wasi:cli/terminal-stdin", |l| cli::terminal_stdin::add_to_linker::<_, WasiCli>(l, Guest::cli)),
    ("wasi:cli/terminal-stdout", |l| cli::terminal_stdout::add_to_linker::<_, WasiCli>(l, Guest::cli)),
    ("wasi:cli/terminal-stderr", |l| cli::terminal_stderr::add_to_linker::<_, WasiCli>(l, Guest::cli)),
    ("wasi:clocks/monotonic-clock", |l| clocks::monotonic_clock::add_to_linker::<_, WasiClocks>(l, Guest::clocks)),
    ("wasi:clocks/wall-clock", |l| clocks::wall_clock::add_to_linker::<_, WasiClocks>(l, Guest::clocks)),
    ("wasi:random/random", |l| random::random::add_to_linker::<_, WasiRandom>(l, Guest::random)),
    ("wasi:random/insecure", |l| random::insecure::add_to_linker::<_, WasiRandom>(l, Guest::random)),
    ("wasi:random/insecure-seed", |l| random::insecure_seed::add_to_linker::<_, WasiRandom>(l, Guest::random)),
    ("wasi:filesystem/preopens", |l| filesystem::preopens::add_to_linker::<_, HasFiles>(l, Guest::files)),
    ("wasi:filesystem/types", |l| filesystem::types::add_to_linker::<_, HasFiles>(l, Guest::files)),
    ("wasi:http/types", |l| http::types::add_to_linker::<_, WasiHttp>(l, &Default::default(), Guest::http)),
    ("wasi:http/outgoing-handler", |l| http::outgoing_handler::add_to_linker::<_, WasiHttp>(l, Guest::http)),
    // Python imports sockets whether or not it uses them. The context refuses every one.
    ("wasi:sockets/network", |l| sockets::network::add_to_linker::<_, WasiSockets>(l, &Default::default(), Guest::sockets)),
    ("wasi:sockets/instance-network", |l| sockets::instance_network::add_to_linker::<_, WasiSockets>(l, Guest::sockets)),
    ("wasi:sockets/ip-name-lookup", |l| sockets::ip_name_lookup::add_to_linker::<_, WasiSockets>(l, Guest::sockets)),
    ("wasi:sockets/tcp", |l| sockets::tcp::add_to_linker::<_, WasiSockets>(l, Guest::sockets)),
    ("wasi:sockets/tcp-create-socket", |l| sockets::tcp_create_socket::add_to_linker::<_, WasiSockets>(l, Guest::sockets)),
    ("wasi:sockets/udp", |l| sockets::udp::add_to_linker::<_, WasiSockets>(l, Guest::sockets)),
    ("wasi:sockets/udp-create-socket", |l| sockets::udp_create_socket::add_to_linker::<_, WasiSockets>(l, Guest::sockets)),
];

pub(super) struct LazyLinker(Mutex<(Linker<Guest>, [bool; INTERFACES.len()])>);

impl LazyLinker {
    pub(super) fn new(engine: &Engine) -> LazyLinker {
        LazyLinker(Mutex::new((Linker::new(engine), [false; INTERFACES.len()])))
    }

    pub(super) fn link(&self, component: &Component) -> wasmtime::Result<InstancePre<Guest>> {
        let (linker, defined) = &mut *lock(&self.0);
        for (import, _) in component.component_type().imports(component.engine()) {
            let interface = import
                .split_once('@')
                .map_or(import, |(interface, _)| interface);
            if let Some(index) = INTERFACES.iter().position(|(name, _)| *name == interface)
                && !std::mem::replace(&mut defined[index], true)
            {
                INTERFACES[index].1(linker)?;
            }
        }
        linker.instantiate_pre(component)
    }
}
