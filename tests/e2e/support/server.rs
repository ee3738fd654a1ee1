//! A running `gavel serve`.

use std::{
    io::{self, Write},
    net::{SocketAddr, TcpStream},
    path::Path,
    process::Command,
};

use gavel_client_sim::quic::{Dialer, Target, Transport, Trust};
use serde_json::Value;
use tempfile::TempDir;

use super::{Answer, PATIENCE, Process, command, eventually, exchange};

pub const ANY_PORTS: &str = "--listen 127.0.0.1:0 --http 127.0.0.1:0";
/// For `--admin-token`.
pub const TOKEN: &str = "open-sesame";

pub struct Server {
    pub process: Process,
    pub quic: SocketAddr,
    pub http: SocketAddr,
    pub hash: String,
    /// That of its bots, and of [`Server::own_dialer`].
    pub transport: Transport,
    /// An empty folder, for whatever a test runs beside the server.
    scratch: TempDir,
}

impl Server {
    pub fn start(flags: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let server = Self::start_in(folder.path(), flags);
        Self { scratch: folder, ..server }
    }

    pub fn start_in(folder: &Path, flags: &str) -> Self {
        Self::from_command(&mut Self::command(folder, flags))
    }

    pub fn over(self, transport: Transport) -> Self {
        Self { transport, ..self }
    }

    pub fn command(folder: &Path, flags: &str) -> Command {
        command(folder, &format!("serve {ANY_PORTS} --log-format json {flags}"))
    }

    /// Stops it with a signal, and starts another on the same ports.
    pub fn restart(self, signal: &str, folder: &Path, flags: &str) -> Self {
        self.process.stop_with(signal);
        let serve = format!("serve --listen {} --http {} --log-format json", self.quic, self.http);
        let server = Self::from_command(&mut command(folder, &format!("{serve} {flags}")));
        Self { scratch: self.scratch, transport: self.transport, ..server }
    }

    /// `request` is a method, and a path under `/admin/`. The server must have [`TOKEN`].
    pub fn admin(&self, request: &str, body: &str) -> Answer {
        let request = request.replacen(' ', " /admin/", 1);
        let ask = || exchange(self.http, &request, &format!("Bearer {TOKEN}"), body);
        let is_late = |it: &Answer| it.status == 503 && request.starts_with("GET");
        eventually(|| Some(ask()).filter(|it| !is_late(it))).expect("the room never answered")
    }

    /// Returns once the server ticks.
    pub fn from_command(command: &mut Command) -> Self {
        let mut process = Process::start(command);
        let line = process.await_line(|line| line.contains(r#""message":"listening""#));
        let fields: Value = serde_json::from_str(&line).unwrap();
        let field = |name: &str| fields[name].as_str().unwrap();
        let server = Self {
            process,
            quic: field("quic").parse().unwrap(),
            http: field("http").parse().unwrap(),
            hash: field("cert_sha256").to_owned(),
            transport: Transport::Quic,
            scratch: TempDir::new().unwrap(),
        };
        server.await_status("/healthz", 200);
        server
    }

    /// The status and the body.
    pub fn get(&self, route: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(self.http).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(format!("GET {route} HTTP/1.0\r\n\r\n").as_bytes()).unwrap();
        let answer = io::read_to_string(stream).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.to_owned())
    }

    pub fn info(&self) -> Value {
        serde_json::from_str(&self.get("/info").1).unwrap()
    }

    #[track_caller]
    pub fn metric(&self, series: &str) -> f64 {
        let text = self.get("/metrics").1;
        let value = text.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
        value.unwrap_or_else(|| panic!("no {series} in:\n{text}")).parse().unwrap()
    }

    #[track_caller]
    pub fn await_metric(&self, series: &str, wanted: impl Fn(f64) -> bool) {
        let reached = eventually(|| wanted(self.metric(series)).then_some(()));
        assert!(reached.is_some(), "{series} stays at {}", self.metric(series));
    }

    #[track_caller]
    pub fn await_status(&self, route: &str, status: u16) {
        let reached = eventually(|| (self.get(route).0 == status).then_some(()));
        assert!(reached.is_some(), "{route} keeps answering {:?}", self.get(route));
    }

    /// `gavel bots` for this server. `flags` must say how to trust it.
    pub fn bots_command(&self, flags: &str) -> Command {
        command(self.scratch.path(), &format!("bots --json --connect {} {flags}", self.quic))
    }

    /// Bots that ask this server's `/info` for its hash.
    pub fn bots(&self, flags: &str) -> Process {
        let Self { http, transport, .. } = self;
        Process::start(&mut match transport {
            Transport::Quic => self.bots_command(&format!("--http {http} {flags}")),
            _ => command(
                self.scratch.path(),
                &format!("bots --json --url {http} --transport {transport} {flags}"),
            ),
        })
    }

    /// Bots that are all in the room, and stay for longer than any test waits.
    pub fn staying_bots(&self, count: u64) -> Process {
        self.staying_bots_with(count, "")
    }

    pub fn staying_bots_with(&self, count: u64, flags: &str) -> Process {
        let mut bots = self.bots(&format!("--count {count} --duration 200 {flags}"));
        bots.await_line(|line| line.contains(&format!(" {count}/{count} playing")));
        bots
    }

    /// For a client of the test's own making.
    pub fn own_dialer(&self) -> Dialer {
        match self.transport {
            Transport::Quic => self.dialer(self.quic),
            other => Dialer::for_url(&self.http.to_string(), other).unwrap(),
        }
    }

    /// For a client of the test's own making, which reaches this server at `address`.
    pub fn dialer(&self, address: SocketAddr) -> Dialer {
        let hash = hex::decode(&self.hash).unwrap().try_into().unwrap();
        Dialer::new(Target::new(address, "localhost", Trust::Pinned(hash))).unwrap()
    }
}
