//! Takes up another version of the game. [`Renames`] carries every id across and leaves out what
//! is gone; the rest of this puts right what that leaves unfit for the new definitions.

use gavel_protocol::{ClassId, MatchStage, MatchStatus, PlayerId, RoundStage, Tick, Winner};

use super::{Leaver, Scratch, World, records::Owner};
use crate::{Game, Reload, Renames, character::BeforeReload, features::hooks, mode::AnyMode};

/// The world as it was before a reload.
pub(crate) struct Before {
    pub world: World,
    pub renames: Renames,
}

impl Before {
    fn former(&self, owner: Owner) -> BeforeReload<'_> {
        let leaver = owner.player().and_then(|it| self.world.state.leavers.get(&it));
        let record = leaver.map_or_else(|| &self.world.state.records[&owner], |it| &it.record);
        BeforeReload {
            rules: &self.world.game.rules,
            room_state: &self.world.state.room_state,
            renames: &self.renames,
            player_state: &record.player_state,
            character: &record.character,
        }
    }
}

impl World {
    /// Does nothing if the game does not load, or the world cannot be carried across to it.
    pub(super) fn reload(&mut self, reload: &Reload) {
        let Some(game) = reload.game_after(&self.game) else { return };
        let renames = Renames::between_games(&self.game, &game);
        // A record and the status cannot do without these. Whoever gets one is seen to below.
        let phase = game.secrets.mode.phase(self.state.status.stage);
        let carried = renames.clone().or(ClassId(0)).or(phase).carry(&self.state);
        let Some(state) = carried.filter(|it| it.records.len() == self.state.records.len()) else {
            return;
        };
        self.mode = self.mode.as_deref().and_then(|it| carry_mode(it, &self.game, &game, &renames));
        let game = std::mem::replace(&mut self.game, game);
        let state = std::mem::replace(&mut self.state, state);
        let world =
            World { game, state, mode: None, vm: self.vm.take(), scratch: Scratch::default() };
        let before = Before { world, renames };
        self.migrate_status(&before);
        self.migrate_variables();
        self.migrate_plain_entities();
        let orphans = hooks::migrate_level(self, &before);
        before.world.state.records.keys().for_each(|&owner| self.migrate_character(owner, &before));
        for (&owner, record) in &*before.world.state.records {
            let has_class = before.renames.id(record.character.class()).is_some();
            match owner {
                Owner::Player(player) => self.migrate_player(player, &before),
                Owner::Itself(_) if has_class && !orphans.contains(&owner) => {}
                Owner::Itself(_) => self.remove_character(owner),
            }
            self.get_clear(owner, &before);
        }
        self.migrate_leavers(&before);
        hooks::migrate_rest(self, &before);
        let script =
            |game: &Game| game.scripts().of_mode.map(|it| game.scripts().entries[it].path.clone());
        if script(&self.game) != script(&before.world.game) {
            self.start_mode();
        }
        self.migrate_round();
        self.refresh_hitboxes();
    }

    fn migrate_status(&mut self, before: &Before) {
        let (old, new) = (&before.world.game.secrets.mode, &self.game.secrets.mode);
        let (was, status): (&MatchStatus, _) = (&before.world.state.status, &mut self.state.status);
        let is_frozen = self.state.room_state.round.stage == RoundStage::Freeze;
        if let Some(rounds) = new.rounds.as_ref().filter(|_| is_frozen) {
            status.phase = rounds.freeze_phase.unwrap_or(new.phase(was.stage));
        } else if was.phase == old.phase(was.stage) {
            status.phase = new.phase(was.stage);
        }
        status.score_limit = new.score_limit;
        status.winner = status.winner.or(was.winner.and(Some(Winner::Draw)));
        status.team_points = vec![0; self.game.rules.player_teams.into()];
        for ((team, ()), &points) in before.world.game.rules.teams.iter().zip(&was.team_points) {
            if let Some(team) =
                before.renames.id(team).filter(|&it| self.game.rules.is_for_players(it))
            {
                status.team_points[usize::from(team.0)] = points;
            }
        }
        // Time that the mode has given is not the limit's.
        let has_new_limit = old.time_limit != new.time_limit;
        if was.stage == MatchStage::Play && self.state.ending.is_none() && has_new_limit {
            let began = was.ends_at.zip(old.time_limit).map(|(end, limit)| end.before(limit));
            let began: Tick = began.unwrap_or(self.state.tick);
            status.ends_at = new.time_limit.map(|limit| began.after(limit));
        }
        self.state.verdict =
            self.state.verdict.or(before.world.state.verdict.and(Some(Winner::Draw)));
        self.scratch.status_changed = true;
    }

