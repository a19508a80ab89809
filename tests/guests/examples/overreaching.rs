//! A `guard!` that wants a variable, which it could never read.

use tenter_sdk::Plugin;

tenter_sdk::guard!(Plugin::new("overreaching").wants_env("CI"));
