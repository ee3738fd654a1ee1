//! Signs join tokens, as a studio's backend would.

use std::time::Duration;

use jsonwebtoken::{Algorithm, EncodingKey, Header};
use serde::Serialize;

use super::{
    BadKey, Role,
    keys::{blocks, secret_bytes},
};
use crate::clock::unix_seconds;

/// What a token says.
#[derive(Clone, Debug, Serialize)]
pub struct Claims {
    /// The player's id at the studio.
    pub sub: String,
    /// By default the player chooses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// By default any room that is listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
    pub role: Role,
    pub aud: String,
    /// In seconds since 1970.
    pub exp: u64,
}

impl Claims {
    /// `valid_for` counts from now.
    pub fn new(player: &str, audience: &str, valid_for: Duration) -> Self {
        let (sub, aud) = (player.to_owned(), audience.to_owned());
        let exp = unix_seconds().saturating_add(valid_for.as_secs());
        Self { sub, name: None, room: None, role: Role::Player, aud, exp }
    }
}

/// Its `Debug` form shows no secret.
#[derive(Clone, Debug)]
pub struct Minter {
    key: EncodingKey,
    algorithm: Algorithm,
}

impl Minter {
    pub fn with_secret(secret: &str) -> Result<Self, BadKey> {
        let key = EncodingKey::from_secret(secret_bytes(secret)?).or(Err(BadKey::ShortSecret))?;
        Ok(Self { key, algorithm: Algorithm::HS256 })
    }

    /// `pem` is a PKCS #8 key.
    pub fn with_private_key(pem: &str) -> Result<Self, BadKey> {
        let mut private = blocks(pem).filter(|(label, _)| label.ends_with("PRIVATE KEY"));
        let (_, pem) = private.next().ok_or(BadKey::NotPrivate)?;
        if private.next().is_some() {
            return Err(BadKey::SeveralPrivate);
        }
        let pem = pem.as_bytes();
        let kinds = [
            (EncodingKey::from_ed_pem(pem), Algorithm::EdDSA),
            (EncodingKey::from_ec_pem(pem), Algorithm::ES256),
            (EncodingKey::from_rsa_pem(pem), Algorithm::RS256),
        ];
        let mut fitting = kinds
            .into_iter()
            .filter_map(|(key, algorithm)| Some(Self { key: key.ok()?, algorithm }));
        fitting.next().ok_or(BadKey::NotPrivate)
    }

    /// A signed JWT.
    pub fn mint(&self, claims: &Claims) -> Result<String, BadKey> {
        jsonwebtoken::encode(&Header::new(self.algorithm), claims, &self.key)
            .or(Err(BadKey::NotPrivate))
    }
}
