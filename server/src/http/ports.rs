//! The TCP addresses, and which routes each one has.

use std::{io, net::SocketAddr};

use axum::Router;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;

use super::{Site, listener::serve, tls::tls_acceptor};
use crate::{ServerConfig, StartError};

pub(crate) struct Listeners {
    pub public_addr: SocketAddr,
    /// The public one, unless `/admin` and `/metrics` have their own.
    pub admin_addr: SocketAddr,
    public: TcpListener,
    admin: Option<TcpListener>,
    tls: Option<TlsAcceptor>,
}

impl Listeners {
    /// On the current runtime.
    pub fn bind(config: &ServerConfig) -> Result<Self, StartError> {
        let bind =
            |what, address| bind(address).map_err(|it| StartError::listen(what, address, it));
        let (public_addr, public) = bind("HTTP", config.http)?;
        let (admin_addr, admin) =
            config.admin.http.map(|it| bind("admin HTTP", it)).transpose()?.unzip();
        let tls = config.https.as_ref().map(tls_acceptor).transpose()?;
        Ok(Self { public_addr, admin_addr: admin_addr.unwrap_or(public_addr), public, admin, tls })
    }

    /// Never returns.
    pub async fn serve(self, site: Site, private: Router) {
        let (public, probes) = site.into_routers();
        match self.admin {
            Some(admin) => {
                let private = private.merge(probes);
                _ = tokio::join!(serve(self.public, public, self.tls), serve(admin, private, None))
            }
            None => serve(self.public, public.merge(private), self.tls).await,
        }
    }
}

pub(super) fn bind(address: SocketAddr) -> io::Result<(SocketAddr, TcpListener)> {
    let listener = std::net::TcpListener::bind(address)?;
    listener.set_nonblocking(true)?;
    Ok((listener.local_addr()?, TcpListener::from_std(listener)?))
}
