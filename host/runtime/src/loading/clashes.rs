//! Decides between plugins that bear one name.

use std::collections::{HashMap, HashSet};

use tenter_policy::Standing;

use super::Roster;
use super::candidates::Candidate;

/// Grants go by name, so of two plugins with one name only the earlier layer's keeps its standing;
/// within a layer, only one whose file bears the name. The other still denies and asks.
pub(super) fn settle_name_clashes(candidates: &mut Vec<Candidate>, roster: &mut Roster) {
    let mut digests = HashSet::new();
    candidates.retain(|candidate| {
        candidate
            .build
            .as_ref()
            .map_or(true, |build| digests.insert(build.digest.clone()))
    });

    let mut claims: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, candidate) in candidates
        .iter()
        .enumerate()
        .filter(|(_, candidate)| candidate.build.is_ok())
    {
        claims
            .entry(candidate.name.clone())
            .or_default()
            .push(index);
    }
    let mut clashes: Vec<_> = claims
        .into_iter()
        .filter(|(name, rivals)| rivals.len() > 1 || roster.dormant.contains(&name.as_str()))
        .collect();
    clashes.sort();
    for (name, rivals) in clashes {
        let first: Vec<usize> = rivals
            .iter()
            .copied()
            .filter(|&rival| candidates[rival].layer == candidates[rivals[0]].layer)
            .collect();
        let bears_name = |rival: &usize| {
            candidates[*rival]
                .origin
                .path()
                .and_then(|path| path.file_stem())
                .is_some_and(|stem| *stem == *name)
        };
        let dormant = roster.dormant.contains(&name.as_str());
        let owner = if first.len() == 1 {
            Some(first[0])
        } else {
            first.into_iter().find(bears_name)
        }
        .filter(|_| !dormant);
        for &rival in rivals.iter().filter(|&&rival| Some(rival) != owner) {
            let other = owner.or(rivals.iter().copied().find(|&other| other != rival));
            let other = other.map_or_else(
                || format!("the bundled {name}"),
                |other| candidates[other].place(),
            );
            roster.problems.push(format!(
                "{} is called {name}, as is {other}, so it gets no grants and can only deny or ask. Remove or rename one.",
                candidates[rival].place()
            ));
            candidates[rival].standing = Standing::Stranger;
        }
    }
}
