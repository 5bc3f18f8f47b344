//! The order that mods load in.

use super::Package;
use crate::{Code, Finding, Game};

/// The mods that load, alphabetically by folder but each after those that it must follow, and the findings
/// about duplicates and cycles.
pub fn load_order(packages: &[Package], game: Game) -> (Vec<Package>, Vec<Finding>) {
    let mut sorted: Vec<&Package> = packages.iter().filter(|package| package.loadable).collect();
    sorted.sort_by_cached_key(|package| package.folder.to_lowercase());
    let (mut waiting, mut findings) = (Vec::<&Package>::new(), Vec::new());
    for package in sorted {
        match waiting.iter().find(|first| first.id == package.id) {
            Some(first) => findings.extend(duplicate(package, first)),
            None => waiting.push(package),
        }
    }

    let follows = |late: &Package, early: &Package| game.bridge().reads_manifests && must_follow(late, early);
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let blocker = |index: usize| waiting.iter().position(|early| follows(waiting[index], early));
        let next = (0..waiting.len()).find(|index| blocker(*index).is_none()).unwrap_or_else(|| {
            let mut path = vec![0];
            while let Some(next) = path.last().and_then(|last| blocker(*last)) {
                if let Some(start) = path.iter().position(|seen| *seen == next) {
                    path.drain(..start);
                    break;
                }
                path.push(next);
            }
            findings.extend(cycle(&path.iter().map(|index| waiting[*index]).collect::<Vec<_>>()));
            path[0]
        });
        ordered.push(waiting.remove(next).clone());
    }
    (ordered, findings)
}

fn must_follow(late: &Package, early: &Package) -> bool {
    let after = late.manifest.as_ref().is_some_and(|it| {
        it.dependencies.contains_key(&early.id)
            || it.dependencies_optional.contains_key(&early.id)
            || it.load_after.contains(&early.id)
    });
    late.id != early.id
        && (after || early.manifest.as_ref().is_some_and(|it| it.load_before.contains(&late.id)))
}

fn in_manifest(package: &Package, key: &str, finding: Finding) -> Option<Finding> {
    package.attribute_unless_allowed(match &package.manifest {
        Some(manifest) => manifest.place(key, finding),
        None => finding,
    })
}

fn duplicate(second: &Package, first: &Package) -> Option<Finding> {
    let (kept, skipped) = (first.files.root.display(), second.files.root.display());
    let message = format!("duplicate id `{}`: {kept} has it too, so {skipped} isn't loaded", second.id);
    let finding = Finding::new(Code::DEPENDENCY, message).help("remove one copy, or give it another id");
    in_manifest(second, "id", finding).map(|finding| finding.about(skipped.to_string()))
}

fn cycle(members: &[&Package]) -> Option<Finding> {
    let ids: Vec<&str> = members.iter().chain(members.first()).map(|package| package.id.as_str()).collect();
    let message = format!("dependency cycle: {}", ids.join(" -> "));
    let help = "each of these must load after the next; drop one dependency, load_before or load_after";
    in_manifest(members[0], ids[1], Finding::new(Code::DEPENDENCY, message).help(help))
        .map(|finding| finding.about("cycle"))
}
