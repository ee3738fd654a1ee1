//! Loads projectiles.

use crate::{
    defs::{Affects, ProjectileDef},
    load::{Draft, Names, steps},
};

pub(crate) fn load(names: &Names, draft: &mut Draft) {
    draft.rules.projectiles = names.projectiles.read(|_, fields| {
        let (fuse, lifetime, strikes) =
            (fields.get("fuse"), fields.get("lifetime"), fields.get("strikes"));
        if fuse.is_present() && lifetime.is_present() {
            lifetime.error("give `fuse` to burst after a time, or `lifetime` to vanish; not both");
        }
        let seconds = fuse.number().unwrap_or_else(|| fields.number("lifetime"));
        let strikes = if strikes.is_empty_list() {
            Affects::default()
        } else {
            steps::affects_or_foes(strikes, names)
        };
        if !strikes.allies && !strikes.enemies && !fuse.is_present() && fields.has("bounce") {
            fields.get("step").warn_unused(
                "the projectile bounces and strikes nobody, so it needs a `fuse` to burst",
            );
        }
        ProjectileDef {
            relevance: fields.word("relevance"),
            speed: fields.number("speed"),
            gravity: fields.number("gravity"),
            radius: fields.number("radius"),
            lifetime: names.rate.ticks(seconds),
            fused: fuse.is_present(),
            bounce: fields.get("bounce").number(),
            strikes,
            steps: steps::load(fields.get("step"), steps::Runner::Projectile(strikes), names),
        }
    });
}
