//! What a brain knows when it plays through a client.

use gavel_ai::{NavMesh, Senses, Sound};
use gavel_protocol::Tick;

use crate::ClientCore;

/// For the command of `tick`. None until the client has a character.
pub fn senses<'a>(
    core: &'a ClientCore,
    tick: Tick,
    nav: Option<&'a NavMesh>,
    heard: &'a [Sound],
) -> Option<Senses<'a>> {
    let rules = core.rules()?;
    let lag = core.view().map_or(0, |view| view.tick().until(tick));
    let (story, widgets, info) = (core.story()?, core.widgets(), core.player_info()?);
    let objectives = gavel_ai::Objectives {
        widgets,
        rank: if widgets.is_empty() {
            0
        } else {
            gavel_ai::Objectives::rank_among(info, core.roster())
        },
        dialogue: story.dialogue.as_ref(),
        puzzle: story.puzzle.as_ref(),
        trial: story.trial.as_ref(),
    };
    Some(Senses {
        objectives,
        nav,
        rules,
        tick,
        me: core.predicted()?,
        entities: core.entities(),
        // A projectile's head start makes up for some of it.
        lag: lag.saturating_sub(rules.projectile_lead()),
        room_state: core.room_state()?,
        status: core.match_status()?,
        info: Some(info),
        player_state: core.player_state(),
        heard,
    })
}
