//! The player's own projectiles. Each is drawn from the moment that it is launched, and merges with
//! the server's when that arrives, under one id throughout.

use gavel_protocol::{
    Angle, EntityId, EntityKind, EntityView, Event, Moment, ProjectileId, to_metres, to_units,
};
use gavel_sim::{Allegiance, Motion, Space};
use glam::{IVec3, Vec3};

use super::{Drawn, Frame};
use crate::core::match_state::MatchState;

const MAX_PREDICTED: usize = 256;
/// How long after its launch the server's may still appear, in seconds.
const PATIENCE: f32 = 0.2;
/// The gap to the server's closes at this share of its speed, so it never seems to turn back.
const MERGE_SHARE: f32 = 0.4;
/// Or at so many metres a second, once that lies still.
const RESTING_MERGE_SPEED: f32 = 3.0;

#[derive(Debug, Default)]
pub(super) struct OwnProjectiles {
    all: Vec<Predicted>,
    /// The server's that the last frame had, which are not new.
    seen: Vec<EntityId>,
    launches: u32,
    drawn_at: Option<Moment>,
}

#[derive(Debug)]
struct Predicted {
    id: EntityId,
    def: ProjectileId,
    launched: Moment,
    /// Where it is after `ticks` of flight, and where it was a tick before.
    position: IVec3,
    before: IVec3,
    motion: Motion,
    ticks: u32,
    has_burst: bool,
    /// The server's, and how far from that this one is drawn.
    merged: Option<(EntityId, Vec3)>,
    /// Where the server's was in the last frame.
    server_was: Option<Vec3>,
}

impl OwnProjectiles {
    /// `shown` is the moment of the server's entities, and `now` that of the player's own character.
    pub fn draw(
        &mut self,
        frame: &mut Frame,
        (shown, now): (Moment, Option<Moment>),
        game: &MatchState,
    ) {
        let (rules, Some(now), Some(me)) = (&*game.rules, now, game.prediction.newest()) else {
            return;
        };
        let hz = rules.tick_rate().hz() as f32;
        let seconds =
            self.drawn_at.replace(now).map_or(0.0, |it| now.ticks_since(it).max(0.0) / hz);
        frame.events.iter().for_each(|event| self.launch(event, now));
        let is_own =
            |it: &EntityView| it.kind == EntityKind::Projectile && it.owner == Some(game.player);
        let own: Vec<_> = frame.entities.iter().filter(|it| is_own(&it.state)).cloned().collect();
        let space = game.room_state.space(rules, me.clock()).for_side(me.side(Some(game.player)));
        for it in self.all.iter_mut().filter(|it| it.merged.is_none()) {
            it.fly(now, (space, &frame.entities), game);
        }
        for new in own.iter().filter(|it| !self.seen.contains(&it.state.id)) {
            // The server's cannot be shown before the moment of its launch.
            let is_due = |it: &&mut Predicted| {
                it.merged.is_none()
                    && it.def.0 == new.state.def
                    && shown.ticks_since(it.launched) > -PATIENCE * hz
            };
            let heading = to_metres(new.state.velocity).normalize_or_zero();
            // The oldest, and of the pellets of one shot, the one that flies most alike.
            let rank = |it: &Predicted| {
                now.ticks_since(it.launched)
                    + it.motion.velocity.normalize_or_zero().dot(heading) / 4.0
            };
            if let Some(it) =
                self.all.iter_mut().filter(is_due).max_by(|a, b| rank(a).total_cmp(&rank(b)))
            {
                it.merged = Some((new.state.id, it.place(now) - new.position));
            }
        }
        self.seen = own.iter().map(|it| it.state.id).collect();
        self.all.retain(|it| match it.merged {
            Some((id, _)) => self.seen.contains(&id),
            None => shown.ticks_since(it.launched) < PATIENCE * hz,
        });
        for it in &mut self.all {
            let server = it.merged.and_then(|(id, _)| own.iter().find(|it| it.state.id == id));
            frame.entities.retain(|drawn| Some(drawn.state.id) != server.map(|it| it.state.id));
            if let Some(drawn) = it.drawn(server, (now, seconds, hz), space, game) {
                let place = frame.entities.partition_point(|other| other.state.id < it.id);
                frame.entities.insert(place, drawn);
            }
        }
    }

