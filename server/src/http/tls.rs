//! HTTPS, with a given certificate.

use std::sync::Arc;

use tokio_rustls::TlsAcceptor;

use crate::{
    StartError,
    certificate::{CurrentCertificate, crypto_provider},
};

pub(super) fn tls_acceptor(
    certificate: Arc<CurrentCertificate>,
) -> Result<TlsAcceptor, StartError> {
    let tls = rustls::ServerConfig::builder_with_provider(crypto_provider().into())
        .with_safe_default_protocol_versions()
        .map_err(StartError::system("set up HTTPS"))?
        .with_no_client_auth()
        .with_cert_resolver(certificate);
    Ok(Arc::new(tls).into())
}
