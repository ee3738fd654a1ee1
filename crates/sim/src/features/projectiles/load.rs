//! Loads projectiles.

use gavel_protocol::ProjectileId;

use crate::{
    defs::{Affects, ProjectileDef, Table},
    load::{Names, interest, steps},
};

pub(crate) fn load(names: &Names) -> Table<ProjectileId, ProjectileDef> {
    names.projectiles.map(|_, projectile| {
        let fields = projectile.fields();
        let (fuse, lifetime, strikes) =
            (fields.get("fuse"), fields.get("lifetime"), fields.get("strikes"));
        if fuse.is_present() && lifetime.is_present() {
            lifetime.error("give `fuse` to burst after a time, or `lifetime` to vanish; not both");
        }
        let seconds = fuse.number().unwrap_or_else(|| fields.number("lifetime"));
        let strikes_nobody = strikes.is_present() && strikes.list().next().is_none();
        let strikes = if strikes_nobody {
            Affects::default()
        } else {
            steps::affects_or_foes(strikes, names)
        };
        if !strikes.allies
            && !strikes.enemies
            && !fuse.is_present()
            && fields.get("bounce").is_present()
        {
            fields.get("step").warn_unused(
                "the projectile bounces and strikes nobody, so it needs a `fuse` to burst",
            );
        }
        ProjectileDef {
            relevance: interest::relevance(&fields),
            speed: fields.need("speed").number().unwrap_or(0.0),
            gravity: fields.number("gravity"),
            radius: fields.number("radius"),
            lifetime: names.rate.ticks(seconds),
            fused: fuse.is_present(),
            bounce: fields.get("bounce").number(),
            strikes,
            steps: steps::load(fields.need("step"), steps::Runner::Projectile(strikes), names),
        }
    })
}