    fn launch(&mut self, event: &Event, now: Moment) {
        let Event::Launched { who, projectile, from, direction, speed } = *event else { return };
        if self.all.len() < MAX_PREDICTED {
            // Half way round from the ids that the server is giving out.
            self.launches = (self.launches + 1) % (1 << 20);
            let id = EntityId(who.entity.0.wrapping_add(1 << 31).wrapping_add(self.launches));
            let (motion, launched) = (Motion::new(direction.vector() * speed), now);
            let (position, before, ticks, has_burst, merged) = (from, from, 0, false, None);
            self.all.push(Predicted {
                id,
                def: projectile,
                launched,
                position,
                before,
                motion,
                ticks,
                has_burst,
                merged,
                server_was: None,
            });
        }
    }
}

impl Predicted {
    fn place(&self, now: Moment) -> Vec3 {
        let share = (now.ticks_since(self.launched) + 1.0 - self.ticks as f32).clamp(0.0, 1.0);
        to_metres(self.before).lerp(to_metres(self.position), share)
    }

    fn fly(&mut self, now: Moment, (space, bodies): (Space, &[Drawn]), game: &MatchState) {
        let (rules, def) = (&*game.rules, &game.rules.projectiles()[self.def]);
        let side = Allegiance {
            team: game.prediction.newest().and_then(|it| it.team()),
            player: Some(game.player),
        };
        while !self.has_burst && (self.ticks as f32) < now.ticks_since(self.launched) {
            self.before = self.position;
            let stride = self.motion.stride(&mut self.position, def, space, rules.tick_rate());
            (self.position, self.ticks) = (to_units(stride.to), self.ticks + 1);
            let strikes = |it: &Drawn| {
                let is_foe = it.state.health > 0 && !side.is_with(Allegiance::of(&it.state));
                let Some(size) = it.size.filter(|_| is_foe && def.strikes.enemies) else {
                    return false;
                };
                let (low, high) = (
                    it.position - (size / 2.0).with_y(0.0),
                    it.position + (size / 2.0).with_y(size.y),
                );
                let way = stride.to - stride.from;
                let along = ((low.midpoint(high) - stride.from).dot(way) / way.length_squared())
                    .clamp(0.0, 1.0);
                let nearest = stride.from + way * along;
                nearest.clamp(low, high).distance(nearest) <= def.radius
            };
            self.has_burst = self.ticks >= def.lifetime
                || stride.wall.is_some_and(|it| !self.motion.bounces_off(&it, def))
                || bodies.iter().any(strikes);
        }
    }

    /// None while it seems to have burst. If the server's flies on past that place, it is shown again.
    fn drawn(
        &mut self,
        server: Option<&Drawn>,
        (now, seconds, hz): (Moment, f32, f32),
        space: Space,
        game: &MatchState,
    ) -> Option<Drawn> {
        let mut drawn = match (server, &mut self.merged) {
            (Some(server), Some((_, gap))) => {
                let velocity = to_metres(server.state.velocity) * hz;
                if self.has_burst {
                    self.has_burst =
                        (to_metres(self.position) - server.position).dot(velocity) > 0.0;
                    *gap = Vec3::ZERO;
                }
                let moved =
                    self.server_was.replace(server.position).map(|it| it.distance(server.position));
                let closed = if velocity == Vec3::ZERO {
                    RESTING_MERGE_SPEED * seconds
                } else {
                    moved.unwrap_or(0.0) * MERGE_SHARE
                };
                *gap = gap.move_towards(Vec3::ZERO, closed);
                let free = space
                    .ray(server.position, server.position + *gap)
                    .map_or(1.0, |it| it.fraction);
                Drawn { position: server.position + *gap * free, ..server.clone() }
            }
            _ => {
                let (position, (yaw, pitch)) =
                    (self.place(now), Angle::facing(self.motion.velocity));
                let mut state = EntityView::new(
                    self.id,
                    EntityKind::Projectile,
                    self.def.0,
                    to_units(position),
                );
                (state.yaw, state.pitch, state.owner) = (yaw, pitch, Some(game.player));
                state.velocity = to_units(self.motion.velocity / hz);
                Drawn {
                    position,
                    yaw,
                    pitch,
                    size: None,
                    posture: Default::default(),
                    carrying: None,
                    progress: 0.0,
                    state,
                }
            }
        };
        drawn.state.id = self.id;
        (!self.has_burst).then_some(drawn)
    }
}
