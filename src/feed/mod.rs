//! The demo's kill feed: one client's events, as text.

mod events;
mod standings;

use std::time::{Duration, Instant};

use gavel_client_sim::{ClientCore, bots::Observer};
use gavel_protocol::{
    Actor, ClassId, EntityKind, EntityView, Event, MatchStage, MatchStatus, PlayerId, PlayerInfo,
    TeamId,
};
use gavel_sim::Rules;

use self::events::Topic;
use crate::{async_writer::AsyncWriter, output};

/// The least time between two lines of the running score.
const SCORE_INTERVAL: Duration = Duration::from_secs(15);

pub(crate) fn observer(screen: AsyncWriter) -> Observer {
    let start = Instant::now();
    let mut feed = Feed::default();
    Box::new(move |client, event| {
        let now = start.elapsed();
        if let Some(text) = Room::of(client).and_then(|room| feed.line_for(&room, event, now)) {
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
    mentioned: Vec<Topic>,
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
        if may_be_points && room.status.stage == MatchStage::Play && now >= self.score_due {
            self.score_due = now + SCORE_INTERVAL;
            return Some(format!("-- Score: {}", standings::score(room, room.status)));
        }
        if let Some(topic) = Topic::of(event) {
            if self.mentioned.contains(&topic) {
                return None;
            }
            self.mentioned.push(topic);
        }
        events::describe(room, event)
    }
}

/// A client that has joined, and the names of what it knows.
struct Room<'a> {
    client: &'a ClientCore,
    rules: &'a Rules,
    status: &'a MatchStatus,
}

impl<'a> Room<'a> {
    fn of(client: &'a ClientCore) -> Option<Self> {
        Some(Self { client, rules: client.rules()?, status: client.match_status()? })
    }

    fn player(&self, id: PlayerId) -> Option<&'a PlayerInfo> {
        self.client.roster().find(|player| player.id == id)
    }

    fn player_name(&self, id: PlayerId) -> &'a str {
        self.player(id).map_or("a player who left", |player| &player.name)
    }

    fn name(&self, actor: Actor) -> &'a str {
        let body = self.client.entities().iter().find(|it| it.id == actor.entity);
        let class = body.map_or("an enemy", |it| self.rules.classes().name(ClassId(it.def)));
        actor.player.map_or(class, |id| self.player_name(id))
    }

    /// `red cleric`, or `cleric` in a game with no teams.
    fn role(&self, player: &PlayerInfo) -> String {
        let (class, team) = pawn_class_and_team(self.client.entities(), player.id)
            .unwrap_or((player.class, player.team));
        let class = self.rules.classes().name(class);
        match team {
            Some(team) => format!("{} {class}", self.rules.teams().name(team)),
            None => class.to_owned(),
        }
    }

    /// `bot-1 [red cleric]`.
    fn title(&self, actor: Actor) -> String {
        match actor.player.and_then(|id| self.player(id)) {
            Some(player) => format!("{} [{}]", player.name, self.role(player)),
            None => self.name(actor).to_owned(),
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
