//! Which team and class each bot of a simulation joins with.

use std::{convert::Infallible, iter, str::FromStr, sync::Arc};

use gavel_protocol::{ClassId, MatchStage, PlayerId, TeamId};
use gavel_sim::{Directive, Game, Join, Rules, TickInput, World, suggest};
use rand::{
    SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};

use crate::{Check, Random, require};

/// In a line-up, a seat whose class is dealt.
const ANY: &str = "any";

/// `[TEAM=]CLASS,CLASS,...`. With no team, it is for every team that has none of its own.
#[derive(Clone, Debug)]
pub struct LineUp {
    team: Option<String>,
    classes: Vec<String>,
}

impl FromStr for LineUp {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let (team, classes) = text.split_once('=').map_or((None, text), |it| (Some(it.0), it.1));
        let classes = classes.split(',').map(|it| it.trim().to_owned()).collect();
        Ok(Self { team: team.map(|it| it.trim().to_owned()), classes })
    }
}

impl LineUp {
    /// The fewest bots that give each of these line-ups all its seats. None if there are none.
    pub fn bots_for(line_ups: &[Self], rules: &Rules) -> Option<u32> {
        let longest = line_ups.iter().map(|it| it.classes.len()).max()?;
        Some(match rules.player_teams().count() {
            0 => longest.max(2),
            teams => longest * teams,
        } as u32)
    }
}

/// A seat for each bot. They go to the teams in turn.
#[derive(Clone)]
pub struct Seats {
    /// With no class, it is dealt one.
    seats: Vec<(Option<TeamId>, Option<ClassId>)>,
    /// In order of name, so that two games with the same classes deal them alike.
    playable: Vec<ClassId>,
    is_coop: bool,
}

impl Seats {
    /// A line-up that is shorter than its team repeats. The error is for the one who chose them.
    pub fn new(game: &Arc<Game>, bots: u32, line_ups: &[LineUp]) -> Check<Self> {
        let rules = game.rules();
        let mut sides: Vec<Option<TeamId>> = rules.player_teams().map(Some).collect();
        let is_coop = sides.len() == 1;
        sides.resize(sides.len().max(1), None);
        let playable = rules.classes().iter().filter(|(_, def)| def.playable);
        let mut playable: Vec<ClassId> = playable.map(|(class, _)| class).collect();
        playable.sort_by_key(|&it| rules.classes().name(it));

        let teams = || rules.player_teams().map(|it| rules.teams().name(it));
        for (index, LineUp { team, .. }) in line_ups.iter().enumerate() {
            let whose = team.as_deref().unwrap_or("every team");
            require!(
                line_ups[..index].iter().all(|it| it.team != *team),
                "{whose} has two line-ups"
            );
            if team.is_some() && !teams().any(|it| it == whose) {
                let hint = suggest(whose, teams()).filter(|_| sides[0].is_some());
                let hint = hint.unwrap_or("this mode has no teams, so name only classes".into());
                return Err(format!("unknown team {whose:?}: {hint}"));
            }
        }
        let mut seats: Vec<_> =
            sides.iter().cycle().take(bots as usize).map(|&it| (it, None)).collect();
        for side in sides {
            let name = side.map(|it| rules.teams().name(it));
            let find = |team| line_ups.iter().find(|it| it.team.as_deref() == team);
            let Some(LineUp { classes, .. }) = find(name).or(find(None)) else { continue };
            let own: Vec<_> = seats.iter_mut().filter(|it| it.0 == side).collect();
            require!(
                classes.len() <= own.len(),
                "the line-up of {} has {} classes, but {bots} bots give it {} seats",
                name.unwrap_or("the players"),
                classes.len(),
                own.len()
            );
            for (seat, name) in own.into_iter().zip(classes.iter().cycle()) {
                seat.1 = class_named(name, &playable, rules)?;
            }
        }
        let seats = Self { seats, playable, is_coop };
        seats.check_with_mode(game).map(|()| seats)
    }

