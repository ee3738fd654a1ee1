//! The report on a level: what it holds, and what of it cannot be reached.

use std::{collections::BTreeMap, fmt};

use gavel_ai::{LinkKind, NavMesh};
use gavel_import::ImportSummary;
use gavel_sim::{Diagnostic, Game, Listing, Severity};
use glam::Vec3;
use serde::Serialize;

use super::{counted, reach::Reachability};

/// The field names are the keys of `level` in `gavel check --json`.
#[derive(Serialize)]
pub(super) struct LevelReport<'a> {
    size: [f32; 3],
    triangles: usize,
    spawns: usize,
    pickups: BTreeMap<&'a str, usize>,
    props: usize,
    hazards: usize,
    imported: Option<&'a ImportSummary>,
    navigation: Navigation,
    unreachable: Vec<Unreachable<'a>>,
}

#[derive(Serialize)]
struct Navigation {
    polygons: usize,
    reachable_polygons: usize,
    reachable_area: f32,
    links: BTreeMap<&'static str, usize>,
}

#[derive(Serialize)]
struct Unreachable<'a> {
    /// None for a spawn.
    pickup: Option<&'a str>,
    at: Vec3,
}

pub(super) fn link_name(kind: LinkKind) -> &'static str {
    match kind {
        LinkKind::Jump => "jump",
        LinkKind::Drop => "drop",
        LinkKind::Door => "door",
        LinkKind::Lift => "lift",
        LinkKind::JumpPad => "jump_pad",
        LinkKind::Teleporter => "teleporter",
        LinkKind::Swim => "swim",
    }
}

impl<'a> LevelReport<'a> {
    pub fn new(
        game: &Game,
        found: Option<&'a ImportSummary>,
        mesh: &NavMesh,
        reach: &Reachability<'a>,
    ) -> Self {
        let (rules, (min, max)) = (game.rules(), game.rules().level().bounds());
        let spawns = reach.spawns.iter().filter(|it| !it.1);
        let pickups = reach.pickups.iter().filter(|it| !it.1);
        let harmful_props = rules.props().iter().filter(|(_, prop)| prop.hurts());
        Self {
            size: (max - min).into(),
            triangles: rules.level().triangles().count(),
            spawns: reach.spawns.len(),
            pickups: tally(reach.pickups.iter().map(|it| it.0.name)),
            props: rules.props().iter().count(),
            hazards: game.hazard_places().count() + harmful_props.count(),
            imported: found,
            navigation: Navigation {
                polygons: mesh.polygons().len(),
                reachable_polygons: reach.reached.iter().filter(|&&it| it).count(),
                reachable_area: reach.area.round().abs(),
                links: tally(mesh.links().map(|(.., kind)| link_name(kind))),
            },
            unreachable: (spawns.map(|it| Unreachable { pickup: None, at: it.0.feet }))
                .chain(pickups.map(|it| Unreachable { pickup: Some(it.0.name), at: it.0.at }))
                .collect(),
        }
    }

    pub fn warnings(&self, file: &str) -> Vec<Diagnostic> {
        let mut listing = Listing::default();
        for &Unreachable { pickup, at } in &self.unreachable {
            let message = match pickup {
                Some(name) => format!("no spawn leads to the {name:?} at {at:.1}"),
                None => format!("the spawn at {at:.1} has no way out to the rest of the level"),
            };
            listing.add(Severity::Warning, &format!("{at:.1}"), &message, || {
                let (line, name) = self.imported.and_then(|it| it.origin_of(at)).unwrap_or((0, ""));
                Diagnostic::about(Severity::Warning, file, line, name, &message)
            });
        }
        listing.into_diagnostics()
    }
}

impl fmt::Display for LevelReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([x, y, z], nav) = (self.size, &self.navigation);
        let mut row = |name: &str, text: String| writeln!(f, "{name:<13}{text}");
        if let Some(found) = self.imported {
            row("entities", listing(&found.classes))?;
            row("imported", listing(&found.things))?;
        }
        let triangles = counted(self.triangles, "triangle");
        row("geometry", format!("{triangles}, within {x:.0} by {z:.0} m and {y:.0} m high"))?;
        row("spawns", self.spawns.to_string())?;
        row("pickups", listing(&self.pickups))?;
        row("props", self.props.to_string())?;
        row("hazards", self.hazards.to_string())?;
        let (polygons, reached) = (counted(nav.polygons, "polygon"), nav.reachable_polygons);
        row(
            "navigation",
            format!("{polygons}; spawns lead to {reached}, or {} m²", nav.reachable_area),
        )?;
        row("links", listing(&nav.links))?;
        let spawns = self.unreachable.iter().filter(|it| it.pickup.is_none()).count();
        let pickups = counted(self.unreachable.len() - spawns, "pickup");
        row("unreachable", format!("{pickups}, {}", counted(spawns, "spawn")))
    }
}

fn tally<'a>(names: impl Iterator<Item = &'a str>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}

/// The total, and then each count, in lines of about a hundred columns.
fn listing(counts: &BTreeMap<impl AsRef<str>, usize>) -> String {
    let mut text = counts.values().sum::<usize>().to_string();
    let mut width = text.len();
    for (index, (name, count)) in counts.iter().enumerate() {
        let name: String = name.as_ref().escape_debug().take(60).collect();
        let item = format!(" {count} {name}");
        text.push(if index == 0 { ':' } else { ',' });
        width += item.len() + 1;
        if width > 86 {
            text += &format!("\n{:12}", "");
            width = item.len();
        }
        text += &item;
    }
    text
}
