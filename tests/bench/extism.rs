//! Extism, called in this process through its own C library.

use std::ffi::{c_char, c_void};
use std::ptr::{null, null_mut};
use std::{fs, slice};

use libloading::Library;

use crate::peer;

type Handle = *mut c_void;
type Failure = *mut *mut c_char;

/// The guard in `peers/extism`, compiled once.
pub struct Guard {
    compiled: Handle,
    instantiate: unsafe extern "C" fn(Handle, Failure) -> Handle,
    call: unsafe extern "C" fn(Handle, *const c_char, *const u8, u64) -> i32,
    output: unsafe extern "C" fn(Handle) -> *const u8,
    output_length: unsafe extern "C" fn(Handle) -> u64,
    free: unsafe extern "C" fn(Handle),
}

impl Guard {
    pub fn compile() -> Guard {
        type Compile =
            unsafe extern "C" fn(*const u8, u64, *const Handle, u64, bool, Failure) -> Handle;
        let wasm = peer("guest/wasm32-unknown-unknown/release/extism_guard.wasm");
        let wasm = fs::read(wasm).unwrap();
        // SAFETY: the types are those of extism.h, and the library is never unloaded.
        unsafe {
            let library = Library::new(peer("extism_sys/libextism_sys.so")).unwrap();
            let library = Box::leak(Box::new(library));
            let compile: Compile = *library.get(b"extism_compiled_plugin_new").unwrap();
            let compiled = compile(
                wasm.as_ptr(),
                wasm.len() as u64,
                null(),
                0,
                false,
                null_mut(),
            );
            assert!(!compiled.is_null(), "Extism refused the guard");
            Guard {
                compiled,
                instantiate: *library.get(b"extism_plugin_new_from_compiled").unwrap(),
                call: *library.get(b"extism_plugin_call").unwrap(),
                output: *library.get(b"extism_plugin_output_data").unwrap(),
                output_length: *library.get(b"extism_plugin_output_length").unwrap(),
                free: *library.get(b"extism_plugin_free").unwrap(),
            }
        }
    }

    /// Whether a fresh instance denies this call.
    pub fn denies(&self, call: &str) -> bool {
        // SAFETY: the plugin is checked before use, and its output is read before it is freed.
        unsafe {
            let plugin = (self.instantiate)(self.compiled, null_mut());
            assert!(!plugin.is_null());
            let status = (self.call)(plugin, c"judge".as_ptr(), call.as_ptr(), call.len() as u64);
            assert_eq!(status, 0);
            let length = (self.output_length)(plugin) as usize;
            let denied = slice::from_raw_parts((self.output)(plugin), length) == b"deny";
            (self.free)(plugin);
            denied
        }
    }
}
