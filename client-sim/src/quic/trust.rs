//! Which server certificates a client accepts. No choice skips verification.

use std::sync::Arc;

use gavel_protocol::ALPN;
use rustls::{
    CertificateError, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::{self, WebPkiSupportedAlgorithms},
    pki_types::{CertificateDer, ServerName, UnixTime},
};

use super::ConnectError;

/// How a server proves who it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// It holds the key of the certificate whose DER has this SHA-256 hash. The certificate's
    /// names, issuer and dates do not matter.
    Pinned([u8; 32]),
    /// Its certificate is valid for its name and leads to one of the system's roots, or to one in
    /// `SSL_CERT_FILE` or `SSL_CERT_DIR` if either is set.
    SystemRoots,
}

impl Trust {
    pub(super) fn tls_config(self) -> Result<rustls::ClientConfig, ConnectError> {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but is the one quinn uses"
        )]
        let provider = crypto::ring::default_provider();
        let algorithms = provider.signature_verification_algorithms;
        let builder = rustls::ClientConfig::builder_with_provider(provider.into())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .map_err(ConnectError::setup)?;
        let builder = match self {
            Self::Pinned(sha256) => {
                let pin = Arc::new(Pin { sha256, algorithms });
                builder.dangerous().with_custom_certificate_verifier(pin)
            }
            Self::SystemRoots => builder.with_root_certificates(system_roots()?),
        };
        let mut config = builder.with_no_client_auth();
        config.alpn_protocols = vec![ALPN.to_vec()];
        Ok(config)
    }
}

fn system_roots() -> Result<RootCertStore, ConnectError> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    if roots.is_empty() { Err(ConnectError::NoRoots) } else { Ok(roots) }
}

#[derive(Debug)]
struct Pin {
    sha256: [u8; 32],
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Pin {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer,
        _intermediates: &[CertificateDer],
        _name: &ServerName,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if ring::digest::digest(&ring::digest::SHA256, leaf).as_ref() == self.sha256 {
            Ok(ServerCertVerified::assertion())
        } else {
            Err(CertificateError::ApplicationVerificationFailure.into())
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, leaf, signature, &self.algorithms)
    }

    /// The certificate is public: only this signature shows that the server holds its key.
    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, leaf, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
