//! Sound files and OSC, read back by other programs or from the bytes.

use std::net::UdpSocket;
use std::process::Command;
use std::time::Duration;

use crate::Folder;

/// Two white balls that hit the floor at 0.5128 s and 0.8 s, and play 440 Hz and 880 Hz.
const SCENE: &str = r##"
title = "-y 100% ; $(true)"
body = [
  { position = [0, 21.512], velocity = [0, -40], radius = 1, color = "#fff" },
  { position = [9, 65], velocity = [0, -80], radius = 1, color = "#fff" },
]
wall = [{ points = [[-20, 0], [20, 0]] }]
view = { size = [161, 161], min = [-20, -10], max = [20, 30], caption = false }
sound = { instrument = "sine", root = 69, octaves = 1, speeds = [40, 80] }
"##;

/// The first of two channels of 16-bit samples.
fn left(bytes: &[u8]) -> Vec<i16> {
    bytes.chunks_exact(4).map(|frame| i16::from_le_bytes([frame[0], frame[1]])).collect()
}

fn hertz(sound: &[i16], from: f64, to: f64) -> f64 {
    let span = (from * 48e3) as usize..(to * 48e3) as usize;
    let rises: Vec<usize> = span.filter(|&at| sound[at] <= 0 && sound[at + 1] > 0).collect();
    (rises.len() - 1) as f64 * 48e3 / (rises[rises.len() - 1] - rises[0]) as f64
}

fn onset(sound: &[i16], threshold: i16) -> f64 {
    sound.iter().position(|&sample| sample > threshold).unwrap() as f64 / 48e3
}

fn tool(folder: &Folder, line: &str) -> Vec<u8> {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    let done = command.args(words).current_dir(folder.path("")).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    done.stdout
}

#[test]
fn a_wav_has_each_note_on_the_sample_of_its_hit() {
    let folder = Folder::with_scene(SCENE);
    folder.impel("render scene.toml --seconds 1 -o out.wav");
    let sound = left(&std::fs::read(folder.path("out.wav")).unwrap()[44..]);
    assert_eq!(sound.len(), 48_000);
    assert!((onset(&sound, 0) - 0.5128).abs() < 1.5 / 48e3);
    assert!((hertz(&sound, 0.53, 0.79) - 440.0).abs() < 0.1);
}

#[test]
fn the_sound_of_a_saved_world_starts_where_it_was_saved() {
    let folder = Folder::with_scene(SCENE);
    folder.impel("run scene.toml --seconds 0.5 --save later.toml");
    folder.impel("render later.toml --seconds 0.25 -o out.wav");
    let sound = left(&std::fs::read(folder.path("out.wav")).unwrap()[44..]);
    assert_eq!(sound.len(), 12_000);
    assert!((onset(&sound, 0) - 0.0128).abs() < 1.5 / 48e3);
}

#[test]
fn a_midi_file_has_the_title_and_the_keys() {
    let folder = Folder::with_scene(SCENE);
    folder.impel("render scene.toml --seconds 1 -o out.mid");
    let file = std::fs::read(folder.path("out.mid")).unwrap();
    let has = |bytes: &[u8]| file.windows(bytes.len()).any(|window| window == bytes);
    assert!(file.starts_with(b"MThd") && has(b"\xff\x03\x11-y 100% ; $(true)"));
    // Velocities: 127 (1 + 3 √½) / 4 at half the top speed, and 127 at the top.
    assert!(has(&[0x90, 69, 99]) && has(&[0x90, 81, 127]));
}

#[test]
fn no_sound_too_much_sound_and_no_ffmpeg_are_explained_and_harm_no_file() {
    let folder = Folder::with_scene(SCENE);
    folder.write("silent.toml", "");
    ["out.mid", "out.mp4", "out.wav"].iter().for_each(|name| folder.write(name, "old"));
    for name in ["out.wav", "out.mid"] {
        assert!(
            folder.exits(2, &format!("render silent.toml -o {name}")).errors.contains("[sound]")
        );
    }
    assert!(
        folder.exits(2, "render scene.toml --seconds 1e6 -o out.wav").errors.contains("6 hours")
    );
    let done = folder
        .command("render scene.toml -o out.mp4")
        .env("PATH", folder.path(""))
        .output()
        .unwrap();
    assert_eq!(done.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&done.stderr).contains("install ffmpeg"));
    assert_eq!(folder.listing(), ["out.mid", "out.mp4", "out.wav", "scene.toml", "silent.toml"]);
    assert!(["out.mid", "out.mp4", "out.wav"].iter().all(|name| folder.read(name) == "old"));
    assert!(folder.exits(0, "render scene.toml --steps 1 -o out.wav").errors.contains("no note"));
}

/// Runs impel with a shell script in place of ffmpeg.
#[cfg(unix)]
fn with_mock_ffmpeg(folder: &Folder, script: &str, arguments: &str) -> std::process::Output {
    // The shell makes the script, since one that this process had open could be busy when run.
    folder.write("script", format!("#!/bin/sh\n{script}\n"));
    tool(folder, "install script ffmpeg");
    folder.command(arguments).env("PATH", folder.path("")).output().unwrap()
}

