//! Keeps the widgets, and tells each player of those that are for it.

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{
    Blocker, BlockerKind, Event, PlayerId, TeamId, Tick, Widget, WidgetId, WidgetKind,
};
use serde::{Deserialize, Serialize};

use super::using::Use;
use crate::{Audience, Match, World, world::Listener};

/// For everybody, for each team and for each player.
const MAX_WIDGETS: usize = 128;
/// A widget that keeps changing is sent no more often than this.
const UPDATE_SECONDS: f32 = 0.1;

/// Who is shown a widget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Viewers {
    /// Spectators and replays too.
    All,
    Team(TeamId),
    Player(PlayerId),
}

impl Viewers {
    fn audience(self) -> Audience {
        match self {
            Self::All => Audience::Everyone,
            Self::Team(team) => Audience::Team(team),
            Self::Player(player) => Audience::Only([Some(player), None]),
        }
    }
}

/// The maps are shared with a savepoint until they change.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    shown: Arc<BTreeMap<Viewers, Arc<Vec<Shown>>>>,
    /// Those that have gone in this tick.
    hidden: Vec<(Viewers, WidgetId)>,
    /// The players who have been told of their widgets, and the team that each was on.
    told: Arc<BTreeMap<PlayerId, Option<TeamId>>>,
    last_id: WidgetId,
    pub(super) uses: BTreeMap<PlayerId, Use>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Shown {
    pub id: WidgetId,
    pub widget: Arc<Widget>,
    /// Who hears of its use.
    pub listener: Listener,
    expires_at: Option<Tick>,
    sent_at: Option<Tick>,
    has_changed: bool,
}

impl State {
    fn of(&self, viewers: Viewers) -> &[Shown] {
        self.shown.get(&viewers).map_or(&[], |it| it)
    }

    fn of_mut(&mut self, viewers: Viewers) -> &mut Vec<Shown> {
        Arc::make_mut(Arc::make_mut(&mut self.shown).entry(viewers).or_default())
    }

    pub(super) fn hide(&mut self, viewers: Viewers, goes: impl Fn(&Shown) -> bool) {
        if self.of(viewers).iter().any(&goes) {
            let gone: Vec<_> = self.of_mut(viewers).extract_if(.., |it| goes(it)).collect();
            let known = gone.iter().filter(|it| it.sent_at.is_some());
            self.hidden.extend(known.map(|it| (viewers, it.id)));
        }
        if self.shown.get(&viewers).is_some_and(|it| it.is_empty()) {
            Arc::make_mut(&mut self.shown).remove(&viewers);
        }
    }
}

/// Whether a client's choice, or a use under way, means the same of both.
fn is_same_thing(old: &WidgetKind, new: &WidgetKind) -> bool {
    match (old, new) {
        (WidgetKind::Menu { choices: old }, WidgetKind::Menu { choices: new }) => {
            old.iter().map(|it| &it.name).eq(new.iter().map(|it| &it.name))
        }
        _ => std::mem::discriminant(old) == std::mem::discriminant(new),
    }
}

impl Match<'_> {
    /// Shows a widget in place of any of its name that the same viewers have. It lasts until it is
    /// hidden, `ticks` have passed, the entity that it marks is gone, or the round ends.
    pub fn show(
        &mut self,
        viewers: Viewers,
        mut widget: Widget,
        ticks: Option<u32>,
    ) -> Result<(), Blocker> {
        let is_there = match viewers {
            Viewers::All => true,
            Viewers::Team(team) => self.rules().is_for_players(team),
            Viewers::Player(player) => self.world.info(player).is_some(),
        };
        if !is_there {
            return Err(Blocker::new(
                BlockerKind::Target,
                "a player in the room, or a players' team",
            ));
        }
        if let WidgetKind::Marker(marker) = &mut widget.kind
            && let Some(on) = marker.on
        {
            marker.at = self.find_entity(on)?.position;
        }
        let (listener, expires_at) = (self.listener, ticks.map(|it| self.tick().after(it)));
        let state = &mut self.world.features_mut().hud;
        let is_namesake = |it: &Shown| it.widget.name == widget.name;
        state.hide(viewers, |it| is_namesake(it) && !is_same_thing(&it.widget.kind, &widget.kind));
        match state.of(viewers).iter().position(is_namesake) {
            Some(index) => {
                let old = &state.of(viewers)[index];
                let differs = *old.widget != widget;
                if differs || (old.listener, old.expires_at) != (listener, expires_at) {
                    let it = &mut state.of_mut(viewers)[index];
                    (it.widget, it.listener, it.expires_at) = (widget.into(), listener, expires_at);
                    it.has_changed |= differs;
                }
            }
            None if state.of(viewers).len() >= MAX_WIDGETS => {
                return Err(self.world.refuse_at_limit("widgets", MAX_WIDGETS));
            }
            None => {
                state.last_id.0 = state.last_id.0.wrapping_add(1);
                let (id, widget) = (state.last_id, widget.into());
                let shown =
                    Shown { id, widget, listener, expires_at, sent_at: None, has_changed: true };
                state.of_mut(viewers).push(shown);
            }
        }
        Ok(())
    }

    /// Takes away the widget of this name that these viewers have, or with none that anybody has.
    pub fn hide(&mut self, name: &str, viewers: Option<Viewers>) {
        let state = &mut self.world.features_mut().hud;
        let all = viewers.map_or_else(|| state.shown.keys().copied().collect(), |it| vec![it]);
        all.into_iter().for_each(|viewers| state.hide(viewers, |it| it.widget.name == name));
    }
}

