//! The two ways to make a crate a plugin.

/// Makes this crate a plugin. The expression gives a [`Plugin`](crate::Plugin), and is evaluated
/// on every call.
#[macro_export]
macro_rules! plugin {
    ($plugin:expr $(,)?) => {
        $crate::__guard_exports!($plugin);
        #[cfg(target_family = "wasm")]
        const _: () = {
            use $crate::__private::{Exports, bindings::rest};
            rest::export! { Exports with_types_in rest }
        };
    };
}

/// As [`plugin!`], for a plugin that has only `pre_tool_use` and `post_tool_use`, and neither writes
/// files nor reads variables. It leaves the other hooks and WASI's streams out of the component,
/// which a hook's process then loads in half the time.
#[macro_export]
macro_rules! guard {
    ($plugin:expr $(,)?) => {
        $crate::__guard_exports!($plugin.into_guard());
        // `std` needs these of the C library to report a panic, and those bring in all of `wasi:cli`.
        #[cfg(target_family = "wasm")]
        const _: () = {
            #[unsafe(no_mangle)]
            unsafe extern "C" fn write(_descriptor: i32, bytes: *const u8, length: usize) -> isize {
                // SAFETY: whoever calls `write` gives it that many bytes.
                $crate::__private::print(unsafe { ::std::slice::from_raw_parts(bytes, length) });
                length as isize
            }

            #[unsafe(no_mangle)]
            unsafe extern "C" fn writev(
                descriptor: i32,
                parts: *const [usize; 2],
                count: i32,
            ) -> isize {
                if count == 0 {
                    return 0;
                }
                // SAFETY: each part is an address and a length. A write may always stop short.
                unsafe { write(descriptor, (*parts)[0] as *const u8, (*parts)[1]) }
            }

            #[unsafe(no_mangle)]
            extern "C" fn getenv(_name: *const u8) -> *const u8 {
                ::std::ptr::null()
            }
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __guard_exports {
    ($plugin:expr) => {
        #[unsafe(no_mangle)]
        fn __tenter_plugin() -> $crate::Plugin {
            $plugin.with_version(env!("CARGO_PKG_VERSION"))
        }
        #[cfg(target_family = "wasm")]
        const _: () = {
            use $crate::__private::{Exports, bindings};
            bindings::export! { Exports with_types_in bindings }
        };
    };
}
