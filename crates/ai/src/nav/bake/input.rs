//! The input of a bake: the agent's size and abilities, the surfaces, and the places to keep out
//! of.

use gavel_protocol::PropId;
use gavel_sim::defs::{ClassDef, Outcome};
use gavel_sim::{Aabb, Bvh, MoveParams, RoomState, Rules, Survey};
use glam::Vec3;
use serde::Serialize;

use crate::nav::crowd::hurts;
use crate::nav::leap::MoveLimits;
use crate::nav::plane::area;

/// The gap that the mesh keeps to a teleporter, a jump pad or harm, beyond touching it.
const MARGIN: f32 = 0.3;

/// The largest and least able of the classes that players walk as.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct NavAgent {
    pub body: MoveParams,
    pub limits: MoveLimits,
    pub height: f32,
    pub crouch_height: f32,
    pub air_braking: bool,
}

impl NavAgent {
    pub fn of(rules: &Rules) -> Self {
        let classes = || rules.classes().iter().map(|(_, class)| class);
        let rank = |it: &ClassDef| (!it.object && it.gait.walk_speed > 0.0, it.playable);
        let best = classes().map(rank).max();
        let walkers = classes().filter(|it| Some(rank(it)) == best).map(|class| Self {
            body: *class.move_params(),
            limits: MoveLimits::of(class),
            height: class.height(false),
            crouch_height: class.height(true),
            air_braking: class.gait.air_braking,
        });
        walkers.reduce(Self::and).expect("a game has a class")
    }

    fn and(self, other: Self) -> Self {
        let jumper =
            if self.limits.jump_height() <= other.limits.jump_height() { self } else { other };
        let (a, b) = (self.body, other.body);
        let body = MoveParams {
            half_width: a.half_width.max(b.half_width),
            step_height: a.step_height.min(b.step_height),
            min_ground_normal_y: a.min_ground_normal_y.max(b.min_ground_normal_y),
            acceleration: a.acceleration.min(b.acceleration),
            air_acceleration: a.air_acceleration.min(b.air_acceleration),
            ..jumper.body
        };
        let speed = self.limits.speed.min(other.limits.speed);
        Self {
            body,
            limits: MoveLimits { speed, acceleration: body.acceleration, ..jumper.limits },
            height: self.height.max(other.height),
            crouch_height: self.crouch_height.max(other.crouch_height),
            air_braking: self.air_braking && other.air_braking,
        }
    }

    pub fn eye_height(&self) -> f32 {
        0.9 * self.height
    }

    pub fn half(&self) -> Vec3 {
        Vec3::splat(self.body.half_width).with_y(self.height / 2.0)
    }

    /// Where its feet are when its body meets a box.
    pub fn feet_meeting(&self, bounds: Aabb, margin: f32) -> Aabb {
        let wide = bounds.grown(Vec3::new(1.0, 0.0, 1.0) * (self.body.half_width + margin));
        Aabb { min: wide.min - Vec3::Y * self.height, max: wide.max + Vec3::Y * 0.1 }
    }
}

/// What touching a prop does to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) enum Touch {
    Teleport(Vec3),
    Launch(Vec3),
    Harm,
}

impl Touch {
    pub fn of(outcomes: &[Outcome], rules: &Rules) -> Option<Self> {
        let moves = outcomes.iter().find_map(|outcome| match *outcome {
            Outcome::Teleport { ref to, .. } => to.fixed().map(Self::Teleport),
            Outcome::Launch(velocity) => Some(Self::Launch(velocity)),
            _ => None,
        });
        moves.or(outcomes.iter().any(|it| hurts(it, rules)).then_some(Self::Harm))
    }
}

pub(super) struct Face {
    pub corners: [Vec3; 3],
    pub is_floor: bool,
}

/// Where feet should not go.
pub(super) struct Zone {
    pub feet: Aabb,
    pub prop: PropId,
    /// None for the shaft of a lift.
    pub touch: Option<Touch>,
}

pub(super) struct BakeInput<'a> {
    pub rules: &'a Rules,
    pub agent: NavAgent,
    /// By prop.
    pub surveys: Vec<Survey>,
    /// The props as they begin.
    pub closed: RoomState,
    pub faces: Vec<Face>,
    pub zones: Vec<Zone>,
    pub zone_tree: Bvh,
    /// Each with the middle of its floor, as it begins.
    pub lifts: Vec<(PropId, Vec3)>,
    /// Where feet can be within the play volume.
    pub room: Aabb,
}

