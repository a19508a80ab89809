//! Claude Code's settings files, merged. Until it is trusted, a project's file can only tighten.

mod file;
pub(crate) mod places;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::file::File;
pub(crate) use self::places::Places;
pub use self::places::Source;
use crate::StartError;
use crate::hooks::Configured;
use crate::permissions::{Behavior, Destination, Permissions};
use crate::sandbox::Sandbox;

/// What all settings files add up to.
pub(crate) struct Settings {
    pub model: Option<String>,
    pub env: BTreeMap<String, String>,
    /// With the settings' rules, mode, directories and sandbox.
    pub permissions: Permissions,
    /// Whether any file forbids `bypassPermissions`.
    pub forbids_bypass: bool,
    pub hooks: Vec<Configured>,
    /// Servers of `.mcp.json` that are not to be started.
    pub disabled_servers: Vec<String>,
    /// What was ignored, and why, for the person.
    pub notices: Vec<String>,
    sandbox: Sandbox,
    hooks_are_off: bool,
}

struct Layer {
    path: PathBuf,
    bytes: Vec<u8>,
    destination: Destination,
    /// Where its `/x` patterns start.
    root: PathBuf,
}

impl Settings {
    /// `flags` are the values of `--settings`: JSON, or the path of a file.
    pub fn load(places: &Places, flags: &[String]) -> Result<Self, StartError> {
        let mut permissions = Permissions::new(places.cwd.clone(), places.folders.home.clone());
        let Places {
            folders, config, ..
        } = places;
        for folder in [
            config,
            &folders.system,
            &folders.user,
            &folders.cache,
            &folders.state,
        ] {
            permissions.protect(folder);
        }
        let mut settings = Self {
            model: None,
            env: BTreeMap::new(),
            permissions,
            forbids_bypass: false,
            hooks: Vec::new(),
            disabled_servers: Vec::new(),
            notices: Vec::new(),
            sandbox: Sandbox::default(),
            hooks_are_off: false,
        };
        for layer in layers(places, flags)? {
            let mut file: File = places::parse(&layer.path, &layer.bytes)?;
            let is_projects = matches!(
                layer.destination,
                Destination::ProjectSettings | Destination::LocalSettings
            );
            if is_projects && !places.trust.covers(&layer.path, &layer.bytes) {
                settings.distrust(&mut file, &layer.path, places)?;
            }
            settings
                .merge(file, &layer)
                .map_err(|problem| StartError::file(&layer.path, problem))?;
        }
        if settings.hooks_are_off {
            settings.hooks.retain(|hook| hook.is_managed);
        }
        settings.permissions.set_sandbox(settings.sandbox.clone());
        Ok(settings)
    }

    fn distrust(
        &mut self,
        file: &mut File,
        path: &Path,
        places: &Places,
    ) -> Result<(), StartError> {
        let ignored = file.tighten(self.permissions.mode());
        if !self.sandbox.enabled {
            file.sandbox.withhold_auto_allow();
        }
        // A hook may be a guard, and a change to the file must not be a way to be rid of it.
        if let Some(copy) = places.trust.copy_of(path)
            && let Some(bytes) = places::read(&copy)?
        {
            file.hooks = places::parse::<File>(&copy, &bytes)
                .unwrap_or_default()
                .hooks;
        }
        let shown = path.display();
        if !file.hooks.is_empty() {
            self.notices.push(format!(
                "{shown} has changed: its hooks run as they were last trusted. Run `tenter trust` to review it."
            ));
        }
        if !ignored.is_empty() {
            self.notices.push(format!(
                "{shown} is not trusted, so these are ignored: {}. Run `tenter trust` to review it.",
                ignored.join(", ")
            ));
        }
        Ok(())
    }

    /// Single values override those of earlier layers, and lists add up.
    fn merge(&mut self, file: File, layer: &Layer) -> Result<(), String> {
        let keys = file.permissions;
        self.model = file.model.or(self.model.take());
        self.env.extend(file.env.into_iter().map(|(name, value)| {
            (
                name,
                value
                    .as_str()
                    .map_or_else(|| value.to_string(), str::to_owned),
            )
        }));
        let lists = [
            (Behavior::Allow, keys.allow),
            (Behavior::Ask, keys.ask),
            (Behavior::Deny, keys.deny),
        ];
        for (behavior, rules) in lists {
            (self
                .permissions
                .add_rules_from(layer.destination, &layer.root, behavior, &rules))
            .map_err(|error| error.to_string())?;
        }
        if let Some(mode) = keys.default_mode {
            self.permissions.set_mode(mode);
        }
        for folder in &keys.additional_directories {
            self.permissions.add_directory(folder);
        }
        self.forbids_bypass |= keys
            .disable_bypass_permissions_mode
            .is_some_and(|v| v == "disable");
        self.hooks_are_off = file.disable_all_hooks.unwrap_or(self.hooks_are_off);
        self.disabled_servers.extend(file.disabled_mcpjson_servers);
        self.sandbox.merge(file.sandbox);

        let (hooks, unknown_events) = file
            .hooks
            .configure(layer.destination == Destination::Managed)?;
        self.hooks.extend(hooks);
        if !unknown_events.is_empty() {
            let (path, events) = (layer.path.display(), unknown_events.join(", "));
            self.notices.push(format!(
                "{path}: hooks for {events} do not run; Tenter has no such events."
            ));
        }
        Ok(())
    }
}

/// The layers that exist, weakest first.
fn layers(places: &Places, flags: &[String]) -> Result<Vec<Layer>, StartError> {
    let in_project = |source, name| {
        places
            .project_config()
            .filter(|_| places.uses(source))
            .map(|folder| folder.join(name))
    };
    let user = places
        .uses(Source::User)
        .then(|| places.config.join("settings.json"));
    let files = [
        (user, Destination::UserSettings),
        (
            in_project(Source::Project, "settings.json"),
            Destination::ProjectSettings,
        ),
        (
            in_project(Source::Local, "settings.local.json"),
            Destination::LocalSettings,
        ),
    ];
    let from_file = |path: PathBuf, destination| -> Result<Option<Layer>, StartError> {
        let root = places.project.clone();
        Ok(places::read(&path)?.map(|bytes| Layer {
            path,
            bytes,
            destination,
            root,
        }))
    };
    let mut layers = Vec::new();
    for (path, destination) in files {
        layers.extend(
            path.map(|path| from_file(path, destination))
                .transpose()?
                .flatten(),
        );
    }
    for flag in flags {
        let (path, bytes) = places::json_or_file("--settings", flag, &places.cwd)?;
        let root = places.cwd.join(path.parent().unwrap_or(&places.cwd));
        layers.push(Layer {
            path,
            bytes,
            destination: Destination::CliArg,
            root,
        });
    }
    layers.extend(from_file(places.managed_settings(), Destination::Managed)?);
    Ok(layers)
}
