//! The flags of Quake 2's and 3's faces. Each stands for a material of the import table.

use gavel_sim::{
    Matter,
    defs::{ImportTable, Material},
};

use super::primitive::Face;
use crate::Format;

/// Contents that count even beside `SOLID`. Of several, the first decides.
const BEFORE_SOLID: [(u32, &str); 4] =
    [(0x100_0000, "origin"), (0x8, "lava"), (0x10, "slime"), (0x20, "water")];
/// Solid, and window.
const SOLID: u32 = 0x1 | 0x2;
const AFTER_SOLID: [(u32, &str); 6] = [
    (0x1_0000, "clip"),
    (0x40, "mist"),
    (0x2_0000, "monsterclip"),
    (0x8000, "areaportal"),
    (0x4000_0000, "trigger"),
    (0x8000_0000, "nodrop"),
];
/// Quake 2 has these bits for mist and for currents.
const QUAKE_3_ONLY: [(u32, &str); 4] = [
    (0x40, "fog"),
    (0x10_0000, "clusterportal"),
    (0x20_0000, "donotenter"),
    (0x40_0000, "botclip"),
];
const CURRENTS: u32 = 0xfc_0000;
const LADDER: u32 = 0x2000_0000;

/// Of a surface: those that empty a brush, and those that change only how a solid is drawn.
const TOOLS: [(u32, &str); 2] = [(0x100, "hint"), (0x200, "common/skip")];
const LOOKS: [(u32, &str); 2] = [(0x4, "sky"), (0x80, "caulk")];

/// The material of each face that has a say. If some have flags that tell what the brush is, the
/// others have none: an editor may write flags only where they were set by hand.
pub(super) fn materials(faces: &[Face], format: Format, table: &ImportTable) -> Vec<String> {
    let named = |face: &Face| {
        let (contents, surface) = face.flags.unwrap_or_default();
        let first = |bits: u32, among: &[(u32, &'static str)]| {
            among.iter().find(|(bit, _)| bits & bit != 0).map(|(_, name)| *name)
        };
        let own = || table.material(face.texture);
        let solid = || match (contents & SOLID != 0).then(own)? {
            (Material::Of(Matter::Sky | Matter::Unseen | Matter::Solid), false) => {
                Some(face.texture)
            }
            _ => Some("solid"),
        };
        let of_quake_3 =
            if format == Format::Quake3 && contents & 0x1_0000 == 0 { contents } else { 0 };
        let flagged = (first(contents, &BEFORE_SOLID).or(first(surface, &TOOLS)).or_else(solid))
            .or(first(of_quake_3, &QUAKE_3_ONLY))
            .or(first(contents, &AFTER_SOLID));
        let name = flagged.unwrap_or(face.texture);
        let is_plain = |_: &&str| table.material(name).0 == Material::Of(Matter::Solid);
        (flagged.is_some(), first(surface, &LOOKS).filter(is_plain).unwrap_or(name).to_owned())
    };
    let mut names: Vec<(bool, String)> = faces.iter().map(named).collect();
    // A skipped face leaves the say to the others, flagged or not.
    if names.iter().any(|(is_flagged, name)| *is_flagged && name != TOOLS[1].1) {
        names.retain(|(is_flagged, _)| *is_flagged);
    }
    names.into_iter().map(|(_, name)| name).collect()
}

/// What the flags ask for that Gavel does not have.
pub(super) fn unsupported(faces: &[Face], format: Format) -> impl Iterator<Item = &'static str> {
    let contents = faces.iter().fold(0, |all, face| all | face.flags.unwrap_or_default().0);
    let all = [(LADDER, "this ladder cannot be climbed"), (CURRENTS, "this current moves nobody")];
    let applies = move |(bits, _): &(u32, &str)| format == Format::Quake2 && contents & bits != 0;
    all.into_iter().filter(applies).map(|(_, warning)| warning)
}
