//! Loads projectiles.

use gavel_protocol::ProjectileId;

use crate::{
    defs::{Affects, ProjectileDef, Table},
    load::{Names, interest, steps},
};

const MAX_SPEED: f32 = 1000.0;
const MAX_LIFETIME_SECONDS: f32 = 60.0;

pub(crate) fn load(names: &Names) -> Table<ProjectileId, ProjectileDef> {
    names.projectiles.map(|_, projectile| {
        let fields = projectile.fields();
        let (fuse, lifetime, strikes) =
            (fields.get("fuse"), fields.get("lifetime"), fields.get("strikes"));
        if fuse.is_present() && lifetime.is_present() {
            lifetime.error("give `fuse` to burst after a time, or `lifetime` to vanish; not both");
        }
        let seconds =
            [fuse, lifetime].into_iter().find_map(|it| it.number(0.01..=MAX_LIFETIME_SECONDS));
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
            speed: fields.need("speed").number(0.0..=MAX_SPEED).unwrap_or(0.0),
            gravity: fields.get("gravity").number(0.0..=200.0).unwrap_or(0.0),
            radius: fields.get("radius").number(0.02..=5.0).unwrap_or(0.1),
            lifetime: names.rate.ticks(seconds.unwrap_or(5.0)),
            fused: fuse.is_present(),
            bounce: fields.get("bounce").number(0.0..=1.0),
            strikes,
            steps: steps::load(fields.need("step"), steps::Runner::Projectile(strikes), names),
        }
    })
}
