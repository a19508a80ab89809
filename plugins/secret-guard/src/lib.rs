//! Stops tools from reading or sending credential files.
