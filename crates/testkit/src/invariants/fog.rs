//! No view holds what its player could not have seen.

use std::collections::BTreeMap;

use gavel_protocol::{EntityId, PlayerId, PlayerInfo, to_metres};
use gavel_server::core::{CoreConfig, ServerCore, Transport};
use gavel_sim::{Rules, Subject, Vision, defs::Relevance};

use super::{
    Counts,
    reach::{Encounter, Steps},
};
use crate::{Check, Network, require};

const LOOKS_PER_SECOND: u32 = 10;
/// A view may keep a stranger for half a second. One that is hidden for twice as long has leaked.
const MAX_HIDDEN_LOOKS: usize = 10;
const RANGE_SLACK: f32 = 1.06;
const MAX_LOOK_AHEAD_SECONDS: f32 = 0.4;

#[derive(Default)]
pub(super) struct Fog {
    /// The looks in a row at which each stranger in a view has not been in plain sight.
    hidden_for: BTreeMap<(PlayerId, EntityId), Vec<Encounter>>,
}

impl Fog {
    pub fn check(
        &mut self,
        server: &ServerCore,
        subjects: &[Subject],
        (config, network): (&CoreConfig, &Network),
        checked: &mut Counts,
    ) -> Check {
        let (world, mut hidden_for) = (server.world(), BTreeMap::new());
        let (interest, hz) = (world.game().interest(), world.game().rules().tick_rate().hz());
        let rules = world.game().rules();
        let is_look_due = world.tick().0.is_multiple_of(hz / LOOKS_PER_SECOND);
        let find = |id| Some(&subjects[subjects.binary_search_by_key(&id, |it| it.view.id).ok()?]);
        for session in server.sessions() {
            let player = session.player;
            let (Some(view), Vision::Side(team)) = (server.view_of(player), world.vision(player))
            else {
                continue;
            };
            let is_watching = world.info(player).is_some_and(|it| it.spectator);
            let me = world.character(player).and_then(|it| find(it.entity()?));
            let ahead = network.rtt(session.connection).as_secs_f32()
                + 0.1
                + 1.0 / config.send_rate.unwrap_or(hz) as f32;
            for shown in view.entities() {
                let it = find(shown.id).filter(|it| it.view == *shown);
                let it =
                    it.ok_or_else(|| format!("{player:?} is shown what is not so: {shown:?}"))?;
                if let Some(root) = it.shown_with {
                    let has_parent = view.get(root).is_some();
                    require!(has_parent, "{player:?} is shown {shown:?} without its parent");
                    continue;
                }
                if it.relevance == Relevance::Always || it.owner == Some(player) {
                    continue;
                }
                let leak = |why: &str| format!("{player:?} is shown {shown:?}, though {why}");
                if is_watching && team.is_some() {
                    // Only one whose connection was closed after this tick's views has none.
                    let is_seen_by = |member: &PlayerInfo| {
                        server.view_of(member.id).is_none_or(|it| it.get(shown.id).is_some())
                    };
                    let is_seen = world.players().filter(|it| it.team == team).any(is_seen_by);
                    require!(is_seen, "{}", leak("nobody on its side sees that"));
                    require!(it.relevance != Relevance::Owner, "{}", leak("that is another's"));
                    continue;
                }
                let me = me.ok_or_else(|| leak("it has no body"))?;
                let side = gavel_sim::Allegiance::of(&me.view);
                if shown.effects.iter().any(|it| rules.effects()[it].reveals.is_some())
                    && it.is_revealed_to(side)
                {
                    checked.add("revealed_in_view", 1);
                    continue;
                }
                let distance = to_metres(me.view.position).distance(to_metres(shown.position));
                let is_within =
                    |range: Option<f32>| range.is_none_or(|it| distance <= it * RANGE_SLACK);
                let is_ally = it.team.is_some() && it.team == me.team;
                if is_ally && it.relevance != Relevance::Owner && is_within(interest.team_range) {
                    continue;
                }
                let is_concealed = matches!(it.relevance, Relevance::Owner | Relevance::Team);
                require!(!is_concealed, "{}", leak("that is concealed"));
                require!(is_within(interest.range), "{}", leak("that is out of range"));
                if is_look_due && interest.fog && it.relevance == Relevance::Sight {
                    checked.add("strangers_in_view", 1);
                    let seconds = ahead.min(MAX_LOOK_AHEAD_SECONDS);
                    let now = Encounter { viewer: me.view.clone(), target: shown.clone(), seconds };
                    let mut looks = self.hidden_for.remove(&(player, shown.id)).unwrap_or_default();
                    if now.has_a_view([Steps::NONE; 2], rules) {
                        continue;
                    }
                    looks.push(now);
                    if looks.len() < MAX_HIDDEN_LOOKS {
                        hidden_for.insert((player, shown.id), looks);
                    } else if !was_ever_in_reach(&looks, rules) {
                        return Err(leak(&format!(
                            "the level has long hidden that from {:?}",
                            me.view
                        )));
                    }
                }
            }
        }
        if is_look_due {
            self.hidden_for = hidden_for;
        }
        Ok(())
    }
}

/// The cheap searches come first, as they nearly always find the view.
fn was_ever_in_reach(looks: &[Encounter], rules: &Rules) -> bool {
    let searches =
        [Steps::FEW, Steps::WIDE, Steps::TALL].map(|it| [[it, Steps::FEW], [Steps::FEW, it]]);
    searches.into_iter().flatten().any(|steps| looks.iter().any(|it| it.has_a_view(steps, rules)))
}
