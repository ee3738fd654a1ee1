//! The TCP addresses, and which routes each one has.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::{Duration, SystemTime},
};

use axum::{
    Router,
    extract::Request,
    http::StatusCode,
    middleware::{Next, from_fn},
    response::{IntoResponse, Response},
};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;

use super::{
    PublicRoutes,
    listener::{bind, serve},
};
use crate::{
    Https, ServerConfig, StartError,
    access::is_proxied,
    certificate::{CurrentCertificate, crypto_provider},
    metrics::Metrics,
};

pub(crate) struct Listeners {
    pub public_addr: SocketAddr,
    /// The public one, unless `/admin` and `/metrics` have their own.
    pub admin_addr: SocketAddr,
    public: TcpListener,
    admin: Option<TcpListener>,
    https: Option<(TlsAcceptor, Arc<CurrentCertificate>)>,
}

impl Listeners {
    /// On the current runtime.
    pub fn bind(config: &ServerConfig, metrics: &Metrics) -> Result<Self, StartError> {
        let bind =
            |what, address| bind(address).map_err(|it| StartError::listen(what, address, it));
        let (public_addr, public) = bind("HTTP", config.http)?;
        let is_public = !config.http.ip().to_canonical().is_loopback();
        let admin = config.admin.http.or(is_public.then_some((Ipv4Addr::LOCALHOST, 0).into()));
        let (admin_addr, admin) = admin.map(|it| bind("admin HTTP", it)).transpose()?.unzip();
        let https = config.https.as_ref().map(|it| set_up_https(it, metrics)).transpose()?;
        Ok(Self {
            public_addr,
            admin_addr: admin_addr.unwrap_or(public_addr),
            public,
            admin,
            https,
        })
    }

    /// Never returns.
    pub async fn serve(self, site: PublicRoutes, private: Router) {
        let metrics = site.rooms.context.metrics.clone();
        let ((public, probes), (tls, certificate)) = (site.into_routers(), self.https.unzip());
        let (public, private) = match self.admin {
            Some(admin) => (public, Some((admin, private.merge(probes)))),
            None => (public.merge(private.route_layer(from_fn(unless_proxied))), None),
        };
        let serve_private = async {
            if let Some((admin, routes)) = private {
                serve(admin, routes, None, metrics.clone()).await;
            }
        };
        let keep_fresh = async {
            if let Some(certificate) = certificate {
                certificate.keep_fresh().await;
            }
        };
        tokio::join!(serve(self.public, public, tls, metrics.clone()), serve_private, keep_fresh);
    }
}

fn set_up_https(
    Https(files): &Https,
    metrics: &Metrics,
) -> Result<(TlsAcceptor, Arc<CurrentCertificate>), StartError> {
    let (port, now) = (CurrentCertificate::HTTPS, SystemTime::now());
    let certificate = CurrentCertificate::new(port, files.clone(), Duration::MAX, metrics, now)?;
    let tls = rustls::ServerConfig::builder_with_provider(crypto_provider().into())
        .with_safe_default_protocol_versions()
        .map_err(StartError::system("set up HTTPS"))?
        .with_no_client_auth()
        .with_cert_resolver(certificate.clone());
    Ok((Arc::new(tls).into(), certificate))
}

/// A proxy in front of the page makes a loopback address public.
async fn unless_proxied(request: Request, next: Next) -> Response {
    if is_proxied(request.headers()) {
        let why = "through a proxy, this is served only on an address of its own (--admin-http)\n";
        return (StatusCode::NOT_FOUND, why).into_response();
    }
    next.run(request).await
}
