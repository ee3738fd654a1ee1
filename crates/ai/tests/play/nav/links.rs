//! One level for each kind of link.

use gavel_ai::LinkKind;
use gavel_ai::nav::Status;
use glam::Vec3;

use super::course::{Course, yard};

/// Across the yard at z = 0, with a doorway in the middle.
const WALL: &str = "box = [{ min = [-12, 0, -0.3], max = [-1, 12, 0.3] }, { min = [1, 0, -0.3], max = [12, 12, 0.3] }]";
const DOOR: &str = r#"
[prop.door]
at = [0, 0, 0]
size = [2, 3, 0.3]
speed = 3
state = { Closed = {}, Open = { location = [0, 2.9, 0] } }
action.open = [{ to = "Open", wait = 5 }, "Closed"]
"#;
/// The northern half of the yard, 4 m up.
const TERRACE: &str = "box = [{ min = [-12, 0, -9], max = [12, 4, 0] }]";
const LIFT: &str = r#"
[prop.lift]
at = [0, 0, 1.05]
size = [2, 0.2, 2]
speed = 3
state = { Bottom = {}, Top = { location = [0, 3.8, 0] } }
"#;

#[test]
fn it_jumps_onto_a_ledge_but_not_onto_one_that_is_too_high() {
    let ledges = "box = [{ min = [2, 0, -3], max = [6, 0.9, 3] }, { min = [-7, 0, -3], max = [-3, 1.5, 3] }]";
    let mut course = Course::new(&yard(ledges), "");
    assert!(course.has(LinkKind::Jump));
    assert!(course.walk([0.0, 0.0, 8.0], [4.0, 0.9, 0.0]) < 4.0);
    assert!(!course.mesh.can_reach(Vec3::ZERO, Vec3::new(-5.0, 1.5, 0.0)));
    course.run(&[Vec3::new(-5.0, 1.5, 0.0)], 1.0);
    assert_eq!(course.walkers[0].status, Status::NoWay);
}

#[test]
fn it_jumps_a_gap_that_it_can_clear() {
    let towers = |gap: f32| {
        yard(&format!(
            "box = [{{ min = [-6, 0, -2], max = [0, 7, 2] }}, {{ min = [{gap}, 0, -2], max = [11, 7, 2] }}]"
        ))
    };
    let (west, east) = (Vec3::new(-4.0, 7.0, 1.0), Vec3::new(9.0, 7.0, -1.0));
    let mut course = Course::new(&towers(2.8), "");
    assert!(course.walk(west, east) < 5.0 && course.walk(east, west) < 5.0);
    assert!(!Course::new(&towers(5.5), "").mesh.can_reach(west, east));
}

#[test]
fn it_drops_off_a_ledge_unless_the_fall_would_hurt_badly() {
    let towers =
        "box = [{ min = [2, 0, -2], max = [6, 3, 2] }, { min = [-9, 0, -2], max = [-6, 9.5, 2] }]";
    let mut course = Course::new(&yard(towers), "");
    assert!(course.has(LinkKind::Drop));
    assert!(course.walk([4.0, 3.0, 0.0], [4.0, 0.0, 8.0]) < 3.5);
    assert!(!course.mesh.can_reach(Vec3::new(4.0, 0.0, 8.0), Vec3::new(4.0, 3.0, 0.0)));
    assert!(!course.mesh.can_reach(Vec3::new(-7.5, 9.5, 0.0), Vec3::new(4.0, 0.0, 8.0)));
}

#[test]
fn it_opens_a_door_by_use_by_holding_by_touch_and_by_a_field() {
    let field = "[prop.field]\nat = [0, 0, 0]\nsize = [3, 2, 4]\nsolid = false\ntouch = { repeat = 0.5, outcomes = [{ prop = \"door\", play = \"open\" }] }";
    for way in [
        "use.play = \"open\"",
        "use = { hold = 1, play = \"open\" }",
        "touch.play = \"open\"",
        field,
    ] {
        let mut course = Course::new(&yard(WALL), &format!("{DOOR}{way}"));
        assert!(course.has(LinkKind::Door), "{way}");
        assert!(course.walk([5.0, 0.0, 5.0], [5.0, 0.0, -5.0]) < 6.5, "{way}");
        assert!(course.walk([-5.0, 0.0, -5.0], [-5.0, 0.0, 5.0]) < 6.5, "{way}");
    }
}