impl<'a> BakeInput<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        let (agent, (min, max)) = (NavAgent::of(rules), rules.level().bounds());
        let side = agent.half().with_y(0.0);
        let mut input = Self {
            rules,
            agent,
            surveys: rules.props().iter().map(|(id, _)| rules.survey(id)).collect(),
            closed: RoomState::default(),
            faces: Vec::new(),
            zones: Vec::new(),
            zone_tree: Bvh::default(),
            lifts: Vec::new(),
            room: Aabb { min: min + side, max: max - side - Vec3::Y * agent.crouch_height },
        };
        let (a, b, c, d) = (min, min.with_z(max.z), max.with_y(min.y), min.with_x(max.x));
        let bottom = [([a, b, c], false), ([a, c, d], false)];
        let faces =
            rules.level().obstacles().chain(bottom).map(|(it, both)| face(it, both, &agent));
        input.faces.extend(faces);
        rules.props().iter().for_each(|(prop, def)| input.add(prop, def.solid));
        input.zone_tree = Bvh::new((0..).zip(input.zones.iter().map(|it| it.feet)));
        // Where a floor and a wall end at one height, the floor must be there first.
        input.faces.sort_by_key(|it| !it.is_floor);
        input
    }

    pub fn survey(&self, prop: PropId) -> &Survey {
        &self.surveys[usize::from(prop.0)]
    }

    fn add(&mut self, prop: PropId, is_solid: bool) {
        let (survey, agent) = (&self.surveys[usize::from(prop.0)], self.agent);
        let rest = survey.stops[0];
        let roams =
            survey.autoplays && survey.stops.iter().any(|it| it.pose.offset != rest.pose.offset);
        if let Some(touch) = Touch::of(&survey.touch, self.rules).filter(|_| !roams) {
            for &(min, max) in &survey.parts {
                let feet = agent.feet_meeting(Aabb { min, max }, MARGIN);
                self.zones.push(Zone { feet, prop, touch: Some(touch) });
            }
        }
        if !is_solid || rest.pose.hidden {
            return;
        }
        self.faces.extend(survey.triangles.iter().map(|&it| face(it, false, &agent)));
        if let Some(deck) = self.deck(survey) {
            let swept = Aabb::of(survey.stops.iter().flat_map(|it| [it.min, it.max]));
            self.zones.push(Zone { feet: agent.feet_meeting(swept, 0.1), prop, touch: None });
            self.lifts.push((prop, deck));
        }
    }

    /// A lift is a solid prop that slides between two places in which one can stand on it.
    fn deck(&self, survey: &Survey) -> Option<Vec3> {
        let (rest, half) = (survey.stops[0], self.agent.half());
        let is_level = |it: &&[Vec3; 3]| it.iter().all(|corner| (corner.y - it[0].y).abs() < 0.01);
        let floors = survey.triangles.iter().filter(is_level);
        let top = floors.min_by(|a, b| area(*a).total_cmp(&area(*b)))?[0].y;
        let (deck, size) = (rest.min.midpoint(rest.max).with_y(top), rest.max - rest.min);
        let rides: Vec<Vec3> = (survey.stops.iter())
            .filter(|it| it.pose.turn == rest.pose.turn && !it.pose.hidden)
            .map(|it| deck + it.min - rest.min)
            .filter(|&it| {
                self.rules.level().fits(half, it + Vec3::Y * (half.y + self.agent.body.step_height))
            })
            .collect();
        let travels =
            rides.iter().any(|it| it.distance(rides[0]) > self.agent.body.step_height + 0.1);
        (travels && size.x.min(size.z) >= 2.0 * half.x).then_some(deck)
    }
}

fn face(corners @ [a, b, c]: [Vec3; 3], is_two_sided: bool, agent: &NavAgent) -> Face {
    let up = (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero().y as f32;
    let up = if is_two_sided { up.abs() } else { up };
    Face { corners, is_floor: up >= agent.body.min_ground_normal_y - 1e-4 }
}
