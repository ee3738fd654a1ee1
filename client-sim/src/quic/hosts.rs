//! The addresses at which a server may be.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr, ToSocketAddrs},
    thread,
    time::Duration,
};

use tokio::{sync::oneshot, time::timeout};

use super::ConnectError;

/// How long one address is tried before the next is too.
pub(super) const HEAD_START: Duration = Duration::from_millis(250);
const MAX_PER_FAMILY: usize = 2;
/// A resolver whose first server is silent asks the next after five seconds.
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(10);
const LOOPBACK: [IpAddr; 2] = [IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)];

/// Gives at least one. IPv4 comes first, where a server listens unless told otherwise.
pub(crate) async fn resolve(host: &str) -> Result<Vec<IpAddr>, ConnectError> {
    let name = host.trim_end_matches('.');
    match host.parse::<IpAddr>() {
        Ok(address) if !address.is_unspecified() => return Ok(vec![address]),
        Err(_) if name != "localhost" && !name.ends_with(".localhost") => {}
        _ => return Ok(LOOPBACK.to_vec()),
    }
    // A look-up cannot be cancelled, and a runtime that is dropped would wait for its own threads.
    let ((tell, told), name) = (oneshot::channel(), host.to_owned());
    let lookup = move || _ = tell.send((&*name, 0).to_socket_addrs());
    thread::Builder::new()
        .name("gavel-lookup".into())
        .spawn(lookup)
        .map_err(ConnectError::setup)?;
    let unknown = |cause: String| ConnectError::UnknownHost { host: host.to_owned(), cause };
    let Ok(Ok(found)) = timeout(LOOKUP_TIMEOUT, told).await else {
        return Err(unknown("no name server answered".into()));
    };
    let found = found.map_err(|error| unknown(error.to_string()))?.map(|it| it.ip());
    let (v4, v6): (Vec<_>, Vec<_>) = found.partition(IpAddr::is_ipv4);
    let in_turn = (0..MAX_PER_FAMILY).flat_map(|index| [v4.get(index), v6.get(index)]);
    let addresses = distinct(in_turn.flatten().copied());
    if addresses.is_empty() { Err(unknown("it has no address".into())) } else { Ok(addresses) }
}

/// Where the UDP port may be, the likeliest first. `answered` is the one of the host's addresses
/// that gave `/info`, and `listening` the only one at which that says the port is.
pub(super) fn for_quic(
    host: &[IpAddr],
    answered: IpAddr,
    listening: Option<IpAddr>,
) -> Vec<IpAddr> {
    // Another machine's loopback is not ours.
    let listening = listening.filter(|it| answered.is_loopback() || !it.is_loopback());
    let known = listening.filter(|it| host.contains(it));
    distinct(known.into_iter().chain([answered]).chain(host.iter().copied()).chain(listening))
}

fn distinct(addresses: impl Iterator<Item = IpAddr>) -> Vec<IpAddr> {
    addresses.fold(Vec::new(), |mut kept, it| {
        kept.extend((!kept.contains(&it)).then_some(it));
        kept
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_udp_port_is_sought_where_it_is_likeliest() {
        let [home4, home6] = LOOPBACK;
        let [a, b]: [IpAddr; 2] = [[192, 0, 2, 1].into(), [192, 0, 2, 2].into()];
        assert_eq!(for_quic(&LOOPBACK, home6, None), [home6, home4]);
        assert_eq!(for_quic(&LOOPBACK, home6, Some(home4)), [home4, home6]);
        assert_eq!(for_quic(&[a], a, Some(b)), [a, b]);
        assert_eq!(for_quic(&[a], a, Some(home4)), [a]);
    }
}
