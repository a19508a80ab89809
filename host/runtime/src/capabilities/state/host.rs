//! The `state` interface.

use tenter_policy::Standing;

use super::{Space, State, StateError};
use crate::sandbox::Guest;
use crate::sandbox::bindings::state::{self as wit, Scope};

impl wit::Host for Guest {
    async fn get(&mut self, scope: Scope, key: String) -> Result<Option<String>, String> {
        self.in_space(scope, move |state, space| state.read(space, &key))
            .await
    }

    async fn set(
        &mut self,
        scope: Scope,
        key: String,
        value: Option<String>,
    ) -> Result<(), String> {
        self.in_space(scope, move |state, space| {
            state.change(space, &key, |_| (value, ()))
        })
        .await
    }

    async fn swap(
        &mut self,
        scope: Scope,
        key: String,
        expected: Option<String>,
        value: Option<String>,
    ) -> Result<bool, String> {
        let swap = move |old: Option<String>| {
            if old == expected {
                (value, true)
            } else {
                (old, false)
            }
        };
        self.in_space(scope, move |state, space| state.change(space, &key, swap))
            .await
    }
}

impl Guest {
    /// Does `work` off the runtime's thread, since another process may hold the store's lock.
    async fn in_space<T: Send + 'static>(
        &mut self,
        scope: Scope,
        work: impl FnOnce(&State, &Space) -> Result<T, StateError> + Send + 'static,
    ) -> Result<T, String> {
        let (charter, session) = (&self.charter, &self.subject.event.session);
        let state = match &self.subject.options.stand_ins {
            Some(stand_ins) => stand_ins.state(),
            None => charter
                .state
                .clone()
                .ok_or("there is no state in `describe` or `init`")?,
        };
        // Anybody can take a name, so a stranger's state belongs to its build.
        let is_stranger = charter.terms.standing == Standing::Stranger;
        let space = Space {
            owner: if is_stranger {
                format!("sha256:{}", charter.digest)
            } else {
                charter.manifest.name.clone()
            },
            project: self.subject.options.project.to_string_lossy().into_owned(),
            session: if scope == Scope::Session {
                Space::name_of(session)
            } else {
                String::new()
            },
            expires: is_stranger || scope == Scope::Session,
            most_kib: charter.terms.limits.state_kib(),
        };
        let done = tokio::task::spawn_blocking(move || work(&state, &space)).await;
        done.map_err(|error| error.to_string())?
            .map_err(|error| error.to_string())
    }
}
