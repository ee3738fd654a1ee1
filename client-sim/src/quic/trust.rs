//! Which server certificates a client accepts. No choice skips verification.

use std::sync::{Arc, OnceLock};

use gavel_protocol::ALPN;
use rustls::{
    CertificateError, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::{self, WebPkiSupportedAlgorithms},
    pki_types::{CertificateDer, ServerName, SubjectPublicKeyInfoDer, UnixTime},
    server::ParsedCertificate,
};

use super::ConnectError;

/// How a server proves who it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// It holds the key of the certificate whose DER has this SHA-256 hash. The certificate's
    /// names, issuer and dates do not matter. Once a dialer has seen that certificate, it also
    /// accepts a renewed one with the same key.
    Pinned([u8; 32]),
    /// Its certificate is valid for its name and leads to one of the system's roots, or to one in
    /// `SSL_CERT_FILE` or `SSL_CERT_DIR` if either is set.
    SystemRoots,
}

impl Trust {
    pub(super) fn tls_config(
        self,
        roots: &SystemRoots,
    ) -> Result<rustls::ClientConfig, ConnectError> {
        let provider = provider();
        let algorithms = provider.signature_verification_algorithms;
        let builder = rustls::ClientConfig::builder_with_provider(provider.into())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .map_err(ConnectError::setup)?;
        let builder = match self {
            Self::Pinned(sha256) => {
                let pin = Arc::new(Pin { sha256, key: OnceLock::new(), algorithms });
                builder.dangerous().with_custom_certificate_verifier(pin)
            }
            Self::SystemRoots => builder.with_root_certificates(roots.get()?),
        };
        let mut config = builder.with_no_client_auth();
        config.alpn_protocols = vec![ALPN.to_vec()];
        Ok(config)
    }
}

pub(super) fn https_config(roots: &SystemRoots) -> Result<rustls::ClientConfig, ConnectError> {
    let builder = rustls::ClientConfig::builder_with_provider(provider().into());
    let builder = builder.with_safe_default_protocol_versions().map_err(ConnectError::setup)?;
    Ok(builder.with_root_certificates(roots.get()?).with_no_client_auth())
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but is the one quinn uses")]
fn provider() -> crypto::CryptoProvider {
    crypto::ring::default_provider()
}

/// Read from the disk when first needed.
#[derive(Default)]
pub(super) struct SystemRoots(OnceLock<Arc<RootCertStore>>);

impl SystemRoots {
    fn get(&self) -> Result<Arc<RootCertStore>, ConnectError> {
        let roots = self.0.get_or_init(|| {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
            Arc::new(roots)
        });
        if roots.is_empty() { Err(ConnectError::NoRoots) } else { Ok(roots.clone()) }
    }
}

#[derive(Debug)]
struct Pin {
    sha256: [u8; 32],
    /// That of the pinned certificate, once it has been seen.
    key: OnceLock<SubjectPublicKeyInfoDer<'static>>,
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
        let key = ParsedCertificate::try_from(leaf)?.subject_public_key_info();
        if ring::digest::digest(&ring::digest::SHA256, leaf).as_ref() == self.sha256 {
            self.key.get_or_init(|| key.clone());
        }
        if self.key.get() == Some(&key) {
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
