//! The languages that plugins can be written in, each with its templates and its toolchain.

mod c;
mod go;
mod javascript;
mod python;
mod rust;

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use clap::ValueEnum;
use clap::builder::PossibleValue;
use include_dir::Dir;

use super::workshop::Workshop;

static LANGUAGES: &[&Language] = &[
    &rust::RUST,
    &javascript::TYPESCRIPT,
    &javascript::JAVASCRIPT,
    &python::PYTHON,
    &go::GO,
    &c::C,
];

pub struct Language {
    /// As `--lang` and `tenter-plugin.toml` spell it.
    pub name: &'static str,
    /// What else people call it.
    pub aliases: &'static [&'static str],
    /// What the author must have installed, to end the sentence "This plugin needs".
    pub needs: &'static str,
    /// The path of a project's main source file.
    pub source: &'static str,
    /// That file for a new guard, in which the plugin is called `"no-sudo"`.
    pub guard: &'static str,
    /// That file for a new tool, in which the plugin is called `"word-count"`.
    pub tool: &'static str,
    /// A new project's other files, in which it is called `my-plugin`.
    pub project: &'static Dir<'static>,
    /// The folders that its toolchain makes in a project's root.
    pub ignored: &'static [&'static str],
    /// Writes the SDK into this folder, which has the contract in `wit`.
    pub vendor: fn(&Path) -> anyhow::Result<()>,
    /// Builds the component, and returns where it is.
    pub build: fn(&Workshop) -> anyhow::Result<PathBuf>,
}

impl Language {
    pub fn named(name: &str) -> anyhow::Result<&'static Language> {
        ValueEnum::from_str(name, true).map_err(|_| {
            let names: Vec<_> = LANGUAGES.iter().map(|language| language.name).collect();
            anyhow!("the language {name:?} is not one of {}", names.join(", "))
        })
    }
}

impl ValueEnum for &'static Language {
    fn value_variants<'a>() -> &'a [Self] {
        LANGUAGES
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).aliases(self.aliases))
    }
}
