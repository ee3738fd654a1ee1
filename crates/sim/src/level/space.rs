//! The collision world: the level, its props and the entities that block something, at one moment.

use gavel_protocol::{EntityId, PropId, Tick, UNITS_PER_METRE};
use glam::{DVec3, Vec3};

use super::{
    Extent, Hit, Level, LocalSolids, Obstacle, Path, Solid,
    query::{in_units, ray_path, slackened, sweep_path},
};
use crate::{Allegiance, RoomState, Rules, defs::Blocks};

/// Everything that blocks bodies, shots or sight. A `&Level` converts into one that has no props.
#[derive(Clone, Copy)]
pub struct Space<'a> {
    pub(crate) level: &'a Level,
    props: Option<Props<'a>>,
}

#[derive(Clone, Copy)]
struct Props<'a> {
    rules: &'a Rules,
    room_state: &'a RoomState,
    now: Tick,
    /// Where a viewer stands, and how many ticks old its view is.
    viewer: Option<(Vec3, f32)>,
    except: Option<PropId>,
    /// The half size and the centre of a body that may leave the entities which it is inside.
    escaping: Option<(DVec3, DVec3)>,
    obstacles: &'a [Obstacle],
    /// Whom it is for, as some entities block only some sides.
    side: Option<Allegiance>,
    ignored: Option<EntityId>,
}

impl<'a> From<&'a Level> for Space<'a> {
    fn from(level: &'a Level) -> Self {
        Self { level, props: None }
    }
}

impl RoomState {
    /// The level, with every solid prop where it is at the end of the tick `now`.
    pub fn space<'a>(&'a self, rules: &'a Rules, now: Tick) -> Space<'a> {
        self.space_among(&self.obstacles, rules, now)
    }

    /// The same, with the entities where they were at another time.
    pub(crate) fn space_among<'a>(
        &'a self,
        obstacles: &'a [Obstacle],
        rules: &'a Rules,
        now: Tick,
    ) -> Space<'a> {
        let (viewer, except, escaping, side, ignored) = Default::default();
        let props = Props {
            rules,
            room_state: self,
            now,
            viewer,
            except,
            escaping,
            obstacles,
            side,
            ignored,
        };
        Space {
            level: &rules.level,
            props: (!rules.props.is_empty() || !obstacles.is_empty()).then_some(props),
        }
    }
}

impl<'a> Space<'a> {
    /// Without the entities that let that side through.
    #[must_use]
    pub fn for_side(self, side: Allegiance) -> Self {
        Self { props: self.props.map(|it| Props { side: Some(side), ..it }), ..self }
    }

    #[must_use]
    pub(crate) fn without_entity(self, entity: EntityId) -> Self {
        Self { props: self.props.map(|it| Props { ignored: Some(entity), ..it }), ..self }
    }

    /// The corners, from above and in metres, of an entity that blocks something.
    pub fn footprint(&self, entity: EntityId) -> Option<[Vec3; 4]> {
        let found = self.props?.obstacles.iter().find(|it| it.id == entity)?;
        Some(found.corners().map(|it| it.as_vec3() / UNITS_PER_METRE))
    }

    /// As if that prop were not there.
    #[must_use]
    pub fn without(self, prop: PropId) -> Self {
        Self { props: self.props.map(|it| Props { except: Some(prop), ..it }), ..self }
    }

    /// With the props as they are drawn for one who stands at `feet`, and whose view of others is
    /// `age` ticks old.
    #[must_use]
    pub(crate) fn as_seen(self, feet: Vec3, age: f32) -> Self {
        let viewer = (age > 0.0).then_some((feet, age));
        Self { props: self.props.map(|it| Props { viewer, ..it }), ..self }
    }

    /// Without the entities that this box is inside, so that one which appears on a body does not trap it.
    #[must_use]
    pub(crate) fn escaping(self, body: (DVec3, DVec3)) -> Self {
        Self { props: self.props.map(|it| Props { escaping: Some(body), ..it }), ..self }
    }

