//! Each entity's recent states, and where it is between them. Times are ticks, on a count that
//! does not wrap.

use std::collections::{BTreeMap, VecDeque};

use gavel_protocol::{
    Angle, EntityDefId, EntityId, EntityKind, EntityView, snapshot::View, to_metres,
};
use gavel_sim::Rules;

use super::Drawn;

/// Past its newest state an entity coasts for this long, and then stands still.
const MAX_EXTRAPOLATION_SECONDS: f64 = 0.1;

#[derive(Debug, Default)]
pub(super) struct Tracks(BTreeMap<EntityId, Track>);

#[derive(Debug, Default)]
struct Track {
    /// The oldest first.
    states: VecDeque<(f64, EntityView)>,
    /// The first snapshot that lacked it.
    gone_at: Option<f64>,
}

impl Tracks {
    /// Takes in the view of tick `now`, and forgets what is older than any drawing will be.
    pub fn record(&mut self, view: &View, now: f64, max_delay: f64) {
        for (tick, entity) in view.dated() {
            let (track, at) =
                (self.0.entry(entity.id).or_default(), now - f64::from(view.tick().since(tick)));
            let is_another = |(_, old): &(f64, EntityView)| {
                (old.kind, old.def, old.player) != (entity.kind, entity.def, entity.player)
            };
            // Nothing is known of where it went while it was out of view.
            if track.gone_at.take().is_some() || track.states.back().is_some_and(is_another) {
                track.states.clear();
            }
            if track.states.back().is_none_or(|&(newest, _)| at > newest) {
                track.states.push_back((at, entity.clone()));
            }
        }
        let oldest = now - 2.0 * max_delay;
        self.0.retain(|&id, track| {
            if view.get(id).is_none() {
                track.gone_at.get_or_insert(now);
            }
            while track.states.get(1).is_some_and(|&(at, _)| at <= oldest) {
                track.states.pop_front();
            }
            track.gone_at.is_none_or(|at| at > oldest)
        });
    }

    /// Adds every entity that there was at `time`, in order of id.
    pub fn draw(&self, time: f64, rules: &Rules, out: &mut Vec<Drawn>) {
        let coast = MAX_EXTRAPOLATION_SECONDS * f64::from(rules.tick_rate().hz());
        let present = self.0.values().filter(|track| track.gone_at.is_none_or(|at| time < at));
        out.extend(present.filter_map(|track| track.at(time, coast, rules)));
    }
}

impl Track {
    fn at(&self, time: f64, coast: f64, rules: &Rules) -> Option<Drawn> {
        let later = self.states.partition_point(|&(at, _)| at <= time);
        let &(from, ref state) = self.states.get(later.saturating_sub(1))?;
        // The own pawn is ahead of this time, and may already see a character that has just come
        // into view. Anything else waits for its moment.
        if later == 0 && state.kind != EntityKind::Character {
            return None;
        }
        let EntityView { yaw, pitch, .. } = *state;
        let plain = rules.entities().get(EntityDefId(state.def));
        let plain = plain.filter(|_| state.kind == EntityKind::Plain);
        let mut drawn = Drawn {
            position: to_metres(state.position),
            yaw,
            pitch,
            size: plain.map(|def| def.size).or(rules.body_size(state)),
            posture: rules.posture_of(state),
            carrying: None,
            progress: 0.0,
            state: state.clone(),
        };
        match self.states.get(later).filter(|(_, next)| later > 0 && next.warps == state.warps) {
            Some(&(to, ref next)) => {
                let share = ((time - from) / (to - from)) as f32;
                drawn.position = drawn.position.lerp(to_metres(next.position), share);
                (drawn.yaw, drawn.pitch) =
                    (turn(yaw, next.yaw, share), turn(pitch, next.pitch, share));
            }
            None => {
                drawn.position += to_metres(state.velocity) * (time - from).clamp(0.0, coast) as f32
            }
        }
        Some(drawn)
    }
}

/// By the shorter way round.
fn turn(from: Angle, to: Angle, share: f32) -> Angle {
    let arc = Angle::from_steps(to.steps() - from.steps()).steps();
    Angle::from_steps(from.steps() + (arc as f32 * share).round() as i32)
}
