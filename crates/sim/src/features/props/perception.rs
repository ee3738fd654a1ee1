//! What a server needs, to tell each client only of the props that it could perceive.

use gavel_protocol::{DefId, Playback, PropId, Tick, Waypoint};
use glam::Vec3;

use super::survey::corners;
use crate::{
    RoomState, Rules,
    defs::{PropCue, PropCueKind, Requirements},
    level::Extent,
    movers::Placed,
};

/// Clients draw props a little in the past, so they are told this much of it.
const PAST_SECONDS: f32 = 0.5;

/// How a prop could be noticed over a short while. A box is its lowest and highest corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Presence {
    /// Around it and what it lights. None if it is invisible and dark.
    pub seen: Option<[Vec3; 2]>,
    pub bounds: [Vec3; 2],
    /// Around the zones in which it may push, if it has any.
    pub zones: Option<[Vec3; 2]>,
    /// How far its sounds carry.
    pub heard: f32,
    /// It will stay just so until it is played again.
    pub is_settled: bool,
}

/// Which of the conditions that clients evaluate ask after a prop.
#[derive(Clone, Debug, Default)]
pub struct Askers {
    /// That of a gating rule, an ability, a pickup or a loose object, which may be asked anywhere.
    pub anywhere: bool,
    /// Those of using or touching these other props.
    pub props: Vec<PropId>,
}

impl RoomState {
    /// From `now` for so many ticks. A sound with no range of its own carries for `earshot`.
    pub fn presence(
        &self,
        prop: PropId,
        (now, ticks): (Tick, u32),
        earshot: f32,
        rules: &Rules,
    ) -> Presence {
        let mechanism = &rules.props[prop].mechanism;
        let is_settled = self.rest(prop, now, rules).is_some();
        let ticks = if is_settled { 0 } else { ticks };
        let waypoints =
            [0, ticks / 2, ticks].map(|it| self.waypoint(prop, now.after(it), 0.0, rules));
        let places = waypoints.map(|it| Placed::new(prop, it.pose, rules));
        let mut zones = (mechanism.states.iter().flat_map(|it| [it.impulse, it.force]))
            .filter_map(|it| it?.zone)
            .flat_map(|zone| places.iter().map(move |it| it.zone_extent(zone)))
            .peekable();

        let arrivals =
            (1..=ticks).filter_map(|it| mechanism.state(self.arrival(prop, now.after(it))?));
        let lasting = waypoints.iter().flat_map(|it| rules.lasting_cues(prop, it));
        let (mut heard, mut glow) = (0.0_f32, None);
        for cue in lasting.chain(arrivals.flat_map(|it| &it.cues)) {
            match cue.kind {
                PropCueKind::Sound { range, .. } => heard = heard.max(range.unwrap_or(earshot)),
                PropCueKind::Particles { .. }
                | PropCueKind::Light { .. }
                | PropCueKind::Material { .. }
                | PropCueKind::Animation { .. }
                | PropCueKind::Vibration { .. } => {
                    glow = Some(spread(cue).max(glow.unwrap_or(0.0)))
                }
            }
        }
        let [min, max] = around(places.iter().map(Placed::extent));
        let shows = glow.or(places.iter().any(|it| !it.pose.hidden).then_some(0.0));
        Presence {
            seen: shows.map(|glow| [min - glow, max + glow]),
            bounds: [min, max],
            zones: zones.peek().is_some().then(|| around(zones)),
            heard,
            is_settled,
        }
    }

