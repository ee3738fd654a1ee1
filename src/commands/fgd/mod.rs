//! `gavel fgd`: entity definitions for TrenchBroom, from a game's import table.

mod keys;

use std::{fs, path::PathBuf, process::ExitCode};

use gavel_sim::{
    Source,
    defs::{ImportClass, ImportTable, Role},
};
use glam::Vec3;
use serde_json::json;

use crate::{failure::Failure, output};

const DEFINITIONS: &str = "Gavel.fgd";
/// The side of an item's box, in metres.
const ITEM_SIZE: f32 = 1.0;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A game's folder, or the name of an embedded game
    #[arg(default_value = Source::DEFAULT_GAME)]
    game: String,
    /// Write the definitions and a game configuration to this folder, instead of printing them
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let text = definitions(&Source::find(&args.game)?.import_table()?);
    let Some(folder) = &args.out else { return output::print(text).map(|()| ExitCode::SUCCESS) };
    for (name, text) in [(DEFINITIONS, text), ("GameConfig.cfg", game_config())] {
        let path = folder.join(name);
        let written = fs::create_dir_all(folder).and_then(|()| fs::write(&path, text + "\n"));
        written.map_err(Failure::writing(&path))?;
        output::note(format_args!("wrote {}", path.display()));
    }
    Ok(ExitCode::SUCCESS)
}

fn game_config() -> String {
    let config = json!({
        "version": 9,
        "name": "Gavel",
        "fileformats": [{ "format": "Valve" }, { "format": "Standard" }],
        "filesystem": {
            "searchpath": ".",
            "packageformat": { "extension": ".pak", "format": "idpak" },
        },
        "materials": { "root": "textures", "extensions": [".png", ".jpg", ".tga"] },
        "entities": { "definitions": [DEFINITIONS], "defaultcolor": "0.6 0.6 0.6 1.0" },
        "tags": { "brush": [], "brushface": [] },
    });
    format!("{config:#}")
}

fn definitions(table: &ImportTable) -> String {
    // A pattern is no class, and FGD has no way to quote a name.
    let is_word = |name: &str| name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    let classes = table.classes.iter().filter(|it| it.role != Role::Nothing && is_word(&it.name));
    let head = format!(
        "// Written by `gavel fgd`. A metre is {} units.\n\n\
         @SolidClass = worldspawn : \"The level's fixed shapes\" []",
        table.units_per_metre
    );
    [head]
        .into_iter()
        .chain(classes.map(|it| definition(it, table)))
        .collect::<Vec<_>>()
        .join("\n\n")
}

fn definition(class: &ImportClass, table: &ImportTable) -> String {
    let body = Vec3::splat(2.0 * table.move_params.half_width).with_z(table.height);
    let point = |size: Vec3, colour: &str| {
        let size = (size * table.units_per_metre).round();
        let min = class.offset - (size / 2.0).with_z(0.0);
        let [min, max] = [min, min + size].map(|it| format!("{} {} {}", it.x, it.y, it.z));
        format!("@PointClass size({min}, {max}) color({colour})")
    };
    let form = match class.role {
        Role::Spawn => point(body, "0 200 80"),
        Role::Character => point(body, "220 40 40"),
        Role::Pickup => point(Vec3::splat(ITEM_SIZE), "80 160 255"),
        Role::Weapon => point(Vec3::splat(ITEM_SIZE), "255 160 0"),
        Role::Point | Role::Marker | Role::Relay | Role::Counter => {
            point(Vec3::splat(0.5), "200 100 255")
        }
        _ if class.size.is_some() => {
            let size = class.size.unwrap_or_default() / table.units_per_metre;
            point(size.max(Vec3::splat(0.5)), "200 100 255")
        }
        _ => "@SolidClass".to_owned(),
    };
    let mut about = keys::purpose(class.role).to_owned();
    about.extend(class.kind.iter().chain(&class.team).map(|name| format!(": {}", plain(name))));
    if class.fallback {
        about += ", used only if the level has no other";
    }
    let mut lines = vec![format!("{form} = {} : \"{about}\"\n[", class.name)];
    let keys = keys::keys(class.role).iter().copied().flatten();
    lines.extend(keys.map(|(key, kind, about)| format!("    {key}({kind}) : \"{about}\"")));

    let verb = if class.role == Role::Door { "Needs" } else { "Is" };
    let mut flags: Vec<(u32, String)> =
        class.flags.iter().map(|(flag, kind)| (*flag, format!("{verb} {}", plain(kind)))).collect();
    flags.extend(keys::flags(class.role).iter().map(|&(flag, about)| (flag, about.to_owned())));
    let bits = (0..u32::BITS).map(|bit| 1 << bit);
    flags.extend(
        bits.filter(|bit| table.omit_flags & bit != 0).map(|it| (it, "Left out".to_owned())),
    );
    flags.sort();
    flags.dedup_by_key(|flag| flag.0);
    if !flags.is_empty() {
        lines.push("    spawnflags(flags) =\n    [".to_owned());
        lines.extend(flags.iter().map(|(flag, about)| format!("        {flag} : \"{about}\" : 0")));
        lines.push("    ]".to_owned());
    }
    lines.join("\n") + "\n]"
}

/// For within quotes.
fn plain(name: &str) -> String {
    name.replace(|it: char| it.is_control() || it == '"' || it == '\\', "?")
}
