//! No view holds what its player could not have seen.

use std::collections::BTreeMap;

use gavel_protocol::{EntityId, EntityKind, PlayerId, to_metres};
use gavel_server::core::{CoreConfig, ServerCore, Transport};
use gavel_sim::{
    Rules, Subject, World,
    defs::{Outcome, Relevance},
};
use glam::{Quat, Vec3};

use crate::commands::chaos::{Check, network::Network, report::Counts, require};

const LOOKS_PER_SECOND: u32 = 10;
/// A view may keep a stranger for half a second. One that is hidden for twice as long has leaked.
const MAX_HIDDEN_LOOKS: u32 = 10;
const RANGE_SLACK: f32 = 1.06;
const MAX_LOOK_AHEAD_SECONDS: f32 = 0.4;
const HEADINGS: u32 = 8;

#[derive(Default)]
pub(super) struct Fog {
    /// For how many looks in a row each stranger in a view has been out of sight.
    hidden_for: BTreeMap<(PlayerId, EntityId), u32>,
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
        let is_look_due = world.tick().0.is_multiple_of(hz / LOOKS_PER_SECOND);
        let find = |id| Some(&subjects[subjects.binary_search_by_key(&id, |it| it.view.id).ok()?]);
        for session in server.sessions() {
            let (player, is_watching) =
                (session.player, world.info(session.player).is_some_and(|it| it.spectator));
            let Some(view) = server.view_of(player).filter(|_| !is_watching) else { continue };
            let me = world.character(player).and_then(|it| find(it.entity()?));
            let ahead = network.rtt(session.connection).as_secs_f32()
                + 0.1
                + 1.0 / config.send_rate.unwrap_or(hz) as f32;
            for shown in view.entities() {
                let it = find(shown.id).filter(|it| it.view == *shown);
                let it =
                    it.ok_or_else(|| format!("{player:?} is shown what is not so: {shown:?}"))?;
                if it.relevance == Relevance::Always || it.owner == Some(player) {
                    continue;
                }
                let leak = |why| format!("{player:?} is shown {shown:?}, though {why}");
                let me = me.ok_or_else(|| leak("it has no body"))?;
                let distance = to_metres(me.view.position).distance(to_metres(shown.position));
                let is_within =
                    |range: Option<f32>| range.is_none_or(|it| distance <= it * RANGE_SLACK);
                let is_ally = it.team.is_some() && it.team == me.team;
                if is_ally && it.relevance != Relevance::Owner && is_within(interest.team_range) {
                    continue;
                }
                require!(
                    !matches!(it.relevance, Relevance::Owner | Relevance::Team),
                    "{}",
                    leak("that is concealed")
                );
                require!(is_within(interest.range), "{}", leak("that is out of range"));
                if is_look_due && interest.fog && it.relevance == Relevance::Sight {
                    checked.add("strangers_in_view", 1);
                    if !could_see(world, me, it, ahead.min(MAX_LOOK_AHEAD_SECONDS)) {
                        let looks = self.hidden_for.get(&(player, shown.id)).unwrap_or(&0) + 1;
                        require!(
                            looks <= MAX_HIDDEN_LOOKS,
                            "{}",
                            leak("the level has long hidden that")
                        );
                        hidden_for.insert((player, shown.id), looks);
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

/// Far more generous than the server: either may pass through walls, at the game's top speed, and
/// props hide nothing.
fn could_see(world: &World, viewer: &Subject, target: &Subject, seconds: f32) -> bool {
    let rules = world.game().rules();
    let [eyes, marks] = [viewer, target].map(|it| {
        let size = rules.body_size(&it.view).unwrap_or(Vec3::splat(0.4));
        let velocity = to_metres(it.view.velocity) * rules.tick_rate().hz() as f32;
        let speed = if it.view.kind == EntityKind::Character { top_speed(rules) } else { 0.0 };
        let area = rules.areas().iter().filter(|_| it.view.kind == EntityKind::Area);
        let reach = area.map(|(_, def)| def.radius).fold(speed * seconds + size.x, f32::max);
        let feet = to_metres(it.view.position);
        let around = [0.0, 0.1, 0.25, 0.5, 0.75, 1.1].into_iter().flat_map(move |share| {
            let turn =
                |n| Quat::from_rotation_y(std::f32::consts::TAU * n as f32 / HEADINGS as f32);
            (0..if share == 0.0 { 1 } else { HEADINGS })
                .map(move |n| turn(n) * Vec3::X * reach * share)
        });
        let offsets = around.chain([0.5, 1.0].map(|share| velocity * seconds * share));
        let heights = [0.9 * size.y, size.y + speed.min(8.0) * seconds + 0.5, 0.5 * size.y, 0.02];
        offsets.flat_map(move |offset| heights.map(|up| feet + offset + Vec3::Y * up))
    });
    eyes.into_iter().any(|eye| marks.clone().any(|mark| rules.level().is_clear(eye, mark)))
}

fn top_speed(rules: &Rules) -> f32 {
    let run = rules
        .classes()
        .iter()
        .map(|(_, it)| it.gait.sprint_speed.max(it.gait.walk_speed))
        .fold(0.0, f32::max);
    let outcomes =
        rules.abilities().iter().flat_map(|(_, it)| &it.steps).flat_map(|it| &it.outcomes);
    outcomes.fold(run, |most, outcome| match *outcome {
        Outcome::Dash { speed, .. } => most.max(speed),
        Outcome::Impulse { away, .. } => most.max(run + away.abs()),
        _ => most,
    })
}
