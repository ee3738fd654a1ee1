//! Filters a tick's events for one player, and removes from them what it may not know.

use std::borrow::Cow;

use gavel_protocol::{Event, Mention, PlayerId, to_metres};
use gavel_sim::{Audience, Noise, Notice, World};
use glam::Vec3;

use super::{
    obstacles::{Obstacles, Occluders},
    viewer::Viewer,
};

/// The most positional cues that are tested for one player in a tick. The rest are dropped.
const MAX_PLACES: usize = 16;
/// A cue this near to a blast is the blast's, in metres.
const BLAST_RADIUS: f32 = 1.0;

pub(super) struct EventFilter<'a> {
    pub world: &'a World,
    /// The tick's blast noises.
    pub blasts: &'a [Noise],
    pub player: PlayerId,
    pub viewer: &'a Viewer,
    pub obstacles: Obstacles<'a>,
    /// A cue was dropped because the rays ran out.
    pub ran_out_of_rays: bool,
}

impl EventFilter<'_> {
    pub fn apply<'n>(&mut self, notice: &'n Notice) -> Option<Cow<'n, Event>> {
        let is_addressed = match notice.audience {
            Audience::Witnesses(entity) => self.viewer.knows(entity),
            Audience::Around(place) => self.sees(to_metres(place)),
            other => self.world.is_among(self.player, other),
        };
        // Each client has its own news of props and variables.
        let is_sent_apart =
            matches!(notice.event, Event::PropPlayed { .. } | Event::VariableChanged { .. });
        if !is_addressed || is_sent_apart {
            return None;
        }
        let mut event = notice.event.as_known_to(&mut |mention| match mention {
            Mention::Actor(it) => it.player == Some(self.player) || self.viewer.knows(it.entity),
            Mention::Place(at) => self.sees(to_metres(at)),
        })?;
        if let Some(stop) = notice.stopped.filter(|stop| !self.viewer.knows(stop.by))
            && let Event::Traced { to, normal, surface, .. } = event.to_mut()
        {
            (*to, (*normal, *surface)) = (stop.else_at, stop.else_on.unzip());
        }
        Some(event)
    }

    /// Whoever had a projectile in view is shown its blast, wherever that is.
    fn sees(&mut self, place: Vec3) -> bool {
        let is_its = |it: &Noise| it.at.distance_squared(place) <= BLAST_RADIUS * BLAST_RADIUS;
        if self.blasts.iter().any(|it| is_its(it) && self.viewer.knows(it.source)) {
            return true;
        }
        let interest = self.world.game().interest();
        let is_in_range = |eye| interest.range.is_none_or(|range| place.distance(eye) <= range);
        let eyes = &self.viewer.eyes;
        eyes.iter().filter(|eye| !eye.is_shut_in && is_in_range(eye.at)).any(|eye| {
            self.ran_out_of_rays |= self.obstacles.casts() == MAX_PLACES * eyes.len();
            !interest.fog
                || !self.ran_out_of_rays
                    && self.obstacles.is_clear(eye.at, place, &mut Occluders::default())
        })
    }
}
