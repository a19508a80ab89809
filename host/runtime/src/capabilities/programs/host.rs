//! The `programs` interface.

use tenter_policy::check_program;

use crate::sandbox::Guest;
use crate::sandbox::bindings::programs as wit;

impl wit::Host for Guest {
    async fn run(&mut self, arguments: Vec<String>, input: String) -> Result<wit::Exit, String> {
        let (charter, options) = (self.charter.clone(), self.subject.options.clone());
        check_program(&charter.manifest.wants, &charter.terms.grants, &arguments).map_err(
            |refusal| {
                self.refusals()
                    .note(format!("run `{}`", arguments.join(" ")), &refusal)
            },
        )?;
        let exit = match &options.stand_ins {
            Some(stand_ins) => stand_ins
                .run(&arguments, &input)
                .ok_or_else(|| format!("the test gives no result for `{}`", arguments.join(" ")))?,
            None => super::run(&charter, &options, &arguments, &input)
                .await
                .map_err(|error| format!("cannot run {}: {error}", arguments[0]))?,
        };
        Ok(wit::Exit {
            code: exit.code,
            output: exit.output,
            errors: exit.errors,
        })
    }
}
