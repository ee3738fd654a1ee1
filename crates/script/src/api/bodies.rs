//! Players and entities. What is asked of a player's body may be asked of the player itself.

use gavel_protocol::{
    Angle, AttributeId, EffectId, EntityId, EntityKind, EntityView, Holder, PlayerId, PlayerInfo,
    to_metres,
};
use gavel_sim::{Character, inspection::Subject};
use glam::Vec3;
use mlua::Result;

use super::{declare, game::STEPS_PER_RAY};
use crate::{
    convert::Position,
    handle::Handle,
    host::{Host, fault},
};

pub(crate) const KINDS: &[(&str, EntityKind)] = &[
    ("character", EntityKind::Character),
    ("pickup", EntityKind::Pickup),
    ("weapon", EntityKind::Weapon),
    ("projectile", EntityKind::Projectile),
    ("area", EntityKind::Area),
    ("object", EntityKind::Object),
    ("stack", EntityKind::Stack),
    ("loose", EntityKind::Loose),
    ("plain", EntityKind::Plain),
];

declare! { PLAYER of ["Player"], |h|
    /// Whether it is still in the room and plays. One who has left keeps its name, team, score and variables.
    "exists: boolean" => h.world().info(h.arg()?).is_some_and(|it| !it.spectator);
    /// A number that no other player of the room has.
    "id: number" => h.arg::<PlayerId>()?.0;
    /// What it calls itself.
    "name: string" => info(h)?.name.as_str();
    /// None for a spectator, and in a mode with no teams.
    "team: Team?" => info(h)?.team;
    /// That of its next life.
    "class: ClassName" => info(h)?.class;
    /// Whether the server plays it.
    "bot: boolean" => info(h)?.bot;
    /// Whether it is idle, paused or without its connection.
    "away: boolean" => info(h)?.away;
    /// What the scoreboard ranks by.
    "points: number" => info(h)?.score.points;
    /// In this match, as with the next two.
    "kills: number" => info(h)?.score.kills;
    /// How often it has died.
    "deaths: number" => info(h)?.score.deaths;
    /// The kills that it has helped with.
    "assists: number" => info(h)?.score.assists;
    /// Its variables.
    "vars: PlayerVariables" => Handle::Variables(Holder::Player(h.arg()?));
    /// Its body, living or dead. Each life has a new one.
    "body: Entity?" => h.world().character(h.arg()?).and_then(Character::entity);
    /// Adds to its points, and to its team's.
    "award(points: number)" => h.game.award(h.arg()?, h.arg()?);
    /// Sets its points, and leaves its team's as they are.
    "set_points(points: number)" => h.game.set_points(h.arg()?, h.arg()?);
    /// From its next life. It may be a class that players cannot choose.
    "set_class(class: ClassName): Refusal?" => h.game.set_class(h.arg()?, h.arg()?);
    /// A living body is taken away, with no death, and spawns on the new team.
    "set_team(team: Team): Refusal?" => h.game.set_team(changing(h)?, h.arg()?);
    /// Gives it a new life at once, there or at one of the level's spawns, whatever would keep it waiting.
    "respawn(at: Position?): Refusal?" => match (changing(h)?, h.arg()?) {
        (player, Some(Position(at, yaw))) => h.game.respawn_at(player, at, yaw.unwrap_or_default()),
        (player, None) => h.game.respawn(player),
    };
}

