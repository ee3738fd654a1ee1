//! The kill feed: what one client is told, in words.

use std::time::Instant;

use gavel_client_sim::{ClientCore, bots::Observer};
use gavel_protocol::{Actor, Event};

use crate::{output, spool::Spool};

pub(crate) fn observer(screen: Spool) -> Observer {
    let start = Instant::now();
    Box::new(move |client, event| {
        if let Some(news) = describe(client, event) {
            let seconds = start.elapsed().as_secs();
            screen.send(output::line(format_args!(
                "{:02}:{:02}  {news}",
                seconds / 60,
                seconds % 60
            )));
        }
    })
}

fn describe(client: &ClientCore, event: &Event) -> Option<String> {
    let rules = client.rules()?;
    let name = |actor: Actor| {
        let player = client.roster().find(|player| Some(player.id) == actor.player);
        player.map_or("someone", |player| &player.name)
    };
    Some(match *event {
        Event::Died { victim, killer: Some(killer), cause, .. }
            if killer.player != victim.player =>
        {
            format!("{} killed {} ({})", name(killer), name(victim), rules.cause_name(cause))
        }
        Event::Died { victim, cause, .. } => {
            format!("{} died ({})", name(victim), rules.cause_name(cause))
        }
        Event::Spawned { who, respawn: true, .. } => format!("  {} respawned", name(who)),
        Event::Collected { who, pickup } => {
            format!("  {} picked up {}", name(who), rules.pickups().name(pickup))
        }
        _ => return None,
    })
}
