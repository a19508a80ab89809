//! Events, verdicts, manifests and grants: decisions with no I/O.
