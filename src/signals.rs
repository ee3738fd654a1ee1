//! Catches the signals that ask the program to stop.

use std::io;

use tokio::sync::mpsc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    /// Ctrl-C, or another signal that leaves no time for a drain.
    Interrupt,
    /// SIGTERM, or on Windows Ctrl-Break.
    Terminate,
}

/// Resolves on the next Ctrl-C or SIGTERM. They are caught from this call on, not from the first poll.
#[cfg(unix)]
pub(crate) fn stop_requested() -> io::Result<impl Future<Output = Stop>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => Stop::Interrupt,
            _ = terminate.recv() => Stop::Terminate,
        }
    })
}

/// Resolves on the next event that [`Signals`] catches. They are caught from this call on.
#[cfg(windows)]
pub(crate) fn stop_requested() -> io::Result<impl Future<Output = Stop>> {
    let mut signals = Signals::catch()?;
    Ok(async move { signals.next_stop().await })
}

/// Catches every signal that would otherwise end a server without a checkpoint.
pub(crate) struct Signals(mpsc::UnboundedReceiver<Stop>);

impl Signals {
    #[cfg(unix)]
    pub fn catch() -> io::Result<Self> {
        use std::io::IsTerminal;

        use tokio::signal::unix::{SignalKind, signal};
        // From a terminal, it means that the terminal has closed. Tools such as logrotate send it
        // to a service, and expect that to go on.
        let hangup = io::stderr().is_terminal().then_some(Stop::Terminate);
        #[cfg_attr(not(target_os = "linux"), allow(unused_mut))]
        let mut all = vec![
            (libc::SIGINT, "SIGINT", Some(Stop::Interrupt)),
            (libc::SIGTERM, "SIGTERM", Some(Stop::Terminate)),
            (libc::SIGQUIT, "SIGQUIT", Some(Stop::Interrupt)),
            // The hard limit, which cannot be caught, comes next.
            (libc::SIGXCPU, "SIGXCPU", Some(Stop::Interrupt)),
            (libc::SIGHUP, "SIGHUP", hangup),
            (libc::SIGXFSZ, "SIGXFSZ", None),
            (libc::SIGUSR1, "SIGUSR1", None),
            (libc::SIGUSR2, "SIGUSR2", None),
            (libc::SIGALRM, "SIGALRM", None),
            (libc::SIGVTALRM, "SIGVTALRM", None),
            (libc::SIGPROF, "SIGPROF", None),
            (libc::SIGIO, "SIGIO", None),
        ];
        #[cfg(target_os = "linux")]
        all.push((libc::SIGPWR, "SIGPWR", Some(Stop::Interrupt)));
        #[cfg(target_os = "linux")]
        all.extend((libc::SIGRTMIN()..libc::SIGRTMAX()).map(|it| (it, "a real-time signal", None)));

        let (stops, received) = mpsc::unbounded_channel();
        for (number, name, stop) in all {
            let (mut caught, stops) = (signal(SignalKind::from_raw(number))?, stops.clone());
            tokio::spawn(async move {
                while caught.recv().await.is_some() {
                    let Some(stop) = stop else {
                        tracing::warn!(signal = name, "ignored a signal");
                        // It comes with each write past the limit, perhaps also that of this line.
                        if number == libc::SIGXFSZ { return } else { continue }
                    };
                    tracing::info!(signal = name, "asked to stop");
                    let _ = stops.send(stop);
                }
            });
        }
        Ok(Self(received))
    }

    #[cfg(windows)]
    pub fn catch() -> io::Result<Self> {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
        let (mut interrupt, mut terminate) = (ctrl_c()?, ctrl_break()?);
        // Windows ends the process about five seconds after either of these.
        let (mut close, mut shutdown) = (ctrl_close()?, ctrl_shutdown()?);
        let (stops, received) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            loop {
                let (name, stop) = tokio::select! {
                    _ = interrupt.recv() => ("CTRL_C_EVENT", Stop::Interrupt),
                    _ = terminate.recv() => ("CTRL_BREAK_EVENT", Stop::Terminate),
                    _ = close.recv() => ("CTRL_CLOSE_EVENT", Stop::Interrupt),
                    _ = shutdown.recv() => ("CTRL_SHUTDOWN_EVENT", Stop::Interrupt),
                    () = stops.closed() => return,
                };
                tracing::info!(signal = name, "asked to stop");
                let _ = stops.send(stop);
            }
        });
        Ok(Self(received))
    }

    pub async fn next_stop(&mut self) -> Stop {
        self.0.recv().await.unwrap_or(Stop::Interrupt)
    }
}
