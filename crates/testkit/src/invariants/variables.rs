//! Which variables a client may read. It is worked out from the definitions and the client's view,
//! with none of the code that the server decides it by.

use gavel_protocol::{EntityId, Holder, PlayerId, Value, snapshot::View};
use gavel_sim::{Subject, Variables, World, defs::Readers};

/// Those that one who watches the whole room is shown, once its delay is over.
pub(crate) fn public(world: &World) -> Variables {
    select(world, |_, readers, value| {
        matches!(readers, Readers::All | Readers::Visible).then_some(value)
    })
}

/// `view` is none in a game that hides nothing.
pub(crate) fn readable(
    world: &World,
    subjects: &[Subject],
    player: PlayerId,
    view: Option<&View>,
) -> Variables {
    let sees =
        |entity: Option<EntityId>| view.is_none_or(|it| entity.and_then(|id| it.get(id)).is_some());
    let team_of = |player| world.info(player).and_then(|it| it.team);
    select(world, |holder, readers, value| {
        let (is_seen, owner, team) = match holder {
            Holder::Room => (true, None, None),
            Holder::Team(team) => (true, None, Some(team)),
            Holder::Player(it) => {
                let pawn = world.character(it).and_then(|it| it.entity());
                (it == player || sees(pawn), Some(it), team_of(it))
            }
            Holder::Entity(id) => {
                let it = subjects.iter().find(|it| it.view.id == id).filter(|_| sees(Some(id)))?;
                (true, it.owner, it.team)
            }
        };
        let may_read = match readers {
            Readers::All => true,
            Readers::Visible => is_seen,
            Readers::Team if team.is_some() => team == team_of(player),
            Readers::Team | Readers::Owner => owner == Some(player),
            Readers::Server => false,
        };
        let names_the_unseen = value.entity().is_some_and(|it| !sees(Some(it)));
        may_read.then_some(if names_the_unseen { Value::Entity(EntityId::NOBODY) } else { value })
    })
}

fn select(world: &World, shown: impl Fn(Holder, Readers, Value) -> Option<Value>) -> Variables {
    let (mut selected, defs) = (Variables::default(), world.game().rules().variables());
    for (holder, variable, value) in world.room_state().variables().iter() {
        selected.set(variable, holder, shown(holder, defs[variable].audience, value));
    }
    selected
}
