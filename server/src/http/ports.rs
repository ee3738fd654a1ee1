//! The TCP addresses, and which routes each one has.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::SystemTime,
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
    tls::tls_acceptor,
};
use crate::{
    ServerConfig, StartError,
    certificate::CurrentCertificate,
    metrics::{HttpMetrics, Registry},
};

/// What reverse proxies add to a request.
const PROXY_HEADERS: [&str; 6] =
    ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

pub(crate) struct Listeners {
    pub public_addr: SocketAddr,
    /// The public one, unless `/admin` and `/metrics` have their own.
    pub admin_addr: SocketAddr,
    public: TcpListener,
    admin: Option<TcpListener>,
    https: Option<(TlsAcceptor, Arc<CurrentCertificate>)>,
    metrics: HttpMetrics,
}

impl Listeners {
    /// On the current runtime.
    pub fn bind(config: &ServerConfig, registry: &Registry) -> Result<Self, StartError> {
        let bind =
            |what, address| bind(address).map_err(|it| StartError::listen(what, address, it));
        let (public_addr, public) = bind("HTTP", config.http)?;
        let is_public = !config.http.ip().to_canonical().is_loopback();
        let admin = config.admin.http.or(is_public.then_some((Ipv4Addr::LOCALHOST, 0).into()));
        let (admin_addr, admin) = admin.map(|it| bind("admin HTTP", it)).transpose()?.unzip();
        let https = config.https.as_ref().map(|files| {
            let certificate = CurrentCertificate::for_https(files, registry, SystemTime::now())?;
            Ok::<_, StartError>((tls_acceptor(certificate.clone())?, certificate))
        });
        let (admin_addr, metrics) = (admin_addr.unwrap_or(public_addr), registry.http_metrics());
        Ok(Self { public_addr, admin_addr, public, admin, https: https.transpose()?, metrics })
    }

    /// Never returns.
    pub async fn serve(self, site: PublicRoutes, private: Router) {
        let ((public, probes), (tls, certificate)) = (site.into_routers(), self.https.unzip());
        let (public, private) = match self.admin {
            Some(admin) => (public, Some((admin, private.merge(probes)))),
            None => (public.merge(private.route_layer(from_fn(unless_proxied))), None),
        };
        let serve_private = async {
            if let Some((admin, routes)) = private {
                serve(admin, routes, None, self.metrics.clone()).await;
            }
        };
        let keep_fresh = async {
            if let Some(certificate) = certificate {
                certificate.keep_fresh().await;
            }
        };
        tokio::join!(
            serve(self.public, public, tls, self.metrics.clone()),
            serve_private,
            keep_fresh
        );
    }
}

/// A proxy in front of the page makes a loopback address public.
async fn unless_proxied(request: Request, next: Next) -> Response {
    if PROXY_HEADERS.iter().any(|&name| request.headers().contains_key(name)) {
        let why = "through a proxy, this is served only on an address of its own (--admin-http)\n";
        return (StatusCode::NOT_FOUND, why).into_response();
    }
    next.run(request).await
}
