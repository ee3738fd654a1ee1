//! Runs a client's own character ahead of the server, through the server's own step.

use gavel_protocol::{
    Actor, Cause, ClassId, Command, Direction, EntityDefId, EntityKind, EntityView, Event, Intent,
    Moment, PhaseId, PlayerId, PropId, Surface, look_direction, to_metres, to_units,
};
use glam::Vec3;

use crate::{
    Activation, Allegiance, Character, PlayerState, RoomState, Rules, Space,
    character::{Context, Hitbox, Instigator, Release, Signal},
    defs::{Branches, Fact, Outcome, Posture, Scope, Step, Target, Verb},
    world::{turned, widest},
};

/// Spaces pellets evenly over a disc.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// What a client knows of the world around its character.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub rules: &'a Rules,
    pub(crate) phase: PhaseId,
    pub player: PlayerId,
    /// Sorted by id.
    pub entities: &'a [EntityView],
    pub(crate) room_state: &'a RoomState,
    pub(crate) player_state: &'a PlayerState,
}

impl<'a> Surroundings<'a> {
    pub fn new(
        rules: &'a Rules,
        phase: PhaseId,
        player: PlayerId,
        entities: &'a [EntityView],
        (room_state, player_state): (&'a RoomState, &'a PlayerState),
    ) -> Self {
        Self { rules, phase, player, entities, room_state, player_state }
    }

    pub(crate) fn context(self, others: &'a [Hitbox], signals: &'a mut Vec<Signal>) -> Context<'a> {
        let Self { rules, phase, player, room_state, player_state, .. } = self;
        Context {
            rules,
            phase,
            player: Some(player),
            others,
            room_state,
            player_state,
            signals,
            camera_lag: 0.0,
        }
    }

    fn bodies(self) -> impl Iterator<Item = Hitbox> {
        self.entities.iter().filter_map(move |entity| {
            if entity.kind == EntityKind::Plain {
                let def = self.rules.entities.get(EntityDefId(entity.def))?;
                return def.hitbox(
                    entity.id,
                    Allegiance::of(entity),
                    (to_metres(entity.position), entity.yaw),
                );
            }
            let size = self.rules.body_size(entity)?;
            Some(Hitbox {
                who: Instigator {
                    actor: Actor { entity: entity.id, player: entity.player },
                    team: entity.team,
                    owner: entity.owner,
                },
                yaw: Default::default(),
                lets_through: Default::default(),
                alive: entity.health > 0,
                object: entity.kind == EntityKind::Object,
                occupies: self.rules.occupied_by(entity),
                // A client is told of no hidden enemy.
                hidden: false,
                feet: to_metres(entity.position),
                half_width: size.x / 2.0,
                half_depth: size.z / 2.0,
                height: size.y,
            })
        })
    }
}

impl Rules {
    /// The size of the box that shots hit, which stands on the entity's position. None for an
    /// entity that has no body.
    pub fn body_size(&self, entity: &EntityView) -> Option<Vec3> {
        let has_body = matches!(entity.kind, EntityKind::Character | EntityKind::Object);
        let class = self.classes.get(ClassId(entity.def)).filter(|_| has_body)?;
        let (width, height) = (class.half_width() * 2.0, class.height_in(self.posture_of(entity)));
        Some(Vec3::new(width, height, width))
    }

    /// The same, or the size of a plain entity's box.
    pub fn size_of(&self, entity: &EntityView) -> Option<Vec3> {
        let plain = (entity.kind == EntityKind::Plain).then_some(EntityDefId(entity.def));
        plain.map_or_else(|| self.body_size(entity), |def| Some(self.entities.get(def)?.size))
    }

    /// The posture that an entity's states show.
    pub fn posture_of(&self, entity: &EntityView) -> Posture {
        let postures = [
            (Fact::Crouched, Posture::Crouching),
            (Fact::Crawling, Posture::Crawling),
            (Fact::Sitting, Posture::Sitting),
        ];
        let is_held = |fact| entity.states.intersects(self.state_rules.of(fact));
        postures.into_iter().find(|it| is_held(it.0)).map_or(Posture::Standing, |it| it.1)
    }

    /// The seat or hiding place that an entity is seen to be in.
    fn occupied_by(&self, entity: &EntityView) -> Option<PropId> {
        let attached = self.state_rules.of(Fact::Sitting) | self.state_rules.of(Fact::Hiding);
        let mut props = entity.states.intersects(&attached).then(|| self.props.iter())?;
        let found = props.find(|(_, def)| {
            let hiding = def.hide.into_iter().flat_map(|it| [it.feet, it.peek]);
            hiding.chain(def.seat.map(|it| it.feet)).any(|it| to_units(it) == entity.position)
        });
        found.map(|(prop, _)| prop)
    }
}