declare! { ENTITY of ["Entity"], |h|
    /// Whether it is still in the world. Reading anything else but `alive` of one that is not is an error.
    "exists: boolean" => h.game.entity(h.arg()?).is_some();
    /// What sort of thing it is.
    "kind: EntityKind" => KINDS[view(h)?.kind as usize].0;
    /// The name of its definition, such as its class or its weapon.
    "name: string" => name_of(&view(h)?, h);
    /// The team that it is on.
    "team: Team?" => view(h)?.team;
    /// The player whose body it is.
    "player: Player?" => view(h)?.player;
    /// The player who owns a plain entity.
    "owner: Player?" => view(h)?.owner;
    /// What it is attached to, or carried by.
    "parent: Entity?" => view(h)?.parent;
    /// Its variables.
    "vars: EntityVariables" => Handle::Variables(Holder::Entity(h.arg()?));
    /// Takes it out of the world, with no death.
    "remove(): Refusal?" => h.game.remove(changing(h)?);
    /// Has it move and turn with another. The offset is to that one's right, up and back.
    "attach(parent: Body, offset: vector?): Refusal?" => h.game.attach(changing(h)?, h.arg()?, h.arg::<Option<Vec3>>()?.unwrap_or_default());
    /// It stays where it is.
    "detach(): Refusal?" => h.game.detach(changing(h)?);
    /// Moves a plain entity so that clients draw it travelling there. Call it in each tick, with a short step.
    "move_to(at: Position, facing: number?): Refusal?" => {
        let (entity, at, yaw) = destination(h)?;
        h.game.slide_to(entity, at, yaw)
    };
    /// Puts a plain entity on a team, or on none.
    "set_team(team: Team?): Refusal?" => h.game.set_entity_team(changing(h)?, h.arg()?);
}

declare! { BOTH of ["Player", "Entity"], |h|
    /// Whether it is a living character, or another entity that is in the world.
    "alive: boolean" => {
        let entity = h.arg()?;
        h.game.character(entity).map_or_else(|| h.game.entity(entity).is_some(), Character::is_alive)
    };
    /// Of its feet. A player who has no body has that of its last one.
    "position: vector" => place(h)?.0;
    /// In degrees, where 0 is along -z and 90 along -x.
    "facing: number" => place(h)?.1;
    /// Rounded up. It is 0 for one that cannot be hurt.
    "health: number" => shown(h)?.health;
    /// Rounded up.
    "max_health: number" => shown(h)?.max_health;
    /// The weapon in its hands.
    "weapon: WeaponName?" => shown(h)?.weapon;
    /// All that it carries.
    "weapons: { WeaponName }" => Vec::from_iter(character(h)?.into_iter().flat_map(|it| it.weapons()).map(|it| it.def()));
    /// The value of a character's pool or stat.
    "attribute(name: AttributeName): number" => {
        let (character, attribute) = (character(h)?, h.arg::<AttributeId>()?);
        character.map_or(0.0, |it| it.attribute(attribute, h.rules()))
    };
    /// Whether it has this tag, or one below it.
    "has_tag(tag: TagName): boolean" => h.game.has_tag(h.arg()?, h.arg()?);
    /// Whether a character has this effect.
    "has_effect(effect: EffectName): boolean" => {
        let (character, effect) = (character(h)?, h.arg::<EffectId>()?);
        character.is_some_and(|it| it.effects().iter().any(|it| it.effect == effect))
    };
    /// How many of an item a player has.
    "count(item: ItemName): number" => {
        let player = match h.arg()? {
            Subject::Player(player) => Some(player),
            Subject::Entity(entity) => h.game.entity(entity).and_then(|it| it.player),
        };
        let item = h.arg()?;
        player.and_then(|it| h.world().player_state(it)).map_or(0, |it| it.count(item))
    };
    /// Deals damage of no type, which armour, shields and the rules of friendly fire lessen.
    "damage(amount: number, by: Player?): Refusal?" => h.game.damage(subject(h)?, h.arg()?, h.arg()?);
    /// Restores health.
    "heal(amount: number, by: Player?): Refusal?" => h.game.heal(subject(h)?, h.arg()?, h.arg()?);
    /// Takes all of a character's health, whatever protects it.
    "kill(): Refusal?" => h.game.kill(subject(h)?);
    /// Gives a dead character a new life where it lies, with this share of its health.
    "revive(share: number): Refusal?" => h.game.revive(subject(h)?, h.arg()?);
    /// Restores, drains or damages it until the pool holds this.
    "set_pool(pool: AttributeName, value: number): Refusal?" => h.game.set_pool(subject(h)?, h.arg()?, h.arg()?);
    /// Applies an effect to a living character.
    "apply(effect: EffectName)" => h.game.apply_effect(subject(h)?, h.arg()?);
    /// Ends an effect.
    "remove_effect(effect: EffectName)" => h.game.remove_effect(subject(h)?, h.arg()?);
    /// Puts a character in a state, until that state's exit.
    "enter(state: StateName): Refusal?" => h.game.enter_state(subject(h)?, h.arg()?);
    /// Gives a new, full weapon as if it had been picked up, or refills one that it has.
    "give_weapon(weapon: WeaponName): Refusal?" => h.game.give_weapon(subject(h)?, h.arg()?);
    /// The weapon leaves the match.
    "take_weapon(weapon: WeaponName): Refusal?" => h.game.take_weapon(subject(h)?, h.arg()?);
    /// What does not fit falls to the ground.
    "give_item(item: ItemName, count: number?): Refusal?" => h.game.give_item(subject(h)?, h.arg()?, h.arg::<Option<_>>()?.unwrap_or(1));
    /// Takes up to this many.
    "take_item(item: ItemName, count: number?): Refusal?" => h.game.take_item(subject(h)?, h.arg()?, h.arg::<Option<_>>()?.unwrap_or(1));
    /// For the rest of this life.
    "give_ability(ability: AbilityName): Refusal?" => h.game.give_ability(subject(h)?, h.arg()?);
    /// For the rest of this life.
    "take_ability(ability: AbilityName): Refusal?" => h.game.take_ability(subject(h)?, h.arg()?);
    /// Puts it there at once, if it fits, and detaches it.
    "teleport(at: Position, facing: number?): Refusal?" => {
        let (entity, at, yaw) = destination(h)?;
        h.game.move_to(entity, at, yaw)
    };
}