    /// The courses that bring one who has learnt `known` up to date on a prop, the oldest first.
    /// They tell nothing of a course that is long over, but for where it left the prop.
    pub fn prop_news(&self, known: &Self, prop: PropId, now: Tick, rules: &Rules) -> Vec<Playback> {
        let (all, last_known) = (self.props.of(prop), known.playback(prop));
        if all.last() == last_known {
            return Vec::new();
        }
        let then = now.before(rules.tick_rate.ticks(PAST_SECONDS));
        let (older, newer) = all.split_at(all.partition_point(|it| then.has_reached(it.since)));
        if let Some(place) = newer.iter().position(|it| Some(it) == last_known) {
            return newer[place + 1..].to_vec();
        }
        let first = match self.rest_until_next(prop, then, rules) {
            _ if older.last() == last_known => None,
            Some(rest) if known.rest(prop, then, rules) == Some(rest) => None,
            Some(rest) => Some(Playback::new(then, rest.pose, vec![rest.segment])),
            None => older.last().map(|it| match last_known {
                Some(known) if known.since.has_reached(it.since) => resumed(it, then),
                _ => it.clone(),
            }),
        };
        first.into_iter().chain(newer.iter().cloned()).collect()
    }

    /// Where the prop stays from `now` on, if it does.
    fn rest(&self, prop: PropId, now: Tick, rules: &Rules) -> Option<Waypoint> {
        let is_last = self.playback(prop).is_none_or(|it| now.has_reached(it.since));
        self.rest_until_next(prop, now, rules).filter(|_| is_last)
    }

    /// The same, but for any course that begins later.
    fn rest_until_next(&self, prop: PropId, now: Tick, rules: &Rules) -> Option<Waypoint> {
        let here = self.waypoint(prop, now, 0.0, rules);
        let is_over = |it: &Playback| it.repeat.is_none() && here.index + 1 >= it.segments.len();
        (!here.is_travelling() && self.props.at(prop, now, 0.0).is_none_or(is_over))
            .then(|| Waypoint::resting(here.pose, here.at()))
    }
}

/// The same course from `since` on, so that it takes the place of whatever a client has from then.
fn resumed(course: &Playback, since: Tick) -> Playback {
    let mut resumed = course.clone();
    resumed.skip = course.elapsed(since, 0.0) as u32;
    (resumed.since, resumed.delay) =
        (since, course.delay.saturating_sub(course.since.until(since)));
    resumed
}

/// How far beyond its prop a cue shows. A light does until it has dimmed to an intensity of 1.
fn spread(cue: &PropCue) -> f32 {
    let lit = if let PropCueKind::Light { intensity, .. } = cue.kind { intensity } else { 0.0 };
    cue.offset.length() + lit.sqrt()
}

fn around(extents: impl Iterator<Item = Extent>) -> [Vec3; 2] {
    corners(Extent::of(extents.flat_map(|it| [it.min, it.max]))).into()
}

impl Rules {
    /// For each prop, in order.
    pub fn prop_askers(&self) -> Vec<Askers> {
        let mut askers = vec![Askers::default(); self.props.len()];
        let conditions = |it: &'_ Requirements| {
            it.0.iter().flat_map(|it| it.condition.props()).collect::<Vec<_>>()
        };
        let general = (self.gate_rules.iter().map(|it| &it.requires))
            .chain(self.abilities.iter().map(|(_, it)| &it.requires))
            .chain(self.pickups.iter().map(|(_, it)| &it.pickup_rules.requires))
            .chain(self.weapons.iter().map(|(_, it)| &it.pickup_rules.requires))
            .chain(self.items.iter().map(|(_, it)| &it.pickup_rules.requires))
            .chain(self.loose.iter().map(|(_, it)| &it.requires));
        general.flat_map(conditions).for_each(|asked| askers[asked.index()].anywhere = true);
        for (prop, def) in self.props.iter() {
            let reactions = [&def.reactions.instant, &def.reactions.held, &def.reactions.touch];
            let reactions = reactions.into_iter().flatten();
            let whens = reactions.clone().flat_map(|it| &it.when).flat_map(|it| it.props());
            let requires = reactions.map(|it| &it.requires).chain([&def.requires]);
            for asked in requires.flat_map(conditions).chain(whens).filter(|&it| it != prop) {
                let props = &mut askers[asked.index()].props;
                props.extend((props.last() != Some(&prop)).then_some(prop));
            }
        }
        askers
    }
}
