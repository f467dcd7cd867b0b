//! Which files a scene may read, and how a file is replaced.

use std::fs;
use std::io::Write;

use impel_scene::internal::{AtomicFile, write_file};
use impel_scene::{Files, Limits, Loader, Source};

use crate::{names, positions, refused, try_load, utf16};

const POINTS: &str = "[[spawn]]\nkind = 'points'\nfile = 'data\\p.csv'\n";

#[test]
fn what_was_read_is_enough_to_load_without_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("data")).unwrap();
    fs::write(folder.path().join("data/p.csv"), "x,y\n1,2\n").unwrap();
    fs::write(folder.path().join("s.toml"), POINTS).unwrap();
    let source = Source::open(folder.path().join("s.toml")).unwrap();
    Loader::new().load(&source).unwrap();
    drop(folder);

    let contents = source.files().contents().into_iter();
    let files = contents.fold(Files::new(), |files, (name, bytes)| files.with(name, bytes));
    let scene = Loader::new().load(&Source::new("s", source.text()).with_files(files)).unwrap();
    assert_eq!(positions(&scene), [[1.0, 2.0]]);
}

#[test]
fn a_scene_in_memory_cannot_reach_the_disk() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "x,y\n1,2\n").unwrap();
    let text = format!("spawn = [{{ kind = 'points', file = '{}' }}]", file.path().display());
    refused(try_load(&text, &[]), &["did not come with the scene"]);
}

#[test]
fn only_regular_files_within_the_limit_are_read() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("big.csv"), "x,y\n1,2\n".repeat(99)).unwrap();
    let loader = Loader::new().limits(Limits::default().file_bytes(100));
    for (name, word) in
        [("big.csv", "100 bytes"), (".", "regular file"), ("absent.csv", "no such file")]
    {
        let source = Source::new("s", format!("[[spawn]]\nkind = 'points'\nfile = '{name}'"));
        refused(loader.load(&source.with_files(Files::in_folder(folder.path()))), &["s:3:8", word]);
    }
}

#[test]
fn a_scene_may_be_in_any_usual_encoding() {
    let text = "\u{FEFF}[[body]]\r\nname = \"Renée\"\r\n";
    let legacy = b"[[body]]\rname = \"Ren\xE9e\"".to_vec();
    for bytes in [text.into(), utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes), legacy]
    {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        assert_eq!(names(&Loader::new().load(&Source::open(&file).unwrap()).unwrap()), ["Renée"]);
    }
}

#[test]
fn a_file_is_replaced_only_on_commit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    fs::write(&path, "old").unwrap();
    let drafts = ["abandoned", "new"].map(|text| {
        let mut draft = AtomicFile::create(&path).unwrap();
        draft.write_all(text.as_bytes()).and_then(|()| draft.flush()).unwrap();
        draft
    });
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    drafts.into_iter().next_back().unwrap().commit().unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert!(write_file(folder.path(), "a folder").is_err());
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real"), folder.path().join("link"));
    fs::write(&real, "old").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", &link).unwrap();
    write_file(&link, "new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), "new");
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn an_encoding_from_before_unicode_is_recognised() {
    let read = |bytes: &[u8]| Source::from_bytes("f", bytes).unwrap().text().to_owned();
    // The last two bytes would also be one letter of UTF-8.
    assert_eq!(read(b"\x80 5, \x84Gr\xFC\xDF\x93"), "€ 5, „Grüß“");
    let names =
        "Zoë Renée Åsa Søren Núñez João Þór Straße Île Çelik naïve £5 90° 5µm m² Ærø Müller Città";
    // In Windows-1252, each of these letters has its number in Unicode.
    for name in names.split(' ').chain([names]) {
        let table = format!("name,x,y\n{name},1,2\n");
        assert_eq!(read(&table.chars().map(|letter| letter as u8).collect::<Vec<_>>()), table);
    }
    for (encoding, text) in [
        (encoding_rs::WINDOWS_1251, "name,x\nМосква,1\nНовосибирск,2\nЕкатеринбург,3\n"),
        (encoding_rs::SHIFT_JIS, "name,x\n東京,1\nさいたま,2\n名古屋,3\n"),
    ] {
        assert_eq!(read(&encoding.encode(text).0), text);
    }
    let unmarked = Source::from_bytes("f", utf16("x,y\n1,2\n", u16::to_le_bytes)).unwrap_err();
    assert!(unmarked.help().unwrap().contains("UTF-16 with no byte order mark"));
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_owner() {
    use std::os::unix::fs::{MetadataExt, chown};

    let file = tempfile::NamedTempFile::new().unwrap();
    // Only root may give a file away. Anyone else checks their own.
    let _ = chown(&file, Some(1234), Some(5678));
    let owner = || fs::metadata(&file).map(|file| (file.uid(), file.gid())).unwrap();
    let before = owner();
    write_file(&file, "new").unwrap();
    assert_eq!((owner(), fs::read_to_string(&file).unwrap()), (before, "new".into()));
}
