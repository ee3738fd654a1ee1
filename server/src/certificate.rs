//! The server's TLS identity: given, or self-signed and kept.

use std::{
    fs,
    io::{self, Write},
    path::Path,
    sync::Arc,
    time::{Duration, SystemTime},
};

use rustls::{
    RootCertStore,
    client::verify_server_cert_signed_by_trust_anchor,
    crypto::CryptoProvider,
    pki_types::{
        CertificateDer, PrivateKeyDer, UnixTime,
        pem::{self, PemObject},
    },
    server::ParsedCertificate,
    sign::CertifiedKey,
};

use crate::{CertificateSource, StartError};

/// One file holds the certificate and its key, so that one rename replaces both.
const KEPT_FILE: &str = "self-signed-v1.pem";
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// Browsers accept a pinned certificate only if it is valid for at most 14 days.
const VALIDITY: Duration = DAY.saturating_mul(13);
const RENEW_WITHIN: Duration = DAY.saturating_mul(3);
/// A client whose clock is a little behind must not find the certificate too new.
const BACKDATE: Duration = Duration::from_secs(60 * 60);

/// A certificate chain and the key that is known to belong to it.
pub(crate) struct Certificate(Arc<CertifiedKey>);

impl Certificate {
    pub fn obtain(source: &CertificateSource, now: SystemTime) -> Result<Self, StartError> {
        match source {
            CertificateSource::Given { chain, key } => Self::read(chain, key),
            CertificateSource::Kept(folder) => Self::kept(folder, now),
            CertificateSource::Ephemeral => Ok(Self::generate(now)?.0),
        }
    }

    /// The hash that clients pin: of the leaf, in DER.
    pub fn sha256(&self) -> [u8; 32] {
        let digest = ring::digest::digest(&ring::digest::SHA256, &self.0.cert[0]);
        digest.as_ref().try_into().expect("SHA-256 gives 32 bytes")
    }

    pub fn certified_key(&self) -> Arc<CertifiedKey> {
        self.0.clone()
    }

    fn read(chain_path: &Path, key_path: &Path) -> Result<Self, StartError> {
        let chain = read_pem("certificate", chain_path, |text| {
            let chain = CertificateDer::pem_slice_iter(text).collect::<Result<Vec<_>, _>>()?;
            if chain.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(chain) }
        })?;
        let key = read_pem("private key", key_path, PrivateKeyDer::from_pem_slice)?;
        Self::pair(chain, key).map_err(|cause| {
            let (chain, key) = (chain_path.into(), key_path.into());
            match cause {
                rustls::Error::InconsistentKeys(_) => StartError::KeyMismatch { chain, key },
                _ => StartError::UnusableCertificate { chain, key, cause: cause.to_string() },
            }
        })
    }

    fn pair(
        chain: Vec<CertificateDer<'static>>,
        key: PrivateKeyDer<'static>,
    ) -> Result<Self, rustls::Error> {
        Ok(Self(Arc::new(CertifiedKey::from_der(chain, key, &crypto_provider())?)))
    }

    fn kept(folder: &Path, now: SystemTime) -> Result<Self, StartError> {
        let path = folder.join(KEPT_FILE);
        if path.exists() {
            let kept = Self::read(&path, &path)
                .map_err(|cause| StartError::KeptCertificate { cause: cause.into() })?;
            if kept.is_valid_at(now) && kept.is_valid_at(now + RENEW_WITHIN) {
                return Ok(kept);
            }
        }
        let (fresh, text) = Self::generate(now)?;
        write_privately(folder, &path, &text)
            .map_err(|cause| StartError::DataFolder { path: folder.into(), cause })?;
        Ok(fresh)
    }

    /// A new certificate, and its PEM text with the key.
    fn generate(now: SystemTime) -> Result<(Self, String), StartError> {
        const TASK: &str = "generate a certificate";
        let sign = || {
            let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
            let mut params = rcgen::CertificateParams::new(["localhost".to_owned()])?;
            params.distinguished_name.push(rcgen::DnType::CommonName, "Gavel self-signed");
            params.not_before = rcgen::date_time_ymd(1970, 1, 1) + since_epoch(now) - BACKDATE;
            params.not_after = params.not_before + VALIDITY;
            params.self_signed(&key).map(|certificate| (certificate, key))
        };
        let (certificate, key) = sign().map_err(StartError::system(TASK))?;
        let text = certificate.pem() + &key.serialize_pem();
        let chain = vec![certificate.der().clone()];
        let paired = Self::pair(chain, PrivateKeyDer::Pkcs8(key.serialize_der().into()));
        Ok((paired.map_err(StartError::system(TASK))?, text))
    }

    /// Verifies a self-signed certificate against itself, which checks its dates.
    fn is_valid_at(&self, time: SystemTime) -> bool {
        let leaf = &self.0.cert[0];
        let verify = || {
            let mut roots = RootCertStore::empty();
            roots.add(leaf.clone())?;
            verify_server_cert_signed_by_trust_anchor(
                &ParsedCertificate::try_from(leaf)?,
                &roots,
                &[],
                UnixTime::since_unix_epoch(since_epoch(time)),
                crypto_provider().signature_verification_algorithms.all,
            )
        };
        verify().is_ok()
    }
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but is the one quinn uses")]
pub(crate) fn crypto_provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