#[test]
fn it_goes_to_a_button_first() {
    for way in ["use", "touch"] {
        let button = format!(
            "[prop.button]\nat = [8, 1, 0.4]\nsize = [0.4, 0.4, 0.2]\n{way}.play = \"press\"\naction.press = [\"In\", \"Out\"]\n\
             state = {{ Out = {{}}, In = {{ location = [0, 0, -0.05], outcomes = [{{ prop = \"door\", play = \"open\" }}] }} }}"
        );
        let mut course = Course::new(&yard(WALL), &format!("{DOOR}{button}"));
        assert!(course.walk([-5.0, 0.0, 5.0], [-5.0, 0.0, -5.0]) < 9.0, "{way}");
        assert!(course.walkers[0].path.iter().any(|it| it.x > 6.0));
        assert!(!course.mesh.can_reach(Vec3::new(0.0, 0.0, -5.0), Vec3::new(0.0, 0.0, 5.0)));
    }
}

#[test]
fn it_gives_up_on_a_locked_door_and_goes_round_if_it_can() {
    let locked =
        format!("[flag]\nkey = {{}}\n{DOOR}use = {{ play = \"open\", requires = \"flag.key\" }}");
    let mut course = Course::new(&yard(WALL), &locked);
    course.put(0, [0.0, 0.0, 3.0]);
    assert!(course.run(&[Vec3::new(0.0, 0.0, -3.0)], 10.0) > 3.0, "it tried");
    assert_eq!(course.walkers[0].status, Status::NoWay);

    let mut course = Course::new(&yard(&WALL.replace("max = [12,", "max = [10,")), &locked);
    assert!(course.walk([0.0, 0.0, 3.0], [0.0, 0.0, -3.0]) > 6.0);
}

#[test]
fn it_rides_a_lift_that_rises_when_stood_on() {
    let plate = "action.rise = [{ to = \"Top\", wait = 2 }, \"Bottom\"]\n[prop.plate]\nat = [0, 0.2, 1.05]\nsize = [0.8, 4, 0.8]\nsolid = false\ntouch = { repeat = 0.2, outcomes = [{ prop = \"lift\", play = \"rise\" }] }";
    let mut course = Course::new(&yard(TERRACE), &format!("{LIFT}{plate}"));
    assert!(course.has(LinkKind::Lift));
    assert!(course.walk([6.0, 0.0, 6.0], [6.0, 4.0, -5.0]) < 6.0);
    // The lift is still up, so it has to wait.
    assert!(course.walk([0.0, 0.0, 4.0], [0.0, 4.0, -5.0]) < 11.0);
    let waits = course.walkers[0].path.windows(2).filter(|it| it[0] == it[1] && it[0].y < 0.1);
    assert!(waits.count() > 30);
}

#[test]
fn it_calls_a_lift_and_sends_it() {
    let controls = r#"use = [{ when = ":=Bottom", play = "Top" }, { when = ":=Top", play = "Bottom" }]
[prop.call]
at = [7, 1, 0.1]
size = [0.3, 0.3, 0.2]
use.outcomes = [{ prop = "lift", play = "Bottom" }]"#;
    let mut course = Course::new(&yard(TERRACE), &format!("{LIFT}{controls}"));
    assert!(course.walk([-6.0, 0.0, 6.0], [6.0, 4.0, -5.0]) < 7.0);
    assert!(course.walk([-6.0, 0.0, 6.0], [6.0, 4.0, -5.0]) < 12.0);
    assert!(course.walkers[0].path.iter().any(|it| it.x > 4.0 && it.y < 1.0), "by the button");
}

