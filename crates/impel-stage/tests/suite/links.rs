//! Share links: format 1 for ever, and a message for anything else.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use impel_scene::{Files, Source};
use impel_stage::{Stage, builtin, gallery, link};
use miniz_oxide::deflate::compress_to_vec_zlib;

/// Made with Python's `struct`, `zlib` and `base64`, from the format's description.
const FORMAT_1: &str = "v1.eJzjZGBgKEjMLNIryc_NsQVySjJLclIVbBWU3IoOryhKVeKKji4uSCzPi43lys7MSwH\
    JFORn5pUUK3GlZUJUgvUnF5cpcXHATAPyeIDsCp1KLkMdIy5jHRMuAI5gHZ0";

fn refusal(fragment: &str) -> String {
    link::read(fragment).unwrap_err().to_string()
}

fn link_of(bytes: &[u8]) -> String {
    format!("v1.{}", BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(bytes, 1)))
}

fn fields(fields: &[&[u8]]) -> Vec<u8> {
    fields.iter().flat_map(|field| [&(field.len() as u32).to_le_bytes(), *field].concat()).collect()
}

#[test]
fn a_link_in_format_1_opens_with_its_files() {
    let source = link::read(FORMAT_1).unwrap();
    assert_eq!(source.name(), "pair.toml");
    let stage = Stage::new(&source).unwrap();
    assert_eq!(stage.scene().title(), Some("Frère"));
    let positions = stage.scene().world().get::<2>().unwrap().positions(1.0);
    assert_eq!(positions.map(|at| at.to_array()).collect::<Vec<_>>(), [[1.0, 2.0], [3.0, 4.0]]);
    assert!(link::is_same(&link::read(&format!("{FORMAT_1}).")).unwrap(), &source));
}

#[test]
fn every_built_in_scene_goes_by_link_or_by_name() {
    for name in gallery() {
        let scene = builtin(name).unwrap();
        for fragment in [&link::write(&scene).unwrap(), name] {
            let read = link::read(fragment).unwrap();
            assert_eq!((read.name(), read.text()), (name, scene.text()));
            assert_eq!(read.files().contents(), scene.files().contents());
        }
    }
    assert!(refusal("flok").contains("did you mean `flock`"));
}

#[test]
fn a_link_carries_only_the_files_that_are_named_and_reaches_no_others() {
    let files = Files::in_folder(".").with("diary.csv", *b"x").with("data/a.csv", *b"x,y\n0,0");
    let text =
        "spawn = [{kind = 'points', file = 'data/a.csv'}, {kind = 'points', file = 'Cargo.toml'}]";
    let fragment = link::write(&Source::new("mine", text).with_files(files)).unwrap();
    let source = link::read(&fragment).unwrap();
    let names: Vec<_> = source.files().contents().into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["data/a.csv"]);
    let error = Stage::new(&source).err().unwrap().to_string();
    assert!(error.contains("`Cargo.toml`: it did not come with the scene"), "{error}");
}

#[test]
fn no_cut_or_changed_character_gives_another_scene() {
    let whole = link::read(FORMAT_1).unwrap();
    for at in "v1.x".len()..FORMAT_1.len() {
        assert!(refusal(&FORMAT_1[..at]).contains("damaged or cut short"));
        for wrong in ["A", "_", "%", "é"] {
            let changed = [&FORMAT_1[..at], wrong, &FORMAT_1[at + 1..]].concat();
            assert!(link::read(&changed).ok().is_none_or(|read| link::is_same(&read, &whole)));
        }
    }
    assert!(refusal("v2.AAAA").contains("format 2"));
}

#[test]
fn sound_compression_round_unsound_fields_is_damage() {
    let (odd, not_text) = (fields(&[b"a", b"", b"file"]), fields(&[b"a", b"\xFF"]));
    for bytes in [&[][..], &[1, 0], &[255; 8], &fields(&[b"a"]), &odd, &not_text] {
        assert!(refusal(&link_of(bytes)).contains("damaged"), "{bytes:?}");
    }
}

#[test]
fn each_limit_is_named() {
    assert!(refusal(&link_of(&fields(&[b"a", &vec![b' '; 16 << 20]]))).contains("16 MiB"));
    assert!(refusal(&link_of(&[0; 1 << 20])).contains("256 data files"));
    assert!(refusal(&link_of(&fields(&[&[b'a'; 1025], b""]))).contains("1024 bytes"));
    assert!(refusal(&"A".repeat(1_000_001)).contains("the limit is 1000000"));

    let next = |state: &u64| Some(state.wrapping_mul(6364136223846793005).wrapping_add(1));
    let noise = std::iter::successors(Some(1), next).map(|state| (state >> 56) as u8);
    let files = Files::new().with("noise.wav", noise.take(800_000).collect::<Vec<_>>());
    let error =
        link::write(&Source::new("a", "sound.sample = 'noise.wav'").with_files(files)).unwrap_err();
    assert_eq!(error.help(), Some("save it, and send the files"));
}
