//! Who trusts which certificate.

use std::{fs, path::Path, sync::Arc};

use gavel_client_sim::{
    ClientConfig, ClientCore, ClientStatus,
    quic::{ConnectError, Dialer, Target, Trust},
};
use gavel_protocol::CloseReason;
use quinn::{
    crypto::rustls::QuicServerConfig,
    rustls::{self, pki_types::PrivateKeyDer, sign},
};

use crate::support::{Process, Server, assert_has, block_on, enter, eventually, play_until};

type Identity = rcgen::CertifiedKey<rcgen::KeyPair>;

/// Writes `NAME.crt` and `NAME.key`, valid for `host`.
pub fn write_identity(folder: &Path, name: &str, host: &str) -> Identity {
    let identity = rcgen::generate_simple_self_signed([host.to_owned()]).unwrap();
    fs::write(folder.join(format!("{name}.crt")), identity.cert.pem()).unwrap();
    fs::write(folder.join(format!("{name}.key")), identity.signing_key.serialize_pem()).unwrap();
    identity
}

pub fn trusting(identity: &Identity) -> rustls::ClientConfig {
    let mut roots = rustls::RootCertStore::empty();
    roots.add(identity.cert.der().clone()).unwrap();
    #[allow(deprecated, reason = "the only provider built in is ring")]
    rustls::ClientConfig::builder().with_root_certificates(roots).with_no_client_auth()
}

fn newcomer() -> ClientCore {
    ClientCore::new(ClientConfig::new("a"))
}

fn sha256(identity: &Identity) -> [u8; 32] {
    ring::digest::digest(&ring::digest::SHA256, identity.cert.der()).as_ref().try_into().unwrap()
}

fn one_bot(server: &Server, trust: &str, roots: &Path) -> crate::support::Ended {
    let mut command = server.bots_command(&format!("--count 1 --duration 1 {trust}"));
    Process::start(command.env("SSL_CERT_FILE", roots)).wait()
}

#[test]
fn a_generated_certificate_needs_its_own_hash() {
    let folder = tempfile::tempdir().unwrap();
    let other = write_identity(folder.path(), "other", "127.0.0.1");
    let roots = folder.path().join("other.crt");
    let server = Server::start("--game swarm");

    let wrong = format!("--cert-hash {}", hex::encode(sha256(&other)));
    one_bot(&server, &wrong, &roots).lost("failed", 1, "does not have the pinned hash");
    one_bot(&server, "--system-roots", &roots).lost("failed", 1, "is not trusted");
    one_bot(&server, &format!("--cert-hash {}", server.hash), &roots).played(1);
}

#[test]
fn a_given_certificate_is_verified_by_root_and_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let roots = folder.path().join("given.crt");
    for host in ["127.0.0.1", "game.example"] {
        let given = write_identity(folder.path(), "given", host);
        let server = Server::start_in(
            folder.path(),
            "--game swarm --cert given.crt --key given.key --admin-token t",
        );
        assert_eq!(server.hash, hex::encode(sha256(&given)));
        let bot = one_bot(&server, "--system-roots", &roots);
        match host {
            "127.0.0.1" => drop(bot.played(1)),
            _ => bot.lost("failed", 1, "not valid for name"),
        }
    }
    for generated in ["self-signed-v1.pem", "admin-token"] {
        assert!(!folder.path().join("gavel-data").join(generated).exists());
    }
}

#[test]
fn the_generated_certificate_is_kept_across_restarts() {
    let folder = tempfile::tempdir().unwrap();
    let hash = |flags| Server::start_in(folder.path(), &format!("--game swarm {flags}")).hash;
    let first = hash("");
    assert_eq!(hash("--data-dir gavel-data"), first);
    assert_ne!(hash("--data-dir deep/elsewhere"), first);
}

#[test]
fn a_renewal_drops_nobody_and_a_stale_hash_fails_until_it_is_fetched_again() {
    let mut server = Server::start("--game swarm --renew-cert-after 2");
    let fetch = |server: &Server| server.info()["cert_sha256"].as_str().unwrap().to_owned();
    block_on(async {
        // A renewal may fall between fetching and connecting, as it may for any client.
        let join = async |server: &mut Server| loop {
            server.hash = fetch(server);
            if let Ok(client) = server.dialer(server.quic).connect(newcomer()).await {
                break client;
            }
        };
        let mut first = join(&mut server).await;
        while fetch(&server) == server.hash || *first.core().status() != ClientStatus::Playing {
            first.exchange().await.unwrap();
        }
        let stale = server.dialer(server.quic).connect(newcomer()).await.err().unwrap();
        assert_has(&stale.to_string(), "does not have the pinned hash");
        let mut second = join(&mut server).await;
        while server.info()["players"] != 2 {
            first.exchange().await.unwrap();
            second.exchange().await.unwrap();
        }
    });
}

#[test]
fn a_pinned_client_resumes_after_a_renewal_but_not_with_another_key() {
    let (folder, flags) = (tempfile::tempdir().unwrap(), "--game swarm --drain-timeout 0");
    let server = Server::start_in(folder.path(), flags);
    block_on(async {
        let (dialer, pinned) = (server.own_dialer(), server.hash.clone());
        let resuming = |it: &mut ClientConfig| it.resume_for = crate::support::PATIENCE;
        let mut client = enter(&dialer, resuming).await.unwrap();
        let server =
            server.restart("TERM", folder.path(), &format!("{flags} --renew-cert-after 1"));
        eventually(|| (server.info()["cert_sha256"] != pinned).then_some(())).unwrap();
        play_until(&mut client, |it| it.stats().resumes == 1).await;

        write_identity(folder.path(), "other", "localhost");
        let other = format!("{flags} --cert other.crt --key other.key");
        let _server = server.restart("TERM", folder.path(), &other);
        let closed = ClientStatus::Closed(CloseReason::WrongCertificate.into());
        play_until(&mut client, |it| *it.status() == closed).await;
    });
}

#[test]
fn showing_the_pinned_certificate_without_its_key_is_not_enough() {
    let folder = tempfile::tempdir().unwrap();
    let [real, other] =
        ["real", "other"].map(|name| write_identity(folder.path(), name, "localhost"));
    let connect = async |signer: &Identity| {
        let endpoint = mock_server(&real, signer);
        let address = endpoint.local_addr().unwrap();
        tokio::spawn(async move { endpoint.accept().await.unwrap().await });
        let dialer = Dialer::new(Target::new(address, "localhost", Trust::Pinned(sha256(&real))));
        dialer.unwrap().connect(newcomer()).await.map(drop)
    };
    block_on(connect(&real)).unwrap();
    let error: ConnectError = block_on(connect(&other)).unwrap_err();
    assert!(error.to_string().contains("BadSignature"), "{error}");
}

fn mock_server(shown: &Identity, signer: &Identity) -> quinn::Endpoint {
    let key = PrivateKeyDer::Pkcs8(signer.signing_key.serialize_der().into());
    let key = rustls::crypto::ring::sign::any_supported_type(&key).unwrap();
    let pair = sign::CertifiedKey::new(vec![shown.cert.der().clone()], key);
    #[allow(deprecated, reason = "the only provider built in is ring")]
    let mut tls = rustls::ServerConfig::builder()
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(sign::SingleCertAndKey::from(pair)));
    tls.alpn_protocols = vec![gavel_protocol::ALPN.to_vec()];
    let config =
        quinn::ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls).unwrap()));
    quinn::Endpoint::server(config, "127.0.0.1:0".parse().unwrap()).unwrap()
}
