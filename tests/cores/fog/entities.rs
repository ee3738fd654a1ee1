//! What clients are shown of plain entities, and what those hide and stop.

use gavel_protocol::{Buttons, EntityDefId, EntityKind};
use gavel_sim::defs::Verb;
use gavel_testkit::{Controller, Harness, ms, secs};
use glam::Vec3;

use super::{SPAWNS, act, facing, seated, shows, walking, walled};

const WEAR: &str = "[entity]
    halo = {}
    badge = { relevance = 'team' }
    banner = { relevance = 'always' }
    [[rule]]
    action = 'Action.Wear'
    [[action]]
    name = 'Action.Wear'
    outcomes = [{ spawn = 'halo', attached = true }, { spawn = 'badge', attached = true }, { spawn = 'banner', attached = true }]";

fn shown(room: &Harness, index: usize) -> Vec<&str> {
    let core = &room.peers[index].core;
    let plain = core.entities().iter().filter(|it| it.kind == EntityKind::Plain);
    plain.map(|it| core.rules().unwrap().entities().name(EntityDefId(it.def))).collect()
}

/// Two players, with one entity of these keys halfway between them.
fn with_one_between(keys: &str) -> Harness {
    let level = format!("{SPAWNS}entity = [{{ kind = 'it', at = [0, 0, 0] }}]");
    seated(&format!("earshot = 0\n[entity.it]\n{keys}"), &level, &["soldier"; 2])
}

#[test]
fn a_child_is_shown_exactly_with_its_parent_unless_it_has_an_audience_of_its_own() {
    let mut room = walled(WEAR, 3);
    act(&mut room, 0, "Wear");
    assert_eq!(
        [shown(&room, 2), shown(&room, 1)],
        [vec!["halo", "badge", "banner"], vec!["banner"]]
    );
    for (way, is_shown) in [(Vec3::Z, true), (Vec3::NEG_Z, false)] {
        room.peers[0].controller = walking(way);
        room.run_until(secs(9), |room| {
            let expected = if shows(room, 1, 0) { &["halo", "banner"][..] } else { &["banner"] };
            assert_eq!(shown(room, 1), expected);
            shows(room, 1, 0) == is_shown
        });
    }
}

#[test]
fn a_spectator_is_not_shown_the_child_of_what_is_a_team_mate_s_alone() {
    let mut room = walled(
        &format!(
            "{WEAR}\n[class.shade]\nrelevance = 'owner'\nattributes = {{ health = 9, max_health = 9, mana = 0, max_mana = 0, stamina = 0, max_stamina = 0 }}"
        ),
        2,
    );
    let shade = crate::skirmish::choose(&mut room, Some("shade"), false);
    room.peers[0].core.give_intent(Verb::Spectate.intent()).unwrap();
    act(&mut room, shade, "Wear");
    assert_eq!(shown(&room, 0), ["badge", "banner"]);
}

#[test]
fn one_that_blocks_sight_keeps_an_enemy_out_of_the_bytes_for_as_long_as_it_lasts() {
    let [busy, still] = [true, false].map(|is_busy| {
        let mut room = with_one_between("size = [1, 9, 40]\nblocks = ['sight']\nlifetime = 4");
        if is_busy {
            room.peers[1].controller = Controller::Hold(facing(Vec3::X).holding(Buttons::CROUCH));
        }
        room.run(secs(1));
        assert_eq!((shown(&room, 0), shows(&room, 0, 1)), (vec!["it"], false));
        let bytes = room.network.tapped.take().unwrap();
        room.run_until(secs(4), |room| shows(room, 0, 1));
        bytes
    });
    assert!(busy == still);
}

#[test]
fn a_tall_one_is_seen_over_a_wall_that_hides_its_foot() {
    let level = format!(
        "{SPAWNS}box = [{{ min = [-60, 0, 3], max = [60, 2, 4] }}]
        entity = [{{ kind = 'tower', at = [0, 0, 9] }}, {{ kind = 'stump', at = [3, 0, 5] }}]"
    );
    let room = seated("[entity]\ntower.size = [1, 8, 1]\nstump = {}", &level, &["soldier"]);
    assert_eq!(shown(&room, 0), ["tower"]);
}

#[test]
fn a_client_predicts_walking_into_one_and_along_it() {
    let mut room = with_one_between("size = [1, 3, 40]\nblocks = ['bodies']");
    room.run(secs(2));
    let corrections = room.peers[0].core.stats().corrections;
    room.peers[0].controller = walking(Vec3::new(1.0, 0.0, 0.5));
    room.run(ms(2500));
    let feet = room.peers[0].core.character().unwrap().position();
    assert!((-1.0..-0.5).contains(&feet.x) && feet.z > 3.0, "{feet}");
    assert_eq!(room.peers[0].core.stats().corrections, corrections);
}
