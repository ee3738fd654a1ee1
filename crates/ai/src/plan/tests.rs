use std::fmt::Write;
use std::sync::{Arc, LazyLock};

use gavel_protocol::TickRate;
use gavel_sim::defs::{Mind, Sensed};
use gavel_sim::{Game, MindFile, Rules, Source};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::Planner;

static RULES: LazyLock<Arc<Rules>> = LazyLock::new(|| {
    let game = Game::load(&Source::embedded("swarm").unwrap(), TickRate::DEFAULT);
    game.into_game().unwrap().rules().clone()
});

fn mind(body: &str) -> Mind {
    MindFile::new("test", format!("version = 1\n[mind.test]\n{body}")).load(&RULES).unwrap()
}

fn cook() -> Mind {
    mind(
        "fact = { wood = false, fire = false, fed = false, safe = false }
        goal.eat = { priority = 1, wants = 'fed', rest = 10 }
        goal.hide = { priority = 2, when = 'sees_enemy', wants = 'safe' }
        action.buy = { do = 'wait', gives = 'fed', cost = 4 }
        action.cook = { do = 'wait', needs = 'fire', gives = 'fed' }
        action.light = { do = 'wait', needs = 'wood', gives = ['fire', '!wood'], retry = 5 }
        action.chop = { do = 'wait', gives = 'wood' }
        action.duck = { do = 'wait', needs = '!enemy_near', gives = 'safe' }",
    )
}

fn plan<'m>(planner: &mut Planner, mind: &'m Mind, facts: u128, now: f64) -> Vec<&'m str> {
    planner.set_facts(facts, mind, now);
    planner.replan(mind, &mut 1000);
    planner.plan().map(|id| mind.actions[id].name.as_str()).collect()
}

#[test]
fn three_cheap_steps_beat_one_dear_one_and_a_reached_goal_rests() {
    let (mind, mut planner) = (cook(), Planner::default());
    for left in [&["chop", "light", "cook"][..], &["light", "cook"], &["cook"]] {
        assert_eq!(plan(&mut planner, &mind, 0, 0.0), left);
        planner.advance(&mind);
    }
    assert!(plan(&mut planner, &mind, 0, 0.0).is_empty());
    assert!(plan(&mut planner, &mind, 0, 9.9).is_empty());
    assert_eq!(plan(&mut planner, &mind, 0, 10.0).len(), 3);
}

#[test]
fn an_action_that_is_set_aside_is_planned_around_until_its_retry() {
    let (mind, mut planner) = (cook(), Planner::default());
    plan(&mut planner, &mind, 0, 0.0);
    let light = planner.plan().nth(1).unwrap();
    planner.set_aside(light, &mind, 0.0);
    assert_eq!(plan(&mut planner, &mind, 0, 4.9), ["buy"]);
    assert_eq!(plan(&mut planner, &mind, 0, 5.0), ["chop", "light", "cook"]);
}

#[test]
fn a_more_urgent_goal_takes_over_only_if_it_has_a_plan() {
    let (mind, mut planner) = (cook(), Planner::default());
    let (seen, near) = (Sensed::SeesEnemy.bit(), Sensed::EnemyNear.bit());
    assert_eq!(plan(&mut planner, &mind, 0, 0.0)[0], "chop");
    assert_eq!(plan(&mut planner, &mind, seen, 0.0), ["duck"]);
    assert_eq!(plan(&mut planner, &mind, seen | near, 0.0)[0], "chop");
}

#[test]
fn a_search_carries_over_from_tick_to_tick_even_while_facts_flicker() {
    let (mind, mut planner) = (cook(), Planner::default());
    let steps = [0, 1, 0].map(|flicker| {
        planner.set_facts(flicker * Sensed::UnderFire.bit(), &mind, 0.0);
        planner.replan(&mind, &mut 1);
        planner.plan().count()
    });
    assert_eq!(steps, [0, 0, 3]);
}

#[test]
fn plans_are_as_cheap_as_those_of_an_exhaustive_search() {
    let (mut rng, mut solved) = (Pcg32::seed_from_u64(1), 0);
    for _ in 0..60 {
        let mut text = "goal.win = { priority = 1, wants = ['f0', 'f1', '!f2'] }\n".to_owned();
        (0..6).for_each(|fact| writeln!(text, "fact.f{fact} = false").unwrap());
        for action in 0..12 {
            let mut claims = |count| {
                let facts = rand::seq::index::sample(&mut rng, 6, count).into_iter();
                let sign = |fact| format!("{}f{fact}", if rng.random_bool(0.3) { "!" } else { "" });
                facts.map(sign).collect::<Vec<_>>()
            };
            let (needs, gives, cost) = (claims(1), claims(2), rng.random_range(1..9));
            let keys = format!("do = 'wait', needs = {needs:?}, gives = {gives:?}, cost = {cost}");
            writeln!(text, "action.a{action} = {{ {keys} }}").unwrap();
        }
        let (mind, mut planner) = (mind(&text), Planner::default());
        let (wants, shift) = (mind.goals[0].wants, mind.notes.trailing_zeros());
        let mut costs = [f32::INFINITY; 64];
        costs[0] = 0.0;
        for from in (0..64).cycle().take(64 * 64) {
            for action in mind.actions.iter().filter(|it| it.needs.hold(from << shift)) {
                let to = (action.gives.imposed_on(from << shift) >> shift) as usize;
                costs[to] = costs[to].min(costs[from as usize] + action.cost);
            }
        }
        let ends = (0..64).filter(|&facts| wants.hold(facts << shift));
        let least = ends.map(|facts| costs[facts as usize]).fold(f32::INFINITY, f32::min);

        plan(&mut planner, &mind, 0, 0.0);
        let (mut facts, mut cost) = (0, 0.0);
        for action in planner.plan().map(|id| &mind.actions[id]) {
            assert!(action.needs.hold(facts));
            (facts, cost) = (action.gives.imposed_on(facts), cost + action.cost);
        }
        assert_eq!(if wants.hold(facts) { cost } else { f32::INFINITY }, least, "{text}");
        solved += usize::from(planner.goal().is_some());
    }
    assert!((20..60).contains(&solved), "{solved}");
}
