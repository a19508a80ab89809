//! A shell's variables. Each branch of the text gets a copy and changes a few, so copies share all
//! that they have not changed, and comparing two looks only at the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::rc::Rc;

use crate::limits::Fuel;
use crate::state::Value;

/// A leaf with more names is split, by the next bits of their hashes.
const LEAF: usize = 24;
const BITS: u32 = 4;

/// What it costs to copy one entry that was shared.
pub(crate) const COPIED_ENTRY: usize = 4;

type Values = Rc<[Value]>;

#[derive(Clone, Debug)]
pub(crate) enum Table {
    Leaf(Rc<BTreeMap<Rc<str>, Values>>),
    Branch(Rc<[Table; 1 << BITS]>),
}

impl Default for Table {
    fn default() -> Self {
        Self::Leaf(Rc::default())
    }
}

/// The same in every run, so that an analysis is too.
pub(crate) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

fn slot(name: &str, depth: u32) -> usize {
    (hash(name) >> (depth * BITS)) as usize % (1 << BITS)
}

impl Table {
    pub fn get(&self, name: &str) -> Option<&Values> {
        self.get_from(0, name)
    }

    /// Sets `name`, or with `None` removes it.
    pub fn set(&mut self, name: &str, values: Option<Values>, fuel: &Fuel) {
        self.set_from(0, name, values, fuel);
    }

    /// The names whose values differ in `other`.
    pub fn differences(&self, other: &Self, fuel: &Fuel) -> BTreeSet<Rc<str>> {
        let mut names = BTreeSet::new();
        self.compare_from(0, other, &mut names, fuel);
        names
    }

    fn get_from(&self, depth: u32, name: &str) -> Option<&Values> {
        match self {
            Self::Leaf(entries) => entries.get(name),
            Self::Branch(tables) => tables[slot(name, depth)].get_from(depth + 1, name),
        }
    }

    fn set_from(&mut self, depth: u32, name: &str, values: Option<Values>, fuel: &Fuel) {
        let entries = match self {
            Self::Leaf(entries) => entries,
            Self::Branch(tables) => {
                let table = &mut Rc::make_mut(tables)[slot(name, depth)];
                return table.set_from(depth + 1, name, values, fuel);
            }
        };
        if Rc::strong_count(entries) > 1 {
            fuel.spend(entries.len() * COPIED_ENTRY);
        }
        let entries = Rc::make_mut(entries);
        match values {
            Some(values) => entries.insert(name.into(), values),
            None => entries.remove(name),
        };
        if entries.len() > LEAF && depth < u64::BITS / BITS {
            let entries = std::mem::take(entries);
            *self = Self::Branch(Rc::default());
            for (name, values) in entries {
                self.set_from(depth, &name, Some(values), fuel);
            }
        }
    }

    fn compare_from(&self, depth: u32, other: &Self, names: &mut BTreeSet<Rc<str>>, fuel: &Fuel) {
        match (self, other) {
            (Self::Leaf(ours), Self::Leaf(theirs)) if Rc::ptr_eq(ours, theirs) => {}
            (Self::Branch(ours), Self::Branch(theirs)) if Rc::ptr_eq(ours, theirs) => {}
            (Self::Branch(ours), Self::Branch(theirs)) => {
                for (ours, theirs) in ours.iter().zip(theirs.iter()) {
                    ours.compare_from(depth + 1, theirs, names, fuel);
                }
            }
            _ => {
                for (ours, theirs) in [(self, other), (other, self)] {
                    ours.for_each(&mut |name, values| {
                        fuel.spend(1);
                        let twin = theirs.get_from(depth, name);
                        if !twin.is_some_and(|twin| Rc::ptr_eq(twin, values) || twin == values) {
                            names.insert(Rc::clone(name));
                        }
                    });
                }
            }
        }
    }

    fn for_each(&self, visit: &mut dyn FnMut(&Rc<str>, &Values)) {
        match self {
            Self::Leaf(entries) => entries
                .iter()
                .for_each(|(name, values)| visit(name, values)),
            Self::Branch(tables) => tables.iter().for_each(|table| table.for_each(visit)),
        }
    }
}
