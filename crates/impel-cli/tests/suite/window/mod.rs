//! The real window, under Xvfb, with real keys and a real pointer.

mod screen;

use std::fs::{self, File};
use std::io::BufReader;
use std::net::UdpSocket;
use std::time::Duration;

use impel_scene::{Document, Source};
use impel_stage::Stage;
use screen::{Screen, until};

use crate::Folder;

/// The stage at the end of a replay, run with no window. It must agree with each recorded hash.
fn replayed(folder: &Folder, name: &str, mut watch: impl FnMut(&Stage)) -> Stage {
    let mut stage = Stage::new(&Source::open(folder.path(name)).unwrap()).unwrap();
    while stage.is_replaying() {
        stage.step().unwrap();
        watch(&stage);
    }
    assert_eq!(stage.drift(), None);
    stage
}

fn position(stage: &Stage, name: &str) -> impel::Vector<2> {
    let mut bodies = stage.scene().world().get::<2>().unwrap().bodies();
    bodies.find(|body| body.name().as_deref() == Some(name)).unwrap().position()
}

#[test]
fn with_no_display_it_gives_the_render_command() {
    let folder = Folder::with_scene("");
    folder.write("it's.toml", "[[body]]\n");
    for (arguments, advice) in [
        ("", "impel render flock -o"),
        ("play it's.toml --set world.seed=7", r"impel render 'it'\''s.toml' --set world.seed=7 -o"),
    ] {
        let mut impel = folder.command(arguments);
        let done = impel.env_clear().output().unwrap();
        let errors = String::from_utf8(done.stderr).unwrap();
        assert_eq!(done.status.code(), Some(1));
        assert!(errors.contains("no display") && errors.contains(advice), "{errors}");
    }
}

#[test]
fn bad_input_is_refused_before_a_window_opens() {
    let folder = Folder::with_scene("[[body]]\nmas = 1\n");
    assert!(folder.exits(2, "play scene.toml").errors.contains("scene.toml:2:1"));
    assert!(folder.exits(2, "play flok").errors.contains("`flock`"));
    assert!(folder.exits(2, "play soundrop --osc 127.0.0.1").errors.contains("--osc"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn the_instrument_obeys_real_keys_and_its_replay_runs_headless() {
    let folder = Folder::with_scene("");
    let screen = Screen::open(&folder, "play instrument");
    screen.act("key 2 space space keydown Left sleep 1 keyup Left key p period");
    screen.export("ctrl+shift+r", "instrument.replay");
    screen.quit();

    let stage = replayed(&folder, "instrument.replay", |_| {});
    let start = Stage::new(&impel_stage::builtin("instrument").unwrap()).unwrap();
    assert!(stage.describe().to_lowercase().contains("chain mode"));
    assert!(position(&stage, "ring").x() < position(&start, "ring").x());
    assert_eq!(folder.hash("instrument.replay"), format!("{:016x}", stage.hash()));
}

#[test]
#[ignore = "needs Xvfb, xdotool, a Vulkan driver and libasound2"]
fn soundrop_is_heard_drawn_on_and_saved() {
    let folder = Folder::with_scene(impel_stage::builtin("soundrop").unwrap().text());
    let lines = || Document::parse(&folder.read("scene.toml")).unwrap().entries("wall").len();
    let (before, socket) = (lines(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let address = socket.local_addr().unwrap();
    let screen = Screen::open(&folder, &format!("play scene.toml --osc {address}"));

    let mut packet = [0; 64];
    socket.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    socket.recv(&mut packet).unwrap();
    assert!(packet.starts_with(b"/impel/note\0"));
    let sound = || fs::read(folder.path("sound.raw")).unwrap_or_default();
    until("a sound", || sound().iter().any(|byte| *byte != 0));

    screen.act("mousemove 760 170 mousedown 1 mousemove 800 180 mousemove 850 200 mouseup 1");
    until("an edit", || screen.title().contains("(unsaved)"));
    screen.act("key ctrl+s");
    until("a save", || !screen.title().contains("(unsaved)"));
    assert_eq!(lines(), before + 1);
    screen.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_held_key_takes_a_pong_paddle_to_the_top() {
    let folder = Folder::with_scene("");
    let screen = Screen::open(&folder, "play pong");
    // Single steps make the length of the hold the same on any machine.
    screen.act("key p r keydown w key --repeat 90 --repeat-delay 1 period keyup w");
    screen.export("ctrl+shift+r", "pong.replay");
    screen.quit();

    let mut heights = Vec::new();
    replayed(&folder, "pong.replay", |stage| heights.push(position(stage, "left").y()));
    assert!(heights.len() == 90 && heights.is_sorted() && heights[89] > heights[0], "{heights:?}");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn the_gpu_draws_what_an_exported_picture_shows() {
    let folder = Folder::with_scene("");
    let screen = Screen::open(&folder, "play flock");
    screen.act("key p v period");
    screen.export("ctrl+e", "flock.png");
    let file = BufReader::new(File::open(folder.path("flock.png")).unwrap());
    let mut png = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; png.output_buffer_size().unwrap()];
    let info = png.next_frame(&mut bytes).unwrap();
    let (channels, rows) = (info.color_type.samples(), bytes.chunks(info.line_size));
    let picture: Vec<Vec<&[u8]>> = rows.map(|row| row.chunks(channels).collect()).collect();

    // The canvas is somewhere under the toolbar, and right of the strip of tools.
    const STRIP: usize = 56;
    // Its top is left out, for the legend's lettering.
    let differs = |(a, b): (&&[u8], &[u8; 3])| (0..3).any(|part| a[part].abs_diff(b[part]) > 8);
    until("the screen to match the picture", || {
        let pixels = screen.pixels();
        (0..60).any(|top| {
            let rows = picture.iter().zip(&pixels[top..]).skip(200);
            let wrong =
                rows.flat_map(|(a, b)| a.iter().zip(&b[STRIP..])).filter(|pair| differs(*pair));
            wrong.take(50).count() < 50
        })
    });
    assert!(
        picture[200..].iter().flatten().filter(|pixel| **pixel != picture[0][0]).count() > 5000
    );
    screen.quit();
}
