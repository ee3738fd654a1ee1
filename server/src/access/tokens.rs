//! Checks join tokens. The key decides the algorithm, and a token has no say in it.

use gavel_protocol::stream::{JoinToken, MAX_TOKEN_BYTES};
use jsonwebtoken::{Algorithm, DecodingKey, Validation, errors::ErrorKind};
use serde::{Deserialize, Serialize};

/// RFC 7518 asks for a key as long as the hash.
const MIN_SECRET_BYTES: usize = 32;
const MAX_IDENTITY_BYTES: usize = 128;
/// An uncompressed point.
const P256_KEY_BYTES: usize = 65;
/// A backend whose clock is a little ahead must not mint tokens that are too new.
const NOT_BEFORE_LEEWAY_SECONDS: u64 = 30;

/// What a token's holder may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    #[default]
    Player,
    Spectator,
}

/// A key that cannot be used. The message never quotes it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BadKey {
    #[error("a token secret must be at least {MIN_SECRET_BYTES} bytes long")]
    ShortSecret,
    #[error("it holds no PEM public key of Ed25519, P-256 or RSA")]
    NotPublic,
    #[error("it holds no unencrypted PKCS #8 private key of Ed25519, P-256 or RSA")]
    NotPrivate,
}

/// The key and the audience of a server's join tokens. Its `Debug` form shows no secret.
#[derive(Clone, Debug)]
pub struct Tokens {
    key: DecodingKey,
    validation: Validation,
}

/// What an authentic token says. It may have expired.
#[derive(Debug, Deserialize)]
pub(crate) struct Grant {
    pub sub: String,
    pub name: Option<String>,
    pub room: Option<String>,
    pub role: Option<Role>,
    pub exp: f64,
}

impl Tokens {
    /// For HS256. Space around the secret is no part of it.
    pub fn with_secret(secret: &str, audience: &str) -> Result<Self, BadKey> {
        let key = DecodingKey::from_secret(secret_bytes(secret)?).or(Err(BadKey::ShortSecret))?;
        Ok(Self::new(key, Algorithm::HS256, audience))
    }

    /// For EdDSA, ES256 or RS256, by the kind of the key.
    pub fn with_public_key(pem: &str, audience: &str) -> Result<Self, BadKey> {
        let pem = Some(pem.as_bytes()).filter(|_| pem.contains("PUBLIC KEY")).unwrap_or_default();
        let is_p256 =
            |key: &DecodingKey| key.try_get_as_bytes().is_ok_and(|it| it.len() == P256_KEY_BYTES);
        let kinds = [
            (DecodingKey::from_ed_pem(pem).ok(), Algorithm::EdDSA),
            (DecodingKey::from_ec_pem(pem).ok().filter(is_p256), Algorithm::ES256),
            (DecodingKey::from_rsa_pem(pem).ok(), Algorithm::RS256),
        ];
        let mut fitting =
            kinds.into_iter().filter_map(|(key, it)| Some(Self::new(key?, it, audience)));
        fitting.next().ok_or(BadKey::NotPublic)
    }

    fn new(key: DecodingKey, algorithm: Algorithm, audience: &str) -> Self {
        let mut validation = Validation::new(algorithm);
        validation.set_audience(&[audience]);
        validation.set_required_spec_claims(&["exp", "aud", "sub"]);
        // A player whose token has expired may still resume, so the caller looks at that.
        validation.validate_exp = false;
        (validation.validate_nbf, validation.leeway) = (true, NOT_BEFORE_LEEWAY_SECONDS);
        Self { key, validation }
    }

    /// The error is for the player and the log, so it quotes nothing of the token.
    pub(crate) fn check(&self, token: Option<&JoinToken>) -> Result<Grant, String> {
        let token = token.ok_or("this server needs one, and none was given")?.expose();
        if token.len() > MAX_TOKEN_BYTES {
            return Err(format!("it is over {MAX_TOKEN_BYTES} bytes"));
        }
        let decoded = jsonwebtoken::decode::<Grant>(token, &self.key, &self.validation);
        let grant = decoded.map_err(|error| self.explain(error.kind()))?.claims;
        if !(1..=MAX_IDENTITY_BYTES).contains(&grant.sub.len()) {
            return Err(format!("its sub must be 1 to {MAX_IDENTITY_BYTES} bytes"));
        }
        Ok(grant)
    }

    fn explain(&self, fault: &ErrorKind) -> String {
        match fault {
            ErrorKind::InvalidSignature => "its signature is wrong".to_owned(),
            ErrorKind::InvalidAlgorithm => {
                format!("it is not signed with {:?}", self.validation.algorithms[0])
            }
            ErrorKind::InvalidAudience => "it is for another audience".to_owned(),
            ErrorKind::ImmatureSignature => "it is not valid yet".to_owned(),
            ErrorKind::MissingRequiredClaim(claim) => format!("it has no {claim}"),
            _ => "it is not a signed JWT with a string sub, an aud, an exp and a known role"
                .to_owned(),
        }
    }
}

pub(super) fn secret_bytes(secret: &str) -> Result<&[u8], BadKey> {
    let bytes = secret.trim_start_matches('\u{feff}').trim().as_bytes();
    Some(bytes).filter(|it| it.len() >= MIN_SECRET_BYTES).ok_or(BadKey::ShortSecret)
}
