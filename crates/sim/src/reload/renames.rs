//! Which id of one game has the name of which id of another.

use std::collections::BTreeMap;

use gavel_protocol::{DEF_KINDS, DefId, EntityView, wire};
use serde::{Serialize, de::DeserializeOwned};

use super::transcribe::transcribe;
use crate::{Game, Rules, defs::Table};

/// By old index, the new one; none for a definition that is gone.
type Indices = Vec<Option<u16>>;

#[derive(Clone, Debug)]
enum Scope {
    /// Every id stays as it is.
    Same,
    Game(Indices),
    /// Each definition of the kind `parent` has a table of its own, as a prop has of its states.
    Within {
        parent: &'static str,
        tables: Vec<Indices>,
    },
}

/// Carries values from one version of a game to another, matching definitions by name.
#[derive(Clone, Debug, Default)]
pub struct Renames(BTreeMap<&'static str, Scope>);

impl Renames {
    /// For the definitions that clients know. Any other counts as gone.
    pub fn between(old: &Rules, new: &Rules) -> Self {
        let mut renames = Self::default();
        old.pair_tables(new, &mut renames);
        renames.pair_within(&old.props, &new.props, |prop| &prop.states);
        renames
    }

    /// From a game that had these [`Rules::names`]. The ids of any other table stay as they are.
    /// None if no id changes.
    pub fn from_names(old: &BTreeMap<String, Vec<String>>, new: &Rules) -> Option<Self> {
        let mut renames = Self(DEF_KINDS.iter().map(|&kind| (kind, Scope::Same)).collect());
        let mut has_changes = false;
        for (&kind, (table, new)) in Rules::ID_KINDS.iter().zip(new.names()) {
            let old = old.get(table).into_iter().flatten().map(String::as_str);
            if !old.clone().eq(new.iter().copied().take(old.clone().count())) {
                renames.0.insert(kind, Scope::Game(indices(old, new.into_iter())));
                has_changes = true;
            }
        }
        has_changes.then_some(renames)
    }

    pub(crate) fn between_games(old: &Game, new: &Game) -> Self {
        let mut renames = Self::between(&old.rules, &new.rules);
        renames.pair(&old.secrets.journal, &new.secrets.journal);
        renames.pair(old.places(), new.places());
        renames.pair(&old.scripts().entries, &new.scripts().entries);
        renames.pair(&old.secrets.regions, &new.secrets.regions);
        let (old, new) = (&old.secrets.story, &new.secrets.story);
        renames.pair(&old.dialogues, &new.dialogues);
        renames.pair_within(&old.dialogues, &new.dialogues, |dialogue| &dialogue.nodes);
        renames.pair(&old.puzzles, &new.puzzles);
        renames.pair(&old.trials, &new.trials);
        renames.pair(&old.cutscenes, &new.cutscenes);
        renames
    }

    /// `value` with every id in it changed, however deep. The nearest list element, map entry,
    /// set member or option around an id that is gone is left out; with none, the result is `None`.
    ///
    /// An id that counts within a parent, as a prop's state does, belongs to the last parent
    /// before it in `value`.
    pub fn carry<T: Serialize + DeserializeOwned>(&self, value: &T) -> Option<T> {
        wire::decode(&transcribe(value, self)?).ok()
    }

    /// Like [`Self::carry`], which cannot tell what kind of id an entity's `def` is.
    pub fn entity(&self, old: &EntityView) -> Option<EntityView> {
        let def = self.index(old.kind.def_kind(), old.def.into(), &BTreeMap::new())?;
        Some(EntityView { def, ..self.carry(old)? })
    }

    pub(crate) fn id<I: DefId>(&self, old: I) -> Option<I> {
        self.index(I::KIND, old.index(), &BTreeMap::new()).map(|new| I::from_index(new.into()))
    }

    /// Has every definition of this kind that is gone become `replacement`.
    pub(crate) fn or<I: DefId>(mut self, replacement: I) -> Self {
        if let Some(Scope::Game(indices)) = self.0.get_mut(I::KIND) {
            indices.iter_mut().for_each(|it| *it = it.or(Some(replacement.index() as u16)));
        }
        self
    }

    pub(crate) fn pair<I: DefId, D>(&mut self, old: &Table<I, D>, new: &Table<I, D>) {
        self.0.insert(I::KIND, Scope::Game(indices(old.names(), new.names())));
    }

    fn pair_within<P: DefId, D, I: DefId, E>(
        &mut self,
        old: &Table<P, D>,
        new: &Table<P, D>,
        inner: impl Fn(&D) -> &Table<I, E>,
    ) {
        let tables = old.iter().zip(indices(old.names(), new.names())).map(|((_, def), index)| {
            let successor = index.map(|index| &new[P::from_index(index.into())]);
            successor.map_or(Vec::new(), |it| indices(inner(def).names(), inner(it).names()))
        });
        self.0.insert(I::KIND, Scope::Within { parent: P::KIND, tables: tables.collect() });
    }

    /// `latest` is the last old index met of each kind.
    pub(super) fn index(
        &self,
        kind: &str,
        old: usize,
        latest: &BTreeMap<&str, usize>,
    ) -> Option<u16> {
        let indices = match self.0.get(kind)? {
            Scope::Same => return old.try_into().ok(),
            Scope::Game(indices) => indices,
            Scope::Within { parent, tables } => tables.get(*latest.get(parent)?)?,
        };
        *indices.get(old)?
    }
}

fn indices<'a>(old: impl Iterator<Item = &'a str>, new: impl Iterator<Item = &'a str>) -> Indices {
    let by_name: BTreeMap<&str, u16> = new.zip(0..).collect();
    old.map(|name| by_name.get(name).copied()).collect()
}

#[cfg(test)]
mod tests {
    use gavel_protocol::TickRate;

    use super::*;
    use crate::Source;

    /// Or a reload would take all of that kind for gone.
    #[test]
    fn every_kind_of_definition_is_paired() {
        let source = Source::embedded("swarm").unwrap();
        let game = Game::load(&source, TickRate::DEFAULT).into_game().unwrap();
        let Renames(paired) = Renames::between_games(&game, &game);
        let missing: Vec<_> = DEF_KINDS.iter().filter(|&it| !paired.contains_key(it)).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }
}
