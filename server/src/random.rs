//! The system's secure generator.

use ring::rand::{SecureRandom, SystemRandom};

use crate::StartError;

pub(crate) fn bytes<const N: usize>() -> Result<[u8; N], StartError> {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).map_err(StartError::system("draw random numbers"))?;
    Ok(bytes)
}
