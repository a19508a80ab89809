//! What a session takes from variables, settings and context files, under the caller's options.

use std::path::{Path, PathBuf};

use super::Options;
use crate::StartError;
use crate::context::Context;
use crate::env::Env;
use crate::hooks::Configured;
use crate::mcp::{self, Entries};
use crate::permissions::{Behavior, Mode, Permissions, Place};
use crate::settings::{Places, Settings};

pub(super) struct Sources {
    /// The real path of `~/.claude`, or of `CLAUDE_CONFIG_DIR`.
    pub config_dir: PathBuf,
    pub env: Env,
    pub model: Option<String>,
    pub permissions: Permissions,
    pub allow_bypass: bool,
    pub context: Context,
    pub hooks: Vec<Configured>,
    pub servers: Entries,
    /// What was ignored, and why, for the person.
    pub notices: Vec<String>,
}

impl Sources {
    /// Only reads: nothing is started or written.
    pub fn load(options: &Options, cwd: &Path) -> Result<Self, StartError> {
        let folders = &options.host.options().folders;
        let moved = Env::new(options.env.clone()).get("CLAUDE_CONFIG_DIR");
        let config_dir = Place::of(
            &moved.map_or_else(|| folders.home.join(".claude"), |folder| cwd.join(folder)),
        )
        .real;
        let places = Places::new(
            folders,
            &config_dir,
            options.host.project(),
            cwd,
            &options.setting_sources,
        )?;
        let settings = Settings::load(&places, &options.settings)?;
        let mut notices = settings.notices;

        let mut permissions = settings.permissions;
        permissions.add_rules(Behavior::Allow, &options.allow)?;
        permissions.add_rules(Behavior::Deny, &options.deny)?;
        options
            .add_dirs
            .iter()
            .for_each(|folder| permissions.add_directory(folder));
        permissions.set_mode(options.permission_mode.unwrap_or(permissions.mode()));
        let bypasses = permissions.mode() == Mode::BypassPermissions;
        if bypasses && settings.forbids_bypass {
            let problem = "the setting disableBypassPermissionsMode forbids bypassPermissions; choose another --permission-mode";
            return Err(StartError::Options(problem.into()));
        }

        let mut context = Context::load(&places, &mut permissions);
        notices.append(&mut context.notices);
        if let Some(names) = &options.skills {
            context.offer_only_skills(names);
        }
        let servers = mcp::configured(
            &places,
            &options.mcp_config,
            options.strict_mcp_config,
            &settings.disabled_servers,
            &mut notices,
        )?;
        let env = Env::new(settings.env.into_iter().chain(options.env.clone()));
        Ok(Self {
            config_dir,
            model: env.get("ANTHROPIC_MODEL").or(settings.model),
            env,
            permissions,
            allow_bypass: (bypasses || options.allow_bypass) && !settings.forbids_bypass,
            context,
            hooks: settings.hooks,
            servers,
            notices,
        })
    }
}
