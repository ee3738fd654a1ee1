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
        let (steps, captures) = names.capturing(false, || {
            steps::load(fields.get("step"), steps::Runner::Projectile(strikes), names)
        });
        let homing = fields.get("homing").present_fields().map(|it| super::defs::Homing {
            turn: it.radians("turn"),
            at: crate::load::locations::location(it.get("at"), names),
            half_angle: it.radians("angle") / 2.0,
            range: it.number("range"),
        });
        ProjectileDef {
            relevance: fields.word("relevance"),
            homing,
            captures,
            speed: names.in_use().amount(fields.get("speed")).unwrap_or_default(),
            gravity: fields.number("gravity"),
            radius: fields.number("radius"),
            lifetime: names.rate.ticks(seconds),
            fused: fuse.is_present(),
            bounce: fields.get("bounce").number(),
            strikes,
            steps,
        }
    });
}
