//! Measures a match from the world and the commands alone. It asks no brain anything.

use std::collections::{BTreeMap, BTreeSet};

use gavel_protocol::{Event, Life, PlayerId};
use gavel_sim::{Character, Rules, ScriptMessage, TickInput, World, defs::Verb};
use glam::{IVec3, Vec3};

use super::{
    progress::{Progress, SPELL_SECONDS},
    report::{Escape, MAX_LISTED, Missed, Report, Spot, Way},
};
use crate::Meaning;

/// Spells this many metres apart or less may be listed as one place.
const SPOT_SIZE: f32 = 2.0;
/// A body may be this many metres into a surface, or above the bottom of the bounds.
const TOLERANCE: f32 = 0.05;

/// Follows one world from its first step.
#[derive(Default)]
pub(super) struct MatchStatistics {
    report: Report,
    ticks: u32,
    bots: BTreeMap<PlayerId, Bot>,
    collected: BTreeSet<u16>,
    /// In ticks of one bot.
    free: usize,
    still: usize,
    /// By cell: the first place in it, and the ticks.
    stuck: BTreeMap<[i32; 3], (Vec3, usize)>,
}

#[derive(Default)]
struct Bot {
    life: Life,
    progress: Progress,
    has_left: bool,
}

impl MatchStatistics {
    /// Adds those of a later world.
    pub fn merge(mut self, later: Self) -> Self {
        let (report, more) = (&mut self.report, later.report);
        report.first_kill_s = report.first_kill_s.or(more.first_kill_s);
        report.first_pickup_s = report.first_pickup_s.or(more.first_pickup_s);
        report.kills += more.kills;
        report.deaths += more.deaths;
        report.pickups += more.pickups;
        report.left_the_level += more.left_the_level;
        report.escapes.extend(more.escapes);
        report.escapes.truncate(MAX_LISTED);
        more.script_errors.iter().chain(&more.script_prints).for_each(|it| self.list(it));
        self.ticks = self.ticks.saturating_add(later.ticks);
        self.collected.extend(later.collected);
        for (cell, (at, ticks)) in later.stuck {
            self.stuck.entry(cell).or_insert((at, 0)).1 += ticks;
        }
        Self {
            bots: later.bots,
            free: self.free + later.free,
            still: self.still + later.still,
            ..self
        }
    }

    fn list(&mut self, message: &ScriptMessage) {
        let Report { script_errors, script_prints, .. } = &mut self.report;
        let list = if message.is_error { script_errors } else { script_prints };
        if list.len() < MAX_LISTED && !list.contains(message) {
            list.push(message.clone());
        }
    }

    /// Follows the step that was given `input`.
    pub fn follow(&mut self, world: &World, input: &TickInput) {
        let rules = world.game().rules();
        let now = rules.tick_rate().seconds(world.tick().0);
        self.collected.extend(world.places_collected());
        self.ticks = self.ticks.saturating_add(1);
        world.script_messages().iter().for_each(|message| self.list(message));
        world.notices().iter().for_each(|notice| self.count(&notice.event, now));

        for player in world.bots() {
            let Some(me) = world.character(player) else { continue };
            let bot = self.bots.entry(player).or_default();
            if bot.life != me.life() || !me.is_alive() {
                *bot = Bot { life: me.life(), ..Bot::default() };
            }
            if !me.is_alive() {
                continue;
            }
            let (feet, way_out) = (me.position(), way_out(me, rules));
            if let Some(how) = way_out.filter(|_| !bot.has_left) {
                bot.has_left = true;
                self.report.left_the_level += 1;
                self.report.escapes.push(Escape { how, at: feet.into(), seconds: now });
                self.report.escapes.truncate(MAX_LISTED);
            }
            if !me.is_permitted(Verb::Walk.id(), world.status().phase, rules) {
                bot.progress = Progress::default();
                continue;
            }
            let mut own = input.commands.iter().filter(|(by, _)| *by == player);
            let tried = own.any(|(_, it)| (it.input.forward, it.input.right) != (0, 0));
            let spell = rules.tick_rate().ticks(SPELL_SECONDS) as usize;
            let spent = bot.progress.mark(feet, tried, spell);
            (self.free, self.still) = (self.free + 1, self.still + spent.still);
            if spent.stuck > 0 {
                let cell: IVec3 = (feet / SPOT_SIZE).round().as_ivec3();
                self.stuck.entry(cell.into()).or_insert((feet, 0)).1 += spent.stuck;
            }
        }
    }

    fn count(&mut self, event: &Event, now: f32) {
        let report = &mut self.report;
        if let Event::Died { victim, killer, .. } = event {
            report.deaths += u32::from(victim.player.is_some());
            if killer.is_some_and(|it| it.player.is_some() && it.player != victim.player) {
                report.kills += 1;
                report.first_kill_s.get_or_insert(now);
            }
        }
        if Meaning::of(event).taker.is_some_and(|it| it.player.is_some()) {
            report.pickups += 1;
            report.first_pickup_s.get_or_insert(now);
        }
    }

    pub fn report(self, game: &gavel_sim::Game, seed: u64) -> Report {
        let rate = game.rules().tick_rate();
        let percent = |part: usize, whole: usize| 100.0 * part as f32 / whole.max(1) as f32;
        let missed = game.pickup_places().filter(|it| !self.collected.contains(&it.number));
        let spots = (self.stuck.values())
            .map(|&(at, ticks)| Spot { at: at.into(), seconds: ticks as f32 / rate.hz() as f32 });
        let mut stuck_at: Vec<Spot> = spots.collect();
        stuck_at.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        stuck_at.truncate(MAX_LISTED);
        Report {
            bots: self.bots.len(),
            seconds: rate.seconds(self.ticks),
            seed,
            stuck_percent: percent(self.stuck.values().map(|it| it.1).sum(), self.free),
            still_percent: percent(self.still, self.free),
            places: game.pickup_places().count(),
            places_collected: self.collected.len(),
            missed: missed.map(|it| Missed { name: it.name.into(), at: it.at.into() }).collect(),
            stuck_at,
            ..self.report
        }
    }
}

fn way_out(me: &Character, rules: &Rules) -> Option<Way> {
    let (feet, (min, max)) = (me.position(), rules.level().bounds());
    let size = rules.body_size(&me.view(None, rules)?)?;
    if feet.clamp(min, max).distance(feet) > TOLERANCE {
        Some(Way::OutOfBounds)
    } else if feet.y < min.y + TOLERANCE {
        Some(Way::Fell)
    } else {
        let fits = rules.level().fits(size / 2.0 - TOLERANCE, feet + Vec3::Y * size.y / 2.0);
        (!fits).then_some(Way::InASolid)
    }
}
