//! A TCP relay on loopback that, like a buffering proxy, takes all that it is sent.

use std::{
    io::{Read, Write},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

pub struct Relay {
    pub url: String,
    /// Towards the server, and towards the client.
    lanes: [Arc<Mutex<Lane>>; 2],
}

#[derive(Default)]
struct Lane {
    /// Of the newest connection.
    to: Option<TcpStream>,
    /// What has come since it stalled.
    held: Option<Vec<u8>>,
}

impl Relay {
    /// `edit` may change what the server says, but not its length.
    pub fn start(server: SocketAddr, edit: impl Fn(&mut [u8]) + Clone + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let lanes: [Arc<Mutex<Lane>>; 2] = Default::default();
        let [up, down] = lanes.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let Ok(server) = TcpStream::connect(server) else { continue };
                carry(&client, &server, up.clone(), |_| {});
                carry(&server, &client, down.clone(), edit.clone());
            }
        });
        Self { url, lanes }
    }

    /// It must have only one connection.
    pub fn stall(&self) {
        self.lanes.iter().for_each(|lane| lane.lock().unwrap().held = Some(Vec::new()));
    }

    /// Delivers what it has held, and gives that too: towards the server, and towards the client.
    pub fn release(&self) -> [Vec<u8>; 2] {
        self.lanes.each_ref().map(|lane| {
            let mut lane = lane.lock().unwrap();
            let held = lane.held.take().unwrap();
            let _ = lane.to.as_ref().unwrap().write_all(&held);
            held
        })
    }
}

fn carry(
    from: &TcpStream,
    to: &TcpStream,
    lane: Arc<Mutex<Lane>>,
    edit: impl Fn(&mut [u8]) + Send + 'static,
) {
    let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
    to.set_nodelay(true).unwrap();
    lane.lock().unwrap().to = to.try_clone().ok();
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 20];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            let bytes = &mut buffer[..length];
            edit(bytes);
            match &mut lane.lock().unwrap().held {
                Some(held) => held.extend_from_slice(bytes),
                None => _ = to.write_all(bytes),
            }
        }
        let _ = to.shutdown(Shutdown::Write);
    });
}