impl World {
    /// What a player is shown.
    pub fn widgets(&self, player: PlayerId) -> impl Iterator<Item = (WidgetId, &Arc<Widget>)> {
        shown_to(self, player).map(|it| (it.id, &it.widget))
    }
}

pub(super) fn shown_to(world: &World, player: PlayerId) -> impl Iterator<Item = &Shown> {
    let team = world.info(player).and_then(|it| it.team).map(Viewers::Team);
    let all = [Some(Viewers::All), team, Some(Viewers::Player(player))];
    all.into_iter().flatten().flat_map(|it| world.features().hud.of(it))
}

fn shows(it: &Shown) -> Event {
    Event::WidgetChanged { id: it.id, widget: Some(Arc::clone(&it.widget)) }
}

/// The events that give a spectator its widgets.
pub(crate) fn public_recap(world: &World) -> impl Iterator<Item = Event> {
    world.features().hud.of(Viewers::All).iter().map(shows)
}

/// Has the player told of all its widgets again.
pub(crate) fn recap(world: &mut World, player: PlayerId) {
    Arc::make_mut(&mut world.features_mut().hud.told).remove(&player);
}

pub(crate) fn forget(world: &mut World, player: PlayerId) {
    let state = &mut world.features_mut().hud;
    state.hide(Viewers::Player(player), |_| true);
    state.uses.remove(&player);
    recap(world, player);
}

/// Last in a tick, when everybody's team is settled.
pub(crate) fn publish(world: &mut World) {
    let state = &world.features().hud;
    if state.shown.is_empty() && state.hidden.is_empty() && state.told.is_empty() {
        return;
    }
    for viewers in state.shown.keys().copied().collect::<Vec<_>>() {
        update(world, viewers);
    }
    let hidden = std::mem::take(&mut world.features_mut().hud.hidden);
    let mut events: Vec<_> = hidden.iter().map(|&(to, id)| (to, hides(id))).collect();
    let (state, mut newly_told) = (&world.features().hud, Vec::new());
    for info in world.players().filter(|it| state.told.get(&it.id) != Some(&it.team)) {
        let former = state.told.get(&info.id).copied().flatten().map(Viewers::Team);
        let lost = former.into_iter().flat_map(|team| {
            let gone = hidden.iter().filter(move |it| it.0 == team).map(|it| it.1);
            state.of(team).iter().map(|it| it.id).chain(gone)
        });
        let news = lost.map(hides).chain(shown_to(world, info.id).map(shows));
        events.extend(news.map(|event| (Viewers::Player(info.id), event)));
        newly_told.push((info.id, info.team));
    }
    for (player, team) in newly_told {
        Arc::make_mut(&mut world.features_mut().hud.told).insert(player, team);
    }
    events.into_iter().for_each(|(to, event)| world.emit(to.audience(), event));
}

fn hides(id: WidgetId) -> Event {
    Event::WidgetChanged { id, widget: None }
}

/// Moves markers with their entities, ends what is over, and sends what has changed.
fn update(world: &mut World, viewers: Viewers) {
    let (now, pause) = (world.tick(), world.game.rules.tick_rate.ticks(UPDATE_SECONDS));
    let mut gone = Vec::new();
    for index in 0..world.features().hud.of(viewers).len() {
        let it = &world.features().hud.of(viewers)[index];
        let marker =
            if let WidgetKind::Marker(marker) = &it.widget.kind { Some(marker) } else { None };
        let followed = marker.and_then(|it| it.on).map(|on| world.entity(on));
        if matches!(followed, Some(None)) || it.expires_at.is_some_and(|at| now.has_reached(at)) {
            gone.push(it.id);
            continue;
        }
        let place = followed.flatten().map(|it| it.position);
        let moved = place.filter(|&at| marker.is_some_and(|it| it.at != at));
        let may_be_sent = it.sent_at.is_none_or(|at| now.0.wrapping_sub(at.0) >= pause);
        if !may_be_sent || !it.has_changed && moved.is_none() {
            continue;
        }
        let it = &mut world.features_mut().hud.of_mut(viewers)[index];
        if let Some(at) = moved
            && let WidgetKind::Marker(marker) = &mut Arc::make_mut(&mut it.widget).kind
        {
            marker.at = at;
        }
        (it.sent_at, it.has_changed) = (Some(now), false);
        let event = shows(it);
        world.emit(viewers.audience(), event);
    }
    world.features_mut().hud.hide(viewers, |it| gone.contains(&it.id));
}
