//! The ban list, and its file.

use std::{
    io,
    net::IpAddr,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use gavel_protocol::{Close, CloseReason};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::subscriber;
use crate::{
    StartError,
    clock::unix_seconds,
    data_folder::{DataFolder, read_if_there, write_privately},
};

const VERSION: u32 = 1;
const MAX_BANS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Target {
    /// The `sub` of a join token.
    Player(String),
    Address(IpAddr),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ban {
    pub id: u64,
    #[serde(flatten)]
    pub target: Target,
    #[serde(default)]
    pub reason: String,
    /// In seconds since 1970. With none it is for good.
    pub until: Option<u64>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct List {
    version: u32,
    last_id: u64,
    bans: Vec<Ban>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum BanError {
    #[error("there are {MAX_BANS} bans already")]
    Full,
    #[error("nothing changed, for the ban list cannot be saved: {0}")]
    Unsaved(#[from] io::Error),
}

pub(crate) struct Bans {
    list: watch::Sender<Arc<List>>,
    /// Held throughout a change. Readers never wait for the disk.
    file: Mutex<Option<PathBuf>>,
}

impl Ban {
    pub fn covers(&self, identity: Option<&str>, address: Option<IpAddr>) -> bool {
        match &self.target {
            Target::Player(player) => identity == Some(player),
            Target::Address(banned) => address.map(subscriber) == Some(subscriber(*banned)),
        }
    }

    pub fn close(&self) -> Close {
        Close::new(CloseReason::Banned, &self.reason)
    }

    fn is_active_at(&self, now: u64) -> bool {
        self.until.is_none_or(|until| now < until)
    }
}

impl Bans {
    /// With no folder, bans last until the server stops.
    pub fn open(folder: Option<&DataFolder>) -> Result<Self, StartError> {
        let file = folder.map(|it| it.path.join("bans.json"));
        let read = |path: &PathBuf| {
            let list = read_if_there(path).and_then(|text| text.as_deref().map(parse).transpose());
            list.map_err(|cause| StartError::KeptFile { path: path.clone(), cause })
        };
        let list = file.as_ref().map(read).transpose()?.flatten().unwrap_or_default();
        Ok(Self { list: watch::Sender::new(Arc::new(list)), file: Mutex::new(file) })
    }

    pub fn all(&self) -> Vec<Ban> {
        let now = unix_seconds();
        self.list.borrow().bans.iter().filter(|it| it.is_active_at(now)).cloned().collect()
    }

    /// Whether that ban has been neither lifted nor replaced. It may have expired.
    pub fn contains(&self, id: u64) -> bool {
        self.list.borrow().bans.iter().any(|it| it.id == id)
    }

    pub fn check(&self, identity: Option<&str>, address: IpAddr) -> Result<(), Close> {
        let (list, now) = (self.list.borrow(), unix_seconds());
        let ban =
            list.bans.iter().find(|it| it.is_active_at(now) && it.covers(identity, Some(address)));
        ban.map_or(Ok(()), |ban| Err(ban.close()))
    }

    /// Replaces any other ban of the target. It waits for the disk.
    pub fn add(
        &self,
        target: Target,
        reason: String,
        seconds: Option<u64>,
    ) -> Result<Ban, BanError> {
        self.change(|list| {
            list.bans.retain(|it| it.target != target);
            if list.bans.len() >= MAX_BANS {
                return Err(BanError::Full);
            }
            list.last_id =
                list.bans.iter().map(|it| it.id).fold(list.last_id, u64::max).saturating_add(1);
            let until = seconds.map(|it| unix_seconds().saturating_add(it));
            let ban = Ban { id: list.last_id, target, reason, until };
            list.bans.push(ban.clone());
            Ok(ban)
        })
    }

    /// Whether there was such a ban. It waits for the disk.
    pub fn lift(&self, id: u64) -> Result<bool, BanError> {
        self.change(|list| Ok(list.bans.extract_if(.., |it| it.id == id).count() > 0))
    }

    /// Writes the file again, if it would hold anything. It waits for the disk.
    pub fn save(&self) -> Result<(), BanError> {
        let is_unused = self.list.borrow().last_id == 0 && self.all().is_empty();
        if is_unused { Ok(()) } else { self.change(|_| Ok(())) }
    }

    fn change<T>(
        &self,
        edit: impl FnOnce(&mut List) -> Result<T, BanError>,
    ) -> Result<T, BanError> {
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut list =
            List { version: VERSION, last_id: self.list.borrow().last_id, bans: self.all() };
        let outcome = edit(&mut list)?;
        if let Some(path) = &*file {
            let text = serde_json::to_string_pretty(&list).map_err(io::Error::from)?;
            write_privately(path, text + "\n")?;
        }
        self.list.send_replace(Arc::new(list));
        Ok(outcome)
    }
}

fn parse(text: &str) -> io::Result<List> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    match serde_json::from_str::<Versioned>(text)?.version {
        VERSION => Ok(serde_json::from_str(text)?),
        other => Err(io::Error::other(format!(
            "it is of version {other}, and this Gavel reads {VERSION}"
        ))),
    }
}