#[test]
#[cfg(unix)]
fn a_failing_ffmpeg_is_quoted_and_harms_no_file() {
    let folder = Folder::with_scene(SCENE);
    folder.write("out.mp4", "old");
    let script = "echo libx264\necho 'No space left' >&2\nexit 3";
    let done = with_mock_ffmpeg(&folder, script, "render scene.toml -o out.mp4");
    assert_eq!(done.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&done.stderr).contains("No space left"));
    assert_eq!(folder.listing(), ["ffmpeg", "out.mp4", "scene.toml", "script"]);
    assert_eq!(folder.read("out.mp4"), "old");
}

#[test]
#[cfg(unix)]
fn an_ffmpeg_without_h264_is_warned_of() {
    let folder = Folder::with_scene("view.size = [16, 16]");
    let script = "echo mpeg4\nwhile read -r _; do :; done";
    let done = with_mock_ffmpeg(&folder, script, "render scene.toml --steps 1 -o out.mp4");
    assert!(
        done.status.success()
            && String::from_utf8_lossy(&done.stderr).contains("cannot make H.264")
    );
}

#[test]
fn a_saved_world_sounds_alike_in_another_folder_and_names_none() {
    let (home, away) = (Folder::with_scene(SCENE), Folder::with_scene(""));
    home.impel("render scene.toml --seconds 0.7 -o clap.wav");
    home.impel("run scene.toml --set sound.instrument= --set sound.sample=clap.wav --steps 0 --save saved.toml");
    home.impel("render scene.toml --set sound.instrument= --set sound.sample=clap.wav --seconds 1 -o out.wav");
    assert!(!home.read("saved.toml").contains(home.path("").to_str().unwrap()));
    away.write("saved.toml", home.read("saved.toml"));
    away.impel("render saved.toml --seconds 1 -o out.wav");
    assert!(
        std::fs::read(home.path("out.wav")).unwrap()
            == std::fs::read(away.path("out.wav")).unwrap()
    );
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_mp4_has_its_sound_in_step_with_its_pictures() {
    let folder = Folder::with_scene(SCENE);
    folder.impel("render scene.toml --seconds 1 --fps 60 -o a:b.mp4");
    assert_eq!(folder.listing(), ["a:b.mp4", "scene.toml"]);
    let probe = tool(&folder, "ffprobe -show_streams -show_format -of json file:a:b.mp4");
    let probe = crate::json(&String::from_utf8(probe).unwrap());
    let (video, audio) = (&probe["streams"][0], &probe["streams"][1]);
    assert!(
        video["width"] == 162 && video["nb_frames"] == "60" && video["pix_fmt"] == "yuv420p",
        "{video}"
    );
    assert!(audio["codec_name"] == "aac" && audio["sample_rate"] == "48000", "{audio}");
    let tags = ["color_space", "color_primaries", "color_transfer"].map(|tag| &video[tag]);
    assert_eq!(tags, ["bt709"; 3]);
    assert_eq!(probe["format"]["tags"]["title"], "-y 100% ; $(true)");

    let sound = left(&tool(&folder, "ffmpeg -i file:a:b.mp4 -f s16le pipe:1"));
    assert!((onset(&sound, 1000) - 0.5128).abs() < 0.001, "{}", onset(&sound, 1000));
    assert!((hertz(&sound, 0.53, 0.79) - 440.0).abs() < 0.5);
    // The first ball is lowest in the picture nearest to 0.5128 s: number 31, at 0.5167 s.
    let pictures = tool(&folder, "ffmpeg -i file:a:b.mp4 -f rawvideo -pix_fmt gray pipe:1");
    let top_of_ball = |picture: &[u8]| (0..118).find(|row| picture[row * 162 + 80] > 215);
    let tops: Vec<_> = pictures.chunks(162 * 162).map(top_of_ball).collect();
    assert_eq!((0..60).max_by_key(|&index| tops[index]), Some(31), "{tops:?}");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_scene_without_sound_makes_a_silent_film() {
    let folder = Folder::with_scene("view.size = [64, 48]\nbody = [{}]");
    folder.impel("render scene.toml --seconds 0.2 -o out.mp4");
    let kinds = tool(&folder, "ffprobe -show_entries stream=codec_type -of csv=p=0 out.mp4");
    assert_eq!(kinds.trim_ascii(), b"video");
}

#[test]
fn osc_sends_each_note_to_a_listener_on_loopback() {
    let (folder, socket) = (Folder::with_scene(SCENE), UdpSocket::bind("127.0.0.1:0").unwrap());
    socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    folder.impel(&format!("run scene.toml --seconds 0.85 --osc {}", socket.local_addr().unwrap()));
    for (pitch, pan, body) in [(69.0, 0.0, 0), (81.0, 0.36, 1)] {
        let mut packet = [0; 64];
        assert_eq!(socket.recv(&mut packet).unwrap(), 36);
        let (head, words) = (&packet[..20], packet[20..].as_chunks().0);
        assert_eq!((head, f32::from_be_bytes(words[0])), (&b"/impel/note\0,fffi\0\0\0"[..], pitch));
        assert!((f32::from_be_bytes(words[2]) - pan).abs() < 1e-4);
        assert_eq!(i32::from_be_bytes(words[3]), body);
    }
    assert!(folder.exits(2, "run scene.toml --osc 57120").errors.contains("HOST:PORT"));
}