    fn migrate_character(&mut self, owner: Owner, before: &Before) {
        let former = before.former(owner);
        if let Some(record) = self.state.records.get_mut(&owner) {
            record.recharges.migrate(&self.game.rules, self.state.tick);
            record.player_state.migrate(former.player_state, former.renames, &self.game);
        }
        let surplus = self.with_character(owner, |character, cx| {
            let surplus = character.migrate(&former, cx);
            if former.character.held_weapon().is_some() {
                character.rearm(cx);
            }
            surplus
        });
        surplus.into_iter().flatten().for_each(|weapon| hooks::weapon_discarded(self, weapon));
    }

    /// Each is put back in the room for as long as that takes, and nobody is told.
    fn migrate_leavers(&mut self, before: &Before) {
        let (pending, notices) = (self.scratch.pending.len(), self.scratch.notices.len());
        for (player, Leaver { mut record, waiting }) in self.state.leavers.take() {
            let was = &before.world.state.leavers[&player].record.info;
            let class = was.as_ref().and_then(|it| self.carried_class(it.class, before));
            let class = class.unwrap_or_else(|| self.default_class());
            record.info.iter_mut().for_each(|it| it.class = class);
            self.state.records.insert(player.into(), record);
            self.migrate_character(player.into(), before);
            if let Some(record) = self.state.records.remove(&player.into()) {
                self.state.leavers.insert(player, Leaver { record, waiting });
            }
        }
        self.scratch.pending.truncate(pending);
        self.scratch.notices.truncate(notices);
    }

    /// A player's class in the new game, if it may keep it. One that was not playable before
    /// either was the game's own choice.
    fn carried_class(&self, old: ClassId, before: &Before) -> Option<ClassId> {
        let was_assigned = !before.world.game.rules.classes[old].playable;
        before.renames.id(old).filter(|&class| {
            let def = &self.game.rules.classes[class];
            def.playable || was_assigned && !def.object
        })
    }

    /// One whose pawn is of a class or a team that it can no longer have spawns afresh.
    fn migrate_player(&mut self, player: PlayerId, before: &Before) {
        let was = &before.world.state.records[&player.into()];
        let (Some(old), Some(character)) = (&was.info, self.character(player)) else { return };
        let rules = &self.game.rules;
        let class = self.carried_class(old.class, before).unwrap_or_else(|| self.default_class());
        let team = old
            .team
            .and_then(|team| before.renames.id(team))
            .filter(|&it| rules.is_for_players(it));
        let team = team.or_else(|| self.smallest_team()).filter(|_| !old.spectator);
        let is_fit = self.carried_class(was.character.class(), before).is_some()
            && character.team().map_or(rules.player_teams == 0, |it| rules.is_for_players(it));
        let must_leave = character.entity().is_some() && !is_fit;

        self.update_player(player, |info| (info.class, info.team) = (class, team));
        if must_leave {
            self.start_over(player);
        }
    }

    fn get_clear(&mut self, owner: Owner, before: &Before) {
        let former = before.former(owner);
        if self.with_character(owner, |character, cx| character.get_clear(&former, cx))
            == Some(false)
        {
            match owner {
                Owner::Player(player) => self.start_over(player),
                Owner::Itself(_) => self.remove_character(owner),
            }
        }
    }

    /// A new life with no death before it. The dead still wait their time.
    pub(super) fn start_over(&mut self, player: PlayerId) {
        self.despawn_pawn(player);
        self.queue_for_spawn(player);
    }
}

/// A mode keeps its settings and its state in one value, so new settings start it afresh.
fn carry_mode(
    mode: &dyn AnyMode,
    old: &Game,
    new: &Game,
    renames: &Renames,
) -> Option<Box<dyn AnyMode>> {
    let (was, is) = (&old.secrets.mode, &new.secrets.mode);
    let settings = (old.restore_mode)(&was.first_state).ok().and_then(|it| it.carried(renames));
    let is_alike = was.kind == is.kind && settings.as_ref() == Some(&is.first_state);
    let saved = is_alike.then(|| mode.carried(renames)).flatten();
    (new.restore_mode)(saved.as_ref().unwrap_or(&is.first_state)).ok()
}