#[test]
fn it_takes_a_jump_pad_and_steers_from_one_that_throws_it_straight_up() {
    for launch in ["[0, 15, -4]", "[0, 15, 0]"] {
        let pad = format!(
            "[prop.pad]\nat = [0, 0, 2]\nsize = [1.5, 0.3, 1.5]\nsolid = false\ntouch.outcomes = [{{ launch = {launch} }}]"
        );
        let mut course = Course::new(&yard(TERRACE), &pad);
        assert!(course.has(LinkKind::JumpPad), "{launch}");
        assert!(course.walk([6.0, 0.0, 8.0], [-4.0, 4.0, -5.0]) < 6.0);
        course.walk([-5.0, 0.0, 2.0], [5.0, 0.0, 2.0]);
        assert!(course.walkers[0].path.iter().all(|it| it.y < 0.1), "it passes the pad by");
    }
}

#[test]
fn it_takes_a_teleporter_only_on_purpose() {
    let gate = "[prop.gate]\nat = [0, 0, 6]\nsize = [1, 2, 2]\nsolid = false\ntouch.outcomes = [{ teleport = [8, 4.5, -5] }]";
    let mut course = Course::new(&yard(TERRACE), gate);
    assert!(course.has(LinkKind::Teleporter));
    let warps = course.character(0).warps();
    course.walk([-5.0, 0.0, 6.0], [5.0, 0.0, 6.0]);
    assert_eq!(course.character(0).warps(), warps + 1, "only as it was put down");
    assert!(course.walk([-5.0, 0.0, 6.0], [5.0, 4.0, -5.0]) < 3.0);
}

#[test]
fn it_swims_out_of_a_deep_pool() {
    let pool = r#"box = [
    { min = [-12, 0, -9], max = [12, 5, 0] },
    { min = [-12, 0, 0], max = [12, 4.6, 12], matter = "water" },
]"#;
    let mut course = Course::new(&yard(pool), "");
    assert!(course.has(LinkKind::Swim));
    assert!(course.walk([3.0, 0.0, 6.0], [0.0, 5.0, -4.0]) < 5.5);
    assert!(course.walk([0.0, 5.0, -4.0], [3.0, 0.0, 6.0]) < 7.0);
}

#[test]
fn it_jumps_from_a_lift_that_stops_short_of_a_ledge() {
    let lift = LIFT.replace("1.05]", "3.5]") + "use = { when = \":=Bottom\", play = \"Top\" }";
    assert!(Course::new(&yard(TERRACE), &lift).walk([6.0, 0.0, 8.0], [6.0, 4.0, -5.0]) < 7.0);
}

#[test]
fn it_waits_for_a_door_that_runs_by_a_clock() {
    let own = "action.cycle = [{ to = 'Closed', wait = 6 }, { to = 'Open', wait = 2 }]\nautoplay = 'cycle'";
    // A plate that works once, and a timer that then sets itself off for ever.
    let timer = "[prop.plate]\nat = [-9, 0, 9]\nsize = [1, 1, 1]\nsolid = false
        state = { Ready = {}, Spent = { outcomes = [{ prop = 'timer', play = 'fire' }] } }
        touch = { when = ':=Ready', play = 'Spent' }
        [prop.timer]\nat = [-9, 5, 9]\nsize = [1, 1, 1]\nsolid = false
        action.fire = ['Waiting', 'Fired']
        state.Ready = {}
        state.Waiting = { duration = 12 }
        state.Fired.outcomes = [{ prop = 'door', play = 'open' }, { prop = 'timer', play = 'fire' }]";
    for (clock, least) in [(own, 6.0), (timer, 12.0)] {
        let mut course = Course::new(&yard(WALL), &format!("{DOOR}{clock}"));
        let seconds = course.walk([-5.0, 0.0, 5.0], [0.0, 0.0, -3.0]);
        assert!((least..least + 3.0).contains(&seconds), "{seconds}");
        (0..420).for_each(|_| course.step(&[Vec3::new(0.0, 0.0, -3.0)]));
        assert!(course.walk([0.0, 0.0, 3.0], [0.0, 0.0, -3.0]) < 14.0);
        assert!(course.walkers[0].path.iter().all(|it| it.x > -3.0), "not by the plate");
    }
}
