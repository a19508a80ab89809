//! An operator's own allow, ask and deny rules, in TOML.