    /// With a seed, the seats that have no class are dealt one. With none, the game chooses.
    pub(super) fn joins(&self, seed: Option<u64>) -> Vec<Join> {
        let mut dealt = seed.map(|it| self.deal(it)).unwrap_or_default();
        let join = |(number, &(team, class)): (u32, &(_, Option<ClassId>))| Join {
            team,
            class: class.or_else(|| dealt.pop()),
            ..Join::bot(PlayerId(number))
        };
        (1..).zip(&self.seats).map(join).collect()
    }

    /// One deck for all sides puts a class on only one of them as often as can be, and only such
    /// a match says how strong it is. In co-op, only a match without it does.
    fn deal(&self, seed: u64) -> Vec<ClassId> {
        let (mut random, mut classes) = (Random::seed_from_u64(seed), self.playable.clone());
        let open = self.seats.iter().filter(|it| it.1.is_none()).count();
        if self.is_coop {
            return iter::from_fn(|| classes.choose(&mut random).copied()).take(open).collect();
        }
        classes.shuffle(&mut random);
        let mut deck: Vec<ClassId> = classes.into_iter().cycle().take(open).collect();
        deck.shuffle(&mut random);
        deck
    }

    /// A mode's script may set classes itself, which only beginning a match can show. One that
    /// picks out a few players, as for the first zombie, leaves the others as they joined.
    fn check_with_mode(&self, game: &Arc<Game>) -> Check {
        if self.seats.iter().all(|it| it.1.is_none()) {
            return Ok(());
        }
        let (mut world, rules) = (World::new(Arc::clone(game), 0), game.rules());
        world.step(&TickInput { joins: self.joins(Some(0)), ..TickInput::default() });
        let directives = vec![Directive::SetStage(MatchStage::Play)];
        world.step(&TickInput { directives, ..TickInput::default() });
        let chosen = || {
            (self.seats.iter().zip(world.players()))
                .filter_map(|(it, info)| Some((it.1?, info.class)))
        };
        for (wanted, given) in chosen() {
            let [name, instead] = [wanted, given].map(|it| rules.classes().name(it));
            require!(
                chosen().any(|it| it == (wanted, wanted)),
                "the mode {:?} does not let a player be {name:?}: it makes that player {instead:?}",
                rules.mode()
            );
        }
        Ok(())
    }
}

fn class_named(name: &str, playable: &[ClassId], rules: &Rules) -> Check<Option<ClassId>> {
    match rules.classes().id(name) {
        Some(class) if playable.contains(&class) => Ok(Some(class)),
        Some(_) => Err(format!("players cannot choose the class {name:?}, as it is not playable")),
        None if name == ANY => Ok(None),
        None => {
            let names = playable.iter().map(|&it| rules.classes().name(it)).chain([ANY]);
            let hint = suggest(name, names).map(|it| format!(": {it}")).unwrap_or_default();
            Err(format!("unknown class {name:?}{hint}"))
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn every_class_is_dealt_to_every_seat_about_as_often() {
        let seats = Seats::new(&crate::game("arena", 60), 4, &[]).unwrap();
        let mut counts = BTreeMap::<_, f32>::new();
        for join in (0..900).flat_map(|seed| seats.joins(Some(seed))) {
            *counts.entry((join.player, join.class.unwrap())).or_default() += 1.0;
        }
        assert_eq!(counts.len(), 4 * seats.playable.len());
        let even = 900.0 / seats.playable.len() as f32;
        counts.values().for_each(|&it| crate::assert_near(it, even, 50.0));
    }

    #[test]
    fn a_line_up_repeats_to_fill_its_team() {
        let game = crate::game("arena", 60);
        let line_ups = ["blue=cleric,any", "gunslinger"].map(|it| it.parse().unwrap());
        let joins = Seats::new(&game, 6, &line_ups).unwrap().joins(None);
        let names =
            joins.iter().map(|it| it.class.map_or(ANY, |it| game.rules().classes().name(it)));
        assert!(names.eq(["gunslinger", "cleric", "gunslinger", ANY, "gunslinger", "cleric"]));
    }
}
