//! How a prop moves from some tick on. The server times it once, and both ends work out every
//! later pose from it.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{Angle, PropStateId, Tick};

/// How a prop differs from the way that it was authored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PropPose {
    /// In position units, along the world's axes.
    pub offset: IVec3,
    /// In the steps of an [`Angle`], about its own axes. It may be more than a whole turn.
    pub turn: IVec3,
    /// Its scale less 1, in parts of [`Self::WHOLE_SCALE`].
    pub growth: IVec3,
    pub hidden: bool,
}

impl PropPose {
    /// In the units of a pose's rotation.
    pub const WHOLE_TURN: i32 = 1 << Angle::BITS;
    /// The scale that leaves a prop's size as it is.
    pub const WHOLE_SCALE: i32 = 1024;

    /// It shows for the whole way, if it does at either end.
    fn towards(self, to: Self, share: f64) -> Self {
        let mix = |a: IVec3, b: IVec3| a.as_dvec3().lerp(b.as_dvec3(), share).round().as_ivec3();
        Self {
            offset: mix(self.offset, to.offset),
            turn: mix(self.turn, to.turn),
            growth: mix(self.growth, to.growth),
            hidden: self.hidden && (to.hidden || share == 0.0),
        }
    }

    fn spun(self, by: IVec3) -> Self {
        Self { turn: self.turn.wrapping_add(by), ..self }
    }
}

/// The way to one keyframe, and the stay there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Segment {
    pub to: PropPose,
    pub state: Option<PropStateId>,
    /// Ticks. With 0 the prop is there already, and does not arrive again.
    pub travel: u32,
    pub wait: u32,
}

/// A prop's course.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Playback {
    /// The tick from which it takes the place of the one before.
    pub since: Tick,
    /// For this many ticks from then, the prop stands still.
    pub delay: u32,
    /// The ticks of the course that are behind it already.
    pub skip: u32,
    /// It sets the prop back from a body that was in the way.
    pub blocked: bool,
    pub from: PropPose,
    #[serde(rename = "legs")]
    pub segments: Vec<Segment>,
    /// The legs from this one on repeat for ever.
    pub repeat: Option<u8>,
}

/// A prop at one moment of its course.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    pub pose: PropPose,
    /// The leg that it is on, and its place in the course.
    pub segment: Segment,
    pub index: usize,
    /// Ticks since that leg began.
    pub into: f64,
}

impl Waypoint {
    /// Of a prop that is not moving.
    pub fn resting(pose: PropPose, state: Option<PropStateId>) -> Self {
        Self { pose, segment: Segment { to: pose, state, travel: 0, wait: 0 }, index: 0, into: 0.0 }
    }

    pub fn is_travelling(&self) -> bool {
        self.into < f64::from(self.segment.travel)
    }

    /// The state that it has reached, and not left.
    pub fn at(&self) -> Option<PropStateId> {
        self.segment.state.filter(|_| !self.is_travelling())
    }

    /// The state that the prop is on its way to, while it travels.
    pub fn heading(&self) -> Option<PropStateId> {
        self.segment.state.filter(|_| self.is_travelling())
    }
}

impl Playback {
    pub fn new(since: Tick, from: PropPose, segments: Vec<Segment>) -> Self {
        Self { since, from, segments, ..Self::default() }
    }

    /// The ticks of the course that have been played, `ago` ticks before `now`.
    pub fn elapsed(&self, now: Tick, ago: f32) -> f64 {
        let running = f64::from(now.since(self.since)) - f64::from(ago) - f64::from(self.delay);
        f64::from(self.skip) + running.max(0.0)
    }

    /// Where the prop is, so many ticks into its course.
    pub fn waypoint(&self, mut into: f64) -> Waypoint {
        let length = |segment: &Segment| f64::from(segment.travel) + f64::from(segment.wait);
        let (mut from, mut spin) = (self.from, IVec3::ZERO);
        for (index, segment) in self.segments.iter().enumerate() {
            let rest = &self.segments[index..];
            if self.repeat.map(usize::from) == Some(index) {
                let period = rest.iter().map(length).sum::<f64>().max(1.0);
                let rounds = (libm::ceil(into / period) - 1.0).max(0.0);
                into -= rounds * period;
                // Each round turns on from where the last one ended.
                let each = rest[rest.len() - 1].to.turn.wrapping_sub(from.turn);
                spin = each.wrapping_mul(IVec3::splat(rounds as i32)) & (PropPose::WHOLE_TURN - 1);
                from = from.spun(spin);
            }
            let (segment, travel) =
                (Segment { to: segment.to.spun(spin), ..*segment }, f64::from(segment.travel));
            if into <= length(&segment) || rest.len() == 1 {
                let pose = if into < travel {
                    from.towards(segment.to, into / travel)
                } else {
                    segment.to
                };
                return Waypoint { pose, segment, index, into };
            }
            (into, from) = (into - length(&segment), segment.to);
        }
        Waypoint::resting(from, None)
    }

    /// The state that it reaches on the tick `now`.
    pub fn arrival(&self, now: Tick) -> Option<PropStateId> {
        let elapsed = self.elapsed(now, 0.0);
        let Waypoint { segment, into, .. } = self.waypoint(elapsed);
        let arrives = segment.travel > 0 && into == f64::from(segment.travel);
        segment.state.filter(|_| arrives && elapsed > f64::from(self.skip))
    }
}