    /// What stops a shot, as [`Level::ray`] tells it.
    pub fn ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        nearer(self.level.ray(from, to), self.ray_but_for_level(from, to))
    }

    /// As [`Self::ray`], through the level.
    pub fn ray_but_for_level(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        self.moving_ray(from, to, |it| it.shots)
    }

    /// Whether no prop or entity blocks sight between two points, whatever the level does.
    pub fn is_clear_but_for_level(&self, from: Vec3, to: Vec3) -> bool {
        self.moving_ray(from, to, |it| it.sight).is_none()
    }

    fn moving_ray(&self, from: Vec3, to: Vec3, blocks: fn(Blocks) -> bool) -> Option<Hit> {
        let (path, trim) = self.props.and_then(|_| ray_path(from, to))?;
        let (hit, _) = self.first_prop(path, blocks)?;
        let fraction = trim + f64::from(hit.fraction) * (1.0 - 2.0 * trim);
        Some(Hit { fraction: fraction as f32, ..hit })
    }

    /// Whether there is a line of sight between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.level.is_clear(from, to) && self.is_clear_but_for_level(from, to)
    }

    /// Whether a shot, a blast or a hand passes between two points.
    pub fn is_open(&self, from: Vec3, to: Vec3) -> bool {
        self.level.is_clear(from, to) && self.ray_but_for_level(from, to).is_none()
    }

    /// As [`Level::sweep`].
    pub fn sweep(&self, half_extents: Vec3, from: Vec3, to: Vec3) -> Option<Hit> {
        nearer(self.level.sweep(half_extents, from, to), self.prop_sweep(half_extents, from, to))
    }

    /// As [`Self::sweep`], and cheaper if it stays within the box that `near` was made for.
    pub fn sweep_in(
        &self,
        near: &LocalSolids,
        half_extents: Vec3,
        from: Vec3,
        to: Vec3,
    ) -> Option<Hit> {
        nearer(near.sweep(half_extents, from, to), self.prop_sweep(half_extents, from, to))
    }

    fn prop_sweep(&self, half_extents: Vec3, from: Vec3, to: Vec3) -> Option<Hit> {
        let path = self.props.map(|_| sweep_path(half_extents, from, to))?;
        let (hit, solid) = self.first_prop(path, |it| it.bodies)?;
        let touch = solid.sweep(&Path { half: in_units(half_extents), ..path });
        Some(Hit { fraction: touch.map_or(hit.fraction, |(sooner, _)| sooner as f32), ..hit })
    }

    /// As [`Level::fits`].
    pub fn fits(&self, half_extents: Vec3, centre: Vec3) -> bool {
        let (half, middle) = (slackened(half_extents), in_units(centre));
        self.level.fits(half_extents, centre)
            && self
                .solids_meeting(Extent::around(middle, half))
                .all(|solid| !solid.overlaps(half, middle))
    }

    /// The props' solids whose extent meets `region`, in the order of the props.
    pub(crate) fn props_meeting(&self, region: Extent) -> Vec<(PropId, Solid)> {
        self.solids(|extent| extent.meets(&region))
    }

    /// All but the level that stops a body there.
    pub(super) fn solids_meeting(&self, region: Extent) -> impl Iterator<Item = Solid> {
        let props = self.props_meeting(region).into_iter().map(|(_, solid)| solid);
        props.chain(self.obstacles(move |it| it.meets(&region), |it| it.bodies).map(|it| it.1))
    }

    fn obstacles(
        &self,
        wanted: impl Fn(&Extent) -> bool,
        blocks: fn(Blocks) -> bool,
    ) -> impl Iterator<Item = (EntityId, Solid)> {
        let (all, side, ignored) =
            self.props.map(|it| (it.obstacles, it.side, it.ignored)).unwrap_or_default();
        let near = all.iter().filter(move |it| {
            blocks(it.blocks)
                && it.stands_for(side)
                && Some(it.id) != ignored
                && wanted(&it.bounds())
        });
        let escaping = self.props.and_then(|it| it.escaping);
        let solids = near.map(|it| (it.id, it.solid()));
        solids
            .filter(move |(_, it)| escaping.is_none_or(|(half, centre)| !it.overlaps(half, centre)))
    }

    fn first_prop(&self, path: Path, blocks: fn(Blocks) -> bool) -> Option<(Hit, Solid)> {
        let props =
            self.solids(path.may_meet()).into_iter().map(|(prop, solid)| (Some(prop), None, solid));
        let solids = props
            .chain(self.obstacles(path.may_meet(), blocks).map(|(id, it)| (None, Some(id), it)));
        let hits = solids.filter_map(|(prop, entity, solid)| {
            let (fraction, normal) = solid.sweep(&path)?;
            let (fraction, normal) = (fraction as f32, normal.as_vec3());
            Some((Hit { fraction, normal, prop, entity }, solid))
        });
        hits.min_by(|(a, _), (b, _)| a.fraction.total_cmp(&b.fraction))
    }

    fn solids(&self, wanted: impl Fn(&Extent) -> bool) -> Vec<(PropId, Solid)> {
        let mut solids = Vec::new();
        let Some(Props { rules, room_state, now, viewer, except, .. }) = self.props else {
            return solids;
        };
        for prop in rules.prop_index().search(&wanted) {
            if rules.props[prop].solid && Some(prop) != except {
                let ago = viewer
                    .map_or(0.0, |(at, age)| age * room_state.lag_share(prop, at, now, rules));
                let placed = room_state.placed(prop, now, ago, rules);
                if !placed.pose.hidden {
                    solids.extend(placed.solids(&wanted).map(|solid| (prop, solid)));
                }
            }
        }
        solids.sort_by_key(|(prop, _)| *prop);
        solids
    }
}

fn nearer(level: Option<Hit>, prop: Option<Hit>) -> Option<Hit> {
    level.into_iter().chain(prop).min_by(|a, b| a.fraction.total_cmp(&b.fraction))
}

impl Path {
    /// A test that every extent which it meets passes.
    pub(super) fn may_meet(self) -> impl Fn(&Extent) -> bool {
        let per_unit = self.motion.recip();
        // The extra unit keeps rounding from hiding a solid.
        let half = self.half + DVec3::ONE;
        move |extent| {
            let low = (extent.min - half - self.centre) * per_unit;
            let high = (extent.max + half - self.centre) * per_unit;
            low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(1.0)
        }
    }
}
