//! The state of props as one client knows it. The client keeps a prop's old course until it could
//! notice the difference by seeing, hearing or touching the prop, in either its true or its stale
//! position.

use std::collections::BTreeMap;

use gavel_protocol::{DefId, EntityView, Event, PlayerId, PropId, Tick};
use gavel_sim::{Askers, Presence, RoomState, World};
use glam::Vec3;

use super::{
    StateChanges,
    obstacles::{Obstacles, Occluders},
    prop_sight::PropObserver,
    viewer::Viewer,
};

/// How often a prop that is stale on a client is tested.
const SEARCH_SECONDS: f32 = 0.1;
/// What a prop will do within this many seconds counts as done.
const LOOK_AHEAD_SECONDS: f32 = 0.5;
/// No search begins after so many casts for one client in a tick. The rest wait.
const MAX_CASTS: usize = 64;
/// When casts are short, a prop at this distance waits twice as long as one at hand.
const NEAR_METRES: f32 = 10.0;

/// What one tick's update of one client's props needs.
pub(super) struct PropContext<'a> {
    pub world: &'a World,
    pub player: PlayerId,
    pub viewer: &'a Viewer,
    /// Every entity of the tick.
    pub entities: &'a [EntityView],
    pub askers: &'a [Askers],
    /// What the client is to be told: the world's props, or a spectator's delayed ones.
    pub truth: &'a RoomState,
    pub changes: &'a StateChanges,
}

/// Reset it with each welcome and each world reset, as the client does.
#[derive(Debug, Default)]
pub(in crate::core) struct KnownProps {
    on_client: RoomState,
    /// Whether `on_client` follows the delayed props. None until every prop has been compared.
    is_delayed: Option<bool>,
    outdated: BTreeMap<PropId, Outdated>,
    camera: Option<Vec3>,
}

#[derive(Debug, Default)]
struct Outdated {
    /// None if it is due at once.
    searched: Option<Tick>,
    /// Its true presence and the client's stale one, cached once neither changes.
    presences: Option<[Presence; 2]>,
    occluders: Occluders,
}

impl KnownProps {
    /// Emits the changes that the client could now notice, and returns the casts used.
    pub(super) fn update(&mut self, at: &PropContext, mut emit: impl FnMut(&Event)) -> usize {
        let (rules, now) = (at.world.game().rules(), at.world.tick());
        let is_delayed = Some(at.viewer.is_delayed);
        if std::mem::replace(&mut self.is_delayed, is_delayed) != is_delayed || at.changes.was_reset
        {
            let differs = |&prop: &PropId| at.truth.playback(prop) != self.on_client.playback(prop);
            let props = rules.props().iter().map(|(prop, _)| prop).filter(differs);
            self.outdated = props.map(|prop| (prop, Outdated::default())).collect();
        }
        self.outdated.extend(at.changes.props.iter().map(|&prop| (prop, Outdated::default())));
        if self.outdated.is_empty() {
            return 0;
        }

        let due = self.due(at);
        if due.is_empty() {
            return 0;
        }
        let obstacles = Obstacles::new(at.world);
        let eyes = at.viewer.eyes.iter().map(|eye| PropObserver::pawn(eye, at.entities, at.world));
        let observers: Vec<_> = eyes.chain(self.camera.map(PropObserver::camera)).collect();
        for prop in due {
            let Some(it) = self.outdated.get_mut(&prop) else { continue };
            let presences = it
                .presences
                .unwrap_or_else(|| [at.truth, &self.on_client].map(|it| at.presence(prop, it)));
            it.presences = Some(presences).filter(|both| both.iter().all(|it| it.is_settled));
            let is_noticed = at.is_always_relevant(prop)
                || observers.iter().any(|it| at.is_within_reach(prop, &presences, it));
            if !is_noticed && obstacles.casts() >= MAX_CASTS {
                continue;
            }
            it.searched = Some(now);
            let news = at.truth.prop_news(&self.on_client, prop, now, rules);
            let shown = at.viewer.shown(at.entities);
            let mut sees = |observer: &PropObserver| {
                observer.sees(&presences, shown.clone(), (at.world, &obstacles), &mut it.occluders)
            };
            if news.is_empty() || is_noticed || observers.iter().any(&mut sees) {
                self.outdated.remove(&prop);
                for playback in news {
                    let event = Event::PropPlayed { prop, playback: Box::new(playback) };
                    self.on_client.apply_event(&event);
                    emit(&event);
                }
            }
        }
        obstacles.casts()
    }

    /// The most urgent first. Each client has its turn on one tick, so that its searches share the
    /// sweeps that find where it could go.
    fn due(&mut self, at: &PropContext) -> Vec<PropId> {
        let (rules, now, camera) = (at.world.game().rules(), at.world.tick(), at.world.camera());
        let has_cut = std::mem::replace(&mut self.camera, camera) != camera
            || at.viewer.eyes.iter().any(|it| it.is_new);
        if has_cut {
            self.outdated.values_mut().for_each(|it| it.searched = None);
        }
        let period = rules.tick_rate().ticks(SEARCH_SECONDS).max(1);
        let since_turn = now.0.wrapping_add(at.player.0) % period;
        let eye = camera.or(at.viewer.eyes.first().map(|it| it.at)).unwrap_or_default();
        let mut due: Vec<_> = (self.outdated.iter())
            .map(|(&prop, it)| (prop, it.searched.map_or(u32::MAX, |then| then.until(now))))
            .filter(|&(_, waited)| waited > since_turn)
            .map(|(prop, waited)| {
                (waited as f32 / (NEAR_METRES + rules.props()[prop].at.distance(eye)), prop)
            })
            .collect();
        due.sort_by(|a, b| b.0.total_cmp(&a.0));
        due.into_iter().map(|(_, prop)| prop).collect()
    }
}

impl PropContext<'_> {
    fn presence(&self, prop: PropId, room_state: &RoomState) -> Presence {
        let (rules, earshot) = (self.world.game().rules(), self.world.game().interest().earshot);
        let span = (self.world.tick(), rules.tick_rate().ticks(LOOK_AHEAD_SECONDS));
        room_state.presence(prop, span, earshot, rules)
    }

    /// Whether the client is sent its changes wherever it is.
    fn is_always_relevant(&self, prop: PropId) -> bool {
        let is_ours = |by: PlayerId| {
            let team = self.world.info(by).and_then(|it| it.team);
            by == self.player || team.is_some() && team == self.viewer.team
        };
        self.viewer.is_delayed
            || self.askers[prop.index()].anywhere
            || self.changes.props.contains(&prop) && self.world.prop_user(prop).is_some_and(is_ours)
    }

    /// Whether it is heard or could be touched, or a prop that depends on it could be used.
    fn is_within_reach(
        &self,
        prop: PropId,
        presences: &[Presence; 2],
        observer: &PropObserver,
    ) -> bool {
        let (rules, now) = (self.world.game().rules(), self.world.tick());
        let can_use = |&asker: &PropId| {
            let bounds = self.truth.presence(asker, (now, 0), 0.0, rules).bounds;
            observer.can_reach(bounds, rules.props()[asker].reach)
        };
        let mut felt = presences.iter().flat_map(|it| it.zones.into_iter().chain([it.bounds]));
        presences.iter().any(|it| observer.hears(it))
            || felt.any(|it| observer.can_reach(it, 0.0))
            || self.askers[prop.index()].props.iter().any(can_use)
    }
}