pub(super) fn name_of<'h>(view: &EntityView, host: &'h Host) -> &'h str {
    let table = host.rules().table_of(view.kind.def_kind());
    table.and_then(|it| it.name_at(view.def.into())).unwrap_or_default()
}

fn info<'h>(host: &'h Host) -> Result<&'h PlayerInfo> {
    let (id, world) = (host.arg()?, host.world());
    let found = world.info(id).or_else(|| world.leaver(id));
    found.map_or_else(|| fault(format!("player {id} has left; ask `exists` first")), Ok)
}

fn view_of(host: &Host, id: EntityId) -> Result<EntityView> {
    host.game
        .entity(id)
        .map_or_else(|| fault(format!("entity #{id} is gone; ask `exists` first")), Ok)
}

fn view(host: &Host) -> Result<EntityView> {
    view_of(host, host.arg()?)
}

/// A player with no body shows nothing.
fn shown(host: &Host) -> Result<EntityView> {
    match host.arg()? {
        Subject::Entity(id) => view_of(host, id),
        Subject::Player(id) => {
            let view = host.world().character(id).and_then(|it| it.view(Some(id), host.rules()));
            Ok(view.unwrap_or_default())
        }
    }
}

fn place(host: &Host) -> Result<(Vec3, Angle)> {
    match host.arg()? {
        Subject::Entity(id) => view_of(host, id).map(|it| (to_metres(it.position), it.yaw)),
        Subject::Player(id) => match host.world().character(id) {
            Some(it) => Ok((it.position(), it.yaw())),
            None => fault(format!("player {id} has left; ask `exists` first")),
        },
    }
}

fn character<'h>(host: &'h Host) -> Result<Option<&'h Character>> {
    Ok(match host.arg()? {
        Subject::Player(id) => host.world().character(id),
        Subject::Entity(id) => view_of(host, id).map(|_| host.game.character(id))?,
    })
}

/// Whom a change is made to. Many changes look at every entity.
fn changing<T: crate::convert::FromScript>(host: &Host) -> Result<T> {
    host.charge(STEPS_PER_RAY).and(host.charge_for_entities()).and_then(|()| host.arg())
}

fn subject(host: &Host) -> Result<Subject> {
    host.charge(STEPS_PER_RAY).and_then(|()| host.arg())
}

/// With no facing of its own, it keeps the one that it has.
fn destination(host: &Host) -> Result<(EntityId, Vec3, Angle)> {
    let (entity, Position(at, yaw)) = (changing(host)?, host.arg()?);
    let own = || host.game.entity(entity).map(|it| it.yaw);
    Ok((entity, at, host.arg::<Option<Angle>>()?.or(yaw).or_else(own).unwrap_or_default()))
}
