//! Lasting areas: those that abilities leave, and the level's hazards.

use gavel_protocol::{AreaId, Cause, EntityId, EntityKind, EntityView, Tick, to_metres, to_units};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Subject, World, crowding::evictee, hits::Hit, reload::Before};
use crate::{
    Rules,
    character::{Hitbox, Instigator},
    defs::{AreaDef, PulseTimer, Relevance},
};

/// Not counting hazards. One more removes another.
const MAX_AREAS: usize = 256;
/// How far an area falls to find the ground.
const MAX_DROP: f32 = 50.0;
/// It reaches this far below its foot, and sees from this far above, for uneven ground.
const SLACK: f32 = 0.5;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Area {
    pub entity: EntityId,
    def: AreaId,
    foot: IVec3,
    by: Option<Instigator>,
    cause: Cause,
    next_pulse: PulseTimer,
    /// None for a hazard.
    ends_at: Option<Tick>,
}

impl Area {
    pub fn subject(&self, rules: &Rules) -> Subject {
        let relevance = match rules.areas[self.def].relevance {
            // A hazard is part of the level, and gives nobody away.
            Relevance::Sight if self.ends_at.is_none() => Relevance::Distance,
            relevance => relevance,
        };
        Subject::new(self.view(), self.by.and_then(|by| by.actor.player), relevance)
    }

    pub fn view(&self) -> EntityView {
        let mut view = EntityView::new(self.entity, EntityKind::Area, self.def.0, self.foot);
        view.team = self.by.and_then(|by| by.team);
        view
    }
}

impl World {
    pub(super) fn place_hazards(&mut self) {
        self.add_hazards(self.game.secrets.places.hazards.clone());
    }

    /// Keeps those that a reloaded level has in the same place, and sets out its others.
    pub(super) fn migrate_hazards(&mut self, before: &Before) {
        let mut missing = self.game.secrets.places.hazards.clone();
        self.state.areas.retain(|area| {
            let is_it = |&(def, at): &(AreaId, Vec3)| (def, to_units(at)) == (area.def, area.foot);
            area.ends_at.is_some()
                || missing.iter().position(is_it).map(|index| missing.remove(index)).is_some()
        });
        if before.is_populated() {
            self.add_hazards(missing);
        }
    }

    fn add_hazards(&mut self, hazards: Vec<(AreaId, Vec3)>) {
        for (def, at) in hazards {
            let (entity, next_pulse) = (self.new_entity(), PulseTimer::due_at(self.state.tick));
            let (foot, cause) = (to_units(at), Cause::Hazard(def));
            self.state.areas.push(Area {
                entity,
                def,
                foot,
                by: None,
                cause,
                next_pulse,
                ends_at: None,
            });
        }
    }

    pub(super) fn is_in_a_hazard(&self, body: &Hitbox) -> bool {
        let mut hazards = self.state.areas.iter().filter(|area| area.ends_at.is_none());
        hazards.any(|it| is_within(body, to_metres(it.foot), &self.game.rules.areas[it.def]))
    }

    pub(super) fn leave_area(
        &mut self,
        def: AreaId,
        at: Vec3,
        by: Option<Instigator>,
        cause: Cause,
    ) {
        let owner = |by: Option<Instigator>| by.map(|by| by.actor.into());
        let left = self.state.areas.iter().enumerate().filter(|(_, it)| it.ends_at.is_some());
        if left.clone().count() >= MAX_AREAS
            && let Some(index) = evictee(left.map(|(index, it)| (index, owner(it.by))), owner(by))
        {
            self.state.areas.remove(index);
            self.state.tally.limits_reached += 1;
        }
        let (entity, now, rules) = (self.new_entity(), self.state.tick, &self.game.rules);
        let drop = self
            .space()
            .ray(at, at - Vec3::Y * MAX_DROP)
            .map_or(0.0, |floor| floor.fraction * MAX_DROP);
        let (foot, ends_at) =
            (to_units(at - Vec3::Y * drop), Some(now.after(rules.areas[def].duration)));
        let next_pulse = PulseTimer::due_at(now);
        self.state.areas.push(Area { entity, def, foot, by, cause, next_pulse, ends_at });
    }

    /// An area pulses as it appears, and then each period until its end.
    pub(super) fn run_areas(&mut self) {
        let (game, now, mut due) = (self.game.clone(), self.state.tick, Vec::new());
        self.state.areas.retain_mut(|area| {
            while area.next_pulse.take(game.rules.areas[area.def].pulses, now, area.ends_at) {
                due.push(*area);
            }
            !area.ends_at.is_some_and(|end| now.has_reached(end))
        });
        for area in due {
            let (def, foot) = (&game.rules.areas[area.def], to_metres(area.foot));
            for index in 0..self.scratch.hitboxes.len() {
                let body = self.scratch.hitboxes[index];
                let is_affected = area
                    .by
                    .map_or(body.alive && !body.object, |by| body.is_affected(def.affects, by));
                if is_affected
                    && is_within(&body, foot, def)
                    && body.is_exposed_to(foot + Vec3::Y * SLACK, self.space())
                {
                    let distance = (body.feet - foot).with_y(0.0).length();
                    let mut hit = Hit { distance, ..Hit::direct(body.who, area.by, area.cause, 1) };
                    hit.origin.from = Some(foot);
                    hit.origin.surrounds = true;
                    self.apply_hit(&hit, &def.outcomes);
                }
            }
        }
    }
}

fn is_within(body: &Hitbox, foot: Vec3, def: &AreaDef) -> bool {
    let offset = body.nearest_to(foot) - foot;
    offset.with_y(0.0).length() <= def.radius && (-SLACK..=def.height).contains(&offset.y)
}
