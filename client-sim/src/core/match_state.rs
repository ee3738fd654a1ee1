//! What a client knows of the match that it has joined.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use gavel_protocol::{
    Command, Event, Input, Life, MatchStatus, Moment, PlayerId, PlayerInfo, Tick,
    snapshot::{SnapshotError, SnapshotReceiver},
    stream::Welcome,
};
use gavel_sim::{Character, PlayerState, RoomState, Rules, Surroundings};

use super::{
    ClientStats, Story, input_sender::InputSender, prediction::Prediction, present::Presenter,
};

#[derive(Debug)]
pub(super) struct MatchState {
    pub rules: Arc<Rules>,
    pub player: PlayerId,
    pub roster: BTreeMap<PlayerId, PlayerInfo>,
    pub status: MatchStatus,
    pub room_state: RoomState,
    pub player_state: PlayerState,
    pub story: Story,

    pub snapshots: SnapshotReceiver,
    pub send_rate: u32,
    pub prediction: Prediction,
    pub inputs: InputSender,
}

impl MatchState {
    pub fn new(rules: Arc<Rules>, welcome: Welcome, now: Duration) -> Self {
        Self {
            inputs: InputSender::new(&welcome, &rules, now),
            rules,
            player: welcome.player,
            roster: welcome.roster.into_iter().map(|player| (player.id, player)).collect(),
            status: welcome.status,
            room_state: RoomState::default(),
            player_state: PlayerState::default(),
            story: Story::default(),

            snapshots: SnapshotReceiver::new(welcome.epoch),
            send_rate: welcome.send_rate,
            prediction: Prediction::default(),
        }
    }

    pub fn life(&self) -> Life {
        self.prediction.confirmed().map(Character::life).unwrap_or_default()
    }

    pub fn surroundings(&self) -> Surroundings<'_> {
        let entities = self.snapshots.view().map_or(&[][..], |view| view.entities());
        let known = (&self.room_state, &self.player_state);
        Surroundings::new(&self.rules, self.status.phase, self.player, entities, known)
    }

    pub fn handle_event(&mut self, event: &Event) {
        self.room_state.apply_event(event);
        self.player_state.apply_event(event);
        self.story.apply_event(event);
        if let Event::PlayerUpdated(player) = event {
            self.roster.insert(player.id, player.clone());
        } else if let Event::PlayerLeft { player } = event {
            self.roster.remove(player);
        } else if let Event::MatchUpdated(status) = event {
            self.status = status.clone();
        }
    }

    /// Makes and predicts the command for `tick`.
    pub fn command(
        &mut self,
        tick: Tick,
        input: Input,
        presenter: Option<&mut Presenter>,
        stats: &mut ClientStats,
    ) {
        let view = self.snapshots.view();
        let mut command = Command::new(tick, self.life(), input);
        // A client with no renderer aims by the newest snapshot.
        command.view =
            presenter.as_ref().and_then(|it| it.drawn).or(view.map(|it| Moment::at(it.tick())));
        let camera = presenter.as_ref().and_then(|it| it.camera);
        let lag = camera.map_or(0.0, |it| Moment::at(tick.before(1)).ticks_since(it));
        command.camera_lag = (lag * 16.0) as u8;
        self.inputs.push_command(&mut command);
        let entities = view.map_or(&[][..], |view| view.entities());
        let known = (&self.room_state, &self.player_state);
        let around =
            Surroundings::new(&self.rules, self.status.phase, self.player, entities, known);
        stats.commands += 1;
        stats.predicted_ticks +=
            u64::from(self.prediction.advance(command, around, presenter.map(|it| &mut it.cues)));
    }

    /// Predicts again, with a reloaded game, what was predicted with the one before.
    pub fn repredict(&mut self, former: Prediction) {
        let entities = self.snapshots.view().map_or(&[][..], |view| view.entities());
        let known = (&self.room_state, &self.player_state);
        let around =
            Surroundings::new(&self.rules, self.status.phase, self.player, entities, known);
        for mut command in former.into_commands() {
            command.intents.clear();
            self.prediction.advance(command, around, None);
        }
    }

    pub fn handle_snapshot(
        &mut self,
        datagram: &[u8],
        now: Duration,
        presenter: Option<&mut Presenter>,
        stats: &mut ClientStats,
    ) {
        let last = self.snapshots.view().map(|view| view.tick());
        match self.snapshots.receive(datagram) {
            Ok(Some(applied)) => {
                let skipped = last.map_or(0, |last| last.until(applied.tick).saturating_sub(1));
                stats.missed_snapshots += u64::from(skipped) * u64::from(self.send_rate)
                    / u64::from(self.rules.tick_rate().hz());
                stats.snapshots += 1;
                stats.state_checks += u64::from(applied.checked);
                stats.entity_sum +=
                    self.snapshots.view().map_or(0, |it| it.entities().len() as u64);
                self.inputs.handle_snapshot(&applied, now);
                self.reconcile_newest(now, presenter, stats);
            }
            Ok(None) => stats.stale_snapshots += 1,
            Err(SnapshotError::Mismatch) => {
                stats.state_checks += 1;
                stats.state_mismatches += 1;
            }
            Err(_) => stats.decode_errors += 1,
        }
    }

    /// Reconciles with the server: passes the newest snapshot to the prediction and the presenter.
    fn reconcile_newest(
        &mut self,
        now: Duration,
        mut presenter: Option<&mut Presenter>,
        stats: &mut ClientStats,
    ) {
        let Some(view) = self.snapshots.view() else { return };
        self.room_state.apply_view(view.entities(), &self.rules);
        if let Some(presenter) = presenter.as_deref_mut() {
            presenter.handle_view(view, now);
        }
        let state = self.snapshots.owner_state();
        let Ok(authoritative) = Character::from_bytes(state, &self.rules) else {
            stats.decode_errors += u64::from(!state.is_empty());
            return;
        };
        let known = (&self.room_state, &self.player_state);
        let around =
            Surroundings::new(&self.rules, self.status.phase, self.player, view.entities(), known);
        let reconciled = self.prediction.reconcile(
            authoritative,
            around,
            presenter.as_deref_mut().map(|it| &mut it.cues),
        );
        stats.corrections += u64::from(reconciled.corrected);
        if let Some(presenter) = presenter {
            presenter.own.absorb(reconciled.error);
        }
    }
}
