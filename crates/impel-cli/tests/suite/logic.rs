//! Measures as CSV, as charts and over OSC, and numbered frames.

use std::net::UdpSocket;
use std::time::Duration;

use crate::Folder;

const SCENE: &str = r#"
world.rate = 2
values.laps = 0
body = [{ velocity = [1, 0], lifetime = 1.5 }]
measure = [{ name = "front", kind = "max", value = "x" }]
rule = [{ when = "time", every = 1, add = { laps = 1 } }]
"#;

#[test]
fn measures_are_written_for_each_written_step() {
    let folder = Folder::with_scene(SCENE);
    folder.impel("run scene.toml --steps 4 --every 2 --measures m.csv --set values.laps=10");
    assert_eq!(folder.read("m.csv"), "step,time,front,laps\n0,0,0,10\n2,1,1,11\n4,2,NaN,12\n");
}

#[test]
fn a_measure_is_plotted_on_request() {
    let folder = Folder::with_scene(SCENE);
    folder.impel("render scene.toml --seconds 1 --plot front,laps -o a.svg");
    assert!(folder.read("a.svg").contains(">front 1<"));
    assert!(folder.exits(2, "render scene.toml --plot frnt -o b.svg").errors.contains("`front`"));
}

#[test]
fn frames_are_numbered_from_zero() {
    let folder = Folder::with_scene(SCENE);
    folder.impel("render scene.toml --seconds 1 --fps 3 --size 32x18 -o f%02d.png");
    assert_eq!(folder.listing(), ["f00.png", "f01.png", "f02.png", "scene.toml"]);
}

#[test]
fn osc_sends_measures_to_a_listener_on_loopback() {
    let (folder, socket) = (Folder::with_scene(SCENE), UdpSocket::bind("127.0.0.1:0").unwrap());
    socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    folder.impel(&format!("run scene.toml --steps 1 --osc {}", socket.local_addr().unwrap()));
    let mut packet = [0; 64];
    let length = socket.recv(&mut packet).unwrap();
    let expected = [&b"/impel/measure/front\0\0\0\0,f\0\0"[..], &0.5_f32.to_be_bytes()].concat();
    assert_eq!(packet[..length], expected);
}
