//! Turns what a client knows into what a renderer draws. None of this runs until the first frame
//! is asked for, so a headless client does not pay for it.

mod cues;
mod frame;
mod hud;
mod own;
mod pose;
mod projectiles;
mod prompt;
mod props;
mod things;
mod tracks;
mod view_clock;

use std::time::Duration;

use gavel_protocol::{Buttons, Input, Moment, Tick, TickRate, snapshot::View};

pub(super) use cues::Cues;
pub use frame::{Camera, Drawn, Frame};
pub use hud::{AbilityHud, AbilityKind, Bar, Cast, EffectHud, Hud, WeaponHud};
pub use pose::{Hands, Stance};
pub use prompt::Prompt;
pub use props::DrawnProp;
pub use things::{StackHud, ThingsHud};

use self::{
    own::OwnPawn,
    props::{Props, Times},
    tracks::Tracks,
    view_clock::ViewClock,
};
use super::match_state::MatchState;

#[derive(Debug)]
pub(super) struct Presenter {
    rate: TickRate,
    /// The newest snapshot's tick, and the same on a count that does not wrap.
    newest: (Tick, f64),
    clock: ViewClock,
    tracks: Tracks,
    pub own: OwnPawn,
    props: Props,
    pub cues: Cues,
    /// What the last frame showed of others.
    pub drawn: Option<Moment>,
    /// The moment of its own character that the last frame was seen from.
    pub camera: Option<Moment>,
    projectiles: projectiles::OwnProjectiles,
    /// Buttons seen down since the last command, so that a tap between two ticks is not lost.
    pub tapped: Buttons,
}

impl Presenter {
    pub fn new(game: &MatchState, view: &View, now: Duration) -> Self {
        let rate = game.rules.tick_rate();
        let mut presenter = Self {
            rate,
            newest: (view.tick(), 0.0),
            clock: ViewClock::new(rate, game.send_rate),
            tracks: Tracks::default(),
            own: OwnPawn::default(),
            props: Props::default(),
            cues: Cues::new(&game.rules, view.tick()),
            drawn: None,
            camera: None,
            projectiles: Default::default(),
            tapped: Buttons::NONE,
        };
        presenter.handle_view(view, now);
        presenter
    }

    pub fn handle_view(&mut self, view: &View, now: Duration) {
        let (tick, count) = self.newest;
        self.newest = (view.tick(), count + f64::from(view.tick().since(tick)));
        self.cues.settled = view.tick();
        self.clock.observe(self.newest.1, self.ticks(now));
        self.tracks.record(view, self.newest.1, self.clock.max_delay);
    }

    /// The controls for the commands of this frame.
    pub fn steer(&mut self, input: Input, game: &MatchState) -> Input {
        self.tapped = self.tapped | input.buttons;
        self.own.steer(input.holding(self.tapped), game.prediction.newest())
    }

    pub fn draw(&mut self, frame: &mut Frame, input: Input, game: &MatchState, now: Duration) {
        let time = self.clock.advance(self.ticks(now));
        let behind = self.newest.1 - time;
        let shown = Moment::at(self.newest.0).offset(-behind as f32);
        self.drawn = Some(shown);
        frame.delay =
            Duration::from_secs_f64(self.clock.delay().max(0.0) / f64::from(self.rate.hz()));

        let me = game.prediction.newest();
        frame.entities.clear();
        self.tracks.draw(time, &game.rules, &mut frame.entities);
        for it in &mut frame.entities {
            it.progress = it.state.action.map_or(0.0, |it| it.progress(shown, self.newest.0));
        }
        frame::fold_carried(&mut frame.entities);
        frame.entities.retain(|drawn| drawn.state.player != Some(game.player));
        frame.camera = me.and_then(|me| {
            let (drawn, camera) = self.own.draw(me, input, game, now)?;
            let place = frame.entities.partition_point(|other| other.state.id < drawn.state.id);
            frame.entities.insert(place, drawn);
            Some(camera)
        });
        frame.hud.fill(me, game, Moment::at(self.newest.0));
        frame.hud.prompt =
            me.and_then(|me| prompt::choose(me, frame, game, Moment::at(self.newest.0)));
        frame.events.clear();
        self.cues.release(shown, &mut frame.events);
        self.camera =
            me.map(|it| Moment::at(it.clock()).offset(game.inputs.tick_progress(now) - 1.0));
        self.projectiles.draw(frame, (shown, self.camera), game);

        let latest = me.map_or(self.newest.0, |me| me.clock());
        let times = Times {
            now: latest,
            own: 1.0 - game.inputs.tick_progress(now),
            others: Moment::at(latest).ticks_since(shown).max(0.0),
            feet: me.filter(|me| me.entity().is_some()).map(|me| me.position()),
        };
        self.props.draw(times, game, &mut frame.props, &mut frame.events);
    }

    fn ticks(&self, time: Duration) -> f64 {
        time.as_secs_f64() * f64::from(self.rate.hz())
    }
}
