//! What one call to a plugin may use.

use std::num::NonZeroU32;
use std::time::Duration;

use serde::{Deserialize, Serialize};

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// Declares each limit once: its key, its default and what it bounds.
macro_rules! limits {
    ($($(#[$doc:meta])* $key:ident = $default:literal;)*) => {
        /// A `limits` table. What it leaves out has its default.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct Limits {
            $(#[serde(skip_serializing_if = "Option::is_none")] $key: Option<NonZeroU32>,)*
        }

        impl Limits {
            $($(#[$doc])* pub fn $key(&self) -> usize {
                self.$key.map_or($default, NonZeroU32::get) as usize
            })*

            /// Takes each limit that `other` sets.
            pub fn apply(&mut self, other: &Limits) {
                $(self.$key = other.$key.or(self.$key);)*
            }
        }
    };
}

limits! {
    /// Milliseconds for a hook, from instantiation to return, time in host calls included.
    timeout_ms = 5_000;
    /// The same for a tool.
    tool_timeout_ms = 30_000;
    /// MiB of linear memory, over all of an instance's memories.
    memory_mib = 256;
    /// Table elements, over all of an instance's tables.
    table_elements = 200_000;
    /// Open files, streams and other handles.
    handles = 256;
    /// MiB that a plugin may hand the host at once, as an answer or as arguments.
    transfer_mib = 64;
    /// KiB of printed and logged text that is kept.
    output_kib = 64;
    /// KiB of random bytes in one request.
    random_kib = 64;
    /// MiB that one call may write to files.
    write_mib = 64;
    /// Files and folders that one call may create.
    new_files = 1_000;
    /// MiB of HTTP bodies in one call, sent and received.
    http_mib = 16;
    /// MiB that a program may print, on each of its two streams.
    program_output_mib = 8;
    /// KiB of state for one session, and for one project.
    state_kib = 1_024;
}

impl Limits {
    /// The time that a hook may take.
    pub fn hook_time(&self) -> Duration {
        Duration::from_millis(self.timeout_ms() as u64)
    }

    /// The time that a tool may take.
    pub fn tool_time(&self) -> Duration {
        Duration::from_millis(self.tool_timeout_ms() as u64)
    }

    /// [`memory_mib`](Self::memory_mib) in bytes.
    pub fn memory_bytes(&self) -> usize {
        self.memory_mib().saturating_mul(MIB)
    }

    /// [`transfer_mib`](Self::transfer_mib) in bytes.
    pub fn transfer_bytes(&self) -> usize {
        self.transfer_mib().saturating_mul(MIB)
    }

    /// [`output_kib`](Self::output_kib) in bytes.
    pub fn output_bytes(&self) -> usize {
        self.output_kib().saturating_mul(KIB)
    }

    /// [`random_kib`](Self::random_kib) in bytes.
    pub fn random_bytes(&self) -> usize {
        self.random_kib().saturating_mul(KIB)
    }
}
