//! A client that only stands there.

use gavel_client_sim::{
    ClientConfig, ClientCore, ClientStatus,
    quic::{Dialer, QuicClient},
};
use gavel_protocol::{Close, Input};

/// Joins, or gives the reason why not. The client does not resume.
pub async fn enter(
    dialer: &Dialer,
    configure: impl FnOnce(&mut ClientConfig),
) -> Result<QuicClient, Close> {
    let mut config = ClientConfig::new("guest");
    config.resume_for = std::time::Duration::ZERO;
    configure(&mut config);
    let mut client = dialer.connect(ClientCore::new(config)).await.unwrap();
    play_until(&mut client, |it| {
        it.view().is_some() || matches!(it.status(), ClientStatus::Closed(_))
    })
    .await;
    match client.core().status() {
        ClientStatus::Closed(close) => Err(close.clone()),
        _ => Ok(client),
    }
}

pub async fn play_until(client: &mut QuicClient, mut done: impl FnMut(&ClientCore) -> bool) {
    while !done(client.core()) {
        let exchanged = client.exchange().await;
        assert!(exchanged.is_ok() || done(client.core()), "{exchanged:?}");
        let now = client.now();
        while client.core_mut().give_input(Input::default(), now).is_some() {}
    }
}
