//! What the server and its clients share of a room, beyond its entities.

use std::sync::Arc;

use gavel_protocol::{EntityDefId, EntityKind, EntityView, Event, Round, Widget, WidgetId};

use serde::{Deserialize, Serialize};

use crate::{Allegiance, Rules, Variables, level::Obstacle, movers::Playbacks};

/// A room's variables, props and round. They change seldom, so they travel as events, which the server
/// and its clients apply alike.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RoomState {
    pub(crate) variables: Variables,
    pub(crate) props: Playbacks,
    pub(crate) obstacles: Vec<Obstacle>,
    pub(crate) round: Round,
    /// Only a client's has any.
    widgets: Vec<(WidgetId, Arc<Widget>)>,
}

impl RoomState {
    pub fn variables(&self) -> &Variables {
        &self.variables
    }

    /// Whether any entity blocks bodies.
    pub fn has_walls(&self) -> bool {
        self.obstacles.iter().any(|it| it.blocks.bodies)
    }

    pub fn round(&self) -> Round {
        self.round
    }

    /// What this client is shown, the oldest first.
    pub fn widgets(&self) -> &[(WidgetId, Arc<Widget>)] {
        &self.widgets
    }

    /// The events that bring the props and the round from a reset to how they are now.
    pub(crate) fn recap(&self) -> impl Iterator<Item = Event> {
        let round = (self.round != Round::default()).then_some(Event::RoundUpdated(self.round));
        self.props.recap().chain(round)
    }

    /// Any other event than these leaves it as it is.
    pub fn apply_event(&mut self, event: &Event) {
        if let Event::VariableChanged { holder, variable, value } = *event {
            self.variables.set(variable, holder, value);
        } else if let Event::PropPlayed { prop, playback } = event {
            self.props.apply_event(*prop, playback);
        } else if let Event::RoundUpdated(round) = *event {
            self.round = round;
        } else if let Event::WidgetChanged { id, widget } = event {
            self.widgets.retain(|(known, _)| known != id);
            let place = self.widgets.partition_point(|(known, _)| known < id);
            self.widgets.splice(place..place, widget.iter().map(|it| (*id, Arc::clone(it))));
        } else if *event == Event::Reset {
            *self = Self::default();
        }
    }

    /// Has [`Self::space`] hold the boxes of those of a client's entities that block something.
    pub fn apply_view(&mut self, entities: &[EntityView], rules: &Rules) {
        let plain = entities.iter().filter(|it| it.kind == EntityKind::Plain);
        let placed = plain.map(|it| {
            Obstacle::new(
                it.id,
                EntityDefId(it.def),
                (it.position, it.yaw),
                Allegiance::of(it),
                rules,
            )
        });
        self.obstacles.clear();
        self.obstacles.extend(placed.flatten());
    }
}
