//! The REST routes of Agones's sidecar. Every call blocks.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, BufRead, BufReader, Read},
    net::{Ipv4Addr, SocketAddr},
    time::Duration,
};

use serde::Deserialize;
use serde_json::json;
use ureq::{Agent, Error};

const TIMEOUT: Duration = Duration::from_secs(2);
/// Kubernetes keeps no object larger than this.
const MAX_LINE_BYTES: u64 = 2 << 20;
const PLAYERS: &str = "v1beta1/lists/players";

#[derive(Clone)]
pub(super) struct Sidecar {
    address: SocketAddr,
    agent: Agent,
}

/// What Gavel reads of its own `GameServer`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct GameServer {
    pub object_meta: Metadata,
    pub status: Status,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Metadata {
    pub annotations: BTreeMap<String, String>,
    pub labels: BTreeMap<String, String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Status {
    pub state: String,
}

impl Sidecar {
    pub fn new(port: u16) -> Self {
        let config = Agent::config_builder().proxy(None).max_redirects(0);
        let agent = config.timeout_global(Some(TIMEOUT)).build().new_agent();
        Self { address: (Ipv4Addr::LOCALHOST, port).into(), agent }
    }

    /// `what` is `ready`, `health` or `shutdown`.
    pub fn signal(&self, what: &str) -> Result<(), Error> {
        self.post(what, "{}")
    }

    /// Agones puts `agones.dev/sdk-` before the key.
    pub fn annotate(&self, key: &str, value: &str) -> Result<(), Error> {
        let request = self.agent.put(self.url("metadata/annotation"));
        let body = json!({ "key": key, "value": value }).to_string();
        request.content_type("application/json").send(body).map(drop)
    }

    pub fn game_server(&self) -> Result<GameServer, Error> {
        self.get("gameserver")
    }

    pub fn players(&self) -> Result<BTreeSet<String>, Error> {
        #[derive(Deserialize)]
        struct List {
            #[serde(default)]
            values: BTreeSet<String>,
        }
        self.get(PLAYERS).map(|List { values }| values)
    }

    pub fn set_listed(&self, player: &str, is_listed: bool) -> Result<(), Error> {
        let verb = if is_listed { "addValue" } else { "removeValue" };
        self.post(&format!("{PLAYERS}:{verb}"), &json!({ "value": player }).to_string())
    }

    /// Tells of each change until `on_change` gives false, or the stream ends.
    pub fn watch(&self, mut on_change: impl FnMut(GameServer) -> bool) -> Result<(), Error> {
        #[derive(Deserialize)]
        struct Line {
            result: GameServer,
        }
        let request = self.agent.get(self.url("watch/gameserver")).config().timeout_global(None);
        let answer = request.timeout_connect(Some(TIMEOUT)).build().call()?;
        let mut lines = BufReader::new(answer.into_body().into_reader());
        loop {
            let mut line = String::new();
            if lines.by_ref().take(MAX_LINE_BYTES).read_line(&mut line)? == 0 {
                return Ok(());
            }
            let Line { result } = serde_json::from_str(&line).map_err(io::Error::from)?;
            if !on_change(result) {
                return Ok(());
            }
        }
    }

    fn get<T: for<'a> Deserialize<'a>>(&self, route: &str) -> Result<T, Error> {
        let body = self.agent.get(self.url(route)).call()?.body_mut().read_to_vec()?;
        Ok(serde_json::from_slice(&body).map_err(io::Error::from)?)
    }

    fn post(&self, route: &str, body: &str) -> Result<(), Error> {
        self.agent.post(self.url(route)).content_type("application/json").send(body).map(drop)
    }

    fn url(&self, route: &str) -> String {
        format!("http://{}/{route}", self.address)
    }
}
