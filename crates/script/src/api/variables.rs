//! A holder's `vars`, and the values of variables and of events' fields.

use gavel_protocol::{EntityId, Holder, Value as GameValue, VariableId, to_metres, to_units};
use gavel_sim::defs::{HolderKind, ValueType};
use mlua::{Result, Value};

use crate::{
    convert::{FromScript, Position, Ticks, ToScript},
    host::{Host, fault, unknown, within},
};

/// A player's body has its player's variables too, and a player its body's.
fn find(host: &Host, holder: Holder, name: &str) -> Result<(VariableId, Holder)> {
    let (all, world) = (host.rules().variables(), host.world());
    let Some(id) = all.id(name) else { return unknown("variable", name, all.names()) };
    let holder = match (all[id].on, holder) {
        (HolderKind::Player, Holder::Entity(body)) => {
            world.entity(body).and_then(|it| it.player).map_or(holder, Holder::Player)
        }
        (HolderKind::Entity, Holder::Player(player)) => {
            world.character(player).and_then(|it| it.entity()).unwrap_or(EntityId::NOBODY).into()
        }
        _ => holder,
    };
    let owner = match all[id].on {
        on if on.admits(holder) => return Ok((id, holder)),
        HolderKind::Room => "the room: use `game.vars`",
        HolderKind::Team => "each team: use `game.team_vars(team)`",
        HolderKind::Player => "each player: use `player.vars`",
        HolderKind::Entity => "each entity: use `entity.vars`",
    };
    fault(format!("the variable {name:?} belongs to {owner}"))
}

pub(crate) fn get(host: &Host, holder: Holder, name: &str) -> Result<Value> {
    let (variable, holder) = find(host, holder, name)?;
    let Some(value) = host.game.variable(variable, holder) else { return Ok(Value::Nil) };
    match value {
        GameValue::Flag(it) => it.write(host),
        GameValue::Integer(it) => it.write(host),
        GameValue::Number(it) => it.write(host),
        GameValue::Text(it) => host.rules().texts().name(it).write(host),
        GameValue::Position(it) => to_metres(it).write(host),
        GameValue::Player(it) => it.write(host),
        GameValue::Entity(it) => it.write(host),
        GameValue::Team(it) => it.write(host),
        GameValue::Deadline(at) => Ticks(host.game.tick().until(at)).write(host),
    }
}

pub(crate) fn set(host: &mut Host, holder: Holder, name: &str, value: Value) -> Result<()> {
    let (variable, holder) = find(host, holder, name)?;
    let value = read(host, value, host.rules().variables()[variable].value_type);
    let set = value.and_then(|it| host.game.set_variable(variable, holder, it).or_else(fault));
    within(set, || format!("the variable {name:?}"))
}

/// `nil` stands for the default. A deadline is given as the seconds until it.
pub(super) fn read(host: &Host, value: Value, wanted: ValueType) -> Result<Option<GameValue>> {
    if value.is_nil() {
        return Ok(None);
    }
    Ok(Some(match wanted {
        ValueType::Flag => GameValue::Flag(FromScript::read(value, host)?),
        ValueType::Integer => GameValue::Integer(FromScript::read(value, host)?),
        ValueType::Number => GameValue::Number(FromScript::read(value, host)?),
        ValueType::Text => {
            let (name, texts) = (String::read(value, host)?, host.rules().texts());
            GameValue::Text(
                texts.id(&name).map_or_else(|| unknown("text", &name, texts.names()), Ok)?,
            )
        }
        ValueType::Position => GameValue::Position(to_units(Position::read(value, host)?.0)),
        ValueType::Player => GameValue::Player(FromScript::read(value, host)?),
        ValueType::Entity => GameValue::Entity(FromScript::read(value, host)?),
        ValueType::Team => GameValue::Team(FromScript::read(value, host)?),
        ValueType::Deadline => {
            GameValue::Deadline(host.game.tick().after(Ticks::read(value, host)?.0))
        }
    }))
}