impl Character {
    /// Runs `command` as the tick after [`Character::clock`]. `foresee`, if given, is told the
    /// events that the server is expected to send of it, but for the answers to intents.
    pub fn predict(
        &mut self,
        command: &Command,
        around: Surroundings,
        foresee: Option<&mut dyn FnMut(Event)>,
    ) {
        let wants_a_place = |it: &Intent| [Verb::Sit.id(), Verb::Hide.id()].contains(&it.action);
        let is_aimed = |it: &Activation| around.rules.abilities[it.ability()].aimed.is_some();
        let needs_others =
            command.intents.iter().any(|it| it.target.is_some() || wants_a_place(it))
                || self.activations().iter().any(is_aimed);
        let others: Vec<Hitbox> = if needs_others { around.bodies().collect() } else { Vec::new() };
        let (mut signals, player) = (Vec::new(), Some(around.player));
        self.step(command, &mut around.context(&others, &mut signals));

        let Some(foresee) = foresee else { return };
        let me = self.hitbox(player, around.rules);
        let age = command.view.map_or(0.0, |view| Moment::at(self.clock()).ticks_since(view));
        let space = around
            .room_state
            .space(around.rules, self.clock())
            .as_seen(me.feet, age)
            .for_side(me.who.side());
        for signal in signals {
            match signal {
                Signal::Released(release) => {
                    let mut unused = Vec::new();
                    let scope = self.scope(release.captures, &around.context(&[], &mut unused));
                    foresee_release(release, &me, (around, space, &scope), foresee)
                }
                Signal::Accepted(_) | Signal::Refused(..) => {}
                other => other.into_event(me.who.actor).into_iter().for_each(&mut *foresee),
            }
        }
    }
}

/// The traces, projectiles and own cues of one pulse. The seed stays on the server, so a single ray is drawn
/// along the aim, and pellets in an even pattern.
fn foresee_release(
    release: Release,
    me: &Hitbox,
    (around, space, scope): (Surroundings, Space, &Scope),
    foresee: &mut dyn FnMut(Event),
) {
    let (def, who) = (&around.rules.abilities[release.ability], me.who.actor);
    let cause = def.weapon.map_or(Cause::Ability(release.ability), |(id, _)| Cause::Weapon(id));
    let aim = look_direction(release.yaw, release.pitch);
    let knows = |it: &crate::defs::Condition| {
        !it.reads(&mut |it| it.is_unknown_to_clients(|id| around.rules.variables[id].audience))
    };
    let holds = |it: &crate::defs::Condition| knows(it) && it.holds_in(scope);
    let is_due =
        |step: &Step| (!step.once || release.pulse == 0) && step.when.as_ref().is_none_or(holds);
    let pellets = |scatter: &crate::defs::Scatter| {
        let count = scatter.count.value(scope).floor();
        let spread = (scatter.spread(release.aiming).value(scope) + release.bloom).to_radians();
        (0..count as u8)
            .map(f32::from)
            .map(move |it| turned(aim, spread * (it / count).sqrt(), it * GOLDEN_ANGLE))
    };
    let is_plain = |body: &Hitbox| {
        around
            .entities
            .iter()
            .any(|it| it.id == body.who.actor.entity && it.kind == EntityKind::Plain)
    };
    let from = to_units(release.eye);
    for step in def.steps.iter().filter(|it| it.from.is_none() && it.towards.is_none()) {
        match &step.target {
            Target::Own if is_due(step) => {
                let rest = step.split().1;
                let unknown =
                    rest.iter().position(|it| matches!(it, Outcome::When(it, _) if !knows(&it.0)));
                let mut branches = Branches { rest: &rest[..unknown.unwrap_or(rest.len())] };
                while let Some((outcome, _)) = branches.next(holds) {
                    let Outcome::Cue { cue, ref size } = *outcome else { continue };
                    let size = size.as_ref().map(|it| it.value(scope)).or(widest(&def.steps));
                    let (at, direction) = (to_units(me.centre()), Some(Direction::of(aim)));
                    foresee(Event::Cue {
                        cue,
                        at,
                        on: Some(who),
                        by: Some(who),
                        direction,
                        surface: None,
                        size,
                    });
                }
            }
            &Target::Projectile { projectile, ref scatter } if is_due(step) => {
                let speed = around.rules.projectiles[projectile].speed.value(scope);
                for direction in pellets(scatter).map(Direction::of) {
                    foresee(Event::Launched { who, projectile, from, direction, speed });
                }
            }
            Target::Ray { range, scatter } => {
                let range = range.value(scope);
                for direction in pellets(scatter) {
                    let wall = space.ray(release.eye, release.eye + direction * range);
                    let reach = range * wall.map_or(1.0, |wall| wall.fraction);
                    let targets = around
                        .bodies()
                        .filter(|it| !it.who.is(me.who) && it.is_target(step.affects, me.who));
                    let struck = targets.filter_map(|it| {
                        Some((it.distance_along(release.eye, direction, reach)?, it))
                    });
                    let struck = struck.min_by(|a, b| a.0.total_cmp(&b.0));
                    let end = release.eye + direction * struck.map_or(reach, |it| it.0);
                    let met = struck.map(|(_, it)| {
                        (
                            it.normal_at(end),
                            if is_plain(&it) { Surface::Entity } else { Surface::Body },
                        )
                    });
                    let met = met.or(wall.map(|it| (it.normal, it.surface())));
                    let (normal, surface) =
                        met.map(|(normal, surface)| (Direction::of(normal), surface)).unzip();
                    foresee(Event::Traced { who, cause, from, to: to_units(end), normal, surface });
                }
            }
            _ => {}
        }
    }
}
