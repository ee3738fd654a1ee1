//! Finds what sets a door or a lift going, and where to stand for it.

use gavel_protocol::{PropId, Tick};
use gavel_sim::{Aabb, Operation, PropStop, RoomState};
use glam::Vec3;

use super::Linker;
use super::input::BakeInput;
use crate::nav::link::Switch;
use crate::nav::mesh::NavPoint;
use crate::nav::plane::flat_distance;

/// It walks up to this far off the mesh to touch a switch.
const LEAN: f32 = 0.7;
/// A switch is no use if it is more than this many metres of walking from what it works.
const MAX_SWITCH_DISTANCE: f32 = 150.0;

/// The props that send one prop to some of its states.
pub(super) struct Switches<'a> {
    input: &'a BakeInput<'a>,
    /// How the props stand.
    room_state: &'a RoomState,
    all: Vec<(PropId, Operation)>,
}

impl<'a> Switches<'a> {
    pub fn of(
        input: &'a BakeInput,
        room_state: &'a RoomState,
        prop: PropId,
        is_wanted: impl Fn(&PropStop) -> bool,
    ) -> Self {
        let stops = &input.survey(prop).stops;
        let is_wanted = |state| stops.iter().any(|it| it.state == Some(state) && is_wanted(it));
        let mut all = Vec::new();
        for (switch, survey) in (0..).map(PropId).zip(&input.surveys) {
            let sends = survey.sends.iter().filter(|it| it.1 == prop && is_wanted(it.2));
            all.extend(sends.map(|it| (switch, it.0)));
        }
        all.dedup();
        Self { input, room_state, all }
    }

    /// One that can be worked from `feet`.
    pub fn at_hand(&self, feet: Vec3, lean: f32) -> Option<Switch> {
        self.all.iter().find_map(|&(prop, how)| self.worked_from(prop, how, feet, lean))
    }

    /// One at hand, or else the one that is the shortest walk away.
    pub fn nearest(&self, from: NavPoint, linker: &mut Linker) -> Option<Switch> {
        if let Some(switch) = self.at_hand(from.at, LEAN) {
            return Some(switch);
        }
        self.all.first()?;
        linker.flood(from, MAX_SWITCH_DISTANCE);
        let Linker { mesh, search, .. } = linker;
        let mut stands: Vec<(f32, PropId, Operation, Vec3)> = Vec::new();
        for &(prop, how) in &self.all {
            let (bounds, reach) = (self.bounds(prop), self.input.rules.props()[prop].reach);
            let region = self.input.agent.feet_meeting(bounds, reach).grown(Vec3::Y * reach);
            for polygon in mesh.tree.meeting(region).filter(|&it| mesh.is_harmless(it)) {
                let at = mesh.inset(polygon, bounds.centre(), 0.2);
                let cost = search.cost_to(NavPoint { polygon, at })
                    + 3.0 * flat_distance(at, bounds.nearest_to(at));
                stands.extend(cost.is_finite().then_some((cost, prop, how, at)));
            }
        }
        stands.sort_by(|a, b| a.0.total_cmp(&b.0));
        stands.into_iter().find_map(|(_, prop, how, at)| {
            Some(Switch { stand: Some(at), ..self.worked_from(prop, how, at, LEAN)? })
        })
    }

    fn bounds(&self, prop: PropId) -> Aabb {
        let pose = self.room_state.waypoint(prop, Tick::default(), 0.0, self.input.rules).pose;
        let stops = &self.input.survey(prop).stops;
        let stop = stops.iter().find(|it| it.pose == pose).unwrap_or(&stops[0]);
        Aabb { min: stop.min, max: stop.max }
    }

    fn worked_from(&self, prop: PropId, how: Operation, feet: Vec3, lean: f32) -> Option<Switch> {
        let (BakeInput { rules, agent, .. }, bounds) = (self.input, self.bounds(prop));
        let eye = feet + Vec3::Y * agent.eye_height();
        let nearest = bounds.nearest_to(eye);
        let is_near = match how {
            Operation::Touch => agent.feet_meeting(bounds, lean).contains_point(feet),
            Operation::Use | Operation::Hold => {
                nearest.distance(eye) <= rules.props()[prop].reach - 0.3
            }
        };
        let is_inside =
            how == Operation::Touch && agent.feet_meeting(bounds, -0.2).contains_point(feet);
        let space = self.room_state.space(rules, Tick::default()).without(prop);
        let aim = if is_inside { feet } else { nearest.move_towards(bounds.centre(), 0.1) };
        (is_near && (is_inside || space.is_clear(eye, nearest.move_towards(eye, 0.05))))
            .then_some(Switch { prop, how, aim, stand: None })
    }
}
