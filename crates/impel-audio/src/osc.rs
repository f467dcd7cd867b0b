use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use impel_sound::{Note, osc_measure, osc_packet};

use crate::timeline::{LATENCY, Timeline};

/// Sends each note as an Open Sound Control message over UDP, at the moment when it should sound.
///
/// Messages carry no time tag, since many receivers ignore one.
pub struct OscOut {
    started: Instant,
    timeline: Timeline,
    orders: Sender<Order>,
    problem: Arc<OnceLock<String>>,
    thread: JoinHandle<()>,
}

enum Order {
    Send(Instant, Vec<u8>),
    Forget,
    Finish,
}

impl OscOut {
    /// Prepares to send to `address`, which is `HOST:PORT`. Nothing needs to be listening yet.
    pub fn connect(address: &str) -> io::Result<Self> {
        let target = resolve(address)?;
        // Stay off the network unless the receiver is on it.
        let local: IpAddr = match target.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = UdpSocket::bind((local, 0))?;
        let (orders, received) = channel();
        let problem = Arc::new(OnceLock::new());
        let first_problem = Arc::clone(&problem);
        let send = move |packet: &[u8]| {
            if let Err(error) = socket.send_to(packet, target) {
                first_problem.get_or_init(|| format!("cannot send OSC to {target}: {error}"));
            }
        };
        let builder = thread::Builder::new().name("impel-osc".into());
        let thread = builder.spawn(move || dispatch(&received, send))?;
        Ok(Self { started: Instant::now(), timeline: Timeline::new(1e-6), orders, problem, thread })
    }

    /// As [`Speaker::play`](crate::Speaker::play).
    pub fn play(&mut self, notes: &[Note], time: f64, speed: f64) {
        let now = self.started.elapsed().as_secs_f64();
        for (seconds, note) in self.timeline.place(notes, time, speed, now) {
            let wait = Duration::try_from_secs_f64(seconds).ok();
            if let Some(due) = wait.and_then(|wait| self.started.checked_add(wait)) {
                self.order(Order::Send(due, osc_packet(note)));
            }
        }
    }

    /// Sends a scene's measures, as late as the notes of the same moment. One that is not a number is left out.
    pub fn report(&self, measures: &[(String, f64)]) {
        let due = Instant::now() + Duration::from_secs_f64(LATENCY);
        for (name, value) in measures.iter().filter(|measure| !measure.1.is_nan()) {
            self.order(Order::Send(due, osc_measure(name, *value)));
        }
    }

    /// Forgets the notes that wait. Call it whenever the scene's time jumps.
    pub fn hush(&mut self) {
        self.timeline.reset();
        self.order(Order::Forget);
    }

    /// Why a message could not be sent, if one could not. Later ones are still tried.
    pub fn problem(&self) -> Option<&str> {
        self.problem.get().map(String::as_str)
    }

    /// Waits until every note has been sent; dropping forgets them. The error is
    /// [`OscOut::problem`].
    pub fn finish(self) -> io::Result<()> {
        self.order(Order::Finish);
        self.thread.join().map_err(|_| io::Error::other("the OSC thread failed"))?;
        self.problem.get().map_or(Ok(()), |problem| Err(io::Error::other(problem.clone())))
    }

    fn order(&self, order: Order) {
        // The thread listens for as long as this sender lives.
        let _ = self.orders.send(order);
    }
}

fn resolve(address: &str) -> io::Result<SocketAddr> {
    let invalid = |cause: String| io::Error::new(ErrorKind::InvalidInput, cause);
    let port = address.rsplit_once(':').filter(|(host, _)| !host.is_empty());
    if !port.is_some_and(|(_, port)| port.parse::<u16>().is_ok_and(|port| port > 0)) {
        return Err(invalid(format!(
            "`{address}` is not HOST:PORT with a port from 1 to 65535, such as 127.0.0.1:57120"
        )));
    }
    let unknown =
        |cause: &dyn std::fmt::Display| invalid(format!("cannot find {address}: {cause}"));
    // `localhost` is also an IPv6 address, on which most music programs do not listen.
    let found = address.to_socket_addrs().map_err(|error| unknown(&error))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| unknown(&"it has no address"))
}

fn dispatch(orders: &Receiver<Order>, send: impl Fn(&[u8])) {
    let mut waiting = BTreeMap::<Instant, Vec<Vec<u8>>>::new();
    let mut is_finishing = false;
    loop {
        while let Some(due) = waiting.first_entry().filter(|due| *due.key() <= Instant::now()) {
            due.remove().iter().for_each(|packet| send(packet));
        }
        let wait = match waiting.first_key_value() {
            Some((due, _)) => due.saturating_duration_since(Instant::now()),
            None if is_finishing => return,
            None => Duration::MAX,
        };
        match orders.recv_timeout(wait) {
            Ok(Order::Send(due, packet)) => waiting.entry(due).or_default().push(packet),
            Ok(Order::Forget) => waiting.clear(),
            Ok(Order::Finish) => is_finishing = true,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
