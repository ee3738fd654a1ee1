//! HTTPS, with a given certificate.

use std::{sync::Arc, time::SystemTime};

use rustls::sign::SingleCertAndKey;
use tokio_rustls::TlsAcceptor;

use crate::{
    Https, StartError,
    certificate::{Certificate, crypto_provider},
};

pub(crate) fn tls_acceptor(https: &Https) -> Result<TlsAcceptor, StartError> {
    let certificate = Certificate::read(&https.chain, &https.key)?;
    if !certificate.is_valid_at(SystemTime::now()) {
        tracing::warn!(path = ?https.chain, "the HTTPS certificate has expired, or is not valid yet");
    }
    let tls = rustls::ServerConfig::builder_with_provider(crypto_provider().into())
        .with_safe_default_protocol_versions()
        .map_err(StartError::system("set up HTTPS"))?
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(SingleCertAndKey::from(certificate.certified_key())));
    Ok(Arc::new(tls).into())
}
