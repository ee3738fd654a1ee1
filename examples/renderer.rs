//! The smallest client. It joins a server, runs in a circle firing for ten seconds, and prints
//! what a renderer would draw: `cargo run --example renderer http://127.0.0.1:7780`.

use std::time::Duration;

use gavel_client_sim::quic::{Dialer, Transport};
use gavel_client_sim::{ClientConfig, ClientCore, Frame};
use gavel_protocol::{Angle, Buttons, Event, Input};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), String> {
    play().await.map_err(|error| error.to_string())
}

async fn play() -> Result<(), Box<dyn std::error::Error>> {
    let url = std::env::args().nth(1).ok_or("give the server's URL")?;
    let dialer = Dialer::for_url(&url, Transport::Auto)?;
    let mut client = dialer.connect(ClientCore::new(ClientConfig::new("example"))).await?;

    let mut display = tokio::time::interval(Duration::from_secs(1) / 60);
    let mut yaw = Angle::default();
    for count in 0..600 {
        // Packets come and go until the next frame is due.
        loop {
            tokio::select! {
                _ = display.tick() => break,
                result = client.exchange() => result.map_err(|close| close.to_string())?,
            }
        }
        yaw = Angle::from_radians(yaw.radians() + 0.02);
        let input = Input::looking(yaw, Angle::default()).moving(127, 0).holding(Buttons::FIRE);
        let now = client.now();
        let frame = client.core_mut().frame(input, now);
        if let Some(camera) = frame.camera.filter(|camera| camera.cut) {
            yaw = camera.yaw;
        }
        draw(frame, count % 60 == 0);
    }
    drop(client);
    dialer.finish().await;
    Ok(())
}

fn draw(frame: &Frame, with_hud: bool) {
    if let Some(camera) = frame.camera.filter(|_| with_hud) {
        let rounds = frame.hud.held.as_ref().and_then(|weapon| weapon.magazine());
        let (eye, things) = (camera.eye, frame.entities.len());
        println!("at {eye:.1}, {things} things, {:?}, rounds {rounds:?}", frame.hud.bars.first());
    }
    for event in &frame.events {
        if let Event::Refused { refusal, .. } = event {
            println!("{refusal}");
        }
    }
}