fn read_pem<T>(
    what: &'static str,
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, pem::Error>,
) -> Result<T, StartError> {
    let unreadable = |cause| StartError::UnreadablePem { what, path: path.into(), cause };
    let bytes = fs::read(path).map_err(|error| unreadable(error.to_string()))?;
    parse(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)).map_err(|error| {
        unreadable(match error {
            pem::Error::NoItemsFound => format!("the file holds no unencrypted PEM {what}"),
            // The library's own message quotes the file, which may be a key.
            _ => "the PEM text is damaged".to_owned(),
        })
    })
}

/// The temporary file is its owner's alone from the start, and takes its name only when whole.
pub(crate) fn write_privately(folder: &Path, path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(n: u32) -> SystemTime {
        SystemTime::UNIX_EPOCH + DAY * (20_000 + n)
    }

    #[test]
    fn a_generated_certificate_lasts_thirteen_days() {
        let (certificate, _) = Certificate::generate(day(1)).unwrap();
        let valid = [0, 1, 13, 14].map(|n| certificate.is_valid_at(day(n)));
        assert_eq!(valid, [false, true, true, false]);
    }

    #[test]
    fn a_kept_certificate_is_replaced_only_outside_its_good_days() {
        for (restart, same) in [(1, true), (10, true), (11, false), (40, false), (0, false)] {
            let folder = tempfile::tempdir().unwrap();
            let hash = |n| Certificate::kept(folder.path(), day(n)).unwrap().sha256();
            let (first, second) = (hash(1), hash(restart));
            assert_eq!(first == second, same, "restarted on day {restart}");
            assert_eq!(hash(restart), second, "the replacement is kept too");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }

    #[cfg(unix)]
    #[test]
    fn only_the_owner_can_read_the_kept_key() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        Certificate::kept(folder.path(), day(1)).unwrap();
        let mode = fs::metadata(folder.path().join(KEPT_FILE)).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600);
    }

    #[test]
    fn a_damaged_kept_file_is_reported_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(KEPT_FILE);
        fs::write(&path, "oops").unwrap();
        let error = Certificate::kept(folder.path(), day(1)).err().unwrap().to_string();
        assert!(error.contains(KEPT_FILE) && error.contains("delete the file"), "{error}");
        assert_eq!(fs::read_to_string(path).unwrap(), "oops");
    }

    #[test]
    fn a_byte_order_mark_and_crlf_change_nothing() {
        let (certificate, text) = Certificate::generate(day(1)).unwrap();
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
        let read = Certificate::read(file.path(), file.path()).unwrap();
        assert_eq!(read.sha256(), certificate.sha256());
    }
}
