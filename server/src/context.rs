//! What all the parts of one server share.

use std::sync::Arc;

use gavel_protocol::CloseReason;
use gavel_quic::Port;
use tokio::runtime::Handle;

use crate::{
    RoomSpec, ServerConfig,
    access::Bans,
    certificate::CurrentCertificate,
    journal::Journals,
    metrics::Metrics,
    net::{Admission, WebSockets},
    results::Results,
};

pub(crate) struct ServerContext {
    pub config: ServerConfig,
    /// The rooms' threads.
    pub threads: Vec<Handle>,
    pub port: Arc<Port>,
    /// The QUIC port's.
    pub certificate: Arc<CurrentCertificate>,
    /// The bound port of the public HTTP address.
    pub http_port: u16,
    pub websockets: WebSockets,
    pub admission: Arc<Admission>,
    pub bans: Arc<Bans>,
    pub journals: Option<Journals>,
    pub results: Option<Results>,
    pub metrics: Arc<Metrics>,
}

impl ServerContext {
    pub fn is_first_room(&self, spec: &RoomSpec) -> bool {
        spec.name == self.config.first_room.name
    }

    /// What clients are told when the server stops.
    pub fn shutdown_reason(&self) -> CloseReason {
        let can_resume = self.config.restores() && !self.config.room.resume_grace.is_zero();
        if can_resume { CloseReason::Suspended } else { CloseReason::Shutdown }
    }
}
