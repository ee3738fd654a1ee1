//! The demo's kill feed: one client's events, as text.

mod events;
mod standings;

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use gavel_client_sim::{Frame, bots::Observer, view::ViewModel};
use gavel_protocol::{
    Actor, ClassId, EntityKind, EntityView, Event, MatchStage, PlayerId, PlayerInfo, TeamId,
};

use crate::{async_writer::AsyncWriter, output};

/// The least time between two lines of the running score.
const SCORE_INTERVAL: Duration = Duration::from_secs(15);

pub(crate) fn observer(screen: AsyncWriter) -> Observer {
    let start = Instant::now();
    let mut feed = Feed::default();
    Box::new(move |client, event| {
        let now = start.elapsed();
        let room = ViewModel::new(client, Frame::default())
            .map(|model| Room { model, entities: client.entities() });
        if let Some(text) = room.and_then(|room| feed.line_for(&room, event, now)) {
            let (minutes, seconds) = (now.as_secs() / 60, now.as_secs() % 60);
            let text = text.replace('\n', "\n       ");
            screen.send(output::line(format_args!("{minutes:02}:{seconds:02}  {text}")));
        }
    })
}

/// What has been said of the match, so that it is not said again.
#[derive(Default)]
struct Feed {
    /// With the match's number, and whether the stage's clock runs.
    stage: Option<(MatchStage, u32, bool)>,
    score_due: Duration,
    /// What has had its one line in this stage.
    mentioned: BTreeSet<String>,
}

impl Feed {
    fn line_for(&mut self, room: &Room, event: &Event, now: Duration) -> Option<String> {
        if let Event::MatchUpdated(status) = event {
            // The line for a restart says nothing of the clock, so it would come twice.
            let is_restart = status.stage == MatchStage::Lobby && status.number > 0;
            let stage = Some((status.stage, status.number, is_restart || status.ends_at.is_some()));
            if std::mem::replace(&mut self.stage, stage) != stage {
                self.score_due = now + SCORE_INTERVAL;
                self.mentioned.clear();
                return standings::stage(room, status);
            }
        }
        let may_be_points = matches!(event, Event::MatchUpdated(_) | Event::PlayerUpdated(_));
        if may_be_points && room.model.status.stage == MatchStage::Play && now >= self.score_due {
            self.score_due = now + SCORE_INTERVAL;
            return Some(format!("-- Score: {}", standings::score(room, &room.model.status)));
        }
        let (line, topic) = events::describe(room, event)?;
        topic.is_none_or(|topic| self.mentioned.insert(topic)).then_some(line)
    }
}

/// What a client knows, in the feed's words.
struct Room<'a> {
    model: ViewModel,
    entities: &'a [EntityView],
}

impl Room<'_> {
    /// `red cleric`, or `cleric` in a game with no teams.
    fn role(&self, player: &PlayerInfo) -> String {
        let (class, team) =
            pawn_class_and_team(self.entities, player.id).unwrap_or((player.class, player.team));
        let class = self.model.rules.classes().name(class);
        match team {
            Some(team) => format!("{} {class}", self.model.rules.teams().name(team)),
            None => class.to_owned(),
        }
    }

    /// `bot-1 [red cleric]`.
    fn title(&self, actor: Actor) -> String {
        match actor.player.and_then(|id| self.model.player(id)) {
            Some(player) => format!("{} [{}]", player.name, self.role(player)),
            None => self.model.name_of(actor),
        }
    }
}

/// The class and team of a player's pawn, alive or dead. The roster has those of its next life.
fn pawn_class_and_team(
    entities: &[EntityView],
    player: PlayerId,
) -> Option<(ClassId, Option<TeamId>)> {
    let is_pawn = |it: &&EntityView| it.kind == EntityKind::Character && it.player == Some(player);
    entities.iter().find(is_pawn).map(|pawn| (ClassId(pawn.def), pawn.team))
}

#[cfg(test)]
mod tests {
    use gavel_protocol::EntityId;

    use super::*;

    #[test]
    fn a_players_class_is_that_of_its_own_pawn() {
        let entity = |kind, def, player| {
            let mut view = EntityView::new(EntityId(1), kind, def, Default::default());
            (view.player, view.team) = (Some(PlayerId(player)), Some(TeamId(1)));
            view
        };
        let entities = [
            entity(EntityKind::Projectile, 5, 1),
            entity(EntityKind::Character, 6, 2),
            entity(EntityKind::Character, 7, 1),
        ];
        assert_eq!(
            pawn_class_and_team(&entities, PlayerId(1)),
            Some((ClassId(7), Some(TeamId(1))))
        );
        assert_eq!(pawn_class_and_team(&entities, PlayerId(3)), None);
    }
}
