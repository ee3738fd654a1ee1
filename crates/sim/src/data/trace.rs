//! How a value tells a recorder what is asked of it. Without a recorder, all this does nothing.

use gavel_protocol::DefId;

use super::shapes::{Read, Recorder, Spot, Step};
use crate::defs::Table;

#[derive(Clone, Copy, Default)]
pub(super) struct Trace<'a> {
    at: Option<(&'a Recorder, Spot)>,
    /// The table that this is an entry of.
    table: Option<Spot>,
}

impl<'a> Trace<'a> {
    pub fn top_of(label: &str, recorder: Option<&'a Recorder>) -> Self {
        Self { at: recorder.and_then(|it| Some((it, it.lock().top_of(label)?))), table: None }
    }

    pub fn read(self, read: Read) {
        if let Some((recorder, spot)) = self.at {
            recorder.lock().read(spot, read);
        }
    }

    pub fn choice<'o>(self, options: impl Iterator<Item = &'o str>) {
        if let Some((recorder, spot)) = self.at {
            let options = options.map(str::to_owned).collect();
            recorder.lock().read(spot, Read::Choice).options.insert(options);
        }
    }

    pub fn names<I: DefId, D>(self, is_key: bool, table: &Table<I, D>) {
        if let Some((recorder, spot)) = self.at {
            recorder.lock().name(spot, is_key, table.noun(), table.names());
        }
    }

    /// This entry's key should have been one of `keys`.
    pub fn wrong_key(self, keys: &[&str]) {
        if let Some(((recorder, _), table)) = self.at.zip(self.table) {
            recorder.lock().offer_keys(table, keys);
        }
    }

    pub fn equate(self, key: &str, model: &str) {
        if let Some((recorder, spot)) = self.at {
            recorder.lock().equate(spot, key, model);
        }
    }

    pub fn key(self, key: &str) -> Self {
        self.step(|| Step::Key(key.to_owned()))
    }

    pub fn item(self) -> Self {
        self.step(|| Step::Item)
    }

    /// Notes that the table has entries, even if it has none now.
    pub fn entries(self) {
        self.read(Read::Entries);
        self.step(|| Step::Entry);
    }

    pub fn entry(self, key: &str) -> Self {
        let at = self.at.map(|(recorder, spot)| (recorder, recorder.lock().entry(spot, key)));
        Self { at, table: self.at.map(|(_, spot)| spot) }
    }

    fn step(self, step: impl FnOnce() -> Step) -> Self {
        let at = self.at.map(|(recorder, spot)| (recorder, recorder.lock().step(spot, step())));
        Self { at, table: None }
    }
}
